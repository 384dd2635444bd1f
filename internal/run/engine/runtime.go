package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/preview"
)

// runtime makes a stage's output. With an error, it returns what it had made.
type runtime interface {
	names() (runtime, model string)
	run(ctx context.Context, t *turn, options preview.Options) (string, error)
}

// Runtimes returns the name of each runtime.
func Runtimes() []string { return append(llm.Names(), runspec.CodeRuntimes...) }

// lead returns the first member that names a runtime, or else the first member.
func (st *stage) lead() *member {
	namesOne := func(m *member) bool { return m.spec.Runtime.Name != "" }
	return st.members[max(0, slices.IndexFunc(st.members, namesOne))]
}

// needsModel reports whether a skill has a text to be read, or nothing else to do.
func (m *member) needsModel() bool {
	contents, _ := m.skill.Contents() // A failure has been reported by pin.
	return len(m.steps) == 0 && (contents.Body != "" || len(m.actions) == 0)
}

// chooseRuntime prefers the order's runtime, except that a skill which is code keeps its own unless it runs alone.
// It returns nil if the stage needs no runtime, or is refused.
func (p *preparation) chooseRuntime(st *stage) runtime {
	if len(st.members) == 0 {
		return nil
	}
	lead := st.lead()
	own := lead.spec.Runtime
	choice := ask.Choice{Runtime: p.run.order.Runtime, Model: p.run.order.Model}
	choice = choice.Or(ask.Choice{Runtime: own.Name, Model: own.Model}, ask.Usual(p.run.settings))
	name := choice.Runtime
	if alone := st.flow.depth == 0 && len(st.flow.plan.Stages) == 1; runspec.IsCode(own.Name) && !alone {
		name = own.Name
	}
	p.heed(lead, own.Problems)
	p.checkTimeout(lead, own.Timeout)
	switch {
	case runspec.IsCode(name) && len(st.members) > 1:
		const cause = "its runtime %s is code, which cannot be layered with other skills; use | instead of +"
		p.refuse(lead.skill, fmt.Errorf(cause, name))
	case runspec.IsCode(name):
		if name == "docker" && len(lead.box.Hosts) > 0 {
			p.warn(lead.skill, errors.New("a container has no network access, unless the skill is privileged and "+
				"lists no hosts"))
		}
		return code{name: name, call: p.call(lead, lead.spec.Code(name))}
	case !slices.ContainsFunc(st.members, (*member).needsModel):
	case name == "" && len(lead.actions) > 0 && len(lead.spec.Outputs) == 0 && len(st.members) == 1:
		p.warn(lead.skill, errors.New("no runtime is set up, so only the skill's actions run, "+
			"and no model reads the skill's text"))
	case name == "":
		p.lacks(nil, ask.NoRuntimeError{})
		if p.run.order.DryRun {
			return p.chat(st, "ollama", standInModel)
		}
	case !slices.Contains(llm.Names(), name):
		p.refuse(lead.skill, UnknownRuntimeError{Name: name})
	default:
		return p.chat(st, name, choice.Model)
	}
	return nil
}

// code is a runtime that takes the inputs as JSON, and no model-facing text.
type code struct {
	name string
	call callFunc
}

func (c code) names() (runtime, model string) { return c.name, "" }

func (c code) run(ctx context.Context, t *turn, _ preview.Options) (string, error) {
	return c.call(ctx, t, t.scope, encode.JSON(t.payload()))
}
