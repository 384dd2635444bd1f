// Package agents shows skills as real agents load and send them. Nothing is
// run, and only the settings that bear on skills are read.
//
// Each agent is a package of its own, built on the shared package survey. This
// package lists the agents.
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
)

var profiles = []*survey.Profile{
	claude.Profile,
	codex.Profile,
	gemini.Profile,
	opencode.Profile,
	pi.Profile,
	copilot.Profile,
}

// Profiles returns every profile.
func Profiles() []*survey.Profile { return profiles }

// IDs returns the id of every profile.
func IDs() []string {
	ids := make([]string, len(profiles))
	for i, p := range profiles {
		ids[i] = p.ID
	}
	return ids
}

// ProfileOf returns the profile with an id.
func ProfileOf(id string) (*survey.Profile, error) {
	if i := slices.Index(IDs(), id); i >= 0 {
		return profiles[i], nil
	}
	return nil, fmt.Errorf("there is no agent %q; use %s", id, words.Or(IDs()))
}
