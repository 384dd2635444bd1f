// Package protocol reads the protocol file's outline, conflict matrix and
// Section 10 issues, and edits those issues a row at a time.
package protocol

import (
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/work"
)

// Heading is a line of the outline.
type Heading struct {
	Level int
	Title string
	Line  int
}

// table is a Markdown table, with the heading that it stands under.
type table struct {
	under  Heading
	header []string // in lower case
	// line is that of the header. The delimiter follows it, then the rows.
	line int
	rows []string
}

var delimiterRow = work.LazyRegexp(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$`)

// scan finds the headings and tables of text, outside its frontmatter and code.
func scan(text string) (outline []Heading, tables []table) {
	doc := frontmatter.Parse(text)
	var under Heading
	previous, inTable := "", false
	for line := range markdown.Lines(text[doc.BodyOffset:]) {
		number := doc.BodyLine + line.Number - 1
		level, title := markdown.Heading(line.Text)
		switch isRow := line.Kind == markdown.Prose && level == 0 && strings.Contains(line.Text, "|"); {
		case isRow && inTable:
			tables[len(tables)-1].rows = append(tables[len(tables)-1].rows, line.Text)
		case isRow && strings.Contains(previous, "|") && delimiterRow().MatchString(line.Text):
			t := table{under: under, line: number - 1}
			for _, c := range cellsOf(previous, 0) {
				t.header = append(t.header, strings.ToLower(strings.TrimSpace(previous[c.start:c.end])))
			}
			tables = append(tables, t)
			inTable = true
		default:
			inTable = false
			if level > 0 && line.Kind == markdown.Prose {
				under = Heading{Level: level, Title: title, Line: number}
				outline = append(outline, under)
			}
		}
		previous = line.Text
	}
	return outline, tables
}

// Outline returns the headings of a protocol's text.
func Outline(text string) []Heading {
	outline, _ := scan(text)
	return outline
}

// column returns the first column whose header has one of the words, or -1.
func (t table) column(words ...string) int {
	for _, word := range words {
		for i, title := range t.header {
			if strings.Contains(title, word) {
				return i
			}
		}
	}
	return -1
}

// cell is the bytes of a row between two pipes.
type cell struct{ start, end int }

// cellsOf splits a row. If that gives more cells than want, a pipe in backticks is taken for text.
func cellsOf(row string, want int) []cell {
	cells := split(row, false)
	if want > 0 && len(cells) > want {
		if lenient := split(row, true); len(lenient) >= want {
			return lenient
		}
	}
	return cells
}

func split(row string, spareCode bool) []cell {
	var cells []cell
	start, inCode := 0, false
	if trimmed := strings.TrimLeft(row, " \t"); strings.HasPrefix(trimmed, "|") {
		start = len(row) - len(trimmed) + 1
	}
	for i := start; i < len(row); i++ {
		switch {
		case row[i] == '\\':
			i++
		case row[i] == '`':
			inCode = spareCode && !inCode
		case row[i] == '|' && !inCode:
			cells = append(cells, cell{start: start, end: i})
			start = i + 1
		}
	}
	if strings.TrimSpace(row[start:]) != "" {
		cells = append(cells, cell{start: start, end: len(row)})
	}
	return cells
}

// text returns what a row says in a column, which it may lack.
func (t table) text(row string, column int) string {
	cells := cellsOf(row, len(t.header))
	if column < 0 || column >= len(cells) {
		return ""
	}
	return decode(strings.TrimSpace(row[cells[column].start:cells[column].end]))
}

var (
	escapeOrCode = work.LazyRegexp("\\\\[\\\\|`<&]|`[^`]+`|(?i:<br ?/?>)")
	simpleCode   = work.LazyRegexp("`[^`\\\\\n]+`")
	escapeAll    = strings.NewReplacer(`\`, `\\`, "|", `\|`, "`", "\\`", "<", `\<`, "&#", `\&#`, "\n", "<br>")
)

func decode(text string) string {
	return escapeOrCode().ReplaceAllStringFunc(text, func(match string) string {
		switch match[0] {
		case '\\':
			return match[1:]
		case '`':
			return strings.ReplaceAll(match, `\|`, "|")
		}
		return "\n"
	})
}

// encode makes text safe in a cell. Code in backticks stays code if it reads back so.
func encode(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range simpleCode().FindAllStringIndex(text, -1) {
		out.WriteString(escapeAll.Replace(text[done:at[0]]) + strings.ReplaceAll(text[at[0]:at[1]], "|", `\|`))
		done = at[1]
	}
	encoded := out.String() + escapeAll.Replace(text[done:])
	if decode(encoded) == text && !strings.Contains(text, "``") {
		return encoded
	}
	return escapeAll.Replace(text)
}

// Conflict is a row of the protocol's own conflict matrix, its section 6.
type Conflict struct {
	A          string `json:"a"`
	B          string `json:"b"`
	Conflict   string `json:"conflict"`
	Resolution string `json:"resolution"`
	Line       int    `json:"line"`
	// LabelA and LabelB are what stands in brackets after the names, which is usually the domain.
	LabelA string `json:"-"`
	LabelB string `json:"-"`
}

// Conflicts returns the rows of the matrix, with the skills' bare names.
func Conflicts(text string) []Conflict {
	_, tables := scan(text)
	var conflicts []Conflict
	for _, t := range tables {
		a, b, resolution := t.column("skill a"), t.column("skill b"), t.column("resolution")
		if a < 0 || b < 0 || resolution < 0 {
			continue
		}
		for i, row := range t.rows {
			conflicts = append(conflicts, Conflict{
				A:          bareName(t.text(row, a)),
				B:          bareName(t.text(row, b)),
				Conflict:   t.text(row, t.column("conflict")),
				Resolution: t.text(row, resolution),
				Line:       t.line + 2 + i,
				LabelA:     bracketed(t.text(row, a)),
				LabelB:     bracketed(t.text(row, b)),
			})
		}
	}
	return conflicts
}

func bareName(cell string) string {
	name, _, _ := strings.Cut(cell, "(")
	return strings.Trim(name, " `*/")
}

func bracketed(cell string) string {
	_, label, _ := strings.Cut(cell, "(")
	return strings.Trim(label, " `*)")
}
