package problems

import (
	"slices"
	"strings"

	"skillbench/internal/app/linting"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

var severities = []model.Severity{model.Error, model.Warning, model.Info}

// findings are those of one check, the gravest first.
type findings struct {
	// all has the accepted findings too. The other fields leave those out.
	all    []model.Diagnostic
	items  []item
	byPath map[string]lint.Tally
	tally  lint.Tally
	// fixable is set if any finding has an automatic fix.
	fixable bool
	owners  query.Owners

	accepted int
	// newSince says what the findings were compared with, if only the new ones were asked for.
	newSince string
	// failure says why the baseline could not be used.
	failure error
}

// item is a finding with what the filters ask about it.
type item struct {
	model.Diagnostic
	skillFile, searched string
	isMine, isOld       bool
}

// skillFileOf returns the own file of the skill under which a file is listed, or else the file itself.
func (f findings) skillFileOf(path string) string {
	if owner := f.owners.Shown(path); owner != nil {
		return owner.Path
	}
	return path
}

func rank(s *layers.Snapshot, found []model.Diagnostic, owners query.Owners, onlyNew bool) findings {
	baseline, err := linting.OpenBaseline(s)
	open, _ := baseline.Subtract(found)
	f := findings{all: gravestFirst(found), tally: lint.Count(open), owners: owners, failure: err}
	f.accepted, f.fixable = len(found)-len(open), slices.ContainsFunc(open, lint.CanFix)
	f.byPath = map[string]lint.Tally{}
	isMine, short := mineIn(s), query.Place(s).Short
	for _, d := range gravestFirst(open) {
		each := item{Diagnostic: d, skillFile: f.skillFileOf(d.Path)}
		each.isMine = isMine(each.skillFile)
		each.searched = strings.ToLower(strings.Join([]string{d.Rule, string(d.Severity), short(d.Path), d.Message}, " "))
		f.items = append(f.items, each)
		tally := f.byPath[each.skillFile]
		switch d.Severity {
		case model.Error:
			tally.Errors++
		case model.Warning:
			tally.Warnings++
		default:
			continue
		}
		f.byPath[each.skillFile] = tally
	}
	if onlyNew {
		f.markOld(s, open)
	}
	return f
}

func (f *findings) markOld(s *layers.Snapshot, open []model.Diagnostic) {
	fresh, base, err := linting.NewSinceBase(s, open)
	if err != nil {
		f.newSince = "not in the baseline; Git gave no base"
		return
	}
	f.newSince = "new since " + base
	isFresh := map[model.Diagnostic]bool{}
	for _, d := range fresh {
		isFresh[d] = true
	}
	for i := range f.items {
		f.items[i].isOld = !isFresh[f.items[i].Diagnostic]
	}
}

// mineIn returns a test for the files that lie in the project and in no pack.
func mineIn(s *layers.Snapshot) func(path string) bool {
	isMine := map[string]bool{}
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			isMine[c.Skill.Path] = c.Layer == layers.Project
		}
	}
	return func(path string) bool {
		if _, isKnown := isMine[path]; !isKnown {
			isMine[path] = query.InProject(s, path)
		}
		return isMine[path]
	}
}

func gravestFirst(found []model.Diagnostic) []model.Diagnostic {
	ranked := make([]model.Diagnostic, 0, len(found))
	for _, severity := range severities {
		for _, d := range found {
			if d.Severity == severity {
				ranked = append(ranked, d)
			}
		}
	}
	return ranked
}
