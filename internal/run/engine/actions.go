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
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
)

func (p *preparation) action(m *member, a runspec.Action, parts []runspec.Part) task {
	p.heed(m, a.Problems)
	prepared := task{name: a.Name, condition: a.Condition}
	switch {
	case a.Call != nil:
		call := p.call(m, a.Call)
		prepared.do = func(ctx context.Context, t *turn) (string, error) {
			if !a.SendsInputs {
				return call(ctx, t, t.scope, nil)
			}
			return call(ctx, t, t.scope, t.inputsAndOutput())
		}
	case a.Export != nil:
		prepared.do = func(_ context.Context, t *turn) (string, error) { return "", t.export(m, a.Export) }
	case a.Post != nil:
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return t.post(ctx, m, a) }
	case a.Compose != nil:
		prepared.leads = true
		prepared.certain = a.Condition == ""
		for _, part := range parts {
			prepared.parts = append(prepared.parts, p.part(m, part))
		}
		if a.Compose.Pattern == runspec.Conditional {
			prepared.condition = "" // The condition chooses a branch, and does not skip the action.
		}
		prepared.do = func(ctx context.Context, t *turn) (string, error) { return t.compose(ctx, a, prepared.parts) }
	}
	return prepared
}

// callFunc is a prepared request or command. Its templates see scope, and payload is its body or standard input.
type callFunc func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error)

// call returns nil for a call that declares neither a request nor a command, which its problems refuse.
func (p *preparation) call(m *member, call *runspec.Call) callFunc {
	p.heed(m, call.Problems)
	p.checkTimeout(m, call.Timeout)
	switch {
	case call.Request != nil:
		return p.request(m, call.Request, call.Timeout)
	case call.Command != nil:
		return p.command(m, call.Command, call.Timeout)
	}
	return nil
}

func (t *turn) inputsAndOutput() json.RawMessage {
	payload := t.payload()
	if t.output != "" {
		payload["output"] = encode.JSON(t.output)
	}
	return encode.JSON(payload)
}

func (t *turn) compose(ctx context.Context, a runspec.Action, parts []*flow) (string, error) {
	switch a.Compose.Pattern {
	case runspec.Parallel:
		return t.inParallel(ctx, parts)
	case runspec.Conditional:
		return t.branch(ctx, a.Condition, parts[0], parts[1])
	default:
		return t.inSequence(ctx, parts...)
	}
}

// branch runs one of two parts. A dry run shows both.
func (t *turn) branch(ctx context.Context, condition string, then, otherwise *flow) (string, error) {
	holds, err := t.holds(condition)
	if t.isDry {
		_, err = t.inSequence(ctx, then)
		t.tell(Acted, "otherwise:")
	} else if holds {
		return t.inSequence(ctx, then)
	}
	if err != nil {
		return "", err
	}
	return t.inSequence(ctx, otherwise)
}

func withValues(values map[string]string, more template.Scope) map[string]string {
	values = maps.Clone(values)
	maps.Copy(values, more.Texts())
	return values
}

// inSequence passes each part's output on as the next one's text, and its declared outputs as inputs.
func (t *turn) inSequence(ctx context.Context, parts ...*flow) (output string, err error) {
	text := cmp.Or(t.output, t.text)
	values := withValues(t.values, objectIn(string(t.scope["outputs"])))
	for _, part := range parts {
		if part == nil {
			continue
		}
		made, err := t.run.runFlow(ctx, part, text, values)
		if err != nil {
			return cmp.Or(made, output), err
		}
		text, output = made, made
		for _, m := range part.stages[len(part.stages)-1].members {
			found, _ := declaredIn(made, m.spec.Outputs) // The part's own stage has checked them.
			values = withValues(values, found)
		}
	}
	return output, nil
}

// inParallel lets every part finish, and joins their outputs in the order in which they are declared.
func (t *turn) inParallel(ctx context.Context, parts []*flow) (string, error) {
	outputs := make([]string, len(parts))
	failures := make([]error, len(parts))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	if t.isDry {
		t.tell(Acted, fmt.Sprintf("%d in parallel:", len(parts)))
		group.SetLimit(1)
	}
	for i, part := range parts {
		group.Go(func() error {
			outputs[i], failures[i] = t.inSequence(ctx, part)
			return nil
		})
	}
	_ = group.Wait() // The errors are in failures.
	t.name("results", encode.JSON(outputs))
	outputs = slices.DeleteFunc(outputs, func(output string) bool { return output == "" })
	return strings.Join(outputs, "\n\n"), errors.Join(failures...)
}
