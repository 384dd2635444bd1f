package evaluate

import (
	"cmp"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/app/session"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/evals"
	"skillbench/layers"
	"skillbench/model"
)

// EvalBoard is the user's skills with their test cases, and how each case fares in the word match.
type EvalBoard struct {
	// Skills has those with an eval file first.
	Skills []BoardSkill
	// Report is that of a word match, with the prompts of the output cases as trigger cases too.
	Report EvalReport
	// Index is what rank compares a request with. Descriptions has the text of each of its skills, by path.
	Index        *rank.Index
	Descriptions map[string]string

	catalog *evals.Catalog
}

// PathOf returns the path under which the Index has a skill, if it has it. An agent may load another copy.
func (b *EvalBoard) PathOf(skill *model.Skill) string {
	return cmp.Or(b.catalog.PathOf(skill), skill.Path)
}

// BoardSkill is a skill with the faults of its eval files, and then its cases.
type BoardSkill struct {
	Skill *model.Skill
	Cases []BoardCase
}

// BoardCase is a trigger case, an output case, or a fault of an eval file.
type BoardCase struct {
	Skill *model.Skill
	// Fault is set for a fault, which has none of the other fields.
	Fault *model.Diagnostic
	// Eval is set for an output case.
	Eval *evalfile.Eval
	// Match is the case's request, which for an output case is its prompt, with its result in the word match.
	Match    evals.TriggerResult
	Standing rank.Standing
}

// Place returns where the case or the fault is written.
func (c BoardCase) Place() evalfile.Place {
	switch {
	case c.Fault != nil:
		return evalfile.Place{Path: c.Fault.Path, Line: c.Fault.Line}
	case c.Eval != nil:
		return c.Eval.Place
	}
	return c.Match.Place
}

// NewEvalBoard reads the eval files, and calls nobody. Of the request it uses the agent and the earlier version.
func NewEvalBoard(s *layers.Snapshot, request EvalRequest, getenv app.Getenv) (*EvalBoard, error) {
	request.WordMatch, request.Prompts = true, true
	prepared, err := PrepareEval(s, request, getenv)
	if err != nil {
		return nil, err
	}
	board := &EvalBoard{Report: prepared.reportOf(prepared.run.AsWritten())}
	catalog := prepared.run.Catalog()
	board.catalog = catalog
	board.addIndex(s, catalog, request.Agent.ID != "")
	results := map[string]evals.SkillResult{}
	for _, result := range board.Report.Skills {
		results[result.Path] = result
	}
	var untested []BoardSkill
	for _, skill := range SkillsToEvaluate(s) {
		if result, hasFile := results[skill.Path]; hasFile {
			board.Skills = append(board.Skills, BoardSkill{Skill: skill, Cases: boardCases(skill, result, catalog)})
		} else {
			untested = append(untested, BoardSkill{Skill: skill})
		}
	}
	board.Skills = append(board.Skills, untested...)
	return board, nil
}

func (b *EvalBoard) addIndex(s *layers.Snapshot, catalog *evals.Catalog, isAgents bool) {
	var entries []rank.Entry
	if isAgents {
		for _, offered := range catalog.Skills {
			entries = append(entries, offered.Entry)
		}
	} else {
		entries = inspect.RankEntries(s)
	}
	b.Index = catalog.Index()
	if len(entries) != b.Index.Len() { // Rank also has the skills that only a person can call.
		b.Index = rank.NewIndex(entries)
	}
	b.Descriptions = make(map[string]string, len(entries))
	for _, entry := range entries {
		b.Descriptions[entry.Path] = entry.Description
	}
}

func boardCases(skill *model.Skill, result evals.SkillResult, catalog *evals.Catalog) (cases []BoardCase) {
	for _, fault := range result.Diagnostics {
		if fault.Severity == model.Error {
			cases = append(cases, BoardCase{Skill: skill, Fault: &fault})
		}
	}
	path := catalog.PathOf(skill)
	add := func(match evals.TriggerResult, eval *evalfile.Eval) {
		c := BoardCase{Skill: skill, Eval: eval, Match: match}
		if path != "" {
			c.Standing = catalog.Index().StandingOf(match.Query, path)
		}
		cases = append(cases, c)
	}
	for _, match := range result.Triggers {
		isPrompt := slices.ContainsFunc(result.Evals, func(c evals.EvalResult) bool { return c.Place == match.Place })
		if !isPrompt {
			add(match, nil)
		}
	}
	for _, c := range result.Evals {
		at := slices.IndexFunc(result.Triggers, func(t evals.TriggerResult) bool { return t.Query == c.Prompt })
		add(result.Triggers[at], &c.Eval)
	}
	return cases
}

// Stored returns the results that are kept. A case whose result is outdated has that as Stale. It calls nobody.
func (e *EvalRun) Stored() EvalReport { return e.reportOf(e.run.ReportWithStale()) }

// AgentRequestIn returns the request for one agent's catalog. If the agent reads none of the project's skills where they
// lie, it is as if they were installed. It reads the disk.
func AgentRequestIn(s *session.Session, agent *survey.Profile, asIfInstalled bool) app.AgentRequest {
	taken := s.Survey()()
	column := slices.IndexFunc(taken.Views, func(view *survey.View) bool { return view.Profile.ID == agent.ID })
	readsAny := slices.ContainsFunc(SkillsToEvaluate(s.Saved()), func(skill *model.Skill) bool {
		row, isKnown := taken.RowOf(skill.Path)
		return skill.Bundled() || isKnown && row.Cells[column] != nil
	})
	asIfInstalled = asIfInstalled || !readsAny
	return app.AgentRequest{ID: agent.ID, Env: taken.Env, Installed: asIfInstalled, Plugins: s.Plugins()}
}
