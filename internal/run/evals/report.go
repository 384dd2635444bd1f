package evals

import (
	"skillbench/internal/check/rank"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/llm"
	"skillbench/model"
)

// Status is how a case stands.
type Status string

// Only Failed and Erred are findings. A case is NotRun while a step of it has no result.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	Erred  Status = "error"
	NotRun Status = "not run"
	// Skipped is an output case without a model, and Ungraded is one that has nothing to be graded on.
	Skipped  Status = "skipped"
	Ungraded Status = "ungraded"
)

// WordMatch is the Method of a report for which nobody was asked.
const WordMatch = "word match"

// Report is all that is known of a run.
type Report struct {
	// Method says who answered the trigger cases: a model, an agent, or WordMatch.
	Method string `json:"method"`
	// Model wrote the outputs, and Judge graded them. Both are "" if there is no model.
	Model   string        `json:"model"`
	Judge   string        `json:"judge"`
	Skills  []SkillResult `json:"skills"`
	Steals  []Steal       `json:"steals"`
	Summary Summary       `json:"summary"`
	// Calls and Usage are those of this run. Kept counts the steps whose result is from an earlier one.
	Calls int       `json:"calls"`
	Usage llm.Usage `json:"usage"`
	Kept  int       `json:"kept"`
	// Estimate is for the steps that have no result.
	Estimate Estimate `json:"estimate"`
	// Stopped says why the run ended early, or is "".
	Stopped string   `json:"stopped"`
	Notes   []string `json:"notes"`
	// IsAtLimit is set if the limit on calls stopped the run.
	IsAtLimit bool `json:"-"`
}

// Summary counts the cases by status. Errors also counts each file and case that could not be read.
type Summary struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	NotRun  int `json:"not_run"`
	Skipped int `json:"skipped"`
}

// SkillResult is one skill's cases.
type SkillResult struct {
	Name        string          `json:"name"`
	Path        string          `json:"path"`
	Triggers    []TriggerResult `json:"triggers"`
	Evals       []EvalResult    `json:"evals"`
	Comparisons []Comparison    `json:"comparisons"`
	// Diagnostics are the faults of the eval files that belong to no listed case. An error among them lost cases.
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	Notes       []string           `json:"notes"`
}

// TriggerResult is a trigger case, and how it fared now and with the earlier version.
type TriggerResult struct {
	evalfile.Trigger
	Tally
	Before *Tally `json:"before,omitempty"`
	// Stale is the last result from before a change. Only ReportWithStale sets it.
	Stale *Tally `json:"stale,omitempty"`
}

// Tally is the runs of a trigger case with one version. It passes if the skill was loaded in at least half of the
// runs and should be, or in less than half and should not be.
type Tally struct {
	// Runs counts those that were made, also the ones that ended in an error.
	Runs      int    `json:"runs"`
	Triggered int    `json:"triggered"`
	Errors    int    `json:"errors"`
	Passed    bool   `json:"passed"`
	Status    Status `json:"status"`
	// TakenBy are the skills that were loaded first in the runs that did not load this one, the most frequent first.
	TakenBy []Taker `json:"taken_by"`
	// Error is the first of the errors.
	Error string `json:"error,omitempty"`
}

// Taker is a skill that took a request in so many runs.
type Taker struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
}

// Steal says that the skill By took requests that were meant for the skill From.
type Steal struct {
	From    string   `json:"from"`
	By      string   `json:"by"`
	Runs    int      `json:"runs"`
	Queries []string `json:"queries"`
}

// EvalResult is an output case, with the outputs of each run. It passes if every assertion holds in at least half of
// the runs with the skill.
type EvalResult struct {
	evalfile.Eval
	Passed  bool     `json:"passed"`
	Status  Status   `json:"status"`
	Error   string   `json:"error,omitempty"`
	With    []Output `json:"with_skill"`
	Without []Output `json:"without_skill"`
	Before  []Output `json:"before"`
	// Stale is as for a trigger case.
	Stale *Outputs `json:"stale,omitempty"`
}

// Output is one run of a prompt, with a grade for each criterion. A run that was not made has no Output.
type Output struct {
	Written
	Error  string  `json:"error,omitempty"`
	Grades []Grade `json:"grades"`
}

// Grade is one assertion on one output.
type Grade struct {
	evalfile.Assertion
	Verdict
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`
}

// HasFindings reports whether a case failed or erred, or the run ended early.
func (r Report) HasFindings() bool { return r.Summary.Failed+r.Summary.Errors > 0 || r.Stopped != "" }

// Catalog returns what the run offers now.
func (r *Run) Catalog() *Catalog { return r.order.Catalog }

// Index returns the catalog as the word match reads it.
func (c *Catalog) Index() *rank.Index { return c.index() }

// PathOf returns the path under which the Index has a skill, or "" if the skill is not offered.
func (c *Catalog) PathOf(skill *model.Skill) string {
	if offered := c.offerOf(skill); offered != nil {
		return offered.Path
	}
	return ""
}
