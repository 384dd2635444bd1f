package assist

import (
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/write/rename"
	"skillbench/model"
)

// Change is what the editor is to do: first the edits, and then the moves in their order.
type Change struct {
	Edits []rename.Edit
	Moves []rename.Move
	// Notes tell the user what is left to do or to check.
	Notes []string
}

// Fix is a change that mends some findings.
type Fix struct {
	Change
	Title string
	Mends []model.Diagnostic
	// IsSure is set for the repair that lint makes unasked. The others rest on a guess at what was meant.
	IsSure bool
}

// Fixes returns the repair of all fixable findings, and a fix for each stale call whose skill can be guessed.
func (d *Document) Fixes() []Fix {
	var fixes []Fix
	found := d.view.Findings(d.File)
	if repair, changes := d.view.Repair(d.File); changes {
		fix := Fix{Title: "Fix " + words.And(repair.Rules), IsSure: true}
		fix.Edits = []rename.Edit{{Path: repair.Path, Was: repair.Before, Now: repair.After}}
		if repair.NewPath != repair.Path {
			fix.Moves = []rename.Move{{From: repair.Path, To: repair.NewPath}}
		}
		for _, finding := range found {
			if lint.CanFix(finding) && slices.Contains(repair.Rules, finding.Rule) {
				fix.Mends = append(fix.Mends, finding)
			}
		}
		fixes = append(fixes, fix)
	}
	for _, call := range d.calls() {
		at := slices.IndexFunc(found, func(finding model.Diagnostic) bool {
			return isStaleCall(finding) && finding.Line == call.Line && finding.Column == call.Column
		})
		if at >= 0 && call.Meant != nil {
			fix := Fix{Title: "Call " + call.Spelling() + " instead", Mends: found[at : at+1]}
			now := d.Text[:call.Start] + call.Spelling() + d.Text[call.End:]
			fix.Edits = []rename.Edit{{Path: d.Path, Was: []byte(d.Text), Now: []byte(now)}}
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// ErrNoSkillHere refuses a rename at a place that names no skill.
var ErrNoSkillHere = errors.New("there is no skill to rename here; put the cursor on a skill's name or on a call")

// Rename plans the rename of the skill that is named at a position. Open files count as the editor holds them.
func (d *Document) Rename(at Position, name string) (Change, error) {
	skill, _ := d.SkillAt(at)
	if skill == nil || !skill.FileKind().Listed {
		return Change{}, ErrNoSkillHere
	}
	snapshot := d.session.Saved()
	for _, held := range d.view.Skills() {
		snapshot = snapshot.With(held)
	}
	entry, _, isSaved := query.CopyAt(snapshot, skill.Path)
	switch {
	case !isSaved:
		return Change{}, fmt.Errorf("%s is not among the saved skills of this project; save it first", skill.Name)
	case entry.Skill.Path != skill.Path:
		const format = "this copy of %s is masked by %s, so calls of the name reach that other copy; " +
			"edit the name key of this copy instead"
		return Change{}, fmt.Errorf(format, skill.Name, d.short(entry.Skill.Path))
	}
	plan, err := app.PlanRename(snapshot, rename.Request{Entry: entry, New: name, Unsaved: d.editor.texts})
	if err != nil {
		return Change{}, err
	}
	if len(plan.Links) > 0 {
		const format = "the link %s would have to change, which an editor cannot do; run: skillbench rename %s %s"
		return Change{}, fmt.Errorf(format, d.short(plan.Links[0].Path), entry.Skill.Name, name)
	}
	if len(plan.Outside) > 0 {
		const format = "%s would have to change, which lies outside the project or in a submodule; " +
			"run: skillbench rename %s %s"
		return Change{}, fmt.Errorf(format, d.short(plan.Outside[0]), entry.Skill.Name, name)
	}
	change := Change{Edits: plan.Edits, Moves: plan.Moves, Notes: plan.Notes}
	if len(plan.Left) > 0 {
		const format = "the old name stays on %s, where it may mean something else; the first is %s:%d"
		first := plan.Left[0]
		note := fmt.Sprintf(format, words.Count(len(plan.Left), "line"), d.short(first.Path), first.Line)
		change.Notes = append(change.Notes, note)
	}
	return change, nil
}

func (d *Document) short(path string) string { return query.Place(d.view.Snapshot).Short(path) }
