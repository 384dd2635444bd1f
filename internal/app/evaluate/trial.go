package evaluate

import (
	"slices"
	"strings"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/internal/format/structure"
	"skillbench/layers"
	"skillbench/model"
)

// DescriptionTrial ranks a skill's test requests again and again while the skill is edited.
type DescriptionTrial struct {
	trial *rank.Trial
	name  string
	// snapshot and cases are what the trial was made of.
	snapshot *layers.Snapshot
	cases    []evalfile.Trigger
	// saved are the requests with the skill as its file has it.
	saved []TriedRequest
}

// TriedRequest is a test request, and how a version of a skill fares with it in the word match.
type TriedRequest struct {
	evalfile.Trigger
	rank.Standing
	// PassedWhenSaved is what Passes says of the saved file.
	PassedWhenSaved bool
}

// Passes reports whether the skill is first and should be, or is not and should not be.
func (r TriedRequest) Passes() bool { return (r.Standing.Place == 1) == r.ShouldTrigger }

// NewDescriptionTrial reads the trigger cases and the prompts of the skill at a path. Without any, it returns nil.
// It returns last, which may be nil, if neither the skills nor the cases have changed since that was made.
func NewDescriptionTrial(saved *layers.Snapshot, path string, last *DescriptionTrial) *DescriptionTrial {
	entry, c, isSkill := query.CopyAt(saved, path)
	if !isSkill {
		return nil
	}
	suite, _ := casesOf(saved, c.Skill)
	cases := EvalRequest{Prompts: true}.narrow(suite).Triggers
	if len(cases) == 0 {
		return nil
	}
	if last != nil && last.snapshot == saved && slices.Equal(last.cases, cases) {
		return last
	}
	var entries []rank.Entry
	for _, skill := range slices.DeleteFunc(inspect.OwnSkills(saved), query.IsManual) {
		if skill != entry.Skill { // A masked copy is tried in the place of the winner, and not against it.
			entries = append(entries, inspect.RankEntry(skill))
		}
	}
	t := &DescriptionTrial{name: entry.Skill.Name, snapshot: saved, cases: cases}
	var requests []string
	for _, trigger := range cases {
		requests = append(requests, trigger.Query)
		t.saved = append(t.saved, TriedRequest{Trigger: trigger})
	}
	t.trial = rank.NewIndex(append(entries, t.entryOf(c.Skill))).Trial(path, requests)
	for i, tried := range t.Try(c.Skill) {
		t.saved[i].PassedWhenSaved = tried.Passes()
	}
	return t
}

// entryOf keeps the plugin before the name, which a skill that was parsed from a buffer may lack.
func (t *DescriptionTrial) entryOf(skill *model.Skill) rank.Entry {
	entry := inspect.RankEntry(skill)
	if plugin, _, isInPlugin := strings.Cut(t.name, ":"); isInPlugin {
		entry.Name = plugin + ":" + skill.OwnName()
	}
	return entry
}

// Try returns how a version of the skill fares. Its cost does not depend on the number of skills.
func (t *DescriptionTrial) Try(skill *model.Skill) []TriedRequest {
	tried := slices.Clone(t.saved)
	for i, standing := range t.trial.Try(t.entryOf(skill)) {
		tried[i].Standing = standing
	}
	return tried
}

// CheckReport names the structure that a stage was given and did not keep.
type CheckReport struct {
	Lost []structure.Loss `json:"lost"`
}

// Check compares the files of a stage's input and output.
func Check(before, after []byte) CheckReport {
	beforeText, _ := textfile.Decode(before)
	afterText, _ := textfile.Decode(after)
	return CheckReport{Lost: structure.Check(beforeText, afterText)}
}
