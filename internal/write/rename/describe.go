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

// Summary counts what the plan changes, as in "7 names in 3 files, 1 move".
func (p *Plan) Summary() string {
	names := 0
	for _, edit := range p.Edits {
		names += edit.Count
	}
	summary := words.Count(names, "name") + " in " + words.Count(len(p.Edits), "file") + ", " +
		words.Count(len(p.Moves), "move")
	if len(p.Links) > 0 {
		summary += ", " + words.Count(len(p.Links), "link")
	}
	return summary
}
