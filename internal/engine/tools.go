package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"skillbench/internal/encode"
	"skillbench/internal/frontmatter"
	"skillbench/internal/sandbox"
	"skillbench/internal/template"
	"skillbench/internal/toolset"
	"skillbench/layers"
	"skillbench/model"
)

// tool is one that a model or a workflow step can call, in the sandbox of the skill that names it.
type tool struct {
	toolset.Tool
	do effect
}

func (p *preparation) tool(m *member, name string) (tool, bool) {
	definition, ok := toolset.Find(m.skill, name, p.snapshot.Manifest().Setting("tools"))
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
