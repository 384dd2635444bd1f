package compose

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// planRows is the plan: a list of sections, each of which is empty if it has nothing to say.
func (t *Tab) planRows(size draw.Size) []widget.Row {
	const leastHeightForBoxes = 20
	width := size.W
	if t.good == nil {
		return slices.Concat(t.failureRows(width), t.introduction())
	}
	plan := t.good.Plan
	// In a low pane, the boxes of the stages would push the first pairs out of sight.
	var boxesAbove, boxesBelow []widget.Row
	boxes := slices.Concat(flow(plan, t.stage, width), t.standingRows())
	if size.H < leastHeightForBoxes && composing.HasRivals(plan) {
		boxesBelow = boxes
	} else {
		boxesAbove = boxes
	}
	return slices.Concat(
		t.failureRows(width),
		boxesAbove,
		t.copyRows(),
		t.linkRows(),
		t.contestRows(),
		t.pipelineRows(),
		t.findingRows(plan),
		t.rulingRows(width),
		t.tensionRows(width),
		t.relatedRows(width),
		t.coverageRows(),
		boxesBelow,
		t.undeclaredRows(plan),
		decisionRows(declaredDecisions(plan), width, composing.StageTitle, draw.Label),
		t.guessRows(width),
		t.offerRows(),
		notes(t.good.Notes),
		resolutions(plan),
	)
}

// standingRows shows the instruction files of the agent in view as a layer beside every stage.
func (t *Tab) standingRows() []widget.Row {
	const mostNamed = 4
	var names []string
	for _, path := range t.good.Instructions {
		names = append(names, query.Place(t.host.Snapshot()).Short(path))
	}
	if len(names) == 0 {
		return nil
	}
	label := draw.In(themes.Accent, "+ always on")
	return []widget.Row{content.Labelled(label, 12, draw.Text(words.Some(names, mostNamed, "other file")))}
}

func (t *Tab) failureRows(width int) []widget.Row {
	if t.failure == nil || len(t.completion.names) > 0 {
		return nil
	}
	if candidates := t.candidateRows(width); candidates != nil {
		return candidates // The line under the sentence says that it matches no skill.
	}
	return append(content.Findings([]model.Diagnostic{composing.Failure(t.failedText, t.failure)}), widget.Row{})
}

// linkRows shows the steps of a flow, and the handoffs and consultations.
func (t *Tab) linkRows() []widget.Row {
	var rows []widget.Row
	for _, line := range t.good.Flow {
		step := draw.Line{draw.Text(line.Indented()), draw.In(themes.Bad, " "+line.Problem)}
		rows = append(rows, widget.Row{Line: step, Hang: 2 * line.Depth})
	}
	for _, link := range t.good.Links {
		role := themes.Text
		if link.Skill == "" {
			role = themes.Warn
		} else if link.Kind == sip.Handoff && link.Skill == t.handoff {
			role = themes.Good
		}
		kind := draw.In(themes.Accent, string(link.Kind))
		rows = append(rows, content.Labelled(kind, 9, draw.In(role, link.String())))
	}
	return rows
}

func (t *Tab) contestRows() []widget.Row {
	var rows []widget.Row
	for _, d := range t.good.Plan.Contested() {
		rows = append(rows, content.Labelled(draw.In(themes.Warn, "?"), 2,
			draw.In(themes.Warn, fmt.Sprintf("Who should have %s: %s? ", d.Domain, words.Or(d.Rivals))),
			draw.Title(action.Settle.Key(t.Typing())), draw.Muted(" settles it.")))
	}
	return rows
}

func isUndeclaredNote(d model.Diagnostic) bool {
	return rule.Undeclared.Is(d.Rule) && d.Severity == model.Info
}

// findingRows shows the plan's findings, but for the note about skills without a domain.
func (t *Tab) findingRows(plan *sip.Plan) []widget.Row {
	key := action.Declare.Key(t.Typing())
	findings := slices.DeleteFunc(slices.Clone(plan.Diagnostics), isUndeclaredNote)
	for i, d := range findings {
		if rule.Undeclared.Is(d.Rule) {
			findings[i].Remedy = "press " + key + " to give it and its rival the same domain"
		}
	}
	return content.Findings(findings)
}

// undeclaredRows is the note about skills without a domain. It is one line, as the boxes name them.
func (t *Tab) undeclaredRows(plan *sip.Plan) []widget.Row {
	if !slices.ContainsFunc(plan.Diagnostics, isUndeclaredNote) {
		return nil
	}
	key := draw.Title(action.Declare.Key(t.Typing()))
	return []widget.Row{content.Labelled(content.Sign(model.Info), 2, draw.Muted(undeclaredNote(plan)+"; press "), key)}
}

func undeclaredNote(plan *sip.Plan) string {
	var names []string
	for _, stage := range plan.Stages {
		for _, m := range stage.InRole(sip.Active) {
			if m.Skill.SIP.Domain == "" && !slices.Contains(names, m.Skill.Name) {
				names = append(names, m.Skill.Name)
			}
		}
	}
	if len(names) == 1 {
		return names[0] + " declares no domain"
	}
	return words.Count(len(names), "skill") + " declare no domain"
}

// declaredDecisions returns the plan's decisions, or none if they only say that safety wins, as it does in any plan.
func declaredDecisions(plan *sip.Plan) []sip.Decision {
	if slices.ContainsFunc(plan.Decisions, func(d sip.Decision) bool { return d.Kind != sip.Safety }) {
		return plan.Decisions
	}
	return nil
}

func (t *Tab) introduction() []widget.Row {
	example := func(text, meaning string) widget.Row {
		return content.Labelled(draw.In(themes.Accent, text), 10, draw.Text(meaning))
	}
	rows := []widget.Row{
		content.Say(draw.Text("See where skills conflict, and the text that they make together.")),
		content.Say(draw.Muted("Nothing runs, and no model is called.")),
		{},
		example("/a | /b", "b works on what a wrote"),
		example("/a + /b", "both shape one output"),
		example("/a + /b?", "b only advises"),
		example("/a! + /b", "a wins wherever they conflict"),
		{},
		content.Say(draw.Muted("Or a sentence: "), draw.Text("Write a postmortem, then compress it")),
	}
	if skill := t.host.Likeliest(); skill != nil && t.field == expressionField && isBlank(t.Text()) {
		rows = append(rows, widget.Row{}, content.Key(action.StartWithSelected, 10, "Start with /"+skill.Name))
	}
	return rows
}

// section puts a title above rows, if there are any.
func section(title string, rows []widget.Row) []widget.Row {
	if len(rows) == 0 {
		return nil
	}
	return content.Section(draw.Title(title), rows)
}

func notes(n composing.Notes) []widget.Row {
	var quotes, issues []widget.Row
	for _, q := range n.Quotes {
		quote := draw.Line{draw.Text(q.A + " and " + q.B + ": "), draw.Muted("“" + q.Resolution + "”")}
		quotes = append(quotes, widget.Row{Line: quote, Hang: 2})
	}
	for _, issue := range n.Issues {
		text := draw.Muted(strings.ReplaceAll(issue.Issue, "\n", " "))
		issues = append(issues, content.Labelled(draw.Label(issue.Status), 9, draw.Text(issue.Skill+": "), text))
	}
	return slices.Concat(
		section("The protocol's §6 says", quotes),
		section("Known issues, from Section 10", issues),
	)
}

// flow draws the stages as boxes, side by side as far as they fit.
func flow(plan *sip.Plan, current, width int) []widget.Row {
	var rows []widget.Row
	for start := 0; start < len(plan.Stages); {
		var boxes []draw.Block
		used, height := 0, 0
		for i := start; i < len(plan.Stages); i++ {
			box := stageBox(plan.Stages[i], i+1, i == current, width)
			used += box[0].Width() + 2*min(1, i-start)
			if used > width && i > start {
				break
			}
			boxes = append(boxes, box)
			height = max(height, len(box))
		}
		var blocks []draw.Block
		for i, box := range boxes {
			if i > 0 {
				arrow := draw.Block{nil, {draw.In(themes.Accent, "─▶")}}
				blocks = append(blocks, arrow.Fit(draw.Size{W: 2, H: height}))
			}
			blocks = append(blocks, box.Fit(draw.Size{W: box[0].Width(), H: height}))
		}
		if start > 0 {
			rows = append(rows, content.Say(draw.In(themes.Accent, "  ▼")))
		}
		rows = append(rows, content.Rows(draw.Beside(blocks...))...)
		start += len(boxes)
	}
	return rows
}

func stageBox(stage sip.Stage, number int, current bool, widest int) draw.Block {
	nameWidth, width := 0, 5
	for _, m := range stage.Members {
		nameWidth = max(nameWidth, draw.Line{draw.Text(m.Skill.Name)}.Width())
	}
	var lines draw.Block
	for _, m := range stage.Members {
		part := content.Domain(m.Skill)
		switch {
		case m.Role == sip.Advisory:
			part = draw.Muted("advises")
		case part == (draw.Span{}):
			part = draw.Muted("-")
		}
		name := draw.Line{draw.Text(m.Skill.Name).With(draw.Bold)}.Fit(min(nameWidth, max(4, widest-4-content.DomainWidth)))
		line := append(name, draw.Space(1), part)
		lines = append(lines, line)
		width = max(width, line.Width())
	}
	box := draw.Box{Title: draw.Line{draw.Muted(fmt.Sprint(number))}}
	if current {
		box.Title = draw.Line{draw.Title(fmt.Sprintf("[%d]", number))}
	}
	return box.Around(lines, draw.Size{W: max(4, min(width+4, widest)), H: len(lines) + 2})
}

// decisionRows lists a pipeline's outcome first, as that is what the user asked about.
func decisionRows(
	decisions []sip.Decision, width int, title func(stage int) string, labelOf func(model.Domain) draw.Span,
) []widget.Row {
	const labelWidth = content.DomainWidth
	ordered := slices.Clone(decisions)
	slices.SortStableFunc(ordered, func(a, b sip.Decision) int { return a.Stage - b.Stage })
	var rows []widget.Row
	for i, d := range ordered {
		if i == 0 || d.Stage != ordered[i-1].Stage {
			rows = append(rows, content.Heading(draw.Title(title(d.Stage))))
		}
		outcome := draw.Line{draw.Text(composing.Outcome(d))}
		reason := draw.Line{draw.Muted(d.Reason)}
		if d.Scope != "" {
			outcome = append(outcome, draw.Muted(" ("+d.Scope+")"))
		}
		if d.Contested {
			reason = draw.Line{draw.In(themes.Warn, "contested: "+d.Reason)}
		}
		label := labelOf(d.Domain)
		for n, line := range outcome.Wrap(width-labelWidth-7, 0) {
			if n == 0 {
				line = draw.Spread(line, draw.Line{draw.Muted(fmt.Sprintf("rule %d", d.Rule))}, width-labelWidth)
			}
			rows = append(rows, content.Labelled(label, labelWidth, line...))
			label = draw.Space(1)
		}
		if d.Kind != sip.Safety {
			rows = append(rows, content.Labelled(label, labelWidth, reason...))
		}
	}
	return rows
}

func resolutions(plan *sip.Plan) []widget.Row {
	var rows []widget.Row
	for _, m := range plan.Mentions {
		how := draw.Muted(", by " + m.FoundBy.String() + ": " + string(m.Use))
		rows = append(rows, content.Say(draw.Text("“"+m.Words+"” is "+m.Skill), how))
	}
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			if m.FoundBy != model.ByName {
				how := draw.Muted(", by " + m.FoundBy.String())
				rows = append(rows, content.Say(draw.Text("/"+m.Call.Name+" is "+m.Skill.Name), how))
			}
		}
	}
	return section("Names", rows)
}
