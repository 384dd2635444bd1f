package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// checkManualInCodex finds a manual-only skill that Codex still offers to the model.
func checkManualInCodex(s *subject) {
	if !query.IsManual(s.Skill) || s.isUsedInPlace() && !liesWithCodex(s.Path) {
		return
	}
	file, keys := codex.Profile.PolicyFile, s.policy().Keys
	data, _ := s.ReadResource(file) // Most skills have none.
	if _, isSet := parsePolicy(data).Get(keys...).Bool(); isSet {
		return
	}
	message := "Codex ignores disable-model-invocation, and " + file + " does not set " + keys[len(keys)-1]
	d := s.atKey(survey.ManualKey).Finding(rule.ManualIgnored, message)
	_, d.HasOneRepair = s.withPolicy()
	s.report(d, survey.ManualKey)
}

// policy returns the setting that keeps the skill from Codex's model.
func (s *subject) policy() survey.Setting { return codex.Profile.Policy(s.Path, survey.ManualOnly) }

// parsePolicy returns nil for a file that is not valid.
func parsePolicy(data []byte) *model.Value {
	text, _ := textfile.Decode(data)
	if fields, invalid := frontmatter.ParseYAML(text, 1); invalid == nil {
		return fields
	}
	return nil
}

// withPolicy plans the file of Codex's policy, or the lines at its end. It leaves a file that has a policy already.
func (s *subject) withPolicy() (r Repair, isSure bool) {
	file, policy := codex.Profile.PolicyFile, s.policy()
	resources, _ := s.Resources() // The write fails in a folder that cannot be listed.
	isInTheWay := func(other model.Resource) bool { return other.Path == path.Dir(file) }
	if !s.isMendable() || !s.OwnsFolder() || slices.ContainsFunc(resources, isInTheWay) {
		return Repair{}, false
	}
	before, err := s.ReadResource(file)
	if err != nil && s.has(file) || parsePolicy(before).Field(policy.Keys[0]) != nil {
		return Repair{}, false
	}
	lines := fmt.Sprintf("%s:\n  %s: %s\n", policy.Keys[0], policy.Keys[1], policy.Value)
	if len(before) > 0 && before[len(before)-1] != '\n' {
		lines = "\n" + lines
	}
	if strings.Contains(string(before), "\r\n") {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	r = Repair{
		Path: policy.File, NewPath: policy.File, IsNew: err != nil, ReportedAt: s.Path,
		Before: before, After: slices.Concat(before, []byte(lines)), Rules: []string{string(rule.ManualIgnored)},
	}
	_, isSure = parsePolicy(r.After).Get(policy.Keys...).Bool()
	return r, isSure
}

// FixPolicy plans the repair of manual-ignored, which only a project that is for Codex needs. Only is as for Fix.
func FixPolicy(project *layers.Snapshot, skill *model.Skill, manifest *layers.Manifest, only ...string) Repair {
	if !query.IsManual(skill) || !skill.FileKind().Specified {
		return Repair{}
	}
	s := subjectToMend(skill, manifest, only)
	if s == nil || !s.mends(rule.ManualIgnored, s.Path) {
		return Repair{}
	}
	checkManualInCodex(s)
	if r, isSure := s.withPolicy(); isSure && len(forItsAgents(project, s.found)) > 0 {
		return r
	}
	return Repair{}
}
