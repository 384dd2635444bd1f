package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/encode"
	"skillbench/internal/core/toolset"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// tool is one that a model or a workflow step can call, in the sandbox of the skill that names it.
type tool struct {
	name string
	// required are the arguments that the tool's schema demands.
	required []string
	do       callFunc
}

// mostToolNotes bounds the messages of one kind about a stage's tools.
const mostToolNotes = 20

// modelTools prepares the tools that a stage offers to its model, under the names that its request gives them.
func (p *preparation) modelTools(st *stage) (tools map[string]tool, renamings []string) {
	var skills []*model.Skill
	for _, m := range st.members {
		skills = append(skills, m.skill)
	}
	var reserved []string
	if len(st.flow.plan.Handoffs(st.number)) > 0 {
		reserved = append(reserved, preview.HandoffTool)
	}
	offered, unbound := p.catalog.Offer(skills, reserved...)
	for i, mention := range unbound {
		if i == mostToolNotes {
			p.warn(mention.Skill, fmt.Errorf("%d more tools are not offered, for the same reason", len(unbound)-i))
			break
		}
		const cause = "the tool %s is not offered, since it is neither built in nor bound in the manifest"
		p.warn(mention.Skill, fmt.Errorf(cause, mention.Name))
	}
	tools = map[string]tool{}
	earlierRefusals := len(p.refusals)
	for _, offer := range offered {
		if len(p.refusals)-earlierRefusals >= mostToolNotes {
			break // The run is refused already.
		}
		owner := st.members[slices.Index(skills, offer.From.Skill)]
		prepared := p.tool(owner, owner.spec.Tool(offer.From.Name, p.catalog))
		tools[offer.Name] = prepared
		if offer.Name != toolset.WireName(prepared.name) && len(renamings) < mostToolNotes {
			const renaming = "%s: the tool %s is offered as %s, since its name is too long or is taken"
			renamings = append(renamings, fmt.Sprintf(renaming, owner.skill.Name, offer.From.Name, offer.Name))
		}
	}
	return tools, renamings
}

func (p *preparation) tool(m *member, declared *runspec.Tool) tool {
	var schema struct{ Required []string }
	_ = json.Unmarshal(declared.InputSchema, &schema) // An odd schema just requires nothing.
	prepared := tool{name: declared.Name, required: schema.Required}
	if declared.Call != nil {
		prepared.do = p.call(m, declared.Call)
		return prepared
	}
	owners := sync.OnceValue(func() query.Owners { return query.OwnersIn(p.snapshot) })
	prepared.do = func(ctx context.Context, t *turn, arguments template.Scope, _ json.RawMessage) (string, error) {
		if t.isDry {
			return "", nil
		}
		files := sourcesOf(m)
		files.ignored = &ignoredFiles{owners: owners, bySkill: map[string]map[string]bool{}}
		reply, err := files.call(ctx, declared.Name, arguments)
		if met := files.ignored.met; err == nil && len(met) > 0 {
			const warning = "the tool %s has left out what git ignores: %.300s"
			t.tell(Warned, fmt.Sprintf(warning, declared.Name, strings.Join(met, ", ")))
		}
		return reply, err
	}
	return prepared
}

func (t tool) call(ctx context.Context, turn *turn, arguments template.Scope) (string, error) {
	for _, name := range t.required {
		if arguments[name] == nil {
			return "", fmt.Errorf("the argument %s is missing", name)
		}
	}
	scope := maps.Clone(arguments)
	if scope["input"] == nil {
		scope["input"] = encode.JSON(arguments)
	}
	return t.do(ctx, turn, scope, encode.JSON(arguments))
}

// mainArgument names the argument that gets a step's input, if that input is not an object.
func (t tool) mainArgument() string {
	if t.name == toolset.List {
		return "path"
	}
	return cmp.Or(cmp.Or(t.required...), "input")
}

// step prepares a step of a workflow. The part is that of a step which names a skill in place of a tool.
func (p *preparation) step(m *member, step runspec.Step, part runspec.Part) task {
	p.heed(m, step.Problems)
	prepared := task{name: step.Name, condition: step.Condition}
	var bound tool
	switch {
	case step.Tool != nil:
		bound = p.tool(m, step.Tool)
	case part.Name != "":
		prepared.parts = []*flow{p.part(m, part)}
	default:
		manifest := cmp.Or(p.snapshot.Manifest(), &layers.Manifest{})
		p.lacks(m.skill, UnboundToolError{Step: step.Name, Tool: step.ToolName, ManifestPath: manifest.Path})
	}
	prepared.do = func(ctx context.Context, t *turn) (string, error) {
		input, err := step.Input.Fill(t.scope)
		if t.unlessDry(err) != nil {
			return "", fmt.Errorf("step %s: %w", step.Name, err)
		}
		t.tell(Acted, fmt.Sprintf("step %s: %s %.200s", step.Name, step.ToolName, input))
		arguments := template.Scope{}
		if step.Input.IsObject() {
			maps.Copy(arguments, objectIn(string(input)))
		} else {
			arguments[bound.mainArgument()] = input
		}
		switch {
		case step.Tool != nil:
			return bound.call(ctx, t, arguments)
		case prepared.parts == nil:
			return "", nil // Only a dry run gets here.
		}
		return t.run.runFlow(ctx, prepared.parts[0], template.Plain(input), withValues(t.values, arguments))
	}
	return prepared
}
