package app

import (
	"errors"
	"fmt"
	"io/fs"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/evalfile"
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
	for _, place := range entry.Places {
		if place.Kind != layers.IdenticalCopy || place.Of != skill.Path {
			continue
		}
		contents, _ := skill.Contents() // The copy was found to have this text.
		twin := model.Parse(model.Source{Path: place.Path, Command: skill.Command}, contents.Data)
		if theirs := evalfile.Read(twin); len(theirs.Paths) > 0 {
			return theirs, twin
		}
	}
	return suite, skill
}

// CaseHolder returns the skill, or the identical copy of it that has its eval files. Its cases are edited there.
func CaseHolder(s *layers.Snapshot, skill *model.Skill) *model.Skill {
	_, holder := casesOf(s, skill)
	return holder
}

// SaveTrigger adds a trigger case to a skill's eval files, or changes the case was. It returns the file's path.
func SaveTrigger(skill *model.Skill, was *evalfile.Trigger, now evalfile.Trigger, getenv Getenv) (string, error) {
	if was == nil {
		add := func(data []byte) ([]byte, error) { return evalfile.AddTrigger(data, now) }
		return editCases(skill, evalfile.Read(skill).PathForTrigger(), add, getenv)
	}
	set := func(data []byte) ([]byte, error) { return evalfile.SetTrigger(data, *was, now) }
	return editCases(skill, was.Path, set, getenv)
}

// SaveEval is SaveTrigger for an output case.
func SaveEval(skill *model.Skill, was *evalfile.Eval, now evalfile.Eval, getenv Getenv) (string, error) {
	if was == nil {
		add := func(data []byte) ([]byte, error) { return evalfile.AddEval(data, skill.OwnName(), now) }
		return editCases(skill, evalfile.Read(skill).PathForEval(), add, getenv)
	}
	set := func(data []byte) ([]byte, error) { return evalfile.SetEval(data, *was, now) }
	return editCases(skill, was.Path, set, getenv)
}

// RemoveCase takes a case of either kind out of its file, and returns the file's path.
func RemoveCase(skill *model.Skill, place evalfile.Place, getenv Getenv) (string, error) {
	remove := func(data []byte) ([]byte, error) { return evalfile.Remove(data, place) }
	return editCases(skill, place.Path, remove, getenv)
}

func editCases(skill *model.Skill, path string, edit func([]byte) ([]byte, error), getenv Getenv) (string, error) {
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
		set.Replace(path, before, after)
	}
	return path, set.Apply(getenv)
}
