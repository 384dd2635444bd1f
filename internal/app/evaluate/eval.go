// Package evaluate holds the use cases that test skills: trigger and output cases, and the check of a rewrite.
package evaluate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/live"
	"skillbench/internal/run/settings"
	"skillbench/layers"
	"skillbench/model"
)

// The values of EvalRequest.Only.
const (
	OnlyTriggers = "triggers"
	OnlyOutputs  = "outputs"
)

// EvalRequest says which test cases to run, and on what.
type EvalRequest struct {
	// Names are the skills. Without any, it is every skill of the user's own that has an eval file.
	Names []string
	// Only, if set, keeps one kind of case. Case, if set, keeps only the case that was read at that place.
	Only string
	Case *evalfile.Place
	// Prompts makes the prompt of each output case a trigger case too, which should load the skill.
	Prompts bool

	Model evals.Choice
	// JudgeRuntime and JudgeModel are those of Model if they are "".
	JudgeRuntime, JudgeModel string
	// WordMatch asks no model, whatever the settings name.
	WordMatch bool
	// Drive, if set, is the ID of an installed agent that answers the trigger cases, with Model's name and timeout.
	Drive string
	// Environ holds the variables that such an agent is started with.
	Environ []string
	// Options are the front's names for what a message advises.
	Options app.OptionNames
	// Agent, if it has an ID, has that agent's catalog offered. Its Env must be placed, and On is called here.
	Agent app.AgentRequest

	// Against is a git revision to compare with. Saved compares with another snapshot instead: pass Session.Snapshot
	// to PrepareEval and Session.Saved here, to set the unsaved buffers against the files.
	Against string
	Saved   *layers.Snapshot

	// Runs, Jobs and MaxCalls have the defaults of package evals if they are 0.
	Runs, Jobs, MaxCalls int
	Fresh                bool
}

// EvalReport is how the test cases of skills have fared.
type EvalReport struct {
	evals.Report
	// Agent is the agent whose catalog was offered, and Against names the earlier version. Either may be "".
	Agent   string `json:"agent"`
	Against string `json:"against"`
	DryRun  bool   `json:"dry_run"`
	// Warnings name the installed copies that could take a trigger in a driven agent.
	Warnings []string `json:"warnings"`
}

// EvalRun is a prepared request. Any goroutine may use it.
type EvalRun struct {
	names          app.OptionNames
	run            *evals.Run
	models         []*evals.Model
	agent, against string
	notes          []string
	// driven is the agent that answers the trigger cases, or nil. CopyWarnings are about its installed skills.
	driven       *live.Program
	copyWarnings []string
}

// PrepareEval reads the eval files and the results that are kept. It calls nobody, so the Report of what it returns
// is also the way to show stored results.
func PrepareEval(s *layers.Snapshot, request EvalRequest, getenv app.Getenv) (*EvalRun, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	request, err := request.forDrive()
	if err != nil {
		return nil, err
	}
	e := &EvalRun{names: request.Options, agent: request.Agent.ID}
	order := evals.Order{
		Runs:     request.Runs,
		Jobs:     request.Jobs,
		MaxCalls: request.MaxCalls,
		Fresh:    request.Fresh,
		Store:    evals.UserStore(getenv),
	}
	own, _ := settings.Load(getenv) // A fault in them is reported where a model is chosen.
	order.Keys = ask.KeysOf(own, getenv)
	if err := e.chooseModels(&order, request, getenv); err != nil {
		return nil, err
	}
	if order.Subjects, err = e.subjects(s, request); err != nil {
		return nil, err
	}
	if request.Drive != "" {
		err = e.useDriver(&order, s, request, getenv)
	} else {
		order.Catalog, err = e.catalogOf(s, request.Agent)
	}
	if err != nil {
		return nil, err
	}
	for i, subject := range order.Subjects {
		if request.Drive != "" || order.Model != nil && len(subject.Suite.Evals) > 0 {
			order.Subjects[i].Notes = append(subject.Notes, privateNotes(subject.Skill)...)
		}
	}
	if err := e.addEarlierVersions(&order, s, request); err != nil {
		return nil, err
	}
	e.run = evals.Prepare(order)
	return e, nil
}

func (r EvalRequest) check() error {
	switch {
	case r.Only != "" && r.Only != OnlyTriggers && r.Only != OnlyOutputs:
		return app.BadRequest("the kinds of test case are %s and %s, not %q", OnlyTriggers, OnlyOutputs, r.Only)
	case r.Runs > evals.MostRuns:
		return app.BadRequest("a case can be run at most %d times", evals.MostRuns)
	case r.Saved != nil && r.Agent.ID != "":
		return app.BadRequest("an agent reads only saved files; save the skill, and compare it with a git revision")
	}
	return nil
}

func (e *EvalRun) chooseModels(order *evals.Order, request EvalRequest, getenv app.Getenv) error {
	if !request.WordMatch {
		var err error
		if order.Model, err = evals.Choose(request.Model, getenv); err != nil {
			return err
		}
		if order.Judge, err = chooseJudge(order.Model, request, getenv); err != nil {
			return err
		}
	}
	if order.Model != nil {
		e.models = []*evals.Model{order.Model, order.Judge}
		order.Answerer = order.Model
	}
	return nil
}

func chooseJudge(writer *evals.Model, r EvalRequest, getenv app.Getenv) (*evals.Model, error) {
	switch {
	case r.JudgeRuntime == "" && r.JudgeModel == "":
		return writer, nil
	case writer == nil:
		return nil, app.BadRequest("a judge grades what another model writes, so also choose the model that writes")
	case r.JudgeModel == "":
		return nil, app.BadRequest("a runtime was chosen for the judge, so also name the judge's model")
	}
	choice := writer.Choice()
	choice.Runtime, choice.Model = cmp.Or(r.JudgeRuntime, choice.Runtime), r.JudgeModel
	return evals.Choose(choice, getenv)
}

func (e *EvalRun) subjects(s *layers.Snapshot, request EvalRequest) ([]evals.Subject, error) {
	var skills []*model.Skill
	for _, name := range request.Names {
		match, err := app.Find(s, name)
		if err != nil {
			return nil, err
		}
		if note := match.Note(); note != "" {
			e.notes = append(e.notes, note)
		}
		if !slices.Contains(skills, match.Skill) {
			skills = append(skills, match.Skill)
		}
	}
	if len(request.Names) == 0 {
		skills = SkillsToEvaluate(s)
	}
	suites := make([]evalfile.Suite, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) { suites[i], _ = casesOf(s, skills[i]) })
	var subjects []evals.Subject
	for i, suite := range suites {
		subject := evals.Subject{Skill: skills[i], Suite: request.narrow(suite)}
		if len(suite.Paths)+len(suite.Faults) == 0 {
			if len(request.Names) == 0 {
				continue
			}
			subject.Notes = []string{"the skill has no eval file, such as evals/trigger_evals.json or evals/evals.json"}
		}
		subjects = append(subjects, subject)
	}
	return subjects, nil
}

// privateNotes names the files of a skill that no model gets, because git ignores them.
func privateNotes(skill *model.Skill) []string {
	const mostNamed = 10
	_, private, _ := skill.Shareable() // A folder that cannot be listed is a fault of the suite.
	var names []string
	for _, resource := range private[:min(len(private), mostNamed)] {
		names = append(names, resource.Path)
	}
	if len(private) == 0 {
		return nil
	} else if len(private) > mostNamed {
		names = append(names, words.Count(len(private)-mostNamed, "more file"))
	}
	return []string{"no model gets what git ignores: " + strings.Join(names, ", ")}
}

// SkillsToEvaluate returns the skills whose cases run when none is named. Those of packs and installed plugins are
// other people's, and cost money to run, so they count only if the project has no skill.
func SkillsToEvaluate(s *layers.Snapshot) []*model.Skill {
	skills := inspect.OwnSkills(s)
	isElsewhere := func(skill *model.Skill) bool { return s.Entry(skill.Name).Layer != layers.Project }
	if own := slices.DeleteFunc(slices.Clone(skills), isElsewhere); len(own) > 0 {
		return own
	}
	return skills
}

// narrow keeps the cases that were asked for.
func (r EvalRequest) narrow(suite evalfile.Suite) evalfile.Suite {
	for _, c := range suite.Evals {
		isCovered := slices.ContainsFunc(suite.Triggers, func(t evalfile.Trigger) bool { return t.Query == c.Prompt })
		if r.Prompts && !isCovered {
			suite.Triggers = append(suite.Triggers, evalfile.Trigger{Query: c.Prompt, ShouldTrigger: true, Place: c.Place})
		}
	}
	isOther := func(place evalfile.Place) bool { return r.Case != nil && place != *r.Case }
	isLeftOut := func(c evalfile.Eval) bool { return r.Only == OnlyTriggers || isOther(c.Place) }
	suite.Faults = slices.DeleteFunc(suite.Faults, func(fault model.Diagnostic) bool {
		return slices.ContainsFunc(suite.Evals, func(c evalfile.Eval) bool { return isLeftOut(c) && c.IsStoppedBy(fault) })
	})
	suite.Evals = slices.DeleteFunc(suite.Evals, isLeftOut)
	suite.Triggers = slices.DeleteFunc(suite.Triggers, func(c evalfile.Trigger) bool {
		return r.Only == OnlyOutputs || isOther(c.Place)
	})
	return suite
}

// addEarlierVersions gives each subject the version to compare with. Both versions get the cases of today.
func (e *EvalRun) addEarlierVersions(order *evals.Order, now *layers.Snapshot, request EvalRequest) (err error) {
	then, agent := request.Saved, request.Agent
	formerNames := map[string]string{}
	e.against = "the saved files"
	if request.Against != "" {
		set, err := app.Since(now, request.Against)
		if err != nil {
			return err
		}
		then, e.against = set.Then, set.Revision.String()
		agent.Env.Files = set.Revision.View()
		for _, pair := range set.Pairs() {
			if pair.Now != nil && pair.Then != nil {
				formerNames[pair.Now.Skill.Name] = pair.Then.Skill.Name
			}
		}
	}
	if then == nil {
		e.against = ""
		return nil
	}
	for i := range order.Subjects {
		subject := &order.Subjects[i]
		if entry := then.Entry(cmp.Or(formerNames[subject.Skill.Name], subject.Skill.Name)); entry != nil {
			subject.Before = entry.Skill
		} else if _, c, isThere := query.CopyAt(then, subject.Skill.Path); isThere {
			subject.Before = c.Skill
		} else {
			subject.Notes = append(subject.Notes,
				"the skill is new since "+e.against+", so there is nothing to compare")
		}
	}
	if request.Drive != "" {
		order.Before = driveCatalog(then, order.Subjects)
		return nil
	}
	order.Before, err = new(EvalRun).catalogOf(then, agent) // The notes on an earlier catalog would only repeat.
	return err
}

// Report returns what is known now, also while Execute runs.
func (e *EvalRun) Report() EvalReport { return e.reportOf(e.run.Report()) }

// Progress says how far the run has come.
func (e *EvalRun) Progress() evals.Progress { return e.run.Progress() }

// Execute makes the calls that are missing, and tells progress, which may be nil, after each. When the context ends,
// it returns what it has. Its error says why nothing could be started. Call it once.
func (e *EvalRun) Execute(ctx context.Context, progress func(evals.Progress)) (EvalReport, error) {
	if e.run.Estimate().Calls > 0 {
		for _, m := range e.models {
			if err := m.Ready(); err != nil {
				return e.Report(), err
			}
		}
	}
	return e.reportOf(e.run.Execute(ctx, progress)), nil
}

func (e *EvalRun) reportOf(report evals.Report) EvalReport {
	report.Notes = slices.Concat(e.notes, report.Notes)
	if report.Method == evals.WordMatch {
		report.Notes = append(report.Notes, "No model was called. "+inspect.WordMatchNotice)
	}
	return EvalReport{Report: report, Agent: e.agent, Against: e.against, Warnings: e.copyWarnings}
}
