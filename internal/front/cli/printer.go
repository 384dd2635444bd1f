package cli

import (
	"bufio"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/safetext"
	"skillbench/model"
	"skillbench/themes"
)

// printer writes to standard output or error. All text passes through
// safetext, unless it is asked for exactly and goes to no terminal.
type printer struct {
	w        *bufio.Writer
	terminal bool
	width    int // 0 if not a terminal
	color    bool
	place    paths.Place
	// used is set once anything has been written.
	used bool
}

func newPrinter(file *os.File) *printer {
	p := &printer{w: bufio.NewWriterSize(file, 64<<10), terminal: term.IsTerminal(file.Fd())}
	if p.terminal {
		p.width, _, _ = term.GetSize(file.Fd())
		p.color = os.Getenv("NO_COLOR") == "" && colorprofile.Env(os.Environ()) >= colorprofile.ANSI
	}
	if file == os.Stderr {
		p.w = bufio.NewWriterSize(file, 1) // notes must not wait for the result
	}
	return p
}

func (p *printer) flush() error { return p.w.Flush() }

// span is text in a role.
type span struct {
	role themes.Role
	text string
}

func in(role themes.Role, text string) span { return span{role, text} }

func plain(text string) span { return span{themes.Text, text} }

func muted(text string) span { return span{themes.Muted, text} }

// label colours a layer, severity or domain.
func label[Label ~string](text Label) span { return span{themes.RoleOf(text), string(text)} }

var ansiTheme, _ = themes.Named("terminal")

func (p *printer) paint(s span) string {
	text := safetext.Line(s.text)
	if p.color && s.role != themes.Text && text != "" {
		return ansiTheme.Style(s.role).Render(text)
	}
	return text
}

func (p *printer) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		line.WriteString(p.paint(s))
	}
	p.write(line.String() + "\n")
}

// write leaves errors to flush, where bufio keeps the first.
func (p *printer) write(text string) {
	p.used = true
	_, _ = p.w.WriteString(text)
}

// paragraph prints text of several lines after a lead.
func (p *printer) paragraph(lead span, text string) {
	p.write(p.paint(lead) + safetext.Block(strings.TrimRight(text, "\n")) + "\n")
}

// exact prints text byte for byte, except that a terminal gets marks for
// control characters, and a line end after it.
func (p *printer) exact(text string) {
	if p.terminal && text != "" {
		text = strings.TrimSuffix(safetext.Block(text), "\n") + "\n"
	}
	p.write(text)
}

// table prints rows in columns. On a terminal the last column is shortened to fit.
func (p *printer) table(rows [][]span) { p.tableOf(slices.Values(rows), 120) }

// tableOf is table for more rows than should be held at once. It goes through them twice.
// A cell over widest pushes only its own row out of line.
func (p *printer) tableOf(rows iter.Seq[[]span], widest int) {
	var widths []int
	for row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 {
				widths[i] = max(widths[i], min(widest, cellWidth(cell.text)))
			}
		}
	}
	for row := range rows {
		used, pad := 0, 0
		for i, cell := range row {
			if i == len(row)-1 && p.width-used-pad > 20 && cell.role == themes.Muted {
				cell.text = ansi.Truncate(safetext.Line(cell.text), p.width-used-pad, "…")
			}
			if cell.text != "" {
				p.write(strings.Repeat(" ", pad))
				p.write(p.paint(cell))
				used, pad = used+pad, 0
			}
			if i < len(row)-1 && widths[i] > 0 {
				width := cellWidth(cell.text)
				used, pad = used+width, pad+max(0, widths[i]-width)+2
			}
		}
		p.write("\n")
	}
}

func cellWidth(text string) int {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return ansi.StringWidth(safetext.Line(text))
		}
	}
	return len(text)
}

// diagnostics prints the findings that are at least as grave as least.
func (p *printer) diagnostics(found []model.Diagnostic, least model.Severity) {
	for _, d := range found {
		if !least.Outranks(d.Severity) {
			p.headline(d)
			p.remedy(d)
		}
	}
}

func (p *printer) headline(d model.Diagnostic) {
	place := ""
	if d.Path != "" {
		d.Path = p.place.Short(d.Path)
		place = d.Place() + ": "
	}
	p.line(plain(place), label(d.Severity), plain(": "+d.Message), muted(" ["+d.Rule+"]"))
}

func (p *printer) remedy(d model.Diagnostic) {
	if d.Remedy != "" {
		p.line(muted("  fix: " + d.Remedy))
	}
}

// caret prints a line of text, and marks length characters from a column.
func (p *printer) caret(gutter, line string, column, length int, role themes.Role) {
	const context = 100
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	before, after := string(runes[max(0, at-context):at]), string(runes[at:min(len(runes), at+context)])
	if at > context {
		before = "…" + before
	}
	if at+context < len(runes) {
		after += "…"
	}
	marked := cellWidth(string(runes[at:min(len(runes), at+min(length, context))]))
	p.line(muted(gutter), plain(before+after))
	p.line(plain(strings.Repeat(" ", cellWidth(gutter+before))), in(role, strings.Repeat("^", max(1, marked))))
}

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
