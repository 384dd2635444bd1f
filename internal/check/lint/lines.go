package lint

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// Lines reads the lines that findings point at. It keeps the last file, as findings come in order of path.
type Lines struct {
	path     string
	lines    []string
	redacted map[int]string
}

// At returns the line of a finding with its credentials hidden, or "" if it has none.
func (l *Lines) At(d model.Diagnostic) string {
	if d.Line > 0 && d.Path != l.path {
		data, _ := textfile.Read(d.Path) // a file that cannot be read has no line to show
		text, _ := textfile.Decode(data)
		*l = Lines{path: d.Path, lines: strings.Split(text, "\n"), redacted: map[int]string{}}
	}
	if d.Line < 1 || d.Line > len(l.lines) {
		return ""
	}
	if _, done := l.redacted[d.Line]; !done {
		l.redacted[d.Line] = secrets.Redact(l.lines[d.Line-1])
	}
	return l.redacted[d.Line]
}

// Near is At, less what lies far to the right of the finding's column, as one line may be a whole file.
func (l *Lines) Near(d model.Diagnostic) string {
	const reach = 1000
	line := l.At(d)
	return strings.ToValidUTF8(line[:min(len(line), (d.Column+reach)*utf8.UTFMax)], "")
}
