package evals

import (
	"slices"

	"skillbench/internal/base/secrets"
	"skillbench/internal/format/evalfile"
	"skillbench/model"
)

// A model and a check get each text whole. Credentials are hidden on the way into a report or into the store.

func (r *Run) hide(text string) string { return secrets.Redact(r.order.Keys.Hide(text)) }

// changed returns a copy of a list in which each item has been changed.
func changed[T any](items []T, change func(item *T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}

func (r *Run) hideIn(texts ...*string) {
	for _, text := range texts {
		*text = r.hide(*text)
	}
}

func (r *Run) hideEach(texts []string) []string {
	return changed(texts, func(text *string) { r.hideIn(text) })
}

func (r *Run) redacted(report Report) Report {
	report.Notes = r.hideEach(report.Notes)
	report.Steals = changed(report.Steals, func(steal *Steal) {
		r.hideIn(&steal.By)
		steal.Queries = r.hideEach(steal.Queries)
	})
	report.Skills = changed(report.Skills, func(skill *SkillResult) {
		skill.Notes = r.hideEach(skill.Notes)
		skill.Diagnostics = changed(skill.Diagnostics, func(fault *model.Diagnostic) { r.hideIn(&fault.Message) })
		skill.Triggers = changed(skill.Triggers, r.hideInTrigger)
		skill.Evals = changed(skill.Evals, r.hideInEval)
	})
	return report
}

func (r *Run) hideInTrigger(c *TriggerResult) {
	r.hideIn(&c.Query)
	for _, tally := range []*Tally{&c.Tally, c.Before, c.Stale} {
		if tally != nil {
			r.hideIn(&tally.Error)
			tally.TakenBy = changed(tally.TakenBy, func(taker *Taker) { r.hideIn(&taker.Name) })
		}
	}
}

func (r *Run) hideInEval(c *EvalResult) {
	r.hideIn(&c.ID, &c.Name, &c.Prompt, &c.ExpectedOutput, &c.Fault, &c.Error)
	c.Files = r.hideEach(c.Files)
	c.Assertions = changed(c.Assertions, func(a *evalfile.Assertion) { r.hideIn(&a.Text, &a.Value) })
	sides := []*[]Output{&c.With, &c.Without, &c.Before}
	if c.Stale != nil {
		sides = append(sides, &c.Stale.With, &c.Stale.Without)
	}
	for _, outputs := range sides {
		*outputs = changed(*outputs, r.hideInOutput)
	}
}

func (r *Run) hideInOutput(output *Output) {
	r.hideIn(&output.Text, &output.Error)
	output.Read = r.hideEach(output.Read)
	output.Grades = changed(output.Grades, func(g *Grade) { r.hideIn(&g.Text, &g.Value, &g.Evidence, &g.Error) })
}

// toKeep returns a step's result as it is stored. An output in which something is hidden can no longer be graded,
// so it is kept with the results of its checks.
func (r *Run) toKeep(t *task, record Record) Record {
	if record.Answer != nil {
		answer := *record.Answer
		answer.Others = r.hideEach(answer.Others)
		record.Answer = &answer
	}
	if record.Output == nil {
		return record
	}
	whole := record.Output.Text
	record.Output = &Written{Text: r.hide(whole), Read: r.hideEach(record.Output.Read)}
	if record.Output.Text == whole {
		return record
	}
	record.Checks = map[string]Verdict{}
	for _, criterion := range t.criteria {
		passed, evidence, _ := criterion.Check(whole) // A judge's verdict is kept by its own step.
		record.Checks[keyOfCriterion(criterion)] = Verdict{Passed: passed, Evidence: r.hide(evidence)}
	}
	return record
}

func keyOfCriterion(a evalfile.Assertion) string { return keyOf(string(a.Kind), a.Text, a.Value) }

// gradeBy adds to what an output is graded on. It drops a kept output that cannot be graded on that.
func (t *task) gradeBy(criteria []evalfile.Assertion) {
	t.criteria = append(t.criteria, criteria...)
	if t.result == nil || t.result.Checks == nil {
		return
	}
	for _, criterion := range criteria {
		if _, isChecked := t.result.Checks[keyOfCriterion(criterion)]; !isChecked {
			t.result, t.isKept = nil, false
			return
		}
	}
}
