package evals

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/format/evalfile"
	"skillbench/model"
)

// String counts the cases by status, as in "5 passed, 1 failed".
func (s Summary) String() string {
	parts := []string{words.Number(s.Passed) + " passed", words.Number(s.Failed) + " failed"}
	if s.Errors > 0 {
		parts = append(parts, words.Count(s.Errors, "error"))
	}
	if s.NotRun > 0 {
		parts = append(parts, words.Number(s.NotRun)+" not run")
	}
	if s.Skipped > 0 {
		parts = append(parts, words.Number(s.Skipped)+" skipped")
	}
	return strings.Join(parts, ", ")
}

// String gives the calls and the tokens, as in "12 calls (at most 60), with about 3,400 tokens sent".
func (e Estimate) String() string {
	text := words.Count(e.Calls, "call")
	if e.MostCalls > e.Calls {
		text += " (at most " + words.Number(e.MostCalls) + ", if the model takes every turn)"
	}
	return text + ", with about " + words.Count(e.Tokens, "token") + " sent"
}

// String names who took how many requests from whom.
func (s Steal) String() string {
	return fmt.Sprintf("%s took %s meant for %s", s.By, words.Count(len(s.Queries), "request"), s.From)
}

// Expectation says what should happen.
func (t TriggerResult) Expectation() string {
	if t.ShouldTrigger {
		return "should trigger"
	}
	return "should not trigger"
}

// Outcome says what happened in the runs that a method answered, and with the earlier version if that differs.
func (t TriggerResult) Outcome(method string) string {
	text := t.outcome(method)
	if t.Stale != nil {
		text += "; stale: " + t.Stale.outcome(method)
	}
	if t.Before != nil && t.Before.outcome(method) != text {
		text += "; before: " + t.Before.outcome(method)
	}
	return text
}

func (t Tally) outcome(method string) string {
	answered := t.Runs - t.Errors
	var parts []string
	switch {
	case t.Runs == 0:
		return string(NotRun)
	case answered == 0:
	case method == WordMatch && t.Triggered > 0:
		return "first in the word match"
	case method == WordMatch && len(t.TakenBy) > 0:
		return t.TakenBy[0].Name + " is first in the word match"
	case method == WordMatch:
		return "no skill matches its words"
	default:
		parts = append(parts, fmt.Sprintf("loaded in %d of %s", t.Triggered, words.Count(answered, "run")))
	}
	for _, taker := range t.TakenBy {
		parts = append(parts, fmt.Sprintf("%s took %d", taker.Name, taker.Runs))
	}
	if t.Errors > 0 {
		parts = append(parts, words.Count(t.Errors, "error")+": "+t.Error)
	}
	return strings.Join(parts, ", ")
}

// Title returns the id, with the name or else the prompt.
func (e EvalResult) Title() string {
	if e.Name != "" {
		return "#" + e.ID + " " + e.Name
	}
	return "#" + e.ID + " " + e.Prompt
}

// Outcome says how many assertions hold with each version.
func (e EvalResult) Outcome() string {
	switch e.Status {
	case Erred:
		return e.Error
	case Skipped:
		return "needs a model"
	case Ungraded:
		return "has no assertions"
	case NotRun:
		if e.Stale != nil {
			return string(NotRun) + "; stale: " + e.AsItWas().Outcome()
		}
		return string(NotRun)
	}
	text := "assertions: " + scoreOf(e.With) + " with the skill, " + scoreOf(e.Without) + " without"
	if len(e.Before) > 0 {
		text += ", " + scoreOf(e.Before) + " before"
	}
	return text
}

func scoreOf(outputs []Output) string {
	var rate Rate
	for _, output := range outputs {
		rate = rate.plus(output.Score())
	}
	return fmt.Sprintf("%d/%d", rate.Passed, rate.Of)
}

// String gives the assertion, with the evidence or the error.
func (g Grade) String() string {
	label := g.Text
	if g.Kind != evalfile.Judged && g.Text == g.Value {
		label = string(g.Kind)
	}
	return label + ": " + cmp.Or(g.Error, g.Evidence, string(g.Status))
}

// Row is a case of either kind, or a fault of an eval file, in words.
type Row struct {
	// Kind is "should trigger", "should not trigger", "output" or "eval file".
	Kind, Title, Outcome string
	Status               Status
	Path                 string
	Line                 int
	// Details are the assertions that fail, with their evidence.
	Details []string
}

// Rows returns all that counts in a Summary. Method is that of the report.
func (s SkillResult) Rows(method string) (rows []Row) {
	for _, c := range s.Triggers {
		rows = append(rows, Row{
			Kind: c.Expectation(), Title: c.Query, Outcome: c.Outcome(method), Status: c.Status, Path: c.Path, Line: c.Line,
		})
	}
	for _, c := range s.Evals {
		row := Row{Kind: "output", Title: c.Title(), Outcome: c.Outcome(), Status: c.Status, Path: c.Path, Line: c.Line}
		for _, grade := range c.Unmet() {
			row.Details = append(row.Details, grade.String())
		}
		rows = append(rows, row)
	}
	for _, fault := range s.Diagnostics {
		if fault.Severity == model.Error {
			title := fmt.Sprintf("%s:%d", filepath.Base(fault.Path), fault.Line)
			rows = append(rows, Row{
				Kind: FaultKind, Title: title, Outcome: fault.Message, Status: Erred, Path: fault.Path, Line: fault.Line,
			})
		}
	}
	return rows
}

// FaultKind is the Kind of a Row that is no case.
const FaultKind = "eval file"
