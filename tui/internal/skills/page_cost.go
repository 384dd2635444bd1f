package skills

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/check/cost"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// costMemo keeps the cost of the whole collection, so that moving to another skill reads no file.
type costMemo struct {
	mu       sync.Mutex
	snapshot *layers.Snapshot
	view     *survey.View
	report   inspect.CostReport
}

// of returns the cost in an agent's view, or in skillbench's own if view is nil.
func (m *costMemo) of(s *layers.Snapshot, view *survey.View) inspect.CostReport {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.snapshot == s && m.view == view {
		return m.report
	}
	m.snapshot, m.view = s, view
	// Only an unknown order fails.
	if view == nil {
		m.report, _ = inspect.Cost(s, inspect.ByUse)
	} else {
		m.report, _ = inspect.CostForAgent(view, inspect.ByUse)
	}
	return m.report
}

// costsInView returns the cost of all skills and of the selected one, for the chosen agent if there is one.
func (r request) costsInView() (all, own inspect.CostReport) {
	if r.view.Agent == nil {
		all = r.costs.of(r.snapshot, nil)
		return all, all.Of(r.entry.Skill)
	}
	view := r.view.Seen
	all = r.costs.of(r.snapshot, view)
	return all, all.OfCopyIn(view, r.entry.Skill)
}

const mostCostRows = 8

// costPage says what the selected file costs, and then how the whole collection stands.
func (r request) costPage(context.Context) (page, error) {
	all, own := r.costsInView()
	rows := r.ownCostRows(own)
	rows = append(rows, r.firstRequestRows(all.Always)...)
	rows = append(rows, r.documentRows(all.Documents)...)
	rows = append(rows, r.skillCostRows(all)...)
	rows = append(rows, r.budgetRows()...)
	rows = append(rows, widget.Row{}, content.Say(draw.Muted(all.Estimate)))
	return page{rows: widget.LinedUp(rows), label: "estimated tokens"}, nil
}

func (r request) ownCostRows(own inspect.CostReport) []widget.Row {
	if len(own.Documents) > 0 {
		document := own.Documents[0]
		later := "when the model reads it"
		if r.entry.Skill.FileKind().Started {
			later = "when it is started"
		}
		return []widget.Row{
			figureRow(document.Always, draw.Text("always"), draw.Muted(", in "+document.Readers())),
			figureRow(document.Later, draw.Text(later)),
		}
	}
	var rows []widget.Row
	counted := own.Skills[0].Path
	if agent := r.view.Agent; agent != nil && paths.Real(counted) != paths.Real(r.entry.Skill.Path) {
		loads := agent.Name + " loads " + query.Place(r.snapshot).Short(counted) + ", so that copy is counted."
		rows = append(rows, content.Say(draw.In(themes.Warn, loads)))
	}
	whole := "The skill's file has ~" + words.Count(costOf(r.entry.Skill), "token") + ". A model is sent:"
	rows = append(rows, content.Say(draw.Text(whole)))
	rows = append(rows, tokenRows(own.Total)...)
	if own.Note != "" || len(own.Repeated) > 0 {
		rows = append(rows, widget.Row{}, content.Say(draw.Text(cmp.Or(own.Note, own.RepeatedInWords()))))
	}
	for _, passage := range own.Repeated[:min(len(own.Repeated), mostCostRows)] {
		shared := draw.Text(fmt.Sprintf("in %d skills  ", len(passage.Skills)))
		row := figureRow(passage.Tokens, shared, draw.Muted(passage.Opening()))
		rows = append(rows, linkToLine(row, pane.Place(passage.PlaceIn(counted))))
	}
	return rows
}

// firstRequestRows has the bill that the agent in view runs up before the first prompt, the largest parts first.
func (r request) firstRequestRows(always *inspect.AlwaysReport) []widget.Row {
	if always == nil {
		return nil
	}
	rows := []widget.Row{{}, content.Heading(draw.Title("Before the first prompt"))}
	rest := always.Tokens
	for _, part := range always.Parts[:min(len(always.Parts), mostCostRows)] {
		rest -= part.Tokens
		if part.Path == "" {
			rows = append(rows, figureRow(part.Tokens, draw.Text(string(part.Kind))))
		} else {
			rows = append(rows, r.fileRow(part.Tokens, part.Path, string(part.Kind)))
		}
	}
	if more := len(always.Parts) - mostCostRows; more > 0 {
		rows = append(rows, figureRow(rest, draw.Muted(words.Count(more, "more part"))))
	}
	for _, sentence := range always.Summary {
		rows = append(rows, content.Say(draw.Text(sentence)))
	}
	return rows
}

// documentRows lists the dearest instruction files and subagents in skillbench's own view, with who pays for them.
func (r request) documentRows(documents []inspect.DocumentCost) []widget.Row {
	if len(documents) == 0 {
		return nil
	}
	rows := []widget.Row{{}, content.Heading(draw.Title("Always paid for instruction files and subagents"))}
	for _, document := range documents[:min(len(documents), mostCostRows)] {
		rows = append(rows, r.fileRow(document.Always, document.Path, "in "+document.Readers()))
	}
	if more := len(documents) - mostCostRows; more > 0 {
		rows = append(rows, content.Say(draw.Muted("and "+words.Count(more, "more file"))))
	}
	return rows
}

func (r request) fileRow(tokens int, path, remark string) widget.Row {
	row := figureRow(tokens, draw.Text(query.Place(r.snapshot).Short(path)), draw.Muted("  "+remark))
	return linkToLine(row, pane.Place{Path: path, Line: 1})
}

func (r request) skillCostRows(all inspect.CostReport) []widget.Row {
	if len(all.Skills) == 0 {
		return nil
	}
	rows := []widget.Row{{}, content.Heading(draw.Title("All " + words.Count(len(all.Skills), "skill")))}
	rows = append(rows, tokenRows(all.Total)...)
	rows = append(rows, widget.Row{}, content.Say(draw.Text(all.RepeatedInWords())))
	rows = append(rows, widget.Row{}, content.Heading(draw.Title("Most expensive: always plus invoked")))
	for _, dear := range all.Skills[:min(len(all.Skills), mostCostRows)] {
		row := figureRow(dear.Catalog+dear.Body, draw.Text(dear.Name))
		if entry, _, isListed := query.CopyAt(r.snapshot, dear.Path); isListed {
			row = linkToSkill(row, entry.Skill)
		} else if skill, _ := r.snapshot.Lookup(dear.Name); skill != nil { // An agent may reach it through a link.
			row = linkToSkill(row, skill)
		}
		rows = append(rows, row)
	}
	return rows
}

func tokenRows(t cost.Tokens) []widget.Row {
	return []widget.Row{
		figureRow(t.Catalog, draw.Text("always"), draw.Muted(", for the name and description")),
		figureRow(t.Body, draw.Text("when invoked"), draw.Muted(", for the body")),
		figureRow(t.Resources, draw.Text("on demand"), draw.Muted(", for the other text files")),
	}
}

func figureRow(tokens int, text ...draw.Span) widget.Row {
	const width = len("999,999")
	figure := fmt.Sprintf("%*s", width, words.Number(tokens))
	return content.Labelled(draw.Title(figure), len(figure)+2, text...)
}

// budgetRows speak of the agents that have a budget. Skills that no agent reads where they lie count as installed.
func (r request) budgetRows() []widget.Row {
	taken, title := r.agents.Survey(), "Catalog budgets"
	if taken.Env.Installation != nil {
		title += ", as if installed"
	}
	rows := []widget.Row{{}, content.Heading(draw.Title(title))}
	for _, view := range taken.Views {
		if view.Catalog.Budget == 0 && view.Profile != r.view.Agent {
			continue
		}
		budget, role := inspect.Budget(view), themes.Text
		if budget.Over > 0 {
			role = themes.Warn
		}
		for _, sentence := range budget.Summary {
			rows = append(rows, content.Say(draw.In(role, sentence)))
			role = themes.Muted
		}
	}
	return rows
}
