package authoring

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Overriding is a copy of a skill in the project, before it is written.
type Overriding struct {
	// Path is the copy's file.
	Path string
	// Warnings say which agents will not load the copy, and why.
	Warnings []string
	// MissesUsers is set if one of those agents loads the skill today, so that the copy changes nothing there.
	MissesUsers bool

	title    string
	name     string
	snapshot *layers.Snapshot
	skill    *model.Skill
	root     string
	data     []byte
	// loadedBy are the agents in which the copy wins. If it was placed for one of them, that is meantFor.
	loadedBy []*survey.Profile
	meantFor *survey.Profile
}

// PlanOverride finds the place for a copy of a skill in the project, and asks the agents about it. It writes nothing.
func PlanOverride(s *layers.Snapshot, skill *model.Skill, getenv func(string) string) (Overriding, error) {
	root, err := ProjectFolder(s)
	if err != nil {
		return Overriding{}, err
	}
	if err := checkRoom(s, skill.OwnName(), root); err != nil {
		return Overriding{}, err
	}
	if err := checkOutside(s, skill); err != nil {
		return Overriding{}, err
	}
	return planCopy(s, skill, skill.OwnName(), root.Path, survey.Env{Place: query.Place(s), Getenv: getenv})
}

func checkOutside(s *layers.Snapshot, skill *model.Skill) error {
	if _, c, _ := query.CopyAt(s, skill.Path); c.Layer == layers.Project {
		return fmt.Errorf("%s is in the project already, at %s; nothing was written",
			skill.Name, query.Place(s).Short(skill.Path))
	}
	return nil
}

// planCopy plans a copy of a skill under a name, in a folder of skills.
func planCopy(s *layers.Snapshot, skill *model.Skill, name, root string, env survey.Env) (Overriding, error) {
	dir, fileName := homeIn(root, skill), skill.FileName()
	if skill.FileKind().NamedByPlace {
		// A command in a folder of skills must be a skill, which serves as a slash command too.
		if !model.WellFormedName(name) {
			return Overriding{}, fmt.Errorf("the slash command %s has no name that a skill can have; "+
				"copy its file into .claude/commands", skill.Name)
		}
		dir, fileName = filepath.Join(root, name), "SKILL.md"
	}
	if name != skill.OwnName() {
		dir, fileName = filepath.Join(root, name), "SKILL.md"
	}
	data, err := override.AsCopy(skill, name)
	if err != nil {
		return Overriding{}, err
	}
	if err := CheckFree(dir); err != nil && dir != root {
		return Overriding{}, err
	}
	o := Overriding{
		Path:     filepath.Join(dir, fileName),
		title:    "the override of " + skill.Name,
		name:     name,
		snapshot: s,
		skill:    skill,
		root:     root,
		data:     data,
	}
	if name != skill.OwnName() {
		o.title += " as " + name
	}
	if !skill.IsProtocol() { // A protocol is no skill for an agent.
		o.askAgents(env)
	}
	return o, nil
}

func (o *Overriding) askAgents(env survey.Env) {
	path := paths.Real(o.Path)
	today := survey.Take(env, nil, agents.Profiles()...)
	env.Files = tree.WithTexts(path, map[string][]byte{path: o.data})
	after := survey.Take(env, nil, agents.Profiles()...)
	row, isRead := after.RowOf(path)
	var notReading []string
	for i, view := range after.Views {
		state := survey.Unread
		if isRead {
			state = row.State(i)
		}
		agent, loaded := view.Profile.Name, today.Views[i].CopyFor(o.skill)
		if o.name != o.skill.OwnName() {
			loaded = nil
		}
		switch {
		case state == survey.Unread && loaded == nil:
			notReading = append(notReading, agent)
		case state == survey.Unread:
			const format = "%s will not load the copy: it does not read %s, and goes on loading %s"
			o.Warnings = append(o.Warnings, fmt.Sprintf(format, agent, env.Short(o.root), env.Short(loaded.Path)))
		case state == survey.Masked:
			const format = "%s will not load the copy: it prefers %s"
			o.Warnings = append(o.Warnings, fmt.Sprintf(format, agent, env.Short(row.Cells[i].MaskedBy().Path)))
		case state == survey.Dropped, state == survey.Ambiguous:
			o.Warnings = append(o.Warnings, "with the copy, "+agent+" "+row.Cells[i].Reason())
		default:
			o.loadedBy = append(o.loadedBy, view.Profile)
			continue
		}
		o.MissesUsers = o.MissesUsers || loaded != nil
	}
	if notReading != nil {
		o.Warnings = append(o.Warnings, words.And(notReading)+" will not read "+env.Short(o.root))
	}
}

// Text returns the copy's own file.
func (o Overriding) Text() []byte { return o.data }

// Edited returns the plan for a copy that starts with an edit, whose title the whole write takes.
func (o Overriding) Edited(title string, text []byte) Overriding {
	o.title, o.data = title, text
	return o
}

// Apply writes the copy, with the skill's resources, and its base. Getenv tells where the journal is.
func (o Overriding) Apply(getenv func(string) string) (Outcome, error) {
	s, skill, name := o.snapshot, o.skill, o.name
	path, dir, fileName := o.Path, filepath.Dir(o.Path), filepath.Base(o.Path)
	resources, err := skill.Resources()
	if err != nil {
		return Outcome{}, err
	}
	var files []changeset.File
	var notes []string
	for _, r := range resources {
		if r.Refused != "" {
			notes = append(notes, r.Path+" "+r.Refused+", and was not copied")
			continue
		}
		data, err := r.Read()
		if err != nil {
			return Outcome{}, err
		}
		files = append(files, changeset.File{Path: r.Path, Data: data, Mode: r.Mode | 0o600})
	}
	// The skill's own file comes last, so that a watcher never sees it without its resources.
	all := append(slices.Clip(files), changeset.File{Path: fileName, Data: o.data, Mode: 0o644})
	set := changeset.Set{Title: o.title}
	base, err := override.NewBase(s, skill, name, path)
	if err != nil {
		return Outcome{}, err
	}
	// A base that is there already was left by a copy that was deleted by hand.
	if err := override.CheckPlace(override.BasePath(path)); err != nil {
		return Outcome{}, err
	}
	set.Write(override.BasePath(path), base.Bytes(), 0o644)
	if dir != o.root {
		set.CreateFolder(dir, all)
	} else {
		for _, file := range all {
			set.Create(filepath.Join(dir, file.Path), file.Data, file.Mode)
		}
	}
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	message := fmt.Sprintf("copied %s to %s", skill.Name, query.Place(s).Short(path))
	if len(files) > 0 {
		message += " with " + words.Count(len(files), "resource")
	}
	if o.meantFor != nil {
		notes = append(notes, o.meantFor.Name+" now loads this copy")
	} else {
		for _, note := range standing(s, name, path) {
			notes = append(notes, note+", by skillbench's own order")
		}
	}
	if skill.Plugin != "" {
		const format = "%s now means this copy, and %s still means the plugin's"
		notes = append(notes, fmt.Sprintf(format, name, skill.FullName()))
	}
	return Outcome{Name: name, Path: path, Message: message, Notes: notes}, nil
}
