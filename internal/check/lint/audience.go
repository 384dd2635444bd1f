package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/agents"
	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
)

func liesWithCodex(path string) bool {
	return words.ContainsAny(filepath.ToSlash(path), "/.agents/skills/", "/.codex/skills/")
}

// rulesForClaude are about Claude Code or claude.ai alone.
var rulesForClaude = []rule.ID{rule.InlineCommand, rule.SkillVariable, rule.ForkAsks, rule.UploadRefused}

// forItsAgents leaves out the findings about an agent that a project neither uses nor publishes for. A project that
// shows no agent counts as one for Claude, whose format skills are. An AGENTS.md alone says nothing about its skills.
func forItsAgents(s *layers.Snapshot, found []finding) []finding {
	used := sync.OnceValue(func() []*survey.Profile { return agents.UsedBy(s) })
	publishesForCodex := sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.Plugins(), func(p *plugin.Plugin) bool { return p.Host == plugin.Codex })
	})
	return slices.DeleteFunc(found, func(f finding) bool {
		switch {
		case rule.ManualIgnored.Is(f.Rule):
			return !liesWithCodex(f.Path) && !publishesForCodex()
		case slices.ContainsFunc(rulesForClaude, func(id rule.ID) bool { return id.Is(f.Rule) }):
			isForOthers := liesWithCodex(f.Path) || publishesForCodex() ||
				slices.ContainsFunc(used(), func(p *survey.Profile) bool { return p != codex.Profile })
			return isForOthers && !slices.Contains(used(), claude.Profile) &&
				!strings.Contains(filepath.ToSlash(f.Path), "/.claude/")
		}
		return false
	})
}
