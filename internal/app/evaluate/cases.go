package evaluate

import (
	"errors"
	"fmt"
	"io/fs"

	"skillbench/internal/app"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// casesOf reads a skill's eval files. If it has none, it reads those of the first identical copy that has any.
// Holder is the skill or the copy beside which they lie.
func casesOf(s *layers.Snapshot, skill *model.Skill) (suite evalfile.Suite, holder *model.Skill) {
	suite = evalfile.Read(skill)
	entry := s.Entry(skill.Name)
	if entry == nil || len(suite.Paths)+len(suite.Faults) > 0 {
		return suite, skill
	}
	for _, repeat := range entry.Repeats {
		if repeat.Kind != layers.IdenticalCopy || repeat.Of != skill.Path {
			continue
		}
		if theirs := evalfile.Read(repeat.Skill); len(theirs.Paths) > 0 {
			return theirs, repeat.Skill
		}
	}
	return suite, skill
}

// CaseEditor changes the test cases of one skill. Each method returns the path of the file that it wrote.
type CaseEditor struct {
	snapshot *layers.Snapshot
	// holder is the skill, or the identical copy of it that has the eval files.
	holder *model.Skill
	suite  evalfile.Suite
	getenv app.Getenv
}

// EditCases reads a skill's eval files for one edit.
func EditCases(s *layers.Snapshot, skill *model.Skill, getenv app.Getenv) CaseEditor {
	suite, holder := casesOf(s, skill)
	return CaseEditor{snapshot: s, holder: holder, suite: suite, getenv: getenv}
}

// SaveTrigger adds a trigger case, or changes the case was.
func (e CaseEditor) SaveTrigger(was *evalfile.Trigger, now evalfile.Trigger) (string, error) {
	if was == nil {
		add := func(data []byte) ([]byte, error) { return evalfile.AddTrigger(data, now) }
		return e.write(e.suite.PathForTrigger(), add)
	}
	return e.write(was.Path, func(data []byte) ([]byte, error) { return evalfile.SetTrigger(data, *was, now) })
}

// SaveEval is SaveTrigger for an output case.
func (e CaseEditor) SaveEval(was *evalfile.Eval, now evalfile.Eval) (string, error) {
	if was == nil {
		add := func(data []byte) ([]byte, error) { return evalfile.AddEval(data, e.holder.OwnName(), now) }
		return e.write(e.suite.PathForEval(), add)
	}
	return e.write(was.Path, func(data []byte) ([]byte, error) { return evalfile.SetEval(data, *was, now) })
}

// Remove takes a case of either kind out of its file.
func (e CaseEditor) Remove(place evalfile.Place) (string, error) {
	return e.write(place.Path, func(data []byte) ([]byte, error) { return evalfile.Remove(data, place) })
}

// write edits an eval file, and the same file in each identical copy of the skill.
func (e CaseEditor) write(path string, edit func([]byte) ([]byte, error)) (string, error) {
	skill := e.holder
	if !skill.Writable() {
		return "", fmt.Errorf("%s is not yours to change; first copy it into the project with skillbench override",
			skill.Name)
	}
	if path == "" {
		return "", fmt.Errorf("%s has no folder of its own for eval files; move it to %[1]s/SKILL.md", skill.OwnName())
	}
	if _, isInside := paths.Within(skill.Dir(), paths.Real(path)); !isInside {
		return "", fmt.Errorf("%s leads out of the skill's folder, so it is not written", path)
	}
	before, err := textfile.Read(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return "", err
	}
	after, err := edit(before)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	set := changeset.Set{Title: "the edit of a test case of " + skill.Name}
	if isNew {
		set.Create(path, after, 0o644)
	} else {
		for _, file := range append(query.Twins(e.snapshot, path, before), path) {
			set.Replace(file, before, after)
		}
	}
	return path, set.Apply(e.getenv)
}
