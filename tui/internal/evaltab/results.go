package evaltab

import (
	"fmt"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
)

// results are a model's results, by case. The zero value is for no model.
type results struct {
	report   evaluate.EvalReport
	triggers map[triggerKey]evals.TriggerResult
	outputs  map[evalfile.Place]evals.EvalResult
	// err says why the chosen model cannot be used.
	err error
}

type triggerKey struct {
	skillPath     string
	place         evalfile.Place
	shouldTrigger bool
}

func resultsOf(report evaluate.EvalReport) results {
	r := results{
		report:   report,
		triggers: map[triggerKey]evals.TriggerResult{},
		outputs:  map[evalfile.Place]evals.EvalResult{},
	}
	for _, skill := range report.Skills {
		for _, c := range skill.Triggers {
			r.triggers[triggerKey{skillPath: skill.Path, place: c.Place, shouldTrigger: c.ShouldTrigger}] = c
		}
		for _, c := range skill.Evals {
			r.outputs[c.Place] = c
		}
	}
	return r
}

func (t *Tab) hasModel() bool { return t.stored.report.Model != "" }

// caseResult is what a model made of a case. A part that does not apply has no status.
type caseResult struct {
	trigger                        evals.TriggerResult
	outputs                        evals.EvalResult
	isTriggerStale, isOutputsStale bool
}

func (r results) of(c evaluate.BoardCase) (result caseResult) {
	if c.Skill == nil || c.Fault != nil {
		return result
	}
	key := triggerKey{skillPath: c.Skill.Path, place: c.Match.Place, shouldTrigger: c.Match.ShouldTrigger}
	result.trigger = r.triggers[key]
	if c.Eval != nil {
		result.outputs = r.outputs[c.Eval.Place]
	}
	return result
}

// resultOf returns the kept result of a case, or else the stale one. The last run adds what is not kept: its errors,
// and all that has arrived since the store was read.
func (t *Tab) resultOf(c evaluate.BoardCase) caseResult {
	result, latest := t.stored.of(c), t.run.results.of(c)
	isNews := func(kept, ran evals.Status) bool {
		return t.run.isAhead && ran != "" && ran != evals.NotRun || ran == evals.Erred && kept == evals.NotRun
	}
	if isNews(result.trigger.Status, latest.trigger.Status) {
		result.trigger = latest.trigger
	}
	if isNews(result.outputs.Status, latest.outputs.Status) {
		result.outputs = latest.outputs
	}
	if result.trigger.Stale != nil {
		result.trigger, result.isTriggerStale = result.trigger.AsItWas(), true
	}
	if result.outputs.Stale != nil {
		result.outputs, result.isOutputsStale = result.outputs.AsItWas(), true
	}
	return result
}

// modelScore counts the results of a group, of which an output case has two: whether it triggers, and its outputs.
type modelScore struct{ passed, failed, errors, stale, notRun int }

func (t *Tab) scoreOf(g *group) (score modelScore) {
	add := func(status evals.Status, isStale bool) {
		switch {
		case isStale:
			score.stale++
		case status == evals.Passed:
			score.passed++
		case status == evals.Failed:
			score.failed++
		case status == evals.Erred:
			score.errors++
		case status == evals.NotRun:
			score.notRun++
		}
	}
	for _, c := range g.cases {
		result := t.resultOf(c)
		add(result.trigger.Status, result.isTriggerStale)
		add(result.outputs.Status, result.isOutputsStale)
	}
	return score
}

// inStatus returns a text after the sign of a status, in its colour.
func inStatus(status evals.Status, text string) draw.Span {
	switch status {
	case evals.Passed:
		return draw.In(themes.Good, "✓ "+text)
	case evals.Failed:
		return draw.In(themes.Bad, "✗ "+text)
	case evals.Erred:
		return draw.In(themes.Bad, "! "+text)
	default:
		return draw.Muted("· " + text)
	}
}

// cell shows a result in a column of the cases.
func cell(status evals.Status, isStale bool, passed, of int) draw.Span {
	switch {
	case status == "":
		return draw.Space(1)
	case isStale:
		return draw.In(themes.Warn, "stale")
	case status == evals.Erred:
		return inStatus(status, "error")
	case status == evals.NotRun || of == 0:
		return inStatus(status, "")
	}
	return inStatus(status, fmt.Sprintf("%d/%d", passed, of))
}

func (r caseResult) triggerCell() draw.Span {
	return cell(r.trigger.Status, r.isTriggerStale, r.trigger.Triggered, r.trigger.Runs)
}

func (r caseResult) outputsCell() draw.Span {
	var passed, of int
	for _, output := range r.outputs.With {
		held, graded := output.Score()
		passed, of = passed+held, of+graded
	}
	return cell(r.outputs.Status, r.isOutputsStale, passed, of)
}
