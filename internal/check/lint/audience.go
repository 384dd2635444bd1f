package lint

import (
	"bytes"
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
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// checkManualInCodex finds a manual-only skill that Codex still offers to the model.
func checkManualInCodex(s *subject) {
	const policyFile = "agents/openai.yaml"
	if !query.IsManual(s.Skill) || s.isUsedInPlace() && !liesWithCodex(s.Path) {
		return
	}
	policy, _ := s.ReadResource(policyFile) // Most skills have none.
	if !bytes.Contains(policy, []byte("allow_implicit_invocation")) {
		message := "Codex ignores disable-model-invocation, and " + policyFile + " does not set allow_implicit_invocation"
		s.reportKey(rule.ManualIgnored, survey.ManualKey, message)
	}
}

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
