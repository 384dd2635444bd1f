package app

import (
	"cmp"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// OwnView is the ID of skillbench's own view, beside those of the agents.
const OwnView = "skillbench"

// View says whose eyes the files are looked at through. It decides which copy of each name wins, and which findings
// count. It never changes once it is made. The zero value is skillbench's own layers.
type View struct {
	// Agent is nil in skillbench's own view, and so is every other field.
	Agent  *survey.Profile
	Survey *survey.Survey
	// Seen is the agent's part of the survey, and Request is what the user's files put into its first request.
	Seen    *survey.View
	Request *survey.Request
	// CatalogNeeds is what the agent's catalog would cost with every description.
	CatalogNeeds int

	saved  *layers.Snapshot
	column int
	// states says how each copy fares, by its path.
	states    map[string]survey.State
	positions map[string]survey.Position
	// preferred holds the agent's copy for each name of which the layers have another winner.
	preferred map[string]layers.Copy
	shares    map[string]share
}

// ViewOf returns an agent's view of a snapshot, from a survey of it. It reads the agent's instruction files.
func ViewOf(saved *layers.Snapshot, taken *survey.Survey, agent *survey.Profile) *View {
	v := &View{
		Agent:     agent,
		Survey:    taken,
		saved:     saved,
		column:    slices.IndexFunc(taken.Views, func(view *survey.View) bool { return view.Profile == agent }),
		states:    make(map[string]survey.State, len(saved.Entries())),
		positions: map[string]survey.Position{},
		preferred: map[string]layers.Copy{},
	}
	v.Seen = taken.Views[v.column]
	v.Request, _ = v.Seen.FirstRequest(survey.Ask{}) // It fails only for a subagent or a skill that is asked for.
	v.CatalogNeeds = v.Seen.Catalog.Needed()
	v.findWinners()
	v.shares = byFile(v.Request)
	for _, c := range saved.Documents() {
		v.states[c.Skill.Path] = v.SavedDeliveryOf(c.Skill).State
	}
	return v
}

func (v *View) findWinners() {
	type holder struct {
		entry *layers.Entry
		layers.Copy
	}
	holders := map[*survey.Copy]holder{}
	cells := map[*layers.Entry]*survey.Copy{}
	for _, entry := range v.saved.Entries() {
		for i, c := range entry.EveryCopy() {
			v.states[c.Skill.Path] = survey.Unread
			if row, found := v.Survey.RowOf(c.Skill.Path); found && row.Cells[v.column] != nil {
				cell := row.Cells[v.column]
				v.states[c.Skill.Path] = cell.State()
				v.positions[c.Skill.Path] = cell.Position()
				holders[cell] = holder{entry: entry, Copy: c}
				if i == 0 {
					cells[entry] = cell
				}
			}
		}
	}
	off := v.Seen.TurnedOff()
	for _, entry := range v.saved.Entries() {
		loaded := v.loadedFor(entry.Skill, cells[entry])
		if loaded == nil && cells[entry] == nil {
			loaded = off[entry.Skill.FullName()] // Its row stays, so that it can be turned on again.
		}
		if loaded == nil || loaded == cells[entry] || loaded.IsBuiltin() || entry.Skill.IsProtocol() {
			continue
		}
		switch held, isListed := holders[loaded]; {
		case !isListed:
			v.preferred[entry.Skill.Name] = v.copyOutside(loaded)
			v.states[loaded.Path] = loaded.State()
			v.positions[loaded.Path] = loaded.Position()
		case held.entry == entry: // A copy that the layers list under another name keeps its own row.
			v.preferred[entry.Skill.Name] = held.Copy
		}
	}
}

// loadedFor returns the copy that the agent loads for a skill. Cell is the agent's reading of the skill, or nil.
func (v *View) loadedFor(skill *model.Skill, cell *survey.Copy) *survey.Copy {
	if cell == nil || cell.MaskedBy() == nil && cell.IsDropped() {
		return v.Seen.CopyFor(skill)
	}
	return cmp.Or(cell.MaskedBy(), cell)
}

// copyOutside makes a copy of a file that the agent loads from a folder which no layer reads.
func (v *View) copyOutside(loaded *survey.Copy) layers.Copy {
	outside := layers.Copy{Skill: loaded.Skill(), Layer: layers.Pack, Root: loaded.Root}
	if loaded.Origin.Scope == survey.Project {
		outside.Layer = layers.Project
	}
	if loaded.Plugin != nil {
		outside.Skill.Kind = model.FromPlugin
	}
	return outside
}

// Name returns what the screen calls the view.
func (v *View) Name() string {
	if v.Agent == nil {
		return OwnView
	}
	return v.Agent.Name
}

// AsIfInstalled reports whether the view is that of a publisher's users.
func (v *View) AsIfInstalled() bool { return v.Agent != nil && v.Survey.Env.Installation != nil }

// Arrange returns a snapshot in which the view's copy of each name wins. It reads no file, and the snapshot may be
// newer than the view or hold unsaved text.
func (v *View) Arrange(s *layers.Snapshot) *layers.Snapshot {
	var entries []*layers.Entry
	for name, winner := range v.preferred {
		if entry := s.Entry(name); entry != nil {
			entries = append(entries, withWinner(entry, winner))
		}
	}
	return s.Rearranged(entries...)
}

func withWinner(entry *layers.Entry, winner layers.Copy) *layers.Entry {
	path := winner.Skill.Path
	isWinner := func(c layers.Copy) bool { return c.Skill.Path == path }
	if at := slices.IndexFunc(entry.EveryCopy(), isWinner); at >= 0 {
		winner = entry.EveryCopy()[at]
	}
	named := *winner.Skill
	if entry.Skill.Name != entry.Skill.OwnName() && named.Plugin == entry.Skill.Plugin {
		named = *named.Qualified()
	}
	named.Name = entry.Skill.Name
	winner.Skill = &named
	return &layers.Entry{
		Copy:    winner,
		Masked:  slices.DeleteFunc(entry.Copies(), isWinner),
		Places:  slices.DeleteFunc(slices.Clone(entry.Places), func(p layers.Place) bool { return p.Path == path }),
		Repeats: slices.DeleteFunc(slices.Clone(entry.Repeats), func(r layers.Repeat) bool { return isWinner(r.Copy) }),
	}
}

// StateOf says how the copy at a path fares in the agent. It knows of none in skillbench's own view, and reads no file.
func (v *View) StateOf(path string) (state survey.State, isKnown bool) {
	state, isKnown = v.states[path]
	return state, isKnown
}

// Withholds reports whether the agent would not send the copy at a path, whatever its text is.
func (v *View) Withholds(path string) bool {
	state := v.states[path]
	return state == survey.Unread || state == survey.Masked || v.PositionOf(path) == survey.Off
}

// Verdict says how the copy at a path fares in the agent, and why.
func (v *View) Verdict(path string) survey.Verdict {
	row, found := v.Survey.RowOf(path)
	if !found {
		reason := v.Agent.Name + " does not get the skills that are bundled with skillbench, unless they are exported"
		return survey.Verdict{Path: path, State: survey.Unread, Reasons: []string{reason}}
	}
	verdict := v.Survey.Verdict(row, v.column)
	for i, reason := range verdict.Reasons {
		verdict.Reasons[i] = v.Survey.Env.ShortIn(reason)
	}
	return verdict
}

// Relevant leaves out the findings that tell of skillbench's own order of layers, unless that is the view.
func (v *View) Relevant(found []model.Diagnostic) []model.Diagnostic {
	if v.Agent == nil {
		return found
	}
	return lint.WithoutOwnOrder(found)
}

// Findings turns the linter's findings into those of the view. It reads the skills that the agent does not.
func (v *View) Findings(linted []model.Diagnostic) []model.Diagnostic {
	if v.Agent == nil {
		return linted
	}
	seen := lint.Seen{
		Survey:    v.Survey,
		Views:     []*survey.View{v.Seen},
		Snapshots: []*layers.Snapshot{v.saved},
		Skills:    query.EverySkill(v.saved),
	}
	return seen.Findings(v.saved.Manifest(), linted)
}

// Dissent tells of each other view in which the winner of this one does not win.
func (v *View) Dissent(taken *survey.Survey, own *layers.Snapshot, winner *model.Skill) []string {
	lines := taken.BriefDisagreements(winner, v.Agent)
	entry := own.Entry(winner.Name)
	if entry == nil || entry.Skill.Path == winner.Path {
		return lines
	}
	reason := "no layer reads the folder of the other"
	isWinner := func(c layers.Copy) bool { return paths.Real(c.Skill.Path) == paths.Real(winner.Path) }
	if at := slices.IndexFunc(entry.EveryCopy(), isWinner); at >= 0 {
		reason = entry.Beats(entry.EveryCopy()[at])
	}
	return append(lines, "skillbench's own run, mcp and serve use the "+query.OriginOf(own, entry.Copy)+" copy, "+
		query.Place(own).Short(entry.Skill.Path)+": "+reason)
}
