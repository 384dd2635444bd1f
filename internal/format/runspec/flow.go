package runspec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/layers"
	"skillbench/sip"
)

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

// FlowOf returns the tree of steps and actions below a plan.
func FlowOf(s *layers.Snapshot, plan *sip.Plan) []FlowLine {
	var d flowDrawing
	d.tree(Walk(s, plan, func(*sip.Plan) {}), 0)
	return d.lines
}

type flowDrawing struct {
	lines []FlowLine
	// isFull is set once a line has said that there are too many parts.
	isFull bool
}

func (d *flowDrawing) add(depth int, text, condition string) {
	if condition != "" {
		text += ", if " + condition
	}
	d.lines = append(d.lines, FlowLine{Depth: depth, Text: text})
}

func (d *flowDrawing) tree(tree *Tree, depth int) {
	for _, node := range slices.Concat(tree.Stages...) {
		spec := node.Spec
		if depth == 0 && len(spec.Steps)+len(spec.Actions) > 0 {
			d.add(0, spec.Skill.Name, "")
		}
		for _, step := range spec.Steps {
			d.add(depth+1, fmt.Sprintf("%s = %s(%s)", step.Name, step.ToolName, step.Input), step.Condition)
		}
		for i, action := range spec.Actions {
			d.action(action, node.ActionParts[i], depth+1)
		}
	}
}

var branchLabels = [...]string{"then ", "else "}

func (d *flowDrawing) action(action Action, parts []Part, depth int) {
	if action.Compose == nil {
		d.add(depth, action.Type, action.Condition)
		return
	}
	d.add(depth, action.Type+" "+string(action.Compose.Pattern), action.Condition)
	for i, part := range parts {
		if part.Name == "" || d.isFull {
			continue
		}
		line := FlowLine{Depth: depth + 1, Text: part.Name}
		if action.Compose.Pattern == Conditional {
			line.Text = branchLabels[i] + part.Name
		}
		if part.Err != nil {
			line.Problem = part.Err.Error()
			d.isFull = errors.Is(part.Err, ErrTooMany)
		}
		d.lines = append(d.lines, line)
		if part.Tree != nil {
			d.tree(part.Tree, depth+1)
		}
	}
}
