package linting

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/check/changes"
	"skillbench/internal/check/lint"
	"skillbench/model"
)

// Filter narrows what lint reports and what decides its verdict. It has no bearing on any other use case.
type Filter struct {
	// Rules are the only rules to report and to repair, if there are any.
	Rules []string
	// Since keeps the findings that are new since a git revision, which is named as for revision.Open.
	Since string
	// Baseline is the path of a file whose findings are left out. UpdateBaseline first writes the present ones to it.
	Baseline       string
	UpdateBaseline bool
	// NoBaseline ignores the project's own baseline, which is otherwise used if Baseline is empty.
	NoBaseline bool
}

const largestBaseline = 16 * textfile.MaxSize

// checkSince returns the findings that are new since the request's revision.
func (r *Report) checkSince(scope lintScope, request Request) ([]model.Diagnostic, error) {
	opened, err := revision.Open(app.CheckoutOf(scope.snapshots[0]), request.Since)
	if err != nil {
		return nil, err
	}
	r.Since, r.Notes = &opened.Commit, append(r.Notes, comparisonNotes(opened)...)
	past := scope
	past.snapshots = nil
	var sets []*changes.Set
	for _, s := range scope.snapshots {
		if top, _ := paths.GitRoot(paths.Real(app.CheckoutOf(s))); top != opened.Dir {
			const format = "%s compares one repository, and %s is not in %s"
			return nil, app.BadRequest(format, request.Names.Of(app.Compare), app.CheckoutOf(s), opened.Dir)
		}
		set := changes.Since(opened, s)
		r.Notes = append(r.Notes, set.LoosenedRules()...)
		sets, past.snapshots = append(sets, set), append(past.snapshots, set.Then)
	}
	if !request.Spec && request.Agent.ID == "" {
		found := slices.DeleteFunc(lint.Since(scope.manifest, sets...), scope.hides)
		return append(found, lint.Unexamined(opened)...), nil
	}
	found, err := r.findAll(scope, request)
	if err != nil {
		return nil, err
	}
	request.Agent.Env.Files = opened.View()
	// It fails only for a plugin that did not exist yet, of which every finding is new.
	known, _ := new(Report).findAll(past, request)
	return append(lint.NewAmong(found, known, sets...), lint.Unexamined(opened)...), nil
}

// filter applies the rules and the baseline of a request to the findings.
func (r *Report) filter(scope lintScope, request Request) error {
	isOfOtherRule := func(d model.Diagnostic) bool {
		return len(request.Rules) > 0 && !slices.Contains(request.Rules, d.Rule)
	}
	r.Diagnostics = slices.DeleteFunc(r.Diagnostics, isOfOtherRule)
	path := r.Place.Abs(request.Baseline)
	if request.Baseline == "" {
		var exists bool
		path, exists = baselineOf(scope.snapshots[0])
		isUsable := exists && !request.Spec && (scope.manifest == nil || !scope.manifest.Invalid)
		if request.NoBaseline || !isUsable && !request.UpdateBaseline {
			return nil
		}
		request.Baseline = r.Place.Short(path)
	}
	baseline, err := readBaseline(path, request)
	if err != nil {
		return err
	}
	if err := r.checkWhole(scope, request, baseline); err != nil {
		return err
	}
	fresh, gone := baseline.Subtract(r.Diagnostics)
	wasNotChecked := func(d model.Diagnostic) bool {
		isOutside := scope.skips(d.Path) || len(request.Targets) > 0 && !scope.covers(d.Path)
		return isOfOtherRule(d) || request.Since != "" || isOutside
	}
	unchecked := slices.DeleteFunc(slices.Clone(gone), func(d model.Diagnostic) bool { return !wasNotChecked(d) })
	mended := len(gone) - len(unchecked)
	if request.UpdateBaseline {
		updated := slices.Concat(r.Diagnostics, unchecked)
		write := changeset.Set{Title: "the update of " + path}
		write.Write(path, updated.Format(filepath.Dir(path)), 0o644)
		if err := write.Apply(request.Getenv); err != nil {
			return err
		}
		r.Notes = append(r.Notes, fmt.Sprintf("%s now holds %s: %s added, %s removed.", request.Baseline,
			words.Count(len(updated), "finding"), words.Number(len(fresh)), words.Number(mended)))
		fresh = nil
	} else if mended > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s holds %s that lint no longer reports; "+
			"run lint with %s to bring the file up to date.",
			request.Baseline, words.Count(mended, "finding"), request.Names.Of(app.UpdateBaseline)))
	}
	r.InBaseline, r.Diagnostics = len(r.Diagnostics)-len(fresh), fresh
	return nil
}

// checkWhole keeps a baseline from standing for a lint that could not read the skills.
func (r *Report) checkWhole(scope lintScope, request Request, baseline lint.Baseline) error {
	unread := slices.IndexFunc(r.Diagnostics, func(d model.Diagnostic) bool { return rule.FileUnreadable.Is(d.Rule) })
	var cause string
	switch {
	case scope.manifest != nil && scope.manifest.Invalid:
		cause = r.Place.Short(scope.manifest.Path) + " is not valid; run lint without the baseline to see why"
	case !request.UpdateBaseline:
		return nil
	case unread >= 0:
		cause = r.Place.Short(r.Diagnostics[unread].Path) + " cannot be read; correct that first"
	case r.foundNothing && len(baseline) > 0:
		cause = "no skill was found; to accept nothing, delete the file"
	default:
		return nil
	}
	return fmt.Errorf("the baseline %s is neither used nor changed, because %s", request.Baseline, cause)
}

// readBaseline never takes a file of another kind for an empty baseline, so that an update cannot overwrite it.
func readBaseline(path string, request Request) (lint.Baseline, error) {
	data, err := textfile.ReadLimit(path, largestBaseline)
	switch {
	case errors.Is(err, fs.ErrNotExist) && request.UpdateBaseline:
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		const format = "there is no baseline %s; add %s to write it"
		return nil, fmt.Errorf(format, request.Baseline, request.Names.Of(app.UpdateBaseline))
	case err != nil:
		return nil, fmt.Errorf("cannot read the baseline %s: %w", request.Baseline, textfile.Cause(err))
	}
	baseline, err := lint.ParseBaseline(data, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as a baseline: %w", request.Baseline, err)
	}
	return baseline, nil
}
