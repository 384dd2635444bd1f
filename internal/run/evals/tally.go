package evals

import (
	"cmp"
	"errors"
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/internal/format/evalfile"
	"skillbench/model"
)

// Report returns what is known now. Before Execute, that is the kept results and those of the word match.
// It holds no credential.
func (r *Run) Report() Report { return r.redacted(r.AsWritten()) }

// AsWritten is Report with the cases as their files have them, for an editor of those files. It is not to be printed.
func (r *Run) AsWritten() Report {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	report := Report{Method: WordMatch, Calls: r.calls, Usage: r.usage, Estimate: r.estimate()}
	if r.order.Answerer != nil {
		report.Method = r.order.Answerer.Name()
	}
	if r.order.Model != nil {
		report.Model, report.Judge = r.order.Model.Name(), r.order.Judge.Name()
		report.Notes = r.order.Model.asked.Changes()
		if r.order.Judge != r.order.Model {
			report.Notes = append(report.Notes, r.order.Judge.asked.Changes()...)
		}
	}
	if r.stopped != nil {
		report.Stopped = r.stopped.Error()
		_, report.IsAtLimit = errors.AsType[LimitError](r.stopped)
	}
	if r.unkept != nil {
		report.Notes = append(report.Notes, "the results could not be saved: "+r.unkept.Error())
	}
	for _, t := range r.tasks {
		for _, step := range t.withNext() {
			if step.isKept {
				report.Kept++
			}
		}
	}
	for _, planned := range r.skills {
		skill := planned.result()
		report.Skills = append(report.Skills, skill)
		report.Steals = append(report.Steals, skill.steals()...)
		report.Summary.add(skill)
	}
	slices.SortStableFunc(report.Steals, func(a, b Steal) int { return b.Runs - a.Runs })
	return report
}

func (s *Summary) add(skill SkillResult) {
	counts := map[Status]*int{
		Passed: &s.Passed, Failed: &s.Failed, Erred: &s.Errors, NotRun: &s.NotRun, Skipped: &s.Skipped, Ungraded: &s.Skipped,
	}
	for _, c := range skill.Triggers {
		*counts[c.Status]++
	}
	for _, c := range skill.Evals {
		*counts[c.Status]++
	}
	for _, fault := range skill.Diagnostics {
		if fault.Severity == model.Error {
			s.Errors++
		}
	}
}

func (p *plannedSkill) result() SkillResult {
	skill := SkillResult{Name: p.Skill.Name, Path: p.Skill.Path, Notes: p.Notes}
	triggers := Comparison{Of: "triggers", Base: "before"}
	for _, c := range p.triggers {
		result := TriggerResult{Trigger: c.Trigger, Tally: tallyOf(c.now, c.ShouldTrigger)}
		if c.before != nil {
			result.Before = new(tallyOf(c.before, c.ShouldTrigger))
			triggers.addTrigger(c)
		}
		skill.Triggers = append(skill.Triggers, result)
	}
	helps, outputs := Comparison{Of: "outputs", Base: "without"}, Comparison{Of: "outputs", Base: "before"}
	for _, c := range p.outputs {
		result := c.result()
		helps.addOutputs(result.Without, result.With, len(c.with), true)
		if c.before != nil {
			outputs.addOutputs(result.Before, result.With, len(c.with), c.before[0].output != c.with[0].output)
		}
		skill.Evals = append(skill.Evals, result)
	}
	for _, comparison := range []Comparison{triggers, helps, outputs} {
		if comparison.Rate.Of > 0 {
			skill.Comparisons = append(skill.Comparisons, comparison.concluded())
		}
	}
	for _, fault := range p.Suite.Faults {
		isOfCase := func(c evalfile.Eval) bool { return c.IsStoppedBy(fault) }
		switch {
		case fault.Rule == string(rule.EvalDoubt):
			skill.Diagnostics = append(skill.Diagnostics, fault)
		case !slices.ContainsFunc(p.Suite.Evals, isOfCase):
			skill.Diagnostics = append(skill.Diagnostics, fault.WithSeverity(model.Error))
		}
	}
	return skill
}

func tallyOf(runs []*task, shouldTrigger bool) Tally {
	var tally Tally
	for _, run := range runs {
		switch {
		case !run.isDone():
			continue
		case run.err != nil:
			tally.Errors++
			tally.Error = cmp.Or(tally.Error, run.err.Error())
		case run.result.Answer.Triggered:
			tally.Triggered++
		case len(run.result.Answer.Others) > 0:
			tally.noteTaker(run.result.Answer.Others[0])
		}
		tally.Runs++
	}
	slices.SortStableFunc(tally.TakenBy, func(a, b Taker) int { return b.Runs - a.Runs })
	switch {
	case tally.Errors > 0:
		tally.Status = Erred
	case tally.Runs < len(runs):
		tally.Status = NotRun
	case (2*tally.Triggered >= tally.Runs) == shouldTrigger:
		tally.Status, tally.Passed = Passed, true
	default:
		tally.Status = Failed
	}
	return tally
}

func (t *Tally) noteTaker(name string) {
	if at := slices.IndexFunc(t.TakenBy, func(taker Taker) bool { return taker.Name == name }); at >= 0 {
		t.TakenBy[at].Runs++
	} else {
		t.TakenBy = append(t.TakenBy, Taker{Name: name, Runs: 1})
	}
}

func (s SkillResult) steals() (steals []Steal) {
	for _, c := range s.Triggers {
		if !c.ShouldTrigger {
			continue
		}
		for _, taker := range c.TakenBy {
			at := slices.IndexFunc(steals, func(steal Steal) bool { return steal.By == taker.Name })
			if at < 0 {
				at, steals = len(steals), append(steals, Steal{From: s.Name, By: taker.Name})
			}
			steals[at].Runs += taker.Runs
			steals[at].Queries = append(steals[at].Queries, c.Query)
		}
	}
	return steals
}

func (c *Comparison) addTrigger(planned plannedTrigger) {
	if slices.ContainsFunc(slices.Concat(planned.now, planned.before), func(t *task) bool { return t.result == nil }) {
		return
	}
	add := func(rate Rate, run *task) Rate {
		if run.result.Answer.Triggered == planned.ShouldTrigger {
			return rate.plus(1, 1)
		}
		return rate.plus(0, 1)
	}
	for i, run := range planned.now {
		c.Rate, c.BaseRate = add(c.Rate, run), add(c.BaseRate, planned.before[i])
		c.differs = c.differs || run.key != planned.before[i].key
	}
}

func (c *Comparison) addOutputs(base, now []Output, runs int, differs bool) {
	both := slices.Concat(base, now)
	if len(both) < 2*runs || firstError(both) != "" || hasGrade(both, NotRun) {
		return
	}
	for i := range now {
		c.Rate, c.BaseRate = c.Rate.plus(now[i].Score()), c.BaseRate.plus(base[i].Score())
	}
	c.differs = c.differs || differs
}

// Score counts the grades that passed, and all of them.
func (o Output) Score() (passed, of int) {
	for _, grade := range o.Grades {
		if grade.Passed {
			passed++
		}
	}
	return passed, len(o.Grades)
}

func (p plannedOutput) result() EvalResult {
	criteria := p.Criteria()
	result := EvalResult{
		Eval:    p.Eval,
		With:    outputsOf(p.with, criteria),
		Without: outputsOf(p.without, criteria),
		Before:  outputsOf(p.before, criteria),
	}
	all := slices.Concat(result.With, result.Without, result.Before)
	result.Error = cmp.Or(p.Fault, firstError(all))
	switch {
	case result.Error != "":
		result.Status = Erred
	case p.with == nil:
		result.Status = Skipped
	case len(all) < len(p.with)+len(p.without)+len(p.before) || hasGrade(all, NotRun):
		result.Status = NotRun
	case len(criteria) == 0:
		result.Status = Ungraded
	case len(result.Unmet()) > 0:
		result.Status = Failed
	default:
		result.Status, result.Passed = Passed, true
	}
	return result
}

// Unmet returns one failed grade for each assertion that fails in more than half of the runs with the skill.
func (e EvalResult) Unmet() (unmet []Grade) {
	for i := range e.Criteria() {
		var failures []Grade
		for _, output := range e.With {
			if i < len(output.Grades) && output.Grades[i].Status == Failed {
				failures = append(failures, output.Grades[i])
			}
		}
		if 2*len(failures) > len(e.With) {
			unmet = append(unmet, failures[0])
		}
	}
	return unmet
}

func outputsOf(attempts []attempt, criteria []evalfile.Assertion) (outputs []Output) {
	for _, a := range attempts {
		if a.output.err != nil {
			outputs = append(outputs, Output{Error: a.output.err.Error()})
		} else if a.output.result != nil {
			output := Output{Written: *a.output.result.Output}
			for i, criterion := range criteria {
				output.Grades = append(output.Grades, gradeOf(criterion, *a.output.result, a.verdicts[i]))
			}
			outputs = append(outputs, output)
		}
	}
	return outputs
}

func gradeOf(criterion evalfile.Assertion, written Record, verdict *task) Grade {
	grade := Grade{Assertion: criterion, Status: Failed}
	var err error
	switch {
	case verdict == nil && written.Checks != nil:
		grade.Verdict = written.Checks[keyOfCriterion(criterion)]
	case verdict == nil:
		grade.Passed, grade.Evidence, err = criterion.Check(written.Output.Text)
	case verdict.result != nil:
		grade.Verdict = *verdict.result.Verdict
	case verdict.err != nil:
		err = verdict.err
	default:
		grade.Status = NotRun
	}
	if err != nil {
		grade.Status, grade.Error = Erred, err.Error()
	} else if grade.Passed {
		grade.Status = Passed
	}
	return grade
}

func firstError(outputs []Output) (text string) {
	for _, output := range outputs {
		text = cmp.Or(text, output.Error)
		for _, grade := range output.Grades {
			text = cmp.Or(text, grade.Error)
		}
	}
	return text
}

func hasGrade(outputs []Output, status Status) bool {
	return slices.ContainsFunc(outputs, func(output Output) bool {
		return slices.ContainsFunc(output.Grades, func(grade Grade) bool { return grade.Status == status })
	})
}
