package problems

import (
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/format/query"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// offerFix previews the repair of one file, or of all.
func (t *Tab) offerFix(path string) {
	s := t.host.Snapshot()
	pane.Go(t.host, func() []app.Fix {
		skills := query.Skills(s)
		if path != "" {
			skills = query.OwnersIn(s).Of(path)
		}
		isLeft := func(fix app.Fix) bool { return !fix.Changes || path != "" && fix.Path != path }
		return slices.DeleteFunc(app.PlanFixes(skills, s.Manifest()), isLeft)
	}, func(repairs []app.Fix) {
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

func (t *Tab) apply(repairs []app.Fix) {
	pane.Go(t.host, func() error {
		return app.ApplyFixes(repairs, t.host.Getenv)
	}, func(err error) {
		t.host.Reload(func() {
			t.host.Say("fixed")
			if err != nil {
				t.host.Fail(err)
			}
		})
	})
}
