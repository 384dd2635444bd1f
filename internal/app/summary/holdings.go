package summary

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Holdings counts the user's files by where they lie. A name counts once, where its winning copy lies, as in the list.
type Holdings struct {
	Project Counts `json:"project"`
	// Home has the installed plugins too. Packs has the other shared folders.
	Home  Counts `json:"home"`
	Packs Counts `json:"packs"`
}

// Counts are the numbers of each kind of thing in one place.
type Counts struct {
	Skills       int `json:"skills"`
	Commands     int `json:"commands"`
	Plugins      int `json:"plugins"`
	Instructions int `json:"instructions"`
	Subagents    int `json:"subagents"`
}

// IsEmpty reports whether the user has nothing anywhere.
func (h Holdings) IsEmpty() bool { return h == Holdings{} }

func holdingsOf(s *layers.Snapshot) Holdings {
	var h Holdings
	for _, entry := range s.Entries() {
		h.add(s, entry.Copy)
	}
	for _, document := range s.Documents() {
		h.add(s, document)
	}
	// A plugin is listed once for each agent that it has a manifest for.
	ofProject, installed := map[string]bool{}, map[string]bool{}
	for _, p := range s.Plugins() {
		if p.Installed {
			installed[p.Name] = true
		} else if p.Remote == "" {
			ofProject[p.Name] = true
		}
	}
	h.Project.Plugins, h.Home.Plugins = len(ofProject), len(installed)
	return h
}

func (h *Holdings) add(s *layers.Snapshot, c layers.Copy) {
	counts := &h.Packs
	switch {
	case c.Layer == layers.Bundled:
		return
	case c.Layer == layers.Project:
		counts = &h.Project
	case query.OriginOf(s, c) == layers.HomeFolder:
		counts = &h.Home
	}
	byKind := map[*model.FileKind]*int{
		model.SkillKind:        &counts.Skills,
		model.CommandKind:      &counts.Commands,
		model.InstructionsKind: &counts.Instructions,
		model.SubagentKind:     &counts.Subagents,
	}
	*byKind[c.Skill.FileKind()]++
}

// Copies tells of the names that several of the user's skills claim.
type Copies struct {
	Names int `json:"names"`
	// Disputed are the names for which the agents do not all load one and the same text.
	Disputed []string `json:"disputed"`
}

func copiesIn(s *layers.Snapshot, taken *survey.Survey) Copies {
	var copies Copies
	for _, entry := range s.Entries() {
		if !slices.ContainsFunc(entry.Masked, func(c layers.Copy) bool { return c.Layer != layers.Bundled }) {
			continue
		}
		copies.Names++
		if isDisputed(entry, taken) {
			copies.Disputed = append(copies.Disputed, entry.Skill.Name)
		}
	}
	return copies
}

// isDisputed takes a copy that was built for one agent for its original.
func isDisputed(entry *layers.Entry, taken *survey.Survey) bool {
	isLoaded := func(cell *survey.Copy) bool { return cell != nil && !cell.IsDropped() && cell.MaskedBy() == nil }
	var loaded []*model.Skill
	for _, c := range entry.EveryCopy() {
		if row, _ := taken.RowOf(c.Skill.Path); slices.ContainsFunc(row.Cells, isLoaded) {
			loaded = append(loaded, entry.Shown(c).Skill)
		}
	}
	return slices.ContainsFunc(loaded, func(skill *model.Skill) bool { return !skill.SameText(loaded[0]) })
}
