package lint

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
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

// placed is a finding as a code host needs it.
type placed struct {
	model.Diagnostic
	// file is the path that git knows: from the repository's root, with no link in it.
	file                    string
	line, column, endColumn int
	fingerprint             string
}

var digits = work.LazyRegexp(`\d+`)

// place gives each finding a range, which ends with its line, and a fingerprint, which stays when the line moves.
func place(found []model.Diagnostic, root string) []placed {
	var lines Lines
	realRoot, seen := paths.Real(root), map[string]int{}
	all := make([]placed, len(found))
	for i, d := range found {
		p := placed{Diagnostic: d, file: d.Path, line: max(1, d.Line), column: max(1, d.Column)}
		if relative, inside := paths.Within(realRoot, paths.Real(d.Path)); inside {
			p.file = relative
		} else if relative, inside := paths.Within(root, d.Path); inside {
			p.file = relative // a link out of the repository is all that git has of the file
		}
		p.file = filepath.ToSlash(p.file)
		text := lines.Near(d)
		p.endColumn = max(p.column, utf8.RuneCountInString(text)) + 1
		identity := strings.Join([]string{d.Rule, p.file, strings.TrimSpace(text), digits().ReplaceAllString(d.Message, "")}, "\n")
		hash := textfile.Hash([]byte(identity))[:16]
		seen[hash]++
		p.fingerprint = fmt.Sprintf("%s:%d", hash, seen[hash])
		all[i] = p
	}
	return all
}
