package problems

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// offer is a set of repairs, with the rows that show them.
type offer struct {
	repairs []linting.Fix
	// lasting are the repairs of the project's own files that no program generates.
	lasting         []linting.Fix
	warnings, diffs []widget.Row
}

// planOffer plans the repair of the files of some findings, or of every file if there are none.
func planOffer(s *layers.Snapshot, found []model.Diagnostic) offer {
	var skills []*model.Skill
	isWanted, owners := map[string]bool{}, query.OwnersIn(s)
	for _, d := range found {
		if lint.CanFix(d) && !isWanted[d.Path] {
			isWanted[d.Path], skills = true, append(skills, owners.Of(d.Path)...)
		}
	}
	if len(found) == 0 {
		skills = query.EverySkill(s)
		for _, document := range s.Documents() {
			skills = append(skills, document.Skill)
		}
	}
	var o offer
	for _, fix := range linting.PlanFixes(s, skills, s.Manifest()) {
		if fix.Changes && (len(found) == 0 || isWanted[fix.Path] || isWanted[fix.Follows] || isWanted[fix.ReportedAt]) {
			isWanted[fix.Path] = true // The repairs of its identical copies follow it.
			o.repairs = append(o.repairs, fix)
		}
	}
	short := query.Place(s).Short
	outside := 0
	for _, repair := range o.repairs {
		o.diffs = append(o.diffs, content.Diff(diff.Split(repair.Diff(short)))...)
		if !query.InProject(s, cmp.Or(repair.Follows, repair.Path)) && len(found) != 1 {
			outside++
			continue
		}
		file, isGenerated := app.GeneratedAt(repair.Path, 1)
		if !isGenerated {
			o.lasting = append(o.lasting, repair)
			continue
		}
		warning := short(repair.Path) + " is generated, so the fix is lost when it is generated again."
		if file.Template != "" {
			warning += " Make the change in " + short(file.Template) + "."
		}
		o.warn(warning)
	}
	if outside > 0 {
		o.warn("This changes " + words.Count(outside, "file") + " outside the project, such as in your home folder.")
	}
	return o
}

func (o *offer) warn(warning string) {
	o.warnings = append(o.warnings, content.Labelled(content.Sign(model.Warning), 2, draw.In(themes.Warn, warning)))
}

// offerFix previews the repair of the findings' files, or of all. Enter never changes a file that has a warning.
func (t *Tab) offerFix(found ...model.Diagnostic) {
	s := t.host.Snapshot()
	pane.Go(t.host, func() offer { return planOffer(s, found) }, func(o offer) {
		if len(o.repairs) == 0 {
			t.host.Say("no fix can be made automatically; press enter to edit the file at the finding")
			return
		}
		all := widget.Choice{Key: "y", Label: "Apply the changes", Run: func() { t.apply(o.repairs) }}
		cancel := widget.Choice{Key: "n", Label: "Cancel"}
		choices := []widget.Choice{all, cancel}
		if len(o.warnings) > 0 {
			all.Key, all.Label = "a", "Apply every change, despite the warning"
			choices = []widget.Choice{cancel, all}
		}
		if len(o.warnings) > 0 && len(o.lasting) > 0 {
			lasting := widget.Choice{Key: "y", Label: "Apply only the changes that have no warning", Run: func() { t.apply(o.lasting) }}
			choices = []widget.Choice{lasting, all, cancel}
		}
		title := "Fix " + words.Count(len(o.repairs), "file")
		widget.OpenDialog(t.host, title, slices.Concat(o.warnings, o.diffs), choices...)
	})
}

func (t *Tab) apply(repairs []linting.Fix) {
	pane.Go(t.host, func() error {
		return linting.ApplyFixes(repairs, t.host.Getenv)
	}, func(err error) {
		t.host.Reload(func() {
			t.host.Say(manage.Written("fixed " + words.Count(len(repairs), "file")))
			if err != nil {
				t.host.Fail(err)
			}
		})
	})
}

func (t *Tab) offerSections(path string) {
	if owners := t.owners.Of(path); len(owners) > 0 {
		t.host.OfferSections(owners[0])
	}
}

// offerSync shows how the copies of the skill that owns a file differ, and asks which to keep.
func (t *Tab) offerSync(path string) {
	s := t.host.Snapshot()
	plan := func() (app.SyncReport, error) {
		entry, _, found := query.CopyAt(s, path)
		if !found {
			return app.SyncReport{}, errors.New("that copy is gone")
		}
		return app.PlanSync(s, entry, "")
	}
	pane.Try(t.host, plan, func(report app.SyncReport) {
		if len(report.Choices) == 0 {
			t.host.Say(report.Message)
			return
		}
		var items []widget.Item
		for _, choice := range report.Choices {
			items = append(items, widget.Item{
				Label:   query.Place(s).Short(filepath.Dir(choice.From)),
				Note:    "changes " + words.Count(choice.Change.Files(), "file") + ", after a preview",
				Handler: pane.Do(func() { t.previewSync(choice) }),
			})
		}
		widget.OpenMenu(t.host, "Which copy of "+report.Name+" is right?", items)
	})
}

func (t *Tab) previewSync(choice app.SyncChoice) {
	write := func() (authoring.Outcome, error) { return choice.Change.Apply(t.host.Getenv) }
	say := func(done authoring.Outcome) {
		t.host.Reload(func() { t.host.Say(manage.Written(done.Message, done.Notes...)) })
	}
	rows := append(content.Diff(diff.Split(choice.Diff)), content.Lines(themes.Warn, strings.Join(choice.Notes, "\n"))...)
	widget.OpenDialog(t.host, "Bring the copies together", rows,
		widget.Choice{Key: "y", Label: "Apply the changes", Run: func() { pane.Try(t.host, write, say) }},
		widget.Choice{Key: "n", Label: "Cancel"})
}
