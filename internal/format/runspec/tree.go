package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/core/toolset"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// MaxFlow is how many skills one run may compose, counting each use.
const MaxFlow = 256

// ErrTooMany is the error of each part past MaxFlow.
var ErrTooMany = fmt.Errorf("more than %d skills are composed", MaxFlow)

// Tree is a plan, with all that its skills compose.
type Tree struct {
	Plan *sip.Plan
	// Depth is 0 for the plan that the user asked for.
	Depth int
	// Stages holds the active skills of each of the plan's stages.
	Stages [][]Node
}

// Node is one use of a skill. All uses of a skill share its Spec.
type Node struct {
	Spec *Spec
	// StepParts has an item for each step, and ActionParts for each action.
	StepParts   []Part
	ActionParts [][]Part
}

// Part is a skill or an expression that a step or a compose action runs. It has a Tree or an Err.
// The zero Part is a step that names no skill, or a branch that is left out.
type Part struct {
	Name string
	Tree *Tree
	Err  error
}

// Plan plans an expression or a sentence.
func Plan(s *layers.Snapshot, text string) (*sip.Plan, error) {
	if sip.IsExpression(text) {
		return sip.Compose(text, s)
	}
	return sip.NewReader(s, query.Invocable(s)).Compose(text)
}

// Walk decodes the skills of a plan, and plans what they compose.
// Pin is called with each plan before its skills are read, and may replace them.
func Walk(s *layers.Snapshot, plan *sip.Plan, pin func(*sip.Plan)) *Tree {
	w := walk{
		snapshot: s,
		pin:      pin,
		catalog:  toolset.NewCatalog(s.Manifest().Setting("tools")),
		specs:    map[*model.Skill]*Spec{},
	}
	return w.tree(plan, nil)
}

type walk struct {
	snapshot *layers.Snapshot
	pin      func(*sip.Plan)
	catalog  *toolset.Catalog
	specs    map[*model.Skill]*Spec
	parts    int
}

// tree walks a plan. Above holds the names of the skills that led to it.
func (w *walk) tree(plan *sip.Plan, above []string) *Tree {
	w.pin(plan)
	tree := &Tree{Plan: plan, Depth: len(above)}
	for _, stage := range plan.Stages {
		var nodes []Node
		for _, member := range stage.InRole(sip.Active) {
			nodes = append(nodes, w.node(member.Skill, append(slices.Clip(above), member.Skill.Name)))
		}
		tree.Stages = append(tree.Stages, nodes)
	}
	return tree
}

func (w *walk) node(skill *model.Skill, above []string) Node {
	if w.specs[skill] == nil {
		w.specs[skill] = Decode(skill, w.catalog)
	}
	node := Node{Spec: w.specs[skill]}
	for _, step := range node.Spec.Steps {
		var part Part
		if step.Tool == nil && w.snapshot.Entry(step.ToolName) != nil {
			part = w.part(step.ToolName, above)
		}
		node.StepParts = append(node.StepParts, part)
	}
	for _, action := range node.Spec.Actions {
		var parts []Part
		if action.Compose != nil {
			for _, name := range action.Compose.Parts {
				parts = append(parts, w.part(name, above))
			}
		}
		node.ActionParts = append(node.ActionParts, parts)
	}
	return node
}

func (w *walk) part(name string, above []string) Part {
	if name == "" {
		return Part{}
	}
	w.parts++
	if w.parts > MaxFlow {
		return Part{Name: name, Err: ErrTooMany}
	}
	plan, err := sip.Compose("/"+strings.TrimPrefix(query.AsExpression(w.snapshot, name), "/"), w.snapshot)
	if err != nil {
		return Part{Name: name, Err: err}
	}
	for _, stage := range plan.Stages {
		for _, member := range stage.InRole(sip.Active) {
			if i := slices.Index(above, member.Skill.Name); i >= 0 {
				way := strings.Join(above[i:], " → ") + " → " + member.Skill.Name
				return Part{Name: name, Err: fmt.Errorf("these skills call each other in a cycle: %s; "+
					"remove one of the calls", way)}
			}
		}
	}
	return Part{Name: name, Tree: w.tree(plan, above)}
}
