package compose

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// narrowestColumn is the least width at which two quotations stand side by side.
const narrowestColumn = 28

// tensions returns those of the composition as it is typed.
func (t *Tab) tensions() []tension.Pair {
	if t.good == nil || t.failure != nil {
		return nil
	}
	return t.good.Tensions
}

func (t *Tab) hasTensionNews() bool {
	return len(t.good.Tensions) > 0 || t.good.Judge != nil || t.judging.isRunning()
}

// noTensionRows says how little was compared. It stands below the decisions, which then matter more.
func (t *Tab) noTensionRows() []widget.Row {
	if t.hasTensionNews() || !composing.HasRivals(t.good.Plan) {
		return nil
	}
	key := draw.Title(action.Judge.Key(t.Typing()))
	return section("Tensions", []widget.Row{
		content.Say(draw.Muted(t.good.Coverage()+" Press "), key, draw.Muted(" to have a model check.")),
	})
}

// tensionRows shows the opposite orders. The title of each is a link, whose Tag is the tension's index.
func (t *Tab) tensionRows(width int) []widget.Row {
	if !t.hasTensionNews() {
		return nil
	}
	found := t.good.Tensions
	title := draw.Line{draw.Title("Tensions")}
	if len(found) > 0 {
		title = append(title, draw.Muted(" · "), draw.Title(action.Compare.Key(t.Typing())), draw.Muted(" compares"))
	}
	rows := []widget.Row{content.Heading(title...)}
	for i, one := range found {
		rows = append(rows, widget.Row{Line: tensionTitle(one), Tag: i}.AsLink())
		rows = append(rows, tensionBody(one, width)...)
	}
	return append(rows, t.verdictRows()...)
}

func tensionTitle(t tension.Pair) draw.Line {
	return draw.Line{draw.In(themes.Warn, t.Topic.Subject().Title), draw.Muted(" · " + composing.TensionSource(t))}
}

// tensionBody quotes both lines, side by side if there is room, above what SIP's rules make of them.
func tensionBody(t tension.Pair, width int) []widget.Row {
	const divider = " │ "
	var lines draw.Block
	if column := (width - draw.Width(divider)) / 2; column >= narrowestColumn {
		left, right := quotation(t.Lines[0], column), quotation(t.Lines[1], column)
		size := draw.Size{W: column, H: max(len(left), len(right))}
		between := slices.Repeat(draw.Block{{draw.Muted(divider)}}, size.H)
		lines = draw.Beside(left.Fit(size), between, right.Fit(size))
	} else {
		lines = append(quotation(t.Lines[0], width), quotation(t.Lines[1], width)...)
	}
	var rows []widget.Row
	for _, line := range lines {
		rows = append(rows, widget.Row{Line: line})
	}
	if t.By == tension.ByModel && t.Why != "" {
		rows = append(rows, content.Say(draw.Muted("The model says: "+t.Why)))
	}
	return append(rows, content.Say(draw.Muted(t.Outcome.String())))
}

func quotation(line tension.Line, width int) draw.Block {
	number := draw.Line{draw.Muted(fmt.Sprint(" line ", line.Line))}
	name := draw.Line{draw.Text(line.Skill).With(draw.Bold)}.Clip(max(1, width-number.Width()))
	return append(draw.Block{append(name, number...)}, draw.Line{draw.Text("“" + line.Text + "”")}.Wrap(width, 1)...)
}

// compareHandler opens the tension that has the plan's cursor, or else the first.
func (t *Tab) compareHandler() pane.Handler {
	link, _ := t.plan.Link()
	return pane.When(link.Tag < len(t.tensions()), func() { t.compare(t.tensions(), link.Tag) })
}

// compare shows one of some tensions across the whole window, with a jump to each of its lines.
func (t *Tab) compare(all []tension.Pair, index int) {
	shown := all[index]
	var choices []widget.Choice
	for i, line := range shown.Lines {
		choices = append(choices, widget.Choice{
			Key:   fmt.Sprint(i + 1),
			Label: fmt.Sprintf("Go to %s, %s:%d", line.Skill, filepath.Base(line.Path), line.Line),
			Run:   func() { t.host.Edit(pane.Place{Path: line.Path, Line: line.Line}) },
		})
	}
	choices = append(choices, widget.Choice{
		Key:   action.ReportIssue.Key(false),
		Label: "Record it as an issue in the protocol's Section 10",
		Run:   func() { t.reportTension(shown) },
	})
	if len(all) > 1 {
		next := func() { t.compare(all, (index+1)%len(all)) }
		choices = append(choices, widget.Choice{Key: "n", Label: "Next tension", Run: next})
	}
	layOut := func(width int) []widget.Row {
		return append([]widget.Row{{Line: tensionTitle(shown)}, {}}, tensionBody(shown, width)...)
	}
	widget.OpenFittedDialog(t.host, fmt.Sprintf("Tension %d of %d", index+1, len(all)), layOut, choices...)
}

func (t *Tab) reportTension(found tension.Pair) {
	issue := composing.IssueOf(found)
	t.host.Report(issue.Skill, issue.Issue, issue.Fix)
}

// reportHandler proposes an issue about the plan's contest or tension, and asks which if there are several.
func (t *Tab) reportHandler() pane.Handler {
	var items []widget.Item
	for _, found := range t.tensions() {
		items = append(items, widget.Item{
			Label:   found.Topic.Subject().Title,
			Note:    composing.IssueOf(found).Skill,
			Detail:  composing.IssueOf(found).Issue,
			Handler: pane.Do(func() { t.reportTension(found) }),
		})
	}
	if t.good != nil && len(t.good.Plan.Contested()) > 0 {
		contest := t.good.Plan.Contested()[0]
		items = append(items, widget.Item{
			Label:   fmt.Sprint("the contest for ", contest.Domain),
			Note:    words.And(contest.Rivals),
			Handler: pane.Do(t.reportContest),
		})
	}
	if len(items) == 1 {
		return items[0].Handler
	}
	return pane.When(len(items) > 1, func() { widget.OpenMenu(t.host, "What should the issue be about?", items) })
}
