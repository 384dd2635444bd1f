package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/core/plugin"
)

type settings struct {
	Model     string            `json:"model"`
	Fraction  float64           `json:"skillListingBudgetFraction"`
	Longest   int               `json:"skillListingMaxDescChars"`
	Overrides map[string]string `json:"skillOverrides"`
	Usage     map[string]struct {
		LastUsedAt float64 `json:"lastUsedAt"`
	} `json:"skillUsage"`
	Permissions struct {
		Deny []string `json:"deny"`
	} `json:"permissions"`
}

func (l *loader) readSettings() settings {
	s := settings{Fraction: 0.01, Longest: entryLimit}
	// This file has the record of use, and its switches have no effect.
	survey.ReadSettings(l.view, &s, mergeSettings, l.stateFile())
	s.Overrides, s.Permissions.Deny = nil, nil
	own := []string{filepath.Join(l.config, "settings.json")}
	survey.ReadSettings(l.view, &s, mergeSettings, slices.Concat(own, l.settingsAboveUser())...)
	return s
}

// stateFile returns the file in which Claude Code keeps what the user has done and approved.
func (l place) stateFile() string {
	return filepath.Join(l.view.Home(facts.Settings.Variable, ""), ".claude.json")
}

// mergeSettings decodes a file over the weaker ones. The deny rules of all files count.
func mergeSettings(data []byte, s *settings) error {
	earlier := slices.Clone(s.Permissions.Deny)
	s.Permissions.Deny = nil
	err := survey.FromJSON(data, s)
	s.Permissions.Deny = append(earlier, s.Permissions.Deny...)
	return err
}

// settingsAboveUser returns the files whose settings beat the user's own, the weakest first.
func (l place) settingsAboveUser() []string {
	files := append(plugin.ProjectSettings(l.view.Env.Dir), filepath.Join(l.managed, "managed-settings.json"))
	dropIns := filepath.Join(l.managed, "managed-settings.d")
	entries, _ := l.view.Env.Files.ReadDir(dropIns) // Few machines have this folder.
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(dropIns, name))
		}
	}
	return files
}

// deniesTool reports whether a rule takes the whole tool for skills away, and the catalog with it.
func (s settings) deniesTool() bool {
	return slices.Contains(s.Permissions.Deny, "Skill") || slices.Contains(s.Permissions.Deny, "Skill(*)")
}

// denies reports whether a rule under permissions.deny names the skill, or the start of its name.
func (s settings) denies(c *survey.Copy) bool {
	return slices.ContainsFunc(s.Permissions.Deny, func(rule string) bool {
		name, isOfSkill := strings.CutPrefix(rule, "Skill(")
		if !isOfSkill {
			return false
		}
		name = strings.TrimPrefix(strings.TrimSuffix(name, ")"), "/")
		for _, wildcard := range []string{":*", " *"} {
			if start, isPattern := strings.CutSuffix(name, wildcard); isPattern {
				return strings.HasPrefix(c.Name, start)
			}
		}
		return name == c.Name
	})
}
