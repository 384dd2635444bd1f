package markdown

import (
	"fmt"
	"strings"

	"skillbench/internal/base/safetext"
	"skillbench/internal/base/words"
)

// longestComment is a little under the 65,536 characters that GitHub allows a comment.
const longestComment = 64_000

// Comment is Markdown for a pull request. It leaves out the pieces for which there is no room.
type Comment struct {
	text    strings.Builder
	leftOut int
}

// Add appends a piece, if it fits.
func (c *Comment) Add(format string, args ...any) {
	if piece := fmt.Sprintf(format, args...); c.text.Len()+len(piece) <= longestComment {
		c.text.WriteString(piece)
	} else {
		c.leftOut++
	}
}

// List appends the first items as a list, below a heading if there is one.
func (c *Comment) List(heading string, items []string) {
	const mostListed = 50
	if len(items) == 0 {
		return
	}
	if heading != "" {
		c.Add("\n### %s\n", heading)
	}
	c.Add("\n")
	for _, item := range items[:min(len(items), mostListed)] {
		c.Add("- %s\n", Span(item))
	}
	if len(items) > mostListed {
		c.Add("- and %s more\n", words.Number(len(items)-mostListed))
	}
}

// LeftOut counts the pieces that did not fit.
func (c *Comment) LeftOut() int { return c.leftOut }

// End returns the comment. If a piece did not fit, it ends with the notice.
func (c *Comment) End(notice string) string {
	if c.leftOut == 0 {
		return c.text.String()
	}
	return c.text.String() + "\n" + notice + "\n"
}

// Span sets any text as a code span, with marks for its line ends and hidden characters.
func Span(text string) string {
	text = safetext.Line(text)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	ticks := ticksAround(text, 1)
	if strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Cell is Span for a cell of a table, which a bare pipe would end even inside a code span.
func Cell(text string) string {
	// Readers disagree on whether a pipe after two backslashes is escaped, so a space keeps them apart.
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(Span(text))
}

// Fenced sets any text as a block of code in a language.
func Fenced(language, text string) string {
	text = safetext.Block(strings.TrimSuffix(text, "\n"))
	ticks := ticksAround(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks
}

// ticksAround returns a run of backticks that is longer than any in the text.
func ticksAround(text string, fewest int) string {
	length := fewest
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
