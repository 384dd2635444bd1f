package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/format/template"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
)

func (p *preparation) checkCondition(m *member, condition string) {
	if condition != "" {
		p.refuse(m.skill, template.CheckCondition(condition))
	}
}

func (p *preparation) action(m *member, a model.Action, above []string) task {
	p.checkCondition(m, a.Condition)
	if actionKeys[a.Type] != "" {
		p.checkKeys(m.skill, a.Fields, commonKeys, actionKeys[a.Type], a.Type)
	}
	prepared := task{name: frontmatter.Option(a.Fields, "id", "as").String(), condition: a.Condition}
	with := func(do effect, payload func(*turn) json.RawMessage) {
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return do(ctx, t, t.scope, payload(t)) }
	}
	inputsAndOutput := func(t *turn) json.RawMessage {
		payload := objectIn(string(t.payload()))
		if t.output != "" {
			payload["output"] = encode.JSON(t.output)
		}
		return encode.JSON(payload)
	}
	switch a.Type {
	case "execute":
		if frontmatter.Option(a.Fields, "script") != nil {
			with(p.local(m, a.Fields), inputsAndOutput)
		} else {
			with(p.command(m, a.Fields, sandbox.Command{}), inputsAndOutput)
		}
	case "http":
		hasBody := frontmatter.Option(a.Fields, "body") != nil
		if method := strings.ToUpper(frontmatter.Option(a.Fields, "method").String()); method == "GET" || method == "DELETE" || method == "" && !hasBody {
			inputsAndOutput = func(*turn) json.RawMessage { return nil }
		}
		usual := "GET"
		if hasBody {
			usual = "POST"
		}
		with(p.request(m, a.Fields, usual), inputsAndOutput)
	case "export":
		prepared.do = p.export(m, a.Fields)
	case "message", "notify", "summon":
		p.refuse(m.skill, checkTemplates(a.Fields))
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return t.post(ctx, a) }
	case "compose":
		return p.compose(m, a, prepared, above)
	default:
		p.refuse(m.skill, fmt.Errorf("line %d: the action %q cannot be run; use execute, http, export, notify, message, summon or compose", a.Fields.Line, a.Type))
	}
	return prepared
}

func (p *preparation) compose(m *member, a model.Action, prepared task, above []string) task {
	prepared.leads, prepared.certain = true, a.Condition == ""
	for _, name := range a.Skills {
		var part *flow
		if name != "" {
			part = p.part(m.skill, name, above)
		}
		prepared.parts = append(prepared.parts, part)
	}
	if strings.Join(a.Skills, "") == "" {
		p.refuse(m.skill, fmt.Errorf("line %d: its compose action names no skills", a.Fields.Line))
	}
	parts := prepared.parts
	switch a.Pattern {
	case "sequential":
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return t.inSequence(ctx, parts) }
	case "parallel":
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return t.inParallel(ctx, parts) }
	case "conditional":
		prepared.condition = ""
		if a.Condition == "" {
			p.refuse(m.skill, fmt.Errorf("line %d: its conditional composition has no condition", a.Fields.Line))
		}
		prepared.do = func(ctx context.Context, t *turn) (string, error) {
			holds, err := t.holds(a.Condition)
			if t.order.DryRun {
				_, err = t.inSequence(ctx, parts[:1])
				t.tell(Acted, "otherwise:")
			} else if holds {
				return t.inSequence(ctx, parts[:1])
			}
			if err != nil {
				return "", err
			}
			return t.inSequence(ctx, parts[1:])
		}
	default:
		p.refuse(m.skill, fmt.Errorf("line %d: the pattern %q is not sequential, parallel or conditional", a.Fields.Line, a.Pattern))
	}
	return prepared
}

func withValues(values map[string]string, more template.Scope) map[string]string {
	values = maps.Clone(values)
	maps.Copy(values, more.Texts())
	return values
}

// inSequence passes each part's output on as the next one's text, and its declared outputs as inputs.
func (t *turn) inSequence(ctx context.Context, parts []*flow) (output string, err error) {
	text, values := cmp.Or(t.output, t.text), withValues(t.values, objectIn(string(t.scope["outputs"])))
	for _, part := range parts {
		if part == nil {
			continue
		}
		made, err := part.run(ctx, t.Run, text, values)
		if err != nil {
			return cmp.Or(made, output), err
		}
		text, output = made, made
		for _, m := range part.stages[len(part.stages)-1].members {
			found, _ := declaredIn(made, m.skill.Outputs()) // its stage has checked them
			values = withValues(values, found)
		}
	}
	return output, nil
}

// inParallel lets every part finish, and joins their outputs in the order that they are declared.
func (t *turn) inParallel(ctx context.Context, parts []*flow) (string, error) {
	outputs, failures := make([]string, len(parts)), make([]error, len(parts))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	if t.order.DryRun {
		t.tell(Acted, fmt.Sprintf("%d in parallel:", len(parts)))
		group.SetLimit(1)
	}
	for i := range parts {
		group.Go(func() error {
			outputs[i], failures[i] = t.inSequence(ctx, parts[i:i+1])
			return nil
		})
	}
	_ = group.Wait() // failures has them all
	if !t.order.DryRun {
		t.scope["results"] = encode.JSON(outputs)
	}
	return strings.Join(slices.DeleteFunc(outputs, func(output string) bool { return output == "" }), "\n\n"), errors.Join(failures...)
}
