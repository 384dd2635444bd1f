package problems

import (
	"errors"

	"skillbench/internal/base/diff"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// offerFix previews the repair of one file, or of all.
func (t *Tab) offerFix(path string) {
	s := t.host.Snapshot()
	pane.Go(t.host, func() (repairs []lint.Repair) {
		for _, skill := range query.Skills(s) {
			if path != "" && skill.Path != path {
				continue
			}
			if repair, ok := lint.Fix(skill, s.Manifest()); ok {
				repairs = append(repairs, repair)
			}
		}
		return repairs
	}, func(repairs []lint.Repair) {
		if len(repairs) == 0 {
			t.host.Say("nothing here can be fixed without a choice of yours")
			return
		}
		var rows []widget.Row
		for _, repair := range repairs {
			rows = append(rows, content.Diff(diff.Split(repair.Diff(query.Place(s).Short)))...)
		}
		widget.OpenDialog(t.host, "Fix", rows,
			widget.Choice{Key: "y", Label: "Apply", Run: func() { t.apply(repairs) }},
			widget.Choice{Key: "n", Label: "Leave it"})
	})
}

func (t *Tab) apply(repairs []lint.Repair) {
	pane.Go(t.host, func() (failed error) {
		for _, repair := range repairs {
			failed = errors.Join(failed, repair.Apply(t.host.Getenv))
		}
		return failed
	}, func(err error) {
		t.host.Reload(func() {
			t.host.Say("fixed")
			if err != nil {
				t.host.Fail(err)
			}
		})
	})
}
