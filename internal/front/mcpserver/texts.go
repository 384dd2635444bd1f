package mcpserver

import (
	"errors"
	"maps"

	"skillbench/internal/format/runspec"
	"skillbench/preview"
)

// body is a skill in body form. Clients send "" for an argument that was left blank.
func (s *shelf) body(name string, inputs map[string]string) (string, error) {
	skill, _, err := s.Find(name)
	if err != nil {
		return "", err
	}
	offered, err := s.offer(skill)
	if err != nil {
		return "", err
	}
	skill, err = newPatience().load(offered.serves)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(inputs, func(_, value string) bool { return value == "" })
	for _, problem := range runspec.CheckInputs(skill.Inputs(), inputs) {
		err = errors.Join(err, problem)
	}
	if err != nil {
		return "", err
	}
	text, err := preview.Skill(skill, preview.BodyForm, inputs)
	return text.String(), err
}

// compose writes one text, since MCP has no system role and the client's model plays every stage.
func (s *shelf) compose(expression, input string) (string, error) {
	plan, err := s.plan(expression)
	if err != nil {
		return "", err
	}
	wait := newPatience()
	for _, stage := range plan.Stages {
		for i, member := range stage.Members {
			// The user did not choose an adviser that another skill consults.
			if err := s.refusal(member.Skill); err != nil && (member.ConsultedBy == "" || s.audience == theModel) {
				return "", err
			}
			if stage.Members[i].Skill, err = wait.load(member.Skill); err != nil {
				return "", err
			}
		}
	}
	return preview.AsOneBody(plan, input)
}
