package preview

import (
	"fmt"
	"strings"

	"skillbench/sip"
)

// AsOneBody writes a composition as the body of a single skill. A pipeline
// becomes ordered steps, which one model then plays in turn. Declared inputs
// stay {{name}}. The sentence and the input, if there are any, come last.
func AsOneBody(plan *sip.Plan, input string) (string, error) {
	var parts []string
	input = firstInput(plan, input)
	if len(plan.Stages) > 1 {
		const order = "Do these %d steps in order. Each works on the result of the one before. " +
			"Give only the last result."
		parts = append(parts, fmt.Sprintf(order, len(plan.Stages)))
	}
	for i, stage := range plan.Stages {
		// All steps share one text, so the input reaches the skills of each.
		if err := guardStage(stage, input, nil); err != nil {
			return "", err
		}
		if len(plan.Stages) > 1 {
			parts = append(parts, fmt.Sprintf("# Step %d", i+1))
		}
		if text := directive(plan, i+1); text != "" {
			parts = append(parts, text)
		}
		parts = append(parts, invocations(stage).String())
		for _, m := range append(stage.InRole(sip.Active), stage.InRole(sip.Advisory)...) {
			contents, err := m.Skill.Contents()
			if err != nil {
				return "", err
			}
			if _, err := Skill(m.Skill, BodyForm, nil); err != nil {
				return "", err
			}
			parts = append(parts, header(m.Skill).Text+contents.Body)
		}
	}
	if input != "" {
		parts = append(parts, input)
	}
	return strings.Join(parts, "\n\n"), nil
}
