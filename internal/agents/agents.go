// Package agents shows skills as real agents load and send them. Nothing is
// run, and only the settings that bear on skills are read.
//
// Each agent is a package of its own, built on the shared package survey. This
// package lists the agents, and names the part of survey that its callers need.
package agents

import (
	"fmt"
	"slices"

	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/copilot"
	"skillbench/internal/agents/gemini"
	"skillbench/internal/agents/opencode"
	"skillbench/internal/agents/pi"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

var profiles = []*Profile{
	claude.Profile,
	codex.Profile,
	gemini.Profile,
	opencode.Profile,
	pi.Profile,
	copilot.Profile,
}

// Profiles returns every profile.
func Profiles() []*Profile { return profiles }

// IDs returns the id of every profile.
func IDs() []string {
	ids := make([]string, len(profiles))
	for i, p := range profiles {
		ids[i] = p.ID
	}
	return ids
}

// ProfileOf returns the profile with an id.
func ProfileOf(id string) (*Profile, error) {
	if i := slices.Index(IDs(), id); i >= 0 {
		return profiles[i], nil
	}
	return nil, fmt.Errorf("there is no agent %q; use %s", id, words.Or(IDs()))
}

// These types are described in package survey.
//
//revive:disable:exported
type (
	Call         = survey.Call
	Catalog      = survey.Catalog
	Copy         = survey.Copy
	Env          = survey.Env
	Installation = survey.Installation
	Invocation   = survey.Invocation
	Note         = survey.Note
	Option       = survey.Option
	Part         = survey.Part
	Profile      = survey.Profile
	Row          = survey.Row
	State        = survey.State
	Survey       = survey.Survey
	Verdict      = survey.Verdict
	View         = survey.View
)

//revive:enable:exported

// These states are described in package survey.
const (
	Loads     = survey.Loads
	Altered   = survey.Altered
	Cut       = survey.Cut
	Ambiguous = survey.Ambiguous
	Masked    = survey.Masked
	Dropped   = survey.Dropped
	Unread    = survey.Unread
)

// Command is the kind of a copy that an agent takes for a slash command.
const Command = survey.Command

// States returns every state, the gravest last.
func States() []State { return survey.States() }

// TakeSurvey loads the agents' views, and adds those of our skills that no agent comes across.
func TakeSurvey(env Env, ours []*model.Skill, of ...*Profile) *Survey {
	return survey.Take(env, ours, of...)
}

// NewInstallation returns what an Env needs to show the snapshots' project layers as if they were installed.
// Given names, it installs only those plugins, and fails if one of them is not there.
func NewInstallation(only []string, snapshots ...*layers.Snapshot) (*Installation, error) {
	return survey.NewInstallation(only, snapshots...)
}

// TakeVerdicts is TakeSurvey in less memory, for a caller that needs no catalog.
func TakeVerdicts(env Env, ours []*model.Skill, of ...*Profile) *Survey {
	return survey.TakeVerdicts(env, ours, of...)
}

// ReferenceCatalog lists skills in the format of the Agent Skills reference library.
func ReferenceCatalog(skills []*model.Skill) Catalog { return survey.ReferenceCatalog(skills) }

// Followed returns layers that consist of the views' folders, so that a layers.Watcher can follow them.
func Followed(views ...*View) layers.Options {
	options := layers.Options{NoBundled: true, Dir: views[0].Env.Dir, Home: views[0].Env.Home}
	for _, v := range views {
		options.OptionalPacks = append(options.OptionalPacks, v.Roots...)
	}
	return options
}

// SettingsFiles returns the files outside the views' folders that the views depend on: settings, and what belongs to
// installed plugins. They need not exist.
func SettingsFiles(views ...*View) []string {
	var files []string
	for _, v := range views {
		files = append(files, v.SettingsFiles...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
