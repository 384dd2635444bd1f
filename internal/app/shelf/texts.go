package shelf

import (
	"maps"

	"skillbench/internal/app"
	"skillbench/preview"
)

// Body returns a skill in body form. A blank input counts as not given, since clients send "" for one.
func (s *Shelf) Body(name string, inputs map[string]string) (string, error) {
	skill, _, err := s.Find(name)
	if err != nil {
		return "", err
	}
	offered, err := s.offer(skill)
	if err != nil {
		return "", err
	}
	skill, err = NewPatience().Load(offered.Serves)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(inputs, func(_, value string) bool { return value == "" })
	report, err := app.RenderSkill(skill, app.RenderRequest{Form: preview.BodyForm, Inputs: inputs, NeedsInputs: true})
	return report.Text, err
}

// Compose writes one text, since MCP has no system role and the client's model plays every stage.
func (s *Shelf) Compose(expression, input string) (string, error) {
	plan, err := s.plan(expression)
	if err != nil {
		return "", err
	}
	wait := NewPatience()
	for _, stage := range plan.Stages {
		for i, member := range stage.Members {
			// The user did not choose an adviser that another skill consults.
			if err := s.refusal(member.Skill); err != nil && (member.ConsultedBy == "" || s.audience == Model) {
				return "", err
			}
			if stage.Members[i].Skill, err = wait.Load(member.Skill); err != nil {
				return "", err
			}
		}
	}
	return preview.AsOneBody(plan, input)
}
