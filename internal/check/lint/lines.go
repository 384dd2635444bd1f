package lint

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Lines reads the lines that findings point at. It keeps the last file, as findings come in order of path.
type Lines struct {
	scanner textfile.Scanner
	path    string
	// lines are the file's lines so far, and rest is the text after them.
	lines []string
	rest  string
}

// At returns the line of a finding with its credentials hidden, or "" if it has none.
func (l *Lines) At(d model.Diagnostic) string {
	if d.Line > 0 && d.Path != l.path {
		data, _, _ := l.scanner.Read(d.Path) // a file that cannot be read has no line to show
		text, _ := textfile.Decode(data)
		l.path, l.lines, l.rest = d.Path, l.lines[:0], secrets.Redact(text)
	}
	for len(l.lines) < d.Line && l.rest != "" {
		var line string
		line, l.rest, _ = strings.Cut(l.rest, "\n")
		l.lines = append(l.lines, line)
	}
	if d.Line < 1 || d.Line > len(l.lines) {
		return ""
	}
	return l.lines[d.Line-1]
}

// near is At, less what lies far to the right of the finding's column, as one line may be a whole file.
func (l *Lines) near(d model.Diagnostic) string {
	const reach = 1000
	line := l.At(d)
	return strings.ToValidUTF8(line[:min(len(line), (d.Column+reach)*utf8.UTFMax)], "")
}

// LinesNear reads on all cores as much of each finding's line as a report needs.
func LinesNear(found []model.Diagnostic) []string {
	near := make([]string, len(found))
	work.Each(len(found), func(lines *Lines, i int) {
		near[i] = strings.Clone(lines.near(found[i])) // The clone lets go of the file's text.
	})
	return near
}
