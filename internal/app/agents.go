package app

import (
	"path/filepath"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// AllAgents is the ID that stands for every agent.
const AllAgents = "all"

// AgentRequest names an agent, and the machine that it looks at.
type AgentRequest struct {
	ID  string
	Env agents.Env
	// Installed asks for the project's skills as if they were installed. Plugins narrows that, and implies it.
	Installed bool
	Plugins   []string
}

// AsIfInstalled reports whether the request needs On.
func (r AgentRequest) AsIfInstalled() bool { return r.Installed || len(r.Plugins) > 0 }

// On returns the request with the snapshots' project layers installed, if it asks for that.
func (r AgentRequest) On(snapshots ...*layers.Snapshot) (AgentRequest, error) {
	if !r.AsIfInstalled() {
		return r, nil
	}
	installation, err := agents.NewInstallation(r.Plugins, snapshots...)
	if err != nil {
		return r, RequestError{Cause: err}
	}
	r.Env.Installation = installation
	return r, nil
}

// projectMarks are the names that make a folder one in which an agent would be started.
var projectMarks = []string{".git", ".agents", ".claude", ".codex", ".gemini", ".github/skills", ".opencode", ".pi"}

// AgentStart returns the folder in which the agents are started to look at a path where it lies. That is the nearest
// folder at or above it that is the user's current one or looks like a project, and else the path's own folder.
func AgentStart(user paths.Place, path string) string {
	if path == "" {
		return user.Dir
	}
	own := user.Abs(path)
	if !paths.IsDir(own) {
		own = filepath.Dir(own)
	}
	for _, dir := range paths.Ancestors(own) {
		isMarked := slices.ContainsFunc(projectMarks, func(name string) bool {
			return paths.Exists(filepath.Join(dir, name))
		})
		if dir == user.Dir || isMarked && dir != user.Home {
			return dir
		}
	}
	return own
}

// Profiles returns the profile that was asked for, or else all. It fails for an unknown agent or option.
func (r AgentRequest) Profiles() ([]*agents.Profile, error) {
	profiles := agents.Profiles()
	if r.ID != "" && r.ID != AllAgents {
		profile, err := agents.ProfileOf(r.ID)
		if err != nil {
			return nil, RequestError{Cause: err}
		}
		profiles = []*agents.Profile{profile}
	}
	if err := r.Env.Check(agents.Profiles()...); err != nil {
		return nil, RequestError{Cause: err}
	}
	return profiles, nil
}

// View returns what the one agent that was asked for makes of its folders. Call On first, to have skills installed.
func (r AgentRequest) View() (*agents.View, error) {
	if r.ID == "" || r.ID == AllAgents {
		return nil, BadRequest("this command takes only one agent: %s", words.Or(agents.IDs()))
	}
	profiles, err := r.Profiles()
	if err != nil {
		return nil, err
	}
	return agents.TakeSurvey(r.Env, nil, profiles...).Views[0], nil
}

// AgentWarnings returns the warnings of views, each after the name of its agent.
func AgentWarnings(views ...*agents.View) []string {
	var warnings []string
	for _, view := range views {
		for _, warning := range view.Warnings {
			warnings = append(warnings, view.Profile.Name+": "+warning)
		}
	}
	return warnings
}

// Assumptions returns a sentence for each view that is as if installed, which says what was put where.
func Assumptions(views ...*agents.View) []string {
	var sentences []string
	for _, view := range views {
		if view.Assumed != "" {
			sentences = append(sentences, "As if installed in "+view.Profile.Name+": "+view.Assumed+".")
		}
	}
	return sentences
}

// SeenBy opens every report of one agent's view.
type SeenBy struct {
	Agent   string `json:"agent"`
	Version string `json:"agent_version"`
	// Assumed says what was put where, in a view that is as if installed.
	Assumed string `json:"assumed"`
}

// Assumption returns Assumed as a sentence, or "".
func (s SeenBy) Assumption() string {
	if s.Assumed == "" {
		return ""
	}
	return "As if installed: " + s.Assumed + "."
}

func seenBy(view *agents.View) SeenBy {
	return SeenBy{Agent: view.Profile.ID, Version: view.Profile.Version, Assumed: view.Assumed}
}

// ProfilesReport lists the agents.
type ProfilesReport struct {
	Profiles []*agents.Profile `json:"profiles"`
	// Verified has the last check of each agent that has had one, by the agent's ID.
	Verified map[string]Verified `json:"verified"`
}

// GridReport says how every skill fares in each agent.
type GridReport struct {
	Skills []GridRow `json:"skills"`
	// Assumptions say what was put where, if the agents are shown as if the skills were installed.
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"-"`
	// NothingRead is set if the project has skills, and no agent comes across any of them.
	NothingRead bool `json:"-"`
}

// GridRow is one skill's file, with each agent's verdict under the agent's ID.
type GridRow struct {
	Name   string                    `json:"name"`
	Path   string                    `json:"path"`
	Agents map[string]agents.Verdict `json:"agents"`
}

// surveyed returns the skills that have a row even if no agent comes across them. A mirror differs from its original,
// and is meant for some agent.
func surveyed(s *layers.Snapshot) []*model.Skill {
	skills := query.Skills(s)
	for _, entry := range s.Entries() {
		for _, repeat := range entry.Repeats {
			if repeat.Kind == layers.Mirror {
				skills = append(skills, repeat.Skill)
			}
		}
	}
	return skills
}

// Agents judges the skills of a snapshot, and those in the agents' own folders.
func Agents(s *layers.Snapshot, request AgentRequest) (GridReport, error) {
	profiles, err := request.Profiles()
	if err != nil {
		return GridReport{}, err
	}
	if request, err = request.On(s); err != nil {
		return GridReport{}, err
	}
	survey := agents.TakeVerdicts(request.Env, surveyed(s), profiles...)
	report := GridReport{
		Assumptions: Assumptions(survey.Views...),
		Warnings:    AgentWarnings(survey.Views...),
		NothingRead: survey.ReadsNothingOf(s),
	}
	for _, row := range survey.Rows {
		verdicts := map[string]agents.Verdict{}
		for i, view := range survey.Views {
			verdicts[view.Profile.ID] = survey.Verdict(row, i)
		}
		report.Skills = append(report.Skills, GridRow{Name: row.Name, Path: row.Path, Agents: verdicts})
	}
	return report, nil
}
