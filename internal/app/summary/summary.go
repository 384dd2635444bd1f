// Package summary says in brief what a repository holds, what that costs, what is wrong, and what to try next.
// Its figures are those of list, cost and lint, which it asks.
package summary

import (
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/app/linting"
	"skillbench/internal/app/session"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Report is a repository at a glance.
type Report struct {
	// View is the ID of the agent whose view the costs and the problems are of, or app.OwnView.
	View     string `json:"view"`
	ViewName string `json:"view_name"`
	// AsIfInstalled is set if the view is that of a publisher's users.
	AsIfInstalled bool `json:"as_if_installed"`
	Holdings
	Cost     Cost     `json:"cost"`
	Problems Problems `json:"problems"`
	Copies   Copies   `json:"copies"`
	// Notes say which files were not read, and what the agent warns of.
	Notes []string `json:"notes"`
	Next  Next     `json:"next"`
}

// Cost is what every conversation starts with.
type Cost struct {
	// AlwaysTokens is the sum over the Shares. In skillbench's own view, it counts only the catalog.
	AlwaysTokens int `json:"always_tokens"`
	// Shares has the dearest first.
	Shares []inspect.ContextShare `json:"shares"`
	// Uncounted is what adds to a request in a way that only a run would show.
	Uncounted []survey.Uncounted `json:"uncounted"`
	// Skills counts those that the view loads.
	Skills int `json:"skills"`
	// Catalog is there in an agent's view.
	Catalog *Catalog `json:"catalog,omitempty"`
	// Dearer is there if another agent that the project uses always pays much more.
	Dearer *Dearer `json:"dearer,omitempty"`
}

// Dearer is what every conversation with another agent starts with.
type Dearer struct {
	Agent        string `json:"agent"`
	Name         string `json:"name"`
	AlwaysTokens int    `json:"always_tokens"`
}

// Catalog sets an agent's list of skills against its budget, which is 0 if no limit is known.
type Catalog struct {
	Needed int    `json:"needed"`
	Budget int    `json:"budget"`
	Over   int    `json:"over"`
	Unit   string `json:"unit"`
	// Listed counts the user's skills in it. Those that only the user can invoke are not.
	Listed int `json:"listed"`
	// NamesOnly is set if the agent's settings keep every description out.
	NamesOnly bool `json:"names_only"`
}

// Problems counts what lint reports.
type Problems struct {
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Hints      int `json:"hints"`
	InBaseline int `json:"in_baseline"`
	// ByRule has the gravest and then the commonest first.
	ByRule []lint.RuleCount `json:"by_rule"`
	// Failure says why lint could not finish. The counts then mean nothing.
	Failure string `json:"failure,omitempty"`
}

// Of sums up a session that has been loaded, and writes nothing. The view is an agent's ID, app.OwnView,
// or "" for the view in which the workbench would open.
func Of(files *session.Session, view string, names app.OptionNames) (Report, error) {
	agent, err := agentOf(files, view)
	if err != nil {
		return Report{}, err
	}
	s, taken := files.Saved(), files.LikeliestSurvey()()
	report := Report{
		View:     app.OwnView,
		ViewName: app.OwnView,
		Holdings: holdingsOf(s),
		Copies:   copiesIn(s, taken),
		Notes:    app.NotRead(s, names),
	}
	if manifest := s.Manifest(); manifest != nil && manifest.Invalid {
		const doubt = " is not valid, so these figures may miss the skills that it names."
		note := query.Place(s).Short(manifest.Path) + doubt
		report.Notes = slices.Insert(report.Notes, 0, note)
	}
	var request app.AgentRequest
	if agent == nil {
		report.Cost, err = ownCost(s)
	} else {
		seen := taken.Views[slices.Index(agents.Profiles(), agent)]
		report.View, report.ViewName = agent.ID, agent.Name
		report.AsIfInstalled = taken.Env.Installation != nil
		report.Notes = append(report.Notes, app.AgentWarnings(seen)...)
		report.Cost, err = costIn(seen)
		report.Cost.Dearer = dearerThan(report.Cost.AlwaysTokens, agent, s, taken)
		request = app.AgentRequest{ID: agent.ID, Env: taken.Env}
	}
	if err != nil {
		return Report{}, err
	}
	report.Problems = problemsOf(s, request, names)
	report.Next = report.chooseNext(s)
	return report, nil
}

func agentOf(files *session.Session, view string) (*survey.Profile, error) {
	switch view {
	case "":
		return files.OpeningAgent(), nil
	case app.OwnView:
		return nil, nil
	}
	agent, err := agents.ProfileOf(view)
	if err != nil {
		return nil, app.RequestError{Cause: err}
	}
	return agent, nil
}

func ownCost(s *layers.Snapshot) (Cost, error) {
	measured, err := inspect.Cost(s, inspect.ByCatalog)
	return Cost{
		AlwaysTokens: measured.Total.Catalog,
		Shares:       []inspect.ContextShare{{Kind: survey.SkillCatalog, Tokens: measured.Total.Catalog}},
		Skills:       len(measured.Skills),
	}, err
}

func costIn(view *survey.View) (Cost, error) {
	request, err := inspect.Context(view, survey.Ask{})
	slices.SortStableFunc(request.Shares, func(a, b inspect.ContextShare) int { return b.Tokens - a.Tokens })
	budget := inspect.Budget(view)
	return Cost{
		AlwaysTokens: request.Tokens,
		Shares:       request.Shares,
		Uncounted:    request.Uncounted,
		Skills:       len(view.Skills),
		Catalog: &Catalog{
			Needed:    budget.Needed,
			Budget:    budget.Budget,
			Over:      budget.Over,
			Unit:      budget.Unit,
			Listed:    budget.Listed,
			NamesOnly: budget.NamesOnly,
		},
	}, err
}

// dearerThan returns the dearest of the project's other agents, if that pays at least twice as much, and not a trifle.
func dearerThan(paid int, inView *survey.Profile, s *layers.Snapshot, taken *survey.Survey) (dearest *Dearer) {
	const trifle = 2_000
	bar := paid + max(paid, trifle)
	used := agents.UsedBy(s)
	for _, view := range taken.Views {
		if view.Profile == inView || !slices.Contains(used, view.Profile) {
			continue
		}
		request, _ := inspect.Context(view, survey.Ask{}) // Only a request for a subagent can fail.
		if request.Tokens >= bar {
			bar = request.Tokens
			dearest = &Dearer{Agent: view.Profile.ID, Name: view.Profile.Name, AlwaysTokens: request.Tokens}
		}
	}
	return dearest
}

func problemsOf(s *layers.Snapshot, agent app.AgentRequest, names app.OptionNames) Problems {
	linted, err := linting.Loaded(s, agent, names)
	if err != nil {
		return Problems{Failure: err.Error()}
	}
	tally := lint.Count(linted.Diagnostics)
	return Problems{
		Errors:     tally.Errors,
		Warnings:   tally.Warnings,
		Hints:      tally.Hints,
		InBaseline: linted.InBaseline,
		ByRule:     linted.ByRule,
	}
}
