package rename

import (
	"fmt"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

// After returns where one of the plan's paths lies once the plan is applied.
func (p *Plan) After(path string) string { return movedPath(path, p.Moves) }

// Diff returns the plan as a unified diff, after a line for each move and link. Short spells a path for the user.
func (p *Plan) Diff(short func(string) string) string {
	var out strings.Builder
	for _, move := range p.Moves {
		fmt.Fprintf(&out, "move %s to %s\n", short(move.From), short(move.To))
	}
	for _, link := range p.Links {
		fmt.Fprintf(&out, "point %s at %s\n", short(p.After(link.Path)), link.Now)
	}
	for _, edit := range p.Edits {
		was, _ := textfile.Decode(edit.Was)
		now, _ := textfile.Decode(edit.Now)
		out.WriteString(diff.Unified(short(edit.Path), short(p.After(edit.Path)), was, now))
	}
	return out.String()
}

// Summary counts what the plan changes, as in "the name in 7 places in 3 files, and 1 path".
func (p *Plan) Summary() string {
	names := 0
	for _, edit := range p.Edits {
		names += edit.Count
	}
	parts := []string{"the name in " + words.Count(names, "place") + " in " + words.Count(len(p.Edits), "file")}
	if len(p.Moves) > 0 {
		parts = append(parts, words.Count(len(p.Moves), "path"))
	}
	if len(p.Links) > 0 {
		parts = append(parts, "the target of "+words.Count(len(p.Links), "link"))
	}
	return strings.Join(parts, ", and ")
}
