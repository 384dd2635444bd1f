package evals

// A step's result is kept under a hash of all that decided it, so nothing finds it once a description has changed.
// The last whole result of each case is therefore kept a second time, under the case alone.

// Outputs are the graded outputs that a case had once.
type Outputs struct {
	Status  Status   `json:"status"`
	With    []Output `json:"with_skill"`
	Without []Output `json:"without_skill"`
}

func (r *Run) lastTallyKey(skill SkillResult, c TriggerResult) string {
	return keyOf("last tally", r.order.Answerer.Identity(), skill.Path, c.Query, c.Expectation())
}

func (r *Run) lastOutputsKey(skill SkillResult, c EvalResult) string {
	return keyOf("last outputs", r.order.Model.Identity(), skill.Path, c.ID, c.Prompt)
}

func (s Status) isResult() bool { return s == Passed || s == Failed || s == Ungraded }

// keepLast keeps the result of each case that has one. A store that cannot be written has been reported by the steps.
func (r *Run) keepLast(report Report) {
	for _, skill := range report.Skills {
		for _, c := range skill.Triggers {
			if r.order.Answerer != nil && c.Status.isResult() {
				_ = r.order.Store.Put(r.lastTallyKey(skill, c), Record{Tally: &c.Tally})
			}
		}
		for _, c := range skill.Evals {
			if c.Status.isResult() {
				outputs := Outputs{Status: c.Status, With: c.With, Without: c.Without}
				_ = r.order.Store.Put(r.lastOutputsKey(skill, c), Record{Outputs: &outputs})
			}
		}
	}
}

// ReportWithStale is Report, in which a case that has no result for the files of today has its last one as Stale.
// A stale result counts nowhere. It reads the store.
func (r *Run) ReportWithStale() Report {
	report := r.Report()
	for _, skill := range report.Skills {
		for i, c := range skill.Triggers {
			if c.Status != NotRun || c.Runs > 0 {
				continue
			}
			if last, isKept := r.order.Store.Get(r.lastTallyKey(skill, c)); isKept {
				skill.Triggers[i].Stale = last.Tally
			}
		}
		for i, c := range skill.Evals {
			if c.Status != NotRun || len(c.With) > 0 {
				continue
			}
			if last, isKept := r.order.Store.Get(r.lastOutputsKey(skill, c)); isKept {
				skill.Evals[i].Stale = last.Outputs
			}
		}
	}
	return r.redacted(report)
}

// AsItWas returns the case with its stale result in place of the present one.
func (t TriggerResult) AsItWas() TriggerResult {
	return TriggerResult{Trigger: t.Trigger, Tally: *t.Stale}
}

// AsItWas returns the case with its stale result in place of the present one.
func (e EvalResult) AsItWas() EvalResult {
	was := e.Stale
	return EvalResult{Eval: e.Eval, Passed: was.Status == Passed, Status: was.Status, With: was.With, Without: was.Without}
}
