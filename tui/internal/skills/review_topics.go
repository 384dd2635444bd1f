package skills

import (
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/words"
	"skillbench/internal/check/changes"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// topic is a row of a review with its page: a changed skill or document, a new finding, or the rest of the change.
type topic struct {
	sign       draw.Span
	name, note string
	// place is the file that the topic is about, unless that is removed.
	place pane.Place
	// rows have their own numbers as tags.
	rows []widget.Row
	// stops are the rows at which a run of changed lines begins.
	stops []int
}

// topicsOf lays out a whole report, in a job.
func topicsOf(report linting.ChangesReport) []topic {
	var topics []topic
	for _, skill := range report.Direct() {
		topics = append(topics, skillTopic(skill))
	}
	for _, found := range app.AtLeast(model.Warning, report.Diagnostics) {
		where := content.Lines(themes.Muted, "A new finding in "+report.Place.Short(found.Path))
		topics = append(topics, topic{
			sign:  content.Sign(found.Severity),
			name:  found.Rule,
			note:  "new finding",
			place: pane.Place{Path: found.Path, Line: max(1, found.Line)},
			rows:  append(where, content.Findings([]model.Diagnostic{found})...),
		})
	}
	var budgets []string
	for _, budget := range report.Budgets {
		budgets = append(budgets, budget.String())
	}
	topics = slices.Concat(topics,
		notesTopic("Hooks and permissions", report.Grants, true),
		notesTopic("Budgets", budgets, false),
		notesTopic("No new version", report.UnchangedVersions, false),
		notesTopic("Not examined", report.NotExamined, false),
		notesTopic("About this comparison", report.Notes, false),
	)
	for _, each := range topics {
		for i := range each.rows {
			each.rows[i].Tag = i
		}
	}
	return topics
}

func skillTopic(skill changes.Skill) topic {
	mark := changeSigns[skill.Change]
	t := topic{sign: draw.In(mark.role, mark.symbol), name: skill.Name, note: linting.Signed(skill.TokenDelta)}
	if kind := skill.File().FileKind(); !kind.Listed {
		t.note = kind.Name + " " + t.note
	}
	if len(skill.Grants) > 0 {
		t.note = "! " + t.note
	}
	if skill.Change != changes.Removed {
		t.place = pane.Place{Path: skill.Path, Line: 1}
	}
	t.rows = changeRows(skill, "")
	lines := diff.Split(skill.WholeDiff())
	isChanged := func(line diff.Line) bool { return line.Kind == diff.Added || line.Kind == diff.Removed }
	for i, line := range lines {
		if isChanged(line) && (i == 0 || !isChanged(lines[i-1])) {
			t.stops = append(t.stops, len(t.rows)-len(lines)+i)
		}
	}
	return t
}

// notesTopic returns one topic, or none if there is nothing to say.
func notesTopic(name string, notes []string, areGrants bool) []topic {
	if len(notes) == 0 {
		return nil
	}
	t := topic{sign: draw.Muted("·"), name: name, note: words.Number(len(notes))}
	if areGrants {
		t.sign = draw.In(themes.Warn, "!")
	}
	for _, note := range notes {
		t.rows = append(t.rows, noteRow(note, areGrants))
	}
	return []topic{t}
}
