package evals

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// usualOutput is the number of tokens that an estimate assumes for an output that is not written yet.
const usualOutput = 600

// Verdict is a judge's word on one assertion.
type Verdict struct {
	Passed   bool   `json:"passed"`
	Evidence string `json:"evidence"`
}

// planVerdict plans the grading of one assertion, which follows the step that writes the output.
func (r *Run) planVerdict(output *task, prompt, assertion string) *task {
	judge := r.order.Judge
	asked := keyOf("verdict", judge.Identity(), output.key, textOf(judgeRequest(prompt, "", assertion)))
	if planned := r.byKey[asked]; planned != nil {
		return planned
	}
	t := &task{}
	t.resolve = func(written Record) {
		t.key = keyOf(asked, r.hide(written.Output.Text))
		t.result, t.isKept = nil, false
		r.lookUp(t, func(kept Record) bool { return kept.Verdict != nil })
	}
	t.cost = func() Estimate {
		sent := tokensOf(judgeRequest(prompt, "", assertion)) + usualOutput
		if output.result != nil {
			sent = tokensOf(judgeRequest(prompt, output.result.Output.Text, assertion))
		}
		return Estimate{Calls: 1, MostCalls: 1, Tokens: sent}
	}
	t.do = func(ctx context.Context) (Record, error) {
		d := judge.open(judgeRequest(prompt, output.result.Output.Text, assertion), r.spend)
		reply, err := d.next(ctx)
		if err != nil {
			return Record{Usage: d.usage}, fmt.Errorf("the judge gave no verdict: %w", err)
		}
		verdict, err := readVerdict(r.hide(reply.Text))
		return Record{Verdict: &verdict, Usage: d.usage}, err
	}
	if output.result != nil {
		t.resolve(*output.result)
	}
	r.byKey[asked] = t
	output.next = append(output.next, t)
	return t
}

// readVerdict takes the one JSON object that starts a line and ends the reply, in a code block or not. An object amid
// prose may be a quotation from the output, and so is no verdict.
func readVerdict(reply string) (Verdict, error) {
	text := reply
	if _, afterThought, hasThought := strings.Cut(text, "</think>"); hasThought {
		text = afterThought
	}
	text = "\n" + strings.TrimSuffix(strings.TrimSpace(text), "```")
	var stated struct {
		Passed   *bool
		Evidence string
	}
	start := strings.Index(text, "\n{")
	if start < 0 || json.Unmarshal([]byte(text[start:]), &stated) != nil || stated.Passed == nil {
		return Verdict{}, fmt.Errorf(`the judge's verdict cannot be read: it is not one JSON object with "passed": `+
			"true or false, but %.200q", reply)
	}
	if strings.TrimSpace(stated.Evidence) == "" {
		return Verdict{}, fmt.Errorf("the judge's verdict has no evidence: %.200q", reply)
	}
	return Verdict{Passed: *stated.Passed, Evidence: stated.Evidence}, nil
}
