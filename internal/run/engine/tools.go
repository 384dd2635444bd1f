package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/format/template"
	"skillbench/internal/format/toolset"
	"skillbench/internal/run/sandbox"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// tool is one that a model or a workflow step can call, in the sandbox of the skill that names it.
type tool struct {
	toolset.Tool
	do effect
}

// mostToolNotes bounds the messages of one kind about a stage's tools.
const mostToolNotes = 20

func (p *preparation) toolCatalog() *toolset.Catalog {
	if p.catalog == nil {
		p.catalog = toolset.NewCatalog(p.snapshot.Manifest().Setting("tools"))
	}
	return p.catalog
}

func (st *stage) skills() []*model.Skill {
	var skills []*model.Skill
	for _, m := range st.members {
		skills = append(skills, m.skill)
	}
	return skills
}

// modelTools prepares the tools that a stage offers to its model.
func (p *preparation) modelTools(st *stage) map[toolset.Mention]tool {
	skills := st.skills()
	offered, unbound := p.toolCatalog().Offer(skills)
	for i, mention := range unbound {
		if i == mostToolNotes {
			p.warn("%s: %d more are not offered, for the same reason", mention.Skill.Name, len(unbound)-i)
			break
		}
		p.warn("%s: the tool %s is not offered, since nothing is bound to that name", mention.Skill.Name, mention.Name)
	}
	tools := map[toolset.Mention]tool{}
	earlierProblems := len(p.problems)
	for _, offer := range offered {
		if len(p.problems)-earlierProblems >= mostToolNotes {
			break // the run is refused already
		}
		owner := st.members[slices.Index(skills, offer.From.Skill)]
		tools[offer.From], _ = p.tool(owner, offer.From.Name)
	}
	return tools
}

// toolsByName returns prepared tools under the names that a stage's request gives them, and tells of each new name.
func (t *turn) toolsByName(prepared map[toolset.Mention]tool, f *flow, index int) map[string]tool {
	var reserved []string
	if len(f.plan.Handoffs(index+1)) > 0 {
		reserved = append(reserved, preview.HandoffTool)
	}
	offered, _ := toolset.NewCatalog(f.bindings).Offer(f.stages[index].skills(), reserved...)
	tools, told := map[string]tool{}, 0
	for _, offer := range offered {
		tools[offer.Name] = prepared[offer.From]
		if offer.Name != toolset.WireName(prepared[offer.From].Name) && told < mostToolNotes {
			told++
			t.tell(Warned, fmt.Sprintf("%s: the tool %s is offered as %s, since its name is too long or is taken",
				offer.From.Skill.Name, offer.From.Name, offer.Name))
		}
	}
	return tools
}

func (p *preparation) tool(m *member, name string) (tool, bool) {
	definition, ok := p.toolCatalog().Find(m.skill, name)
	fields := cmp.Or(definition.Declared.Get("implementation"), definition.Declared)
	t := tool{Tool: definition}
	switch {
	case !ok:
	case definition.Declared == nil:
		t.do = func(ctx context.Context, t *turn, arguments template.Scope, _ json.RawMessage) (string, error) {
			if t.order.DryRun {
				return "", nil
			}
			return sourcesOf(m).call(ctx, definition.Name, arguments)
		}
	case frontmatter.Option(fields, "command") != nil:
		t.do = p.command(m, fields, sandbox.Command{})
	case frontmatter.Option(fields, "url", "endpoint") != nil:
		t.do = p.request(m, fields, "POST")
	default:
		p.refuse(m.skill, fmt.Errorf("its tool %s has neither a url nor a command, so it cannot be run", name))
	}
	return t, ok
}

type toolSchema struct {
	Required   []string
	Properties map[string]json.RawMessage
}

func (t tool) schema() (schema toolSchema) {
	_ = json.Unmarshal(t.InputSchema, &schema) // an odd schema just requires nothing
	return schema
}

func (t tool) call(ctx context.Context, turn *turn, arguments template.Scope) (string, error) {
	for _, name := range t.schema().Required {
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

// step prepares a step of a workflow. Its tool may also be a skill of exactly that name.
func (p *preparation) step(m *member, step model.Step, above []string) task {
	p.refuse(m.skill, checkTemplates(step.Input))
	p.checkCondition(m, step.Condition)
	prepared := task{name: step.Name, condition: step.Condition}
	bound, isTool := p.tool(m, step.Tool)
	if !isTool && p.snapshot.Entry(step.Tool) != nil {
		prepared.parts = []*flow{p.part(m.skill, step.Tool, above)}
	} else if !isTool {
		manifest := cmp.Or(p.snapshot.Manifest(), &layers.Manifest{Path: "a manifest (none was read; see init and --manifest)"})
		p.lacks(m.skill, fmt.Errorf("its step %s needs the tool %q; add a skill of that name, or bind it under tools in %s", step.Name, step.Tool, manifest.Path))
	}
	prepared.do = func(ctx context.Context, t *turn) (string, error) {
		input, err := fillValue(t.scope, step.Input)
		if t.unlessDryRun(err) != nil {
			return "", fmt.Errorf("step %s: %w", step.Name, err)
		}
		t.tell(Acted, fmt.Sprintf("step %s: %s %.200s", step.Name, step.Tool, input))
		arguments := template.Scope{cmp.Or(append(bound.schema().Required, "input")...): input}
		if step.Input.IsMap() || step.Input == nil {
			arguments = template.Scope{}
			maps.Copy(arguments, objectIn(string(input)))
		} else if bound.Name == toolset.List {
			arguments = template.Scope{"path": input}
		}
		switch {
		case isTool:
			return bound.call(ctx, t, arguments)
		case prepared.parts == nil:
			return "", nil // only a dry run gets here
		}
		return prepared.parts[0].run(ctx, t.Run, template.Plain(input), withValues(t.values, arguments))
	}
	return prepared
}
