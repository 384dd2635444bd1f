// Package linting holds the use cases that check skills: lint with its repairs, and the review of what has changed.
package linting

import (
	"cmp"
	"errors"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Request says which skills to check, and how.
type Request struct {
	// Layers must have their Dir and Home.
	Layers layers.Options
	// Targets are paths, or names of skills. A file stands for the skill that owns it.
	// With none, the skills of the layers are checked.
	Targets []string
	// SkipPacks neither reports nor repairs the files of packs.
	SkipPacks bool
	// Spec checks exactly what the Agent Skills reference validator checks.
	Spec bool
	// Strict fails on warnings too, and if there is nothing to check.
	Strict bool
	// Fix repairs first, and then checks what is left. Diff only plans the repairs, and checks nothing.
	Fix, Diff bool
	// Agent adds the findings of an agent, or of all, unless its ID is empty.
	Agent app.AgentRequest
	Filter
	Maskings *app.MaskingLog
	Getenv   app.Getenv
	Names    app.OptionNames
}

// Report is what lint found and repaired.
type Report struct {
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// ByRule counts the Diagnostics.
	ByRule []lint.RuleCount `json:"by_rule"`
	// Since is the revision whose findings were left out, and InBaseline counts those that the baseline holds.
	Since      *revision.Commit `json:"since,omitempty"`
	InBaseline int              `json:"in_baseline"`
	// Repairs are those that were made, or that would be.
	Repairs []RepairReport `json:"repairs"`

	// Fixes also hold what was left. They are set even if the lint then fails, since files have changed.
	Fixes []Fix `json:"-"`
	// FixFailure joins the errors of the repairs that could not be written.
	FixFailure    error    `json:"-"`
	AgentWarnings []string `json:"-"`
	// Checked counts the skills, and Documents the instruction files and the subagents.
	Checked   int            `json:"-"`
	Documents []*model.Skill `json:"-"`
	// Notes say where skills were looked for if there are none, and which were left out.
	Notes []string    `json:"notes"`
	Place paths.Place `json:"-"`
	// Failed is the verdict: there are grave findings, or repairs that were only planned.
	Failed bool `json:"-"`

	foundNothing bool
}

// Examined counts the files that were checked, such as "3 skills and 1 instruction file".
func (r Report) Examined() string { return app.CountKinds(r.Checked, r.Documents) }

// RepairReport is the change to one file.
type RepairReport struct {
	Path    string   `json:"path"`
	NewPath string   `json:"new_path"`
	Rules   []string `json:"rules"`
	Diff    string   `json:"diff"`
}

// RulesReport lists the rules of lint.
type RulesReport struct {
	Rules []lint.Rule `json:"rules"`
}

// Lint loads what the request names, repairs it if that is asked for, and checks it.
func Lint(request Request) (Report, error) {
	targets := make([]string, len(request.Targets))
	for i, target := range request.Targets {
		targets[i] = pathOf(target, request.Layers)
	}
	scope, err := loadLintScope(targets, request)
	if err != nil {
		return Report{}, err
	}
	report := Report{Place: query.Place(scope.snapshots[0])}
	if request.Fix || request.Diff {
		report.repair(scope, request)
		if request.Diff {
			report.Failed = len(report.Repairs) > 0
			return report, nil
		}
		scope, err = loadLintScope(report.renamed(targets), request)
		if err != nil {
			return report, err
		}
	}
	err = report.check(scope, request)
	return report, err
}

var errOutsideProject = errors.New("the file lies outside the project or in a submodule; " +
	"to repair it, give lint its path or its skill's name")

func (r *Report) repair(scope lintScope, request Request) {
	files := append(scope.files(), scope.documents()...)
	r.Fixes = PlanFixes(scope.project(request.Layers), files, scope.manifest, request.Rules...)
	leaveGenerated(r.Fixes)
	for i, fix := range r.Fixes {
		if fix.Changes && !scope.mayChange(cmp.Or(fix.Follows, fix.Path)) {
			r.Fixes[i].Changes, r.Fixes[i].Left = false, []error{errOutsideProject}
		}
	}
	if !request.Diff {
		r.FixFailure = ApplyFixes(r.Fixes, request.Getenv)
	}
	for _, fix := range r.Fixes {
		if fix.Applied || fix.Changes && request.Diff {
			r.Repairs = append(r.Repairs, RepairReport{
				Path:    fix.Path,
				NewPath: fix.NewPath,
				Rules:   fix.Rules,
				Diff:    fix.Diff(r.Place.Short),
			})
		}
	}
}

// renamed returns the targets as they are called after the repairs.
func (r *Report) renamed(targets []string) []string {
	targets = slices.Clone(targets)
	for i, target := range targets {
		for _, repair := range r.Repairs {
			if r.Place.Abs(target) == repair.Path {
				targets[i] = repair.NewPath
			}
		}
	}
	return targets
}

func (r *Report) check(scope lintScope, request Request) error {
	r.Checked = len(scope.skills())
	if !request.Spec {
		r.Documents = scope.documents()
	}
	// What the home folder holds does not make up for a project in which nothing was found.
	r.foundNothing = r.Checked == 0 && scope.focus == nil && !slices.ContainsFunc(r.Documents, scope.isProjects)
	r.Notes = append(r.Notes, scope.notes(r.foundNothing, request.Names)...)
	var err error
	if request.Since != "" {
		r.Diagnostics, err = r.checkSince(scope, request)
	} else {
		r.Diagnostics, err = r.findAll(scope, request)
	}
	if err != nil {
		return err
	}
	if err := r.filter(scope, request); err != nil {
		return err
	}
	r.Diagnostics = app.PointAtTemplates(r.Diagnostics, r.Place)
	r.ByRule = lint.ByRule(r.Diagnostics)
	tally := lint.Count(r.Diagnostics)
	r.Failed = tally.Errors > 0 || request.Strict && (tally.Warnings > 0 || r.foundNothing)
	return nil
}

// findAll returns every finding in a scope, old or new.
func (r *Report) findAll(scope lintScope, request Request) ([]model.Diagnostic, error) {
	skills := scope.files()
	if request.Spec {
		// The specification says nothing of slash commands.
		skills = slices.DeleteFunc(skills, func(skill *model.Skill) bool { return !skill.FileKind().Specified })
		return slices.DeleteFunc(lint.Spec(skills, scope.snapshots...), scope.isOutOfFocus), nil
	}
	found := slices.DeleteFunc(lint.CheckOnly(scope.wantsEntry, scope.manifest, scope.snapshots...), scope.hides)
	if request.Agent.ID == "" {
		return found, nil
	}
	profiles, err := request.Agent.Profiles()
	if err != nil {
		return nil, err
	}
	agent, err := request.Agent.On(scope.snapshots...)
	if err != nil {
		return nil, err
	}
	taken := survey.Take(agent.Env, skills, profiles...)
	r.Notes = append(r.Notes, app.Assumptions(taken.Views...)...)
	r.AgentWarnings = app.AgentWarnings(taken.Views...)
	seen := lint.Seen{Survey: taken, Views: taken.Views, Snapshots: scope.snapshots, Skills: skills, Hides: scope.hides}
	return seen.Findings(scope.manifest, found), nil
}
