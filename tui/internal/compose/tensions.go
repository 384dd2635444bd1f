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

const recordIssue = "Record it as an issue in the protocol's Section 10"

// pairs returns the tensions, and then the related pairs. The Tag of a pair's link in the plan is its index here.
func (t *Tab) pairs() []tension.Pair {
	if t.good == nil {
		return nil
	}
	return slices.Concat(t.good.Tensions, t.good.Related)
}

// pairHeading names the key that opens the pairs below it.
func (t *Tab) pairHeading(title string) widget.Row {
	key := draw.Title(action.Compare.Key(t.Typing()))
	return content.Heading(draw.Title(title), draw.Muted(" · "), key, draw.Muted(" to rule"))
}

// tensionRows shows the opposite orders, and what a model has said of them.
func (t *Tab) tensionRows(width int) []widget.Row {
	if len(t.good.Tensions) == 0 {
		return section("Tensions", t.verdictRows())
	}
	rows := []widget.Row{t.pairHeading("Tensions")}
	for i, pair := range t.good.Tensions {
		if line, repeats := newLineOf(t.good.Tensions[:i], pair); repeats {
			also := draw.Line{draw.Muted("also "), draw.Text(placeOf(line)).With(draw.Bold), draw.Space(1)}
			also = append(also, marked(line.Text, pair.Shared)...)
			rows = append(rows, widget.Row{Line: also.Clip(width - indent), Tag: i}.AsLink())
			continue
		}
		rows = append(rows, widget.Row{Line: tensionTitle(pair), Tag: i}.AsLink())
		rows = append(rows, indented(quoteRows(pair, width-indent, false))...)
		rows = append(rows, indented([]widget.Row{content.Say(draw.Muted(briefOutcome(pair.Outcome)))})...)
	}
	return append(rows, t.verdictRows()...)
}

// newLineOf returns the one line in which a tension differs from the last of those before it, if that is all.
func newLineOf(before []tension.Pair, pair tension.Pair) (line tension.Line, repeats bool) {
	if len(before) == 0 {
		return line, false
	}
	last := before[len(before)-1]
	if tensionTitle(last).String() != tensionTitle(pair).String() || last.Outcome.Winner != pair.Outcome.Winner {
		return line, false
	}
	// The line that stays must be one that was quoted in full, and so the same that stayed before.
	earlier, hasRepeated := newLineOf(before[:len(before)-1], last)
	for i, kept := range pair.Lines {
		other := pair.Lines[1-i]
		isKept := placeOf(kept) == placeOf(last.Lines[i]) && (!hasRepeated || placeOf(kept) != placeOf(earlier))
		if isKept && other.Skill == last.Lines[1-i].Skill {
			return other, true
		}
	}
	return line, false
}

// briefOutcome says who wins. The pair's dialog says why.
func briefOutcome(outcome tension.Outcome) string {
	switch {
	case outcome.Winner == "":
		return "No rule decides which line wins."
	case outcome.Guessed:
		return fmt.Sprintf("By a guessed domain, %s would win (rule %d).", outcome.Winner, outcome.Rule)
	}
	return fmt.Sprintf("%s wins by rule %d.", outcome.Winner, outcome.Rule)
}

// relatedRows shows the lines that speak of the same thing, for the author to judge.
func (t *Tab) relatedRows(width int) []widget.Row {
	if len(t.good.Related) == 0 {
		return nil
	}
	rows := []widget.Row{t.pairHeading("Both speak about")}
	for i, pair := range t.good.Related {
		quotes := quoteRows(pair, width-indent, false)
		rows = append(rows, widget.Row{Line: quotes[0].Line, Tag: len(t.good.Tensions) + i}.AsLink())
		rows = append(rows, indented(quotes[1:])...)
	}
	return rows
}

// coverageRows says how much was read, so that nobody takes the absence of pairs for agreement.
func (t *Tab) coverageRows() []widget.Row {
	if !t.isCompared {
		return section("Orders", content.Lines(themes.Muted, "Reading the orders…"))
	}
	line := draw.Line{draw.Muted(t.good.Coverage())}
	if len(t.good.Foreign) > 0 {
		line = draw.Line{draw.In(themes.Warn, t.good.Coverage())}
	}
	if composing.HasRivals(t.good.Plan) {
		line = append(line, draw.Space(1), draw.Title(action.Judge.Key(t.Typing())), draw.Muted(" has a model check."))
	}
	return section("Orders", []widget.Row{{Line: line}})
}

func tensionTitle(t tension.Pair) draw.Line {
	return draw.Line{draw.In(themes.Warn, t.Topic.Subject().Title), draw.Muted(" · " + composing.TensionSource(t))}
}

// pairBody quotes both lines whole, above why they conflict and what SIP's rules make of them.
func pairBody(pair tension.Pair, width int) []widget.Row {
	rows := append(quoteRows(pair, width, true), widget.Row{})
	switch {
	case pair.Why != "" && pair.By == tension.ByModel:
		rows = append(rows, content.Say(draw.Muted("The model says: "+pair.Why)))
	case pair.Why != "":
		rows = append(rows, content.Say(draw.Muted("They seem to conflict, as "+pair.Why+".")))
	}
	if pair.Outcome.Reason != "" {
		rows = append(rows, content.Say(draw.Muted(pair.Outcome.String())))
	}
	return rows
}

// compareHandler opens the pair that has the plan's cursor, or else the first.
func (t *Tab) compareHandler() pane.Handler {
	link, _ := t.plan.Link()
	return pane.When(t.failure == nil && link.Tag < len(t.pairs()), func() { t.follow(link) })
}

// follow opens the ruling or the pair of a link of the plan.
func (t *Tab) follow(link widget.Row) {
	if link.Tag < 0 {
		t.showRuling(t.good.Plan.Rulings[rulingTag(link.Tag)])
	} else {
		t.compare(t.pairs(), len(t.good.Tensions), link.Tag)
	}
}

// compare shows one of some pairs across the whole window. So many of them as tensions says are tensions.
func (t *Tab) compare(all []tension.Pair, tensions, index int) {
	shown := all[index]
	choices := append(t.jumpChoices(shown), t.verdictChoices(shown.Lines)...)
	choices = append(choices, widget.Choice{
		Key:   action.ReportIssue.Key(false),
		Label: recordIssue,
		Run:   func() { t.reportTension(shown) },
	})
	if len(all) > 1 {
		next := func() { t.compare(all, tensions, (index+1)%len(all)) }
		choices = append(choices, widget.Choice{Key: "n", Label: "Next pair", Run: next})
	}
	title := fmt.Sprintf("Tension %d of %d", index+1, tensions)
	if index >= tensions {
		title = fmt.Sprintf("Related pair %d of %d", index-tensions+1, len(all)-tensions)
	}
	layOut := func(width int) []widget.Row {
		return append([]widget.Row{{Line: tensionTitle(shown)}}, pairBody(shown, width)...)
	}
	widget.OpenFittedDialog(t.host, title, layOut, choices...)
}

// jumpChoices lead to each line of a pair.
func (t *Tab) jumpChoices(pair tension.Pair) (choices []widget.Choice) {
	for i, line := range pair.Lines {
		choices = append(choices, widget.Choice{
			Key:   fmt.Sprint(i + 1),
			Label: fmt.Sprintf("Go to %s, %s:%d", line.Skill, filepath.Base(line.Path), line.Line),
			Run:   func() { t.host.Edit(pane.Place{Path: line.Path, Line: line.Line}) },
		})
	}
	return choices
}

func (t *Tab) reportTension(found tension.Pair) {
	issue := composing.IssueOf(found)
	t.host.Report(issue.Skill, issue.Issue, issue.Fix)
}

// reportHandler proposes an issue about the plan's contest or one of its pairs, and asks which if there are several.
func (t *Tab) reportHandler() pane.Handler {
	if t.good == nil || t.failure != nil {
		return pane.Handler{}
	}
	if r, isRuling := t.rulingAtCursor(); isRuling {
		return pane.Do(func() { t.reportRuling(r) })
	}
	pairs := t.good.Tensions
	if len(pairs) == 0 && len(t.good.Plan.Contested()) == 0 {
		pairs = t.good.Related
	}
	var items []widget.Item
	for _, found := range pairs {
		items = append(items, widget.Item{
			Label:   found.Topic.Subject().Title,
			Note:    composing.IssueOf(found).Skill,
			Detail:  composing.IssueOf(found).Issue,
			Handler: pane.Do(func() { t.reportTension(found) }),
		})
	}
	if len(t.good.Plan.Contested()) > 0 {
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
