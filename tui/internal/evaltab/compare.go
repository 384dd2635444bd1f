package evaltab

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

func (t *Tab) chooseRevision() {
	field := widget.Field{
		Label: "Git revision",
		Value: cmp.Or(t.options.Against, "HEAD"),
		Help: "Today's cases also run on the skills of this revision, such as HEAD, main or a tag. " +
			"If it is empty, an unsaved edit is compared with the saved file.",
	}
	widget.OpenForm(t.host, "Before and after", []widget.Field{field}, func(values []string) error {
		revision, saved := strings.TrimSpace(values[0]), t.host.Session().Saved()
		pane.Try(t.host, func() (_ string, err error) {
			if revision != "" {
				_, err = app.Since(saved, revision)
			}
			return revision, err
		}, func(revision string) {
			t.options.Against = revision
			t.setView(compareView)
			t.load()
		})
		return nil
	})
}

func (t *Tab) againstName() string { return cmp.Or(t.request.Against, "the saved file") }

// compareRows sets each skill against its earlier version, and its outputs against those without it.
func (t *Tab) compareRows(width int) []widget.Row {
	var rows []widget.Row
	onModel := map[string]evals.SkillResult{}
	for _, skill := range t.stored.report.Skills {
		onModel[skill.Path] = skill
	}
	for _, skill := range t.board.Report.Skills {
		if !t.group().has(skill.Name) {
			continue
		}
		found := slices.Concat(
			t.comparisonRows(t.stored.report.Method, onModel[skill.Path], width),
			t.comparisonRows(evals.WordMatch, skill, width),
			notes(skill.Notes))
		if len(found) > 0 {
			rows = append(rows, content.Section(draw.Title(skill.Name), found)...)
		}
	}
	if t.board.Report.Against != "" && len(rows) == 0 {
		rows = content.Lines(themes.Text, "No case has a different result now.")
	}
	if score := t.scoreOf(t.group()); len(rows) > 0 && score.notRun+score.stale > 0 {
		rows = append(rows, widget.Row{}, content.Key(action.RunEvals, 3, "Run the cases that have no result on the model yet"))
	}
	return append(t.compareIntroduction(len(rows) > 0), rows...)
}

func (t *Tab) compareIntroduction(hasResults bool) []widget.Row {
	switch {
	case t.request.Saved != nil:
		return content.Lines(themes.Muted, "The unsaved edit against the saved file, with 95% intervals.")
	case t.board.Report.Against != "":
		return content.Lines(themes.Muted, "Now against "+t.board.Report.Against+", with 95% intervals.")
	case hasResults:
		return content.Lines(themes.Muted, "Rates with 95% intervals.")
	}
	return []widget.Row{
		content.Say(draw.Title("Did a change help?")),
		{},
		content.Key(action.CompareWith, 3, "Compare with a git revision, on the same cases"),
		content.Key(action.RunEvals, 3, "Run the output cases with the skill and without it"),
		{},
		content.Say(draw.Muted("This page also compares a skill's unsaved edits with its saved file, " +
			"but not while an agent's view is shown.")),
	}
}

func notes(texts []string) (rows []widget.Row) {
	for _, text := range texts {
		rows = append(rows, content.Say(draw.Muted(text)))
	}
	return rows
}

// comparisonRows shows a skill's comparisons by one method. Among all skills, those without any change are left out.
func (t *Tab) comparisonRows(method string, skill evals.SkillResult, width int) (rows []widget.Row) {
	for _, c := range skill.Comparisons {
		var flipped []widget.Row
		for _, trigger := range skill.Triggers {
			if c.Of == evaluate.OnlyTriggers && hasFlipped(trigger) {
				request := wordmatch.Request(trigger.Query, trigger.ShouldTrigger)
				line := append(draw.Line{draw.Space(2), changeOf(trigger), draw.Space(1)}, request...)
				flipped = append(flipped, widget.Row{Line: line.Clip(width)})
			}
		}
		isSame := c.Conclusion == evals.Unchanged || method == evals.WordMatch && len(flipped) == 0
		if isSame && t.group().skill == nil {
			continue
		}
		base, now := c.Names()
		rows = append(rows,
			content.Say(draw.In(themes.Cyan, method), draw.Text(" · "+c.Of+" · "), conclusion(c.Conclusion)),
			rateRow(strings.TrimSuffix(base, " the skill"), c.BaseRate, themes.Muted, width),
			rateRow(now, c.Rate, themes.Accent, width))
		rows = append(rows, flipped...)
	}
	return rows
}

func conclusion(c evals.Conclusion) draw.Span {
	roles := map[evals.Conclusion]themes.Role{
		evals.Better: themes.Good, evals.Worse: themes.Bad, evals.TooFew: themes.Warn,
	}
	return draw.In(roles[c], string(c)).With(draw.Bold)
}

// rateRow draws a rate as a dot, within its interval, on a scale from 0 to 100%.
func rateRow(label string, rate evals.Rate, role themes.Role, width int) widget.Row {
	const labelWidth, figuresWidth = 10, 24
	scale := max(5, min(51, width-labelWidth-figuresWidth))
	at := func(share float64) int { return int(share*float64(scale-1) + 0.5) }
	low, dot, high := at(rate.Low), at(rate.Rate), at(rate.High)
	return content.Labelled(draw.Muted("  "+label), labelWidth,
		draw.In(themes.Border, strings.Repeat("·", low)),
		draw.In(role, strings.Repeat("━", dot-low)+"●"+strings.Repeat("━", high-dot)),
		draw.In(themes.Border, strings.Repeat("·", scale-1-high)),
		draw.Text(" "+rate.String()))
}
