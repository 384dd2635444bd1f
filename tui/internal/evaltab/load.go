package evaltab

import (
	"slices"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/evals"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/pane"
)

// loaded is what a job has read of the files. Board is nil until then, and with an error.
type loaded struct {
	board *evaluate.EvalBoard
	err   error
	// snapshot and request are what the board was made of, and what a run starts from.
	snapshot *layers.Snapshot
	request  evaluate.EvalRequest
}

// group is a row of the left list: a skill, or all of them if skill is nil.
type group struct {
	skill *model.Skill
	cases []evaluate.BoardCase
	// requests counts the cases that are no faults, and matching those of them that pass in the word match.
	requests, matching int
	hasFault           bool
}

func newGroup(skill *model.Skill, cases []evaluate.BoardCase) group {
	g := group{skill: skill, cases: cases}
	for _, c := range cases {
		g.hasFault = g.hasFault || c.Fault != nil || c.Eval != nil && c.Eval.Fault != ""
		if c.Fault == nil {
			g.requests++
		}
		if c.Match.Passed {
			g.matching++
		}
	}
	return g
}

func (g *group) name() string {
	if g.skill == nil {
		return "all skills"
	}
	return g.skill.Name
}

func (g *group) has(skillName string) bool { return g.skill == nil || g.skill.Name == skillName }

// caseKey finds a case again after its file has changed.
type caseKey struct {
	skillPath, request string
	isOutput           bool
}

func keyOf(c evaluate.BoardCase) caseKey {
	return caseKey{skillPath: c.Skill.Path, request: c.Match.Query, isOutput: c.Eval != nil}
}

// load reads the cases with their word match, and then the results that are kept. It calls nobody.
func (t *Tab) load() {
	side, session, getenv := t.host.Agents(), t.host.Session(), t.host.Getenv
	next := loaded{snapshot: t.host.Snapshot(), request: t.options}
	asIfInstalled := side.AsIfInstalled || t.host.Viewed().AsIfInstalled()
	next.request.Prompts = true
	next.request.Model.Wording = wordForScreen
	if side.Chosen != nil {
		next.snapshot = side.Saved // An agent reads only saved files.
	} else if next.snapshot != side.Saved && next.request.Against == "" {
		next.request.Saved = side.Saved
	}
	pane.Latest(t.host, &t.loading, func() loaded {
		if side.Chosen != nil {
			next.request.Agent = evaluate.AgentRequestIn(session, side.Chosen, asIfInstalled)
		}
		next.board, next.err = evaluate.NewEvalBoard(next.snapshot, next.request, getenv)
		return next
	}, func(next loaded) {
		t.adopt(next)
		t.rankRequest()
		t.recall()
	})
}

// wordForScreen leaves the flags of the command line out of an error.
func wordForScreen(err error) string {
	switch err.(type) { //nolint:errorlint // The runner passes these errors as they are.
	case ask.NoRuntimeError:
		return "the model needs a runtime"
	case ask.NoModelError:
		return "the runtime needs the name of a model"
	}
	return ""
}

// adopt shows a new board, with the cursors on the skill and the case that they were on.
func (t *Tab) adopt(next loaded) {
	skill := t.group().skill
	wanted := t.wanted
	if c, isSelected := t.selected(); isSelected && wanted == nil {
		wanted = new(keyOf(c))
	}
	t.loaded, t.groups = next, []group{{}}
	if next.board != nil {
		var all []evaluate.BoardCase
		for _, s := range next.board.Skills {
			t.groups = append(t.groups, newGroup(s.Skill, s.Cases))
			all = append(all, s.Cases...)
		}
		t.groups[0] = newGroup(nil, all)
	}
	position := 0
	if t.wanted != nil {
		position = t.positionOf(t.wanted.skillPath)
	} else if skill != nil {
		position = t.positionOf(skill.Path)
	}
	t.skills.Cursor = position
	cases := t.group().cases
	isWanted := func(c evaluate.BoardCase) bool { return wanted != nil && keyOf(c) == *wanted }
	isInPlace := t.cases.Cursor < len(cases) && isWanted(cases[t.cases.Cursor])
	if at := slices.IndexFunc(cases, isWanted); at >= 0 && !isInPlace {
		t.cases.Cursor = at
	}
	t.wanted = nil
	t.show()
}

// positionOf returns the row of the skill at a path, or else that of all skills.
func (t *Tab) positionOf(path string) int {
	return max(0, slices.IndexFunc(t.groups, func(g group) bool { return g.skill != nil && g.skill.Path == path }))
}

func (t *Tab) recall() {
	if t.board == nil {
		return
	}
	snapshot, request, getenv := t.snapshot, t.request, t.host.Getenv
	for _, skill := range t.board.Report.Skills {
		request.Names = append(request.Names, skill.Name)
	}
	pane.Latest(t.host, &t.recalling, func() results {
		prepared, err := evaluate.PrepareEval(snapshot, request, getenv)
		if err != nil {
			return results{err: err}
		}
		if report := prepared.Stored(); report.Method != evals.WordMatch {
			return resultsOf(report)
		}
		return results{}
	}, func(stored results) {
		t.stored = stored
		t.run.isAhead = t.run.isUnderWay()
		t.show()
	})
}
