package runspec

import (
	"maps"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/sip"
)

// SkillsOf returns each skill of a plan once.
func SkillsOf(plan *sip.Plan) []*model.Skill {
	var skills []*model.Skill
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			if !slices.Contains(skills, m.Skill) {
				skills = append(skills, m.Skill)
			}
		}
	}
	return skills
}

// InputsOf returns the inputs of several skills.
func InputsOf(skills ...*model.Skill) []model.Input {
	var inputs []model.Input
	for _, skill := range skills {
		inputs = append(inputs, skill.Inputs()...)
	}
	return inputs
}

// CheckInputs returns every input that has no valid value, and every value that no input takes.
func CheckInputs(inputs []model.Input, given map[string]string) []model.InputError {
	_, problems := model.Bind(inputs, given)
	var names []string
	for _, in := range inputs {
		names = append(names, in.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			problems = append(problems, Undeclared(name, names))
		}
	}
	return slices.Compact(problems)
}

// Undeclared is the error for a value that none of the declared inputs takes.
func Undeclared(name string, declared []string) model.InputError {
	return model.InputError{Name: name, Message: "is not declared" + words.Hint(name, declared)}
}
