package serve

import (
	"cmp"
	"fmt"

	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
)

// catalog is the versions that serve, held in memory, so that no run reads a half-saved file.
type catalog struct {
	snapshot *layers.Snapshot
	skills   map[string]*model.Skill // by path
	// problems says, by path, what is wrong with the file as it is now.
	problems map[string]string
	triggers []triggers.Trigger
}

// problemOf goes by the reader's facts, so that no lint setting changes which version serves.
func problemOf(skill *model.Skill) string {
	for _, d := range skill.Facts() {
		if d.Severity == model.Error {
			return fmt.Sprintf("line %d: %s", d.Line, d.Message)
		}
	}
	for _, t := range triggers.Of(skill) {
		if t.Problem != "" {
			return t.Problem
		}
	}
	return ""
}

// Update serves another snapshot. One goroutine may call it at a time.
func (s *Server) Update(snapshot *layers.Snapshot) {
	old := cmp.Or(s.catalog.Load(), &catalog{})
	next := &catalog{snapshot: snapshot, skills: map[string]*model.Skill{}, problems: map[string]string{}}
	if manifest := snapshot.Manifest(); manifest != nil && manifest.Invalid && old.snapshot != nil {
		s.Logger.Warn("the manifest is broken, so the last good skills still serve", "path", manifest.Path)
		return
	}
	for _, entry := range snapshot.Entries() {
		for _, c := range entry.Copies() {
			skill, before := c.Skill, old.skills[c.Skill.Path]
			if before != nil && before.SameText(skill) {
				skill = before
			} else if loaded, err := skill.Load(); err == nil {
				skill = loaded
			} else {
				skill = model.Unreadable(skill.Source, err)
			}
			problem, note := problemOf(skill), "a skill is broken"
			if problem != "" && before != nil && problemOf(before) == "" {
				skill, note = before, "a save is broken, so the last good version still serves"
				next.snapshot = next.snapshot.With(before)
			}
			next.skills[skill.Path], next.problems[skill.Path] = skill, problem
			if problem != "" && problem != old.problems[skill.Path] {
				s.Logger.Warn(note, "path", skill.Path, "problem", problem)
			}
		}
	}
	for _, entry := range next.snapshot.Entries() {
		next.triggers = append(next.triggers, triggers.Of(next.serving(entry.Skill))...)
	}
	s.catalog.Store(next)
	s.scanFiles() // what a new trigger finds there already is no change
}

func (c *catalog) serving(skill *model.Skill) *model.Skill {
	return cmp.Or(c.skills[skill.Path], skill)
}
