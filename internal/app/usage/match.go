package usage

import (
	"cmp"
	"path"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
)

// subject is a skill that a report has a row for.
type subject struct {
	name, path string
	// fullName has the name of the skill's plugin before it, if it has one.
	fullName, description string
}

func (s subject) rankEntry() rank.Entry {
	return rank.Entry{Name: s.name, Description: s.description, Path: s.path}
}

// skills returns the user's skills, and those that an agent loads from a folder which no layer reads.
func (s Scope) skills() (skills []subject) {
	isListed := map[string]bool{}
	for _, skill := range inspect.OwnSkills(s.Snapshot) {
		if skill.Bundled() {
			continue
		}
		description := inspect.RankEntry(skill).Description
		skills = append(skills, subject{
			name:        skill.Name,
			path:        skill.Path,
			fullName:    skill.FullName(),
			description: description,
		})
		isListed[skill.Name], isListed[skill.FullName()] = true, true
		if row, isFound := s.Survey.RowOf(skill.Path); isFound {
			isListed[row.Real] = true
		}
	}
	for _, view := range s.Views() {
		for _, copies := range [][]*survey.Copy{view.Skills, view.Files} {
			for _, c := range copies {
				if c.Name != "" && !isListed[c.Name] && !isListed[c.Real] {
					unlisted := subject{name: c.Name, path: c.Path, fullName: c.Name, description: c.Description}
					skills = append(skills, unlisted)
					isListed[c.Name], isListed[c.Real] = true, true
				}
			}
		}
	}
	return skills
}

// Views returns the views of the agents that count.
func (s Scope) Views() (views []*survey.View) {
	for _, view := range s.Survey.Views {
		if s.Agent == nil || view.Profile == s.Agent {
			views = append(views, view)
		}
	}
	return views
}

// Resolve returns the name that a report has for the skill which the user means.
func (s Scope) Resolve(typed string) (string, error) {
	var names []string
	for _, skill := range s.skills() {
		if skill.name == typed || skill.fullName == typed {
			return skill.name, nil
		}
		names = append(names, skill.name)
	}
	match, err := app.Find(s.Snapshot, typed)
	if err != nil {
		return "", err
	}
	if !words.SetOf(names)[match.Skill.Name] {
		return "", app.BadRequest("%s comes with skillbench, so no agent's log can show it", match.Skill.Name)
	}
	return match.Skill.Name, nil
}

// match pairs the skills with what one agent and its logs call them.
type match struct {
	view *survey.View
	// copies has the agent's copy of each skill, or nil.
	copies []*survey.Copy
	byCopy map[*survey.Copy]int
	// These serve for what the agent does not load today.
	byName, byPath, byFolder map[string]int
}

func (s Scope) matches(skills []subject) (matches []match) {
	for column, view := range s.Survey.Views {
		if s.Agent != nil && view.Profile != s.Agent {
			continue
		}
		matches = append(matches, s.matchIn(column, skills))
	}
	return matches
}

func (s Scope) matchIn(column int, skills []subject) match {
	m := match{
		view:     s.Survey.Views[column],
		byCopy:   map[*survey.Copy]int{},
		byName:   map[string]int{},
		byPath:   map[string]int{},
		byFolder: map[string]int{},
	}
	met := map[string]*survey.Copy{}
	for _, c := range m.view.Files {
		met[c.Name] = c
	}
	for i, skill := range skills {
		own := cmp.Or(m.view.Named(skill.fullName), met[skill.fullName])
		if row, isFound := s.Survey.RowOf(skill.path); isFound {
			own = cmp.Or(row.Cells[column], own)
		}
		m.copies = append(m.copies, own)
		m.byName[skill.fullName], m.byPath[skill.path], m.byFolder[folderOf(skill.path)] = i, i, i
	}
	for i, c := range m.copies {
		if c == nil {
			continue
		}
		m.byCopy[c] = i
		if c.MaskedBy() == nil && !c.IsDropped() {
			m.byFolder[folderOf(c.Path)] = i
		}
		for _, name := range []string{c.Name, c.Alias} {
			if _, isTaken := m.byName[name]; !isTaken && name != "" {
				m.byName[name] = i
			}
		}
	}
	return m
}

// folderOf returns the name of a file's folder, whichever system wrote the path.
func folderOf(file string) string { return path.Base(path.Dir(strings.ReplaceAll(file, `\`, "/"))) }

// find returns the position of the skill that a log refers to.
func (m match) find(skill logged) (at int, isFound bool) {
	if at, isFound = m.byCopy[m.view.Find(cmp.Or(skill.path, skill.name))]; isFound {
		return at, true
	}
	if skill.path == "" {
		at, isFound = m.byName[skill.name]
	} else if at, isFound = m.byPath[skill.path]; !isFound {
		at, isFound = m.byFolder[folderOf(skill.path)]
	}
	return at, isFound
}

// tallies returns the tally of each skill.
func (m match) tallies(past *agentHistory) []tally {
	tallies := make([]tally, len(m.copies))
	for skill, t := range past.tallies {
		if at, isFound := m.find(skill); isFound {
			tallies[at].add(*t)
		}
	}
	return tallies
}
