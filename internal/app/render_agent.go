package app

import (
	"fmt"

	"skillbench/internal/agents"
	"skillbench/preview"
)

// InvocationReport is what an agent sends when a skill is invoked.
type InvocationReport struct {
	SeenBy
	Parts []SentPart `json:"parts"`
	Notes []string   `json:"notes"`
}

// SentPart is one message of an InvocationReport.
type SentPart struct {
	Role     string       `json:"role"`
	Text     string       `json:"text"`
	Segments preview.Text `json:"segments"`
}

// NotLoadedError is a skill that an agent does not have. WhyForAgent gives the reasons.
type NotLoadedError struct{ Agent, Name string }

func (e NotLoadedError) Error() string {
	return fmt.Sprintf("%s loads no skill named %q, and so sends none", e.Agent, e.Name)
}

// RenderForAgent returns the exact text that an agent sends for a skill.
func RenderForAgent(view *agents.View, name string, call agents.Call) (InvocationReport, error) {
	c := view.Find(name)
	if c == nil {
		return InvocationReport{}, NotLoadedError{Agent: view.Profile.Name, Name: name}
	}
	invocation, err := view.Invoke(c, name, call)
	if err != nil {
		return InvocationReport{}, err
	}
	report := InvocationReport{SeenBy: seenBy(view), Notes: invocation.Notes}
	if c.State() == agents.Ambiguous {
		report.Notes = append(report.Notes, view.Profile.Name+" "+c.Reason())
	}
	for _, part := range invocation.Parts {
		report.Parts = append(report.Parts, SentPart{Role: part.Role, Text: part.Text.String(), Segments: part.Text})
	}
	return report, nil
}
