package preview

import (
	"fmt"
	"strings"

	"skillbench/sip"
)

// AsOneBody writes a composition as the body of a single skill. A pipeline
// becomes ordered steps, which one model then plays in turn. Inputs stay {{name}}.
func AsOneBody(plan *sip.Plan) (string, error) {
	var parts []string
	if len(plan.Stages) > 1 {
		parts = append(parts, fmt.Sprintf("Do these %d steps in order. Each works on the result of the one before. Give only the last result.", len(plan.Stages)))
	}
	for i, stage := range plan.Stages {
		if len(plan.Stages) > 1 {
			parts = append(parts, fmt.Sprintf("# Step %d", i+1))
		}
		if text := directive(plan, i+1); text != "" {
			parts = append(parts, text)
		}
		parts = append(parts, invocations(stage).String())
		for _, m := range append(stage.With(sip.Active), stage.With(sip.Advisory)...) {
			contents, err := m.Skill.Contents()
			if err != nil {
				return "", err
			}
			parts = append(parts, header(m.Skill).Text+contents.Body)
		}
	}
	return strings.Join(parts, "\n\n"), nil
}
