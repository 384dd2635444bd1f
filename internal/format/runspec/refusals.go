package runspec

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/core/toolset"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// Refusal is a reason why a skill would not run, with a line of the skill's own file.
type Refusal struct {
	Line    int
	Message string
}

// Refusals returns what a run of a skill would be refused for, on any machine and with any settings.
// The manifest may be nil. It leaves out the reader's own facts, and whatever depends on other skills.
// It says nothing of a skill that declares nothing to run, whatever that skill means by the same keys.
func Refusals(skill *model.Skill, manifest *layers.Manifest) []Refusal {
	bindings := manifest.Setting("tools")
	if !declaresRun(skill, bindings) {
		return nil
	}
	catalog := toolset.NewCatalog(bindings)
	spec := Decode(skill, catalog)
	offered, _ := catalog.Offer([]*model.Skill{skill})
	doubts := doubtsOfKeys(skill, len(offered) > 0)

	problems := slices.Concat(spec.Problems, spec.Runtime.Problems)
	if _, err := preview.Knowledge(skill); err != nil {
		problems.add(skill.IR().Get("knowledge_sources"), err.Error())
	}
	for _, step := range spec.Steps {
		problems = slices.Concat(problems, step.Problems, spec.toolProblems(step.Tool, step.line))
	}
	for _, action := range spec.Actions {
		problems = slices.Concat(problems, action.Problems, spec.callProblems(action.Call))
	}
	if IsCode(spec.Runtime.Name) {
		problems = append(problems, spec.callProblems(spec.Code(spec.Runtime.Name))...)
	} else if len(spec.Steps) == 0 { // only then may a model be offered the tools
		for _, offer := range offered {
			tool := spec.Tool(offer.From.Name, catalog)
			problems = append(problems, spec.toolProblems(tool, lineOf(skill.Lookup("tools")))...)
		}
	}

	var refusals []Refusal
	for _, doubt := range doubts {
		refusals = append(refusals, Refusal{Line: doubt.Line, Message: doubt.Cause + "; " + doubt.Remedy})
	}
	for _, problem := range problems {
		refusal := Refusal{Line: problem.Line, Message: problem.Cause}
		if !problem.Warning && !problem.Repeats(doubts) && !slices.Contains(refusals, refusal) {
			refusals = append(refusals, refusal)
		}
	}
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return cmp.Compare(a.Line, b.Line) })
	return refusals
}

// declaresRun reports whether a skill has something to run, in a shape that only a skill meant for a run has.
func declaresRun(skill *model.Skill, bindings *model.Value) bool {
	runtime := skill.Lookup("runtime")
	holdsActions := func(field model.Field) bool { return slices.ContainsFunc(field.Value.Items, isAction) }
	return IsCode(runtime.Get("type").String()) ||
		IsCode(runtime.String()) && skill.Lookup("entry") != nil ||
		slices.ContainsFunc(skill.Lookup("actions").List(), isAction) ||
		slices.ContainsFunc(skill.Fields.Pairs(), holdsActions) || // the key actions may be misspelt
		slices.ContainsFunc(skill.Lookup("workflow").List(), isToolCall) ||
		skill.IR().Get("tools").IsList() ||
		skill.IR().Get("knowledge_sources").IsList() ||
		slices.ContainsFunc(skill.Tools, func(name string) bool { return bindings.Get(name).IsMap() })
}

func isToolCall(step *model.Value) bool { return step.Get("tool") != nil && step.Get("input") != nil }

// callProblems adds a missing script to the problems of a call, which may be nil.
func (s *Spec) callProblems(call *Call) Problems {
	if call == nil {
		return nil
	}
	if command := call.Command; command != nil && command.Script != "" && s.Skill.OwnsFolder() {
		if _, err := s.Skill.ReadResource(command.Script); err != nil {
			return append(call.Problems, Problem{Line: command.scriptLine, Cause: err.Error()})
		}
	}
	return call.Problems
}

// toolProblems returns the problems of a tool, which may be nil. Those of a tool that the manifest binds
// are moved to the line that names the tool.
func (s *Spec) toolProblems(tool *Tool, namedAt int) Problems {
	if tool == nil {
		return nil
	}
	problems := s.callProblems(tool.Call)
	if !slices.Contains(s.Skill.IR().Get("tools").List(), tool.Declared) {
		for i, problem := range problems {
			cause := fmt.Sprintf("the tool %s, as the manifest binds it: %s", tool.Name, problem.Cause)
			problems[i] = Problem{Line: namedAt, Cause: cause}
		}
	}
	return problems
}
