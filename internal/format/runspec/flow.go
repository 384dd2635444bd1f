package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// MaxFlow is how many skills one run may compose, counting each use.
const MaxFlow = 256

// Part plans a part of a compose action: a skill's name, or an expression. Above holds the skills that led to it.
func Part(s *layers.Snapshot, text string, above []string) (*sip.Plan, error) {
	plan, err := sip.Compose("/"+strings.TrimPrefix(query.AsExpression(s, text), "/"), s)
	if err != nil {
		return nil, err
	}
	for _, stage := range plan.Stages {
		for _, m := range stage.InRole(sip.Active) {
			if i := slices.Index(above, m.Skill.Name); i >= 0 {
				return nil, fmt.Errorf("a cycle: %s → %s; take one of them out", strings.Join(above[i:], " → "), m.Skill.Name)
			}
		}
	}
	return plan, nil
}

// FlowLine is a line of the tree of workflow steps and actions below a plan.
type FlowLine struct {
	Depth int    `json:"depth"`
	Text  string `json:"text"`
	// Problem says why this part could not run.
	Problem string `json:"problem,omitempty"`
}

// Indented returns the text with the lines of the tree.
func (l FlowLine) Indented() string {
	return strings.Repeat("│ ", max(0, l.Depth-1)) + strings.Repeat("├ ", min(1, l.Depth)) + l.Text
}

type flowDrawing struct {
	snapshot *layers.Snapshot
	lines    []FlowLine
	parts    int
}

// FlowOf returns the tree of steps and actions below a plan.
func FlowOf(s *layers.Snapshot, plan *sip.Plan) []FlowLine {
	d := flowDrawing{snapshot: s}
	d.plan(plan, 0, nil)
	return d.lines
}

func (d *flowDrawing) add(depth int, text, condition string) {
	if condition != "" {
		text += ", if " + condition
	}
	d.lines = append(d.lines, FlowLine{Depth: depth, Text: text})
}

func (d *flowDrawing) plan(plan *sip.Plan, depth int, above []string) {
	for _, stage := range plan.Stages {
		for _, m := range stage.InRole(sip.Active) {
			steps, actions := m.Skill.Workflow(), m.Skill.Actions()
			if depth == 0 && len(steps)+len(actions) > 0 {
				d.add(0, m.Skill.Name, "")
			}
			for _, step := range steps {
				input, _ := step.Input.MarshalJSON() // every value has a JSON form
				d.add(depth+1, fmt.Sprintf("%s = %s(%s)", step.Name, step.Tool, input), step.Condition)
			}
			for _, action := range actions {
				d.action(action, depth+1, append(slices.Clip(above), m.Skill.Name))
			}
		}
	}
}

func (d *flowDrawing) action(action model.Action, depth int, above []string) {
	d.add(depth, strings.TrimSpace(action.Type+" "+action.Pattern), action.Condition)
	for i, name := range action.Skills {
		if name == "" || d.parts > MaxFlow {
			continue
		}
		branch := ""
		if action.Pattern == "conditional" {
			branch = [...]string{"then ", "else "}[i]
		}
		d.add(depth+1, branch+name, "")
		line := &d.lines[len(d.lines)-1]
		plan, err := Part(d.snapshot, name, above)
		d.parts++
		if d.parts > MaxFlow {
			line.Problem = fmt.Sprintf("more than %d skills are composed", MaxFlow)
		} else if err != nil {
			line.Problem = err.Error()
		} else {
			d.plan(plan, depth+1, above)
		}
	}
}

// Plan plans an expression or a sentence.
func Plan(s *layers.Snapshot, text string) (*sip.Plan, error) {
	if sip.IsExpression(text) {
		return sip.Compose(text, s)
	}
	return sip.NewReader(s, query.Invocable(s)).Compose(text)
}
