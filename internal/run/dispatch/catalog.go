package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
)

// catalog holds the versions that serve in memory, so that no run reads a half-saved file.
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
func (d *Dispatcher) Update(snapshot *layers.Snapshot) {
	old := cmp.Or(d.catalog.Load(), &catalog{})
	next := &catalog{snapshot: snapshot, skills: map[string]*model.Skill{}, problems: map[string]string{}}
	if manifest := snapshot.Manifest(); manifest != nil && manifest.Invalid && old.snapshot != nil {
		d.options.Logger.Warn("the manifest is broken, so the last good skills are still served", "path", manifest.Path)
		return
	}
	for _, entry := range snapshot.Entries() {
		for _, c := range entry.Copies() {
			d.choose(next, old, c.Skill)
		}
	}
	for _, entry := range next.snapshot.Entries() {
		next.triggers = append(next.triggers, triggers.Of(next.serving(entry.Skill))...)
	}
	d.catalog.Store(next)
	d.scanFiles() // The files that a new trigger finds already there do not count as changed.
}

// choose puts a skill in the next catalog. After a broken save, the last good version takes its place.
func (d *Dispatcher) choose(next, old *catalog, found *model.Skill) {
	before := old.skills[found.Path]
	skill := before
	if before == nil || !before.SameText(found) {
		skill = load(found)
	}
	problem := problemOf(skill)
	note := "a skill is broken"
	if problem != "" && before != nil && problemOf(before) == "" {
		skill = before
		note = "a saved skill is broken, so its last good version is still served"
		next.snapshot = next.snapshot.With(before)
	}
	next.skills[skill.Path] = skill
	next.problems[skill.Path] = problem
	if problem != "" && problem != old.problems[skill.Path] {
		d.options.Logger.Warn(note, "path", skill.Path, "problem", problem)
	}
}

func load(skill *model.Skill) *model.Skill {
	loaded, err := skill.Load()
	if err != nil {
		return model.Unreadable(skill.Source, err)
	}
	return loaded
}

func (c *catalog) serving(skill *model.Skill) *model.Skill {
	return cmp.Or(c.skills[skill.Path], skill)
}

func (c *catalog) hasAPI(name string) bool {
	isAPI := func(t triggers.Trigger) bool { return t.Skill == name && t.Kind == triggers.API }
	return slices.ContainsFunc(c.triggers, isAPI)
}

// Listed is a skill as it serves. Problem says what is wrong with its file as the file is now.
type Listed struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Triggers    []triggers.Trigger `json:"triggers"`
	Problem     string             `json:"problem,omitempty"`
}

// Skills lists the skills that a caller may see.
func (d *Dispatcher) Skills(caller Caller) []Listed {
	served := d.catalog.Load()
	var skills []Listed
	for _, entry := range served.snapshot.Entries() {
		if skill := served.serving(entry.Skill); skill.VisibleTo(caller.token.Archetype) {
			skills = append(skills, Listed{
				Name:        skill.Name,
				Description: skill.Description,
				Triggers:    triggers.Of(skill),
				Problem:     served.problems[skill.Path],
			})
		}
	}
	return skills
}
