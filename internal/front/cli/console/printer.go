// Package console prints lines, tables, findings and JSON to a terminal or a pipe.
package console

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/themes"
)

// Printer writes to standard output or error. All text passes through safetext, unless it is asked for exactly and
// goes to no terminal. It is the one place where credentials are hidden from reports, whatever their format.
// A Printer keeps its first failure for Failure, so that its callers need not check each write.
type Printer struct {
	// Place decides how paths are shortened.
	Place    paths.Place
	Terminal bool
	// Verbatim is set for a result that is no report, such as the text that a model gets. Nothing in it is hidden.
	Verbatim bool

	w       *bufio.Writer
	width   int // The width is 0 unless there is a terminal.
	color   bool
	used    bool
	failure error
}

// New returns the printer of a file. Only standard error is not buffered, since notes must not wait for the result.
func New(file *os.File) *Printer {
	size := 64 << 10
	if file == os.Stderr {
		size = 1
	}
	p := &Printer{Terminal: term.IsTerminal(file.Fd()), w: bufio.NewWriterSize(file, size)}
	if p.Terminal {
		p.width, _, _ = term.GetSize(file.Fd())
		p.color = os.Getenv("NO_COLOR") == "" && colorprofile.Env(os.Environ()) >= colorprofile.ANSI
	}
	return p
}

// Into returns a printer that lays text out as p does, and writes it to w.
func (p *Printer) Into(w io.Writer) *Printer {
	other := *p
	other.w = bufio.NewWriter(w)
	return &other
}

// Flush writes what is buffered, so that it comes before what another printer writes next.
func (p *Printer) Flush() { p.failure = cmp.Or(p.failure, p.w.Flush()) }

// Failure flushes, and returns the first error of any write.
func (p *Printer) Failure() error {
	p.Flush()
	return p.failure
}

// Used reports whether anything has been printed.
func (p *Printer) Used() bool { return p.used }

// Raw prints text that is already safe.
func (p *Printer) Raw(text string) {
	p.used = true
	_, _ = p.w.WriteString(text) // The buffer keeps the error for Flush.
}

var ansiTheme, _ = themes.Named("terminal")

func (p *Printer) redact(text string) string {
	if p.Verbatim {
		return text
	}
	return secrets.Redact(text)
}

func (p *Printer) paint(s Span) string {
	text := safetext.Line(p.redact(s.Text))
	if p.color && s.Role != themes.Text && text != "" {
		return ansiTheme.Style(s.Role).Render(text)
	}
	return text
}

// Line prints spans and a line end.
func (p *Printer) Line(spans ...Span) {
	var line strings.Builder
	for _, s := range spans {
		line.WriteString(p.paint(s))
	}
	p.Raw(line.String() + "\n")
}

// Aside prints a muted line, unless the text is empty.
func (p *Printer) Aside(text string) {
	if text != "" {
		p.Line(Muted(text))
	}
}

// Each prints each text on a line of its own, after a lead.
func (p *Printer) Each(lead Span, texts ...string) {
	for _, text := range texts {
		p.Line(lead, Plain(text))
	}
}

// Paragraph prints text of several lines after a lead.
func (p *Printer) Paragraph(lead Span, text string) {
	p.Raw(p.paint(lead) + safetext.Block(strings.TrimRight(p.redact(text), "\n")) + "\n")
}

// Exact prints text byte for byte, except that a report has its credentials hidden, and that a terminal gets marks
// for control characters, and a line end.
func (p *Printer) Exact(text string) {
	text = p.redact(text)
	if p.Terminal && text != "" {
		text = strings.TrimSuffix(safetext.Block(text), "\n") + "\n"
	}
	p.Raw(text)
}

// Titled prints exact text below a title.
func (p *Printer) Titled(title, text string) {
	p.Aside("── " + title + " ──")
	p.Exact(text + "\n")
}

// Patch is Diff, except that a pipe gets the exact bytes, which a program can apply.
func (p *Printer) Patch(unified string) {
	if p.redact(unified) != unified {
		p.Aside("# Credentials are hidden in the next diff, so do not apply it as a patch.")
	}
	if p.Terminal {
		p.Diff(unified)
	} else {
		p.Exact(unified)
	}
}

// Diff prints a unified diff for a reader, with marks for control characters. A terminal also gets colour, and marks
// on the changed words.
func (p *Printer) Diff(unified string) {
	roles := map[diff.Kind]themes.Role{diff.Removed: themes.Bad, diff.Added: themes.Good, diff.Header: themes.Muted}
	lines := diff.Split(p.redact(unified))
	if !p.Terminal {
		for _, line := range lines {
			p.Line(In(roles[line.Kind], line.Text))
		}
		return
	}
	for i, parts := range diff.Parts(lines) {
		var line strings.Builder
		for _, part := range parts {
			text := p.paint(In(roles[lines[i].Kind], part.Text))
			if part.IsChanged {
				text = p.markChanged(text, lines[i].Kind)
			}
			line.WriteString(text)
		}
		p.Raw(line.String() + "\n")
	}
}

// markChanged sets off changed words in reverse video, or without colour in the brackets of git's word diff.
func (p *Printer) markChanged(text string, kind diff.Kind) string {
	switch {
	case p.color:
		return "\x1b[7m" + text + "\x1b[27m"
	case kind == diff.Removed:
		return "[-" + text + "-]"
	}
	return "{+" + text + "+}"
}

// Path returns a path as short as Place can make it.
func (p *Printer) Path(path string) Span { return Plain(p.Place.Short(path)) }

// CanAsk reports whether a person sees this printer and can answer.
func (p *Printer) CanAsk() bool { return p.Terminal && term.IsTerminal(os.Stdin.Fd()) }

// Confirm asks before a write. With no terminal, nobody has agreed.
func (p *Printer) Confirm(question string) error {
	if !term.IsTerminal(os.Stdin.Fd()) {
		return app.BadRequest("nothing was written, as there is no terminal to ask on; pass --yes to agree")
	}
	if !p.Agrees(question) {
		return errors.New("nothing was written")
	}
	return nil
}

// Agrees asks a question on the terminal.
func (p *Printer) Agrees(question string) bool {
	p.Raw(question + " [y/N] ")
	p.Flush()
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer counts as a no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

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

// Origin returns where a file lies, in the user's words and in the colour of its layer.
func Origin(s *layers.Snapshot, layer layers.Layer, path string) Span {
	return In(themes.RoleOf(layer), s.Origin(layer, path))
}

// OneLine joins the lines of a text, for a cell of a table.
func OneLine(text string) string {
	if !strings.Contains(text, "\n") && !strings.Contains(text, "\t") {
		return text
	}
	return words.OneLine(text)
}
