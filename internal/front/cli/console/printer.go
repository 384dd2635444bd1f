// Package console prints lines, tables, findings and JSON to a terminal or a pipe.
package console

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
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

// Diff prints a unified diff for a reader: in colour on a terminal, and everywhere with marks for control characters.
func (p *Printer) Diff(unified string) {
	roles := map[diff.Kind]themes.Role{diff.Removed: themes.Bad, diff.Added: themes.Good, diff.Header: themes.Muted}
	for _, line := range diff.Split(p.redact(unified)) {
		p.Line(In(roles[line.Kind], line.Text))
	}
}

// Path returns a path as short as Place can make it.
func (p *Printer) Path(path string) Span { return Plain(p.Place.Short(path)) }
