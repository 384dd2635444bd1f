package app

import (
	"context"
	"fmt"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// RefsReport says which skills one skill calls, and which call it.
type RefsReport struct {
	Name   string `json:"name"`
	Uses   []Use  `json:"uses"`
	UsedBy []Call `json:"used_by"`

	Match Match `json:"-"`
}

// Call is a line on which one file names another. Its Name and Kind are those of the file at the other end.
type Call struct {
	Name   string     `json:"name"`
	Kind   string     `json:"kind"`
	Path   string     `json:"path"`
	Line   int        `json:"line"`
	Column int        `json:"column"`
	Form   calls.Form `json:"form"`
	// Guessed is set for a name that stands bare in prose, and may mean something else.
	Guessed bool   `json:"guessed"`
	Text    string `json:"text"`
}

// Use is a call that a skill makes. If it is not Found, its Name is as it was written.
type Use struct {
	Call
	Found bool `json:"found"`
	// Likely is the name that was probably meant by a call that is not found.
	Likely string `json:"likely,omitempty"`
}

// Refs finds the calls from and to the skill, the subagent or the instruction file of a name.
func Refs(s *layers.Snapshot, name string) (RefsReport, error) {
	match, err := FindAnyKind(s, name)
	if err != nil {
		return RefsReport{}, err
	}
	report := RefsOf(context.Background(), s, match.Skill)
	report.Match = match
	return report, nil
}

// RefsOf is Refs for a skill at hand. It reads the text files of every skill.
func RefsOf(ctx context.Context, s *layers.Snapshot, skill *model.Skill) RefsReport {
	resolver := resolverFor(s)
	report := RefsReport{Name: skill.Name, UsedBy: callersOf(ctx, resolver, skill)}
	for _, reference := range resolver.Uses(skill) {
		report.Uses = append(report.Uses, useOf(reference))
	}
	report.Uses = slices.CompactFunc(report.Uses, func(a, b Use) bool { return a.repeats(b.Call) })
	return report
}

func resolverFor(s *layers.Snapshot) *calls.Resolver {
	return calls.NewResolver(s, calls.Surroundings(s)...)
}

func callersOf(ctx context.Context, resolver *calls.Resolver, skill *model.Skill) []Call {
	var callers []Call
	for _, reference := range resolver.UsedBy(ctx, skill) {
		callers = append(callers, callOf(reference.From.Name, reference.From.FileKind(), reference))
	}
	return slices.CompactFunc(callers, Call.repeats)
}

func (c Call) repeats(other Call) bool {
	return c.Name == other.Name && c.Path == other.Path && c.Line == other.Line
}

func callOf(name string, kind *model.FileKind, r calls.Reference) Call {
	isGuess := r.Form == calls.Mention && r.Certainty == calls.Possible
	return Call{
		Name: name, Kind: kind.Name, Path: r.Path, Line: r.Line, Column: r.Column,
		Form: r.Form, Guessed: isGuess, Text: r.Text,
	}
}

func useOf(reference calls.Reference) Use {
	if reference.To != nil {
		return Use{Call: callOf(reference.To.Name, reference.To.FileKind(), reference), Found: true}
	}
	kind := model.SkillKind
	if reference.Form == calls.Subagent {
		kind = model.SubagentKind
	}
	use := Use{Call: callOf(reference.Name, kind, reference)}
	if reference.Meant != nil {
		use.Likely = reference.Spelling()
	}
	return use
}

// danglingAfterDelete says which calls lead to nothing once an entry's winner is gone, in a line for each caller.
// There are none if another copy takes its place.
func danglingAfterDelete(s *layers.Snapshot, entry *layers.Entry) []string {
	if len(entry.Masked) > 0 {
		return nil
	}
	callers := callersOf(context.Background(), resolverFor(s), entry.Skill)
	return linesByName(s, callers, func(caller Call, place string) string {
		return fmt.Sprintf("%s still calls %s, at %s", caller.Name, entry.Skill.Name, place)
	})
}

// DanglingInExport says which skills the exported ones call, and the export leaves behind.
func DanglingInExport(s *layers.Snapshot, exported []*model.Skill) []string {
	resolver := resolverFor(s)
	var outward []Call
	for _, skill := range exported {
		for _, reference := range resolver.Uses(skill) {
			isCalled := func(other *model.Skill) bool { return reference.To != nil && other.Path == reference.To.Path }
			if !slices.ContainsFunc(exported, isCalled) {
				outward = append(outward, useOf(reference).Call)
			}
		}
	}
	return linesByName(s, outward, func(called Call, place string) string {
		return fmt.Sprintf("the %s %s, which is called at %s", called.Kind, called.Name, place)
	})
}

// linesByName words one line for each name among the calls, with the place of its first call.
func linesByName(s *layers.Snapshot, found []Call, word func(first Call, place string) string) []string {
	var names, lines []string
	byName := map[string][]Call{}
	for _, call := range found {
		if byName[call.Name] == nil {
			names = append(names, call.Name)
		}
		byName[call.Name] = append(byName[call.Name], call)
	}
	for _, name := range names {
		first, others := byName[name][0], len(byName[name])-1
		place := fmt.Sprintf("%s:%d", query.Place(s).Short(first.Path), first.Line)
		if others > 0 {
			place += " and " + words.Count(others, "more place")
		}
		lines = append(lines, word(first, place))
	}
	return lines
}

// Remark returns the call's line, marked if the call is a guess.
func (c Call) Remark() string {
	if c.Guessed {
		return "(a guess) " + c.Text
	}
	return c.Text
}

// Remark returns what is wrong with the call, or else its line.
func (u Use) Remark() string {
	switch {
	case u.Found:
		return u.Call.Remark()
	case u.Likely != "":
		return "not found; did you mean " + u.Likely + "?"
	}
	return "not found"
}
