package console

import (
	"strings"

	"skillbench/internal/base/words"
	"skillbench/themes"
)

// Span is text in a role, which gives it its colour on a terminal.
type Span struct {
	Role themes.Role
	Text string
}

// In returns text in any role.
func In(role themes.Role, text string) Span { return Span{Role: role, Text: text} }

// Plain returns text without a colour.
func Plain(text string) Span { return In(themes.Text, text) }

// Muted returns text of less importance.
func Muted(text string) Span { return In(themes.Muted, text) }

// Accent returns a name or a title.
func Accent(text string) Span { return In(themes.Accent, text) }

// Good returns text about a success.
func Good(text string) Span { return In(themes.Good, text) }

// Warn returns text about something doubtful.
func Warn(text string) Span { return In(themes.Warn, text) }

// Bad returns text about a failure.
func Bad(text string) Span { return In(themes.Bad, text) }

// Label returns a layer, severity, state or domain in its own colour.
func Label[Name ~string](name Name) Span { return In(themes.RoleOf(name), string(name)) }

// OneLine joins the lines of a text, for a cell of a table.
func OneLine(text string) string {
	if !strings.Contains(text, "\n") && !strings.Contains(text, "\t") {
		return text
	}
	return words.OneLine(text)
}
