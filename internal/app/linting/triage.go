package linting

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// BaselineName is the file that lint takes for the project's baseline without being told.
const BaselineName = "lint-baseline.json"

// baselineOf returns the nearest baseline in or above what a snapshot shows, or else the place for a new one.
func baselineOf(s *layers.Snapshot) (path string, exists bool) {
	start, place := app.CheckoutOf(s), query.Place(s)
	if !paths.IsDir(start) {
		start = filepath.Dir(start)
	}
	dirs, inRepository := paths.UpToGitRoot(start)
	if !inRepository {
		top := start
		if _, isInside := paths.Within(place.Dir, start); isInside {
			top = place.Dir
		}
		if manifest := s.Manifest(); manifest != nil {
			if _, isInside := paths.Within(filepath.Dir(manifest.Path), top); isInside {
				top = filepath.Dir(manifest.Path)
			}
		}
		dirs = dirs[:max(0, slices.Index(dirs, top))+1]
	}
	for _, dir := range dirs {
		if path = filepath.Join(dir, BaselineName); paths.Exists(path) {
			return path, true
		}
	}
	return path, false
}

// Baseline is the project's file of accepted findings, which need not exist yet.
type Baseline struct {
	lint.Baseline
	path string
	data []byte
}

// OpenBaseline reads the baseline that lint uses for a snapshot.
func OpenBaseline(s *layers.Snapshot) (Baseline, error) {
	path, _ := baselineOf(s)
	b := Baseline{path: path}
	data, err := textfile.ReadLimit(path, largestBaseline)
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	}
	if err == nil {
		b.data = append([]byte{}, data...)
		b.Baseline, err = lint.ParseBaseline(data, filepath.Dir(path))
	}
	if err != nil {
		return b, fmt.Errorf("cannot use %s as a baseline: %w", query.Place(s).Short(path), textfile.Cause(err))
	}
	return b, nil
}

// PlanAcceptance adds the chosen ones of all present findings to the project's baseline. It writes nothing.
func PlanAcceptance(s *layers.Snapshot, all, chosen []model.Diagnostic) (authoring.Rewrite, error) {
	if manifest := s.Manifest(); manifest != nil && manifest.Invalid {
		const format = "nothing is accepted while %s is not valid; correct that first"
		return authoring.Rewrite{}, fmt.Errorf(format, query.Place(s).Short(manifest.Path))
	}
	b, err := OpenBaseline(s)
	if err != nil {
		return authoring.Rewrite{}, err
	}
	fresh, gone := b.Subtract(all)
	isOpen := setOf(fresh)
	for _, d := range chosen {
		delete(isOpen, d)
	}
	// The entries are made anew, as a rename or a new manifest may have changed their fingerprints.
	accepted := slices.DeleteFunc(slices.Clone(all), func(d model.Diagnostic) bool { return isOpen[d] })
	after := append(gone, accepted...).Format(filepath.Dir(b.path))
	return authoring.Rewrite{Path: b.path, Before: b.data, After: after}, nil
}

func setOf(found []model.Diagnostic) map[model.Diagnostic]bool {
	set := make(map[model.Diagnostic]bool, len(found))
	for _, d := range found {
		set[d] = true
	}
	return set
}

// NewSinceBase returns those of the findings that the base of the branch lacks, and names that base. Where there is
// no main branch, the base is the last commit. An agent's findings have no past here, so they count as new.
func NewSinceBase(s *layers.Snapshot, found []model.Diagnostic) (fresh []model.Diagnostic, base string, err error) {
	set, err := app.Since(s, "")
	if err != nil {
		set, err = app.Since(s, "HEAD")
	}
	if err != nil {
		return nil, "", err
	}
	isOld := map[string]bool{}
	for _, d := range lint.Check(s.Manifest(), s) {
		isOld[d.Fingerprint] = true
	}
	for _, d := range lint.Since(s.Manifest(), set) {
		delete(isOld, d.Fingerprint)
	}
	fresh = slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool { return isOld[d.Fingerprint] })
	return fresh, set.Revision.String(), nil
}
