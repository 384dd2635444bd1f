package app

import (
	"path/filepath"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// AllAgents is the ID that stands for every agent.
const AllAgents = "all"

// AgentRequest names an agent, and the machine that it looks at.
type AgentRequest struct {
	ID  string
	Env survey.Env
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
	installation, err := survey.NewInstallation(r.Plugins, snapshots...)
	if err != nil {
		return r, RequestError{Cause: err}
	}
	r.Env.Installation = installation
	return r, nil
}

// isProject reports whether a folder is one in which an agent would be started.
func isProject(dir string) bool {
	holds := func(name string) bool { return paths.Exists(filepath.Join(dir, name)) }
	isMarked := func(agent *survey.Profile) bool { return holds(agent.ProjectMark) }
	return holds(".git") || holds(".agents") || slices.ContainsFunc(agents.Profiles(), isMarked)
}

// agentStart returns the folder in which the agents are started to look at a path where it lies. That is the nearest
// folder at or above it that is the user's current one or looks like a project, and else the path's own folder.
func agentStart(user paths.Place, path string) string {
	if path == "" {
		return user.Dir
	}
	own := user.Abs(path)
	if !paths.IsDir(own) {
		own = filepath.Dir(own)
	}
	for _, dir := range paths.Ancestors(own) {
		if dir == user.Dir || dir != user.Home && isProject(dir) {
			return dir
		}
	}
	return own
}

// Start returns the folder in which the agents of a request are started to look at a path. Whoever asks from within a
// project for a collection as if installed, sees it beside that project's own skills and settings.
func (r AgentRequest) Start(user paths.Place, path string) string {
	isOwnProject := func(dir string) bool { return dir != user.Home && isProject(dir) }
	if r.AsIfInstalled() && slices.ContainsFunc(paths.Ancestors(user.Dir), isOwnProject) {
		return user.Dir
	}
	return agentStart(user, path)
}

// Profiles returns the profile that was asked for, or else all. It fails for an unknown agent or option.
func (r AgentRequest) Profiles() ([]*survey.Profile, error) {
	profiles := agents.Profiles()
	if r.ID != "" && r.ID != AllAgents {
		profile, err := agents.ProfileOf(r.ID)
		if err != nil {
			return nil, RequestError{Cause: err}
		}
		profiles = []*survey.Profile{profile}
	}
	if err := r.Env.Check(agents.Profiles()...); err != nil {
		return nil, RequestError{Cause: err}
	}
	return profiles, nil
}

// View returns what the one agent that was asked for makes of its folders. Call On first, to have skills installed.
func (r AgentRequest) View() (*survey.View, error) {
	if r.ID == "" || r.ID == AllAgents {
		return nil, BadRequest("this command takes only one agent: %s", words.Or(agents.IDs()))
	}
	profiles, err := r.Profiles()
	if err != nil {
		return nil, err
	}
	return survey.Take(r.Env, nil, profiles...).Views[0], nil
}

// ViewOf returns the view of a snapshot that the one agent which was asked for has.
func (r AgentRequest) ViewOf(s *layers.Snapshot) (*View, error) {
	agent, err := agents.ProfileOf(r.ID)
	if err != nil {
		return nil, RequestError{Cause: err}
	}
	return ViewOf(s, survey.Take(r.Env, Surveyed(s), agent), agent), nil
}

// AgentWarnings returns the warnings of views, each after the name of its agent.
func AgentWarnings(views ...*survey.View) []string {
	var warnings []string
	for _, view := range views {
		for _, warning := range view.Warnings {
			warnings = append(warnings, view.Profile.Name+": "+warning)
		}
	}
	return warnings
}

// Assumptions returns a sentence for each view that is as if installed, which says what was put where.
func Assumptions(views ...*survey.View) []string {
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

// SeenIn returns the opening of a report about a view.
func SeenIn(view *survey.View) SeenBy {
	return SeenBy{Agent: view.Profile.ID, Version: view.Profile.Version, Assumed: view.Assumed}
}

// Surveyed returns the skills that have a row even if no agent comes across them. A mirror differs from its original,
// and is meant for some agent.
func Surveyed(s *layers.Snapshot) []*model.Skill {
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

// SilencedBy returns the agents in which a skill's name loads a copy today, and would load none if the skill were
// copied to a file. It writes nothing.
func SilencedBy(copyFile string, skill *model.Skill, env survey.Env) (silenced []*survey.Profile, err error) {
	data, err := override.AsCopy(skill, skill.OwnName())
	if err != nil {
		return nil, err
	}
	answers := func(view *survey.View) bool {
		c := view.Called(skill.OwnName())
		return c != nil && !c.IsUncallable
	}
	today := survey.Take(env, nil, agents.Profiles()...)
	copyFile = paths.Real(copyFile)
	env.Files = tree.WithTexts(copyFile, map[string][]byte{copyFile: data})
	for i, view := range survey.Take(env, nil, agents.Profiles()...).Views {
		if answers(today.Views[i]) && !answers(view) {
			silenced = append(silenced, view.Profile)
		}
	}
	return silenced, nil
}
