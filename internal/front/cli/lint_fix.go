package cli

import (
	"errors"
	"os"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

func (a *invocation) repair(skills []*model.Skill, manifest *layers.Manifest, dryRun bool) (repairs []repairReport, failed error) {
	for _, skill := range skills {
		repair, ok := lint.Fix(skill, manifest)
		a.printLeft(repair)
		if !ok {
			continue
		}
		if !dryRun {
			if err := repair.Apply(os.Getenv); err != nil {
				failed = errors.Join(failed, err)
				continue
			}
			a.err.line(in(themes.Good, "fixed "), plain(a.err.place.Short(repair.NewPath)), muted(" ["+strings.Join(repair.Rules, ", ")+"]"))
		}
		repairs = append(repairs, repairReport{repair.Path, repair.NewPath, repair.Rules, repair.Diff(a.out.place.Short)})
	}
	return repairs, failed
}

// printLeft says why fixable findings stay.
func (a *invocation) printLeft(repair lint.Repair) {
	const mostShown = 5
	for _, reason := range repair.Left[:min(len(repair.Left), mostShown)] {
		a.err.line(in(themes.Warn, "not fixed "), plain(a.err.place.Short(repair.Path)+": "+reason.Error()))
	}
	if more := len(repair.Left) - mostShown; more > 0 {
		a.err.line(muted("and " + words.Number(more) + " more in that file"))
	}
}

// printRepairs fails if there are any, as they were not made.
func (a *invocation) printRepairs(repairs []repairReport, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(a.out, lintReport{Repairs: repairs})
	} else {
		for _, repair := range repairs {
			a.printDiff(repair.Diff)
		}
	}
	if err == nil && len(repairs) > 0 {
		return errReported
	}
	return err
}

type repairReport struct {
	Path    string   `json:"path"`
	NewPath string   `json:"new_path"`
	Rules   []string `json:"rules"`
	Diff    string   `json:"diff"`
}
