package rename

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/ruling"
	"skillbench/model"
)

// planRulings has the manifest's rulings follow the skill's name, and the lines in which that name changes.
// It runs once the other edits are known.
func (p *planner) planRulings() error {
	var changed []ruling.Ruling
	count := 0
	for _, r := range p.snapshot.Rulings() {
		before := count
		for i, line := range r.Lines {
			if r.Lines[i].Kept = p.keptAfterwards(line); r.Lines[i].Kept != line.Kept {
				count++
			}
		}
		if count > before {
			changed = append(changed, r)
		}
	}
	if count == 0 {
		return nil
	}
	edit, err := p.editOf(paths.Real(p.snapshot.Manifest().Path))
	for _, r := range changed {
		if err == nil {
			edit.Now, err = ruling.Write(edit.Now, r)
		}
	}
	if err != nil {
		return fmt.Errorf("the rulings in %s cannot follow the rename: %w", p.short(p.snapshot.Manifest().Path), err)
	}
	edit.Count += count
	now, _ := textfile.Decode(edit.Now)
	p.Left = slices.DeleteFunc(p.Left, func(left Line) bool {
		return left.Path == edit.Path && !strings.Contains(now, left.Text)
	})
	return nil
}

// editOf returns the planned edit of a file, which is a new and empty one if there was none.
func (p *planner) editOf(path string) (edit *Edit, err error) {
	if at := slices.IndexFunc(p.Edits, func(e Edit) bool { return e.Path == path }); at >= 0 {
		return &p.Edits[at], nil
	}
	was, isUnsaved := p.request.Unsaved[path]
	if !isUnsaved {
		was, err = textfile.Read(path)
	}
	p.Edits = append(p.Edits, Edit{Path: path, Was: was, Now: was})
	return &p.Edits[len(p.Edits)-1], err
}

func (p *planner) keptAfterwards(line ruling.Line) ruling.Kept {
	kept := line.Kept
	if !line.IsGone() {
		real := paths.Real(line.Path)
		if at := slices.IndexFunc(p.Edits, func(e Edit) bool { return e.Path == real }); at >= 0 {
			kept.Text = ruling.Read(model.Parse(model.Source{Path: line.Path}, p.Edits[at].Now)).Follow(line).Text
			if kept.Digest != "" {
				kept = kept.Private()
			}
		}
	}
	// The skill is not found by its old name if its file has the new one already.
	isOurs := !line.IsInstructions && (line.Path == p.skill.Path || line.Path == "")
	if isOurs && (kept.Name == p.Old || strings.HasSuffix(kept.Name, ":"+p.Old)) {
		kept.Name = strings.TrimSuffix(kept.Name, p.Old) + p.New
	}
	return kept
}
