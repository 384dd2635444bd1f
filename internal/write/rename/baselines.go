package rename

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/check/lint"
)

// baselineIn returns the baseline of lint that a file holds, or nil.
func baselineIn(path, text string) lint.Baseline {
	if !strings.Contains(text, `"fingerprint"`) || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil
	}
	baseline, _ := lint.ParseBaseline([]byte(text), filepath.Dir(path)) // An error means that it is some other file.
	return baseline
}

// planBaseline keeps the accepted findings accepted. It runs once the other edits are known.
func (p *planner) planBaseline(path string, was []byte) error {
	text, _ := textfile.Decode(was)
	edited := map[string]bool{}
	for _, edit := range p.Edits {
		edited[edit.Path] = true
	}
	followed, count := baselineIn(path, text).Follow(lint.Renaming{
		Names:    append(slices.Clip(p.oldNames), p.New),
		After:    p.afterMoves,
		IsEdited: func(file string) bool { return edited[file] },
	})
	if count == 0 {
		return nil
	}
	doc := textfile.Open(was)
	lines := string(followed.Format(filepath.Dir(p.afterMoves(path))))
	if doc.Lines[0].End == "\r\n" {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	doc.Lines = textfile.SplitLines(lines)
	now, err := doc.Encode()
	p.Edits = append(p.Edits, Edit{Path: path, Count: count, Was: was, Now: now})
	return err
}
