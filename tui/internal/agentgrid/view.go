package agentgrid

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	if t.request.open {
		return t.request.view(t.room, t.column)
	}
	if t.detail.open {
		return t.detail.view(t.room, t.column)
	}
	box := draw.Titled(t.title(), true)
	if t.survey == nil {
		return pane.Frame{Block: box.Around(draw.Block{{draw.Muted("Looking…")}}, t.room)}
	}
	grid := t.grid()
	width := grid.W / len(t.survey.Views)
	labelWidth := grid.X - 4
	inner := draw.Size{W: t.room.W - 4, H: grid.H}
	rows := t.rows.View(inner.W, func(n, _ int) draw.Line { return t.row(n, labelWidth, width) })
	reason := draw.Line{draw.Muted("Neither skillbench nor any agent finds a skill here.")}
	if row, ok := t.selected(); ok {
		reasons := strings.Join(t.survey.Verdict(row, t.column).Reasons, ". ") + "."
		// There is room for two lines, so paths lose the folder that the user is in.
		here := " " + t.startedIn + string(filepath.Separator)
		reason = draw.Line{draw.Text(strings.ReplaceAll(reasons, here, " "))}
	}
	agent := t.survey.Views[t.column].Profile
	box.Corner = draw.Line{draw.Muted("· means not read by the agent")}
	if t.isInstalled() {
		box.Corner = draw.Line{draw.Muted("· means not installed")}
	}
	box.Count = widget.Position(t.rows.Cursor, len(t.survey.Rows))
	box.Foot = t.verifier.foot(agent)
	divider := draw.Block{draw.Rule(nil, inner.W)}
	block := slices.Concat(t.banner(), t.header(labelWidth, width), rows.Fit(inner), divider, twoLines(reason, inner.W))
	return pane.Frame{Block: box.Around(block, t.room)}
}

// twoLines wraps the reason for a cell, and says so if the room below the grid does not hold all of it.
func twoLines(reason draw.Line, width int) draw.Block {
	block := reason.Wrap(width, 0)
	if len(block) <= 2 {
		return block
	}
	more := draw.Muted(" " + action.Explain.Key(false) + " shows all")
	cut := append(block[1], draw.Text(" …")).Clip(width - draw.Line{more}.Width())
	return draw.Block{block[0], append(cut, more)}
}

// header draws the agents' names above their budgets.
func (t *Tab) header(labelWidth, cellWidth int) draw.Block {
	names := draw.Line{draw.Space(labelWidth + 2)}
	budgets := draw.Line{draw.Muted("  catalog budget")}.Fit(labelWidth + 2)
	for i, view := range t.survey.Views {
		name := view.Profile.Name
		if len(name) >= cellWidth {
			name = strings.Fields(name)[0]
		}
		cell := draw.Muted(name)
		if i == t.column {
			cell = draw.Title(name).With(draw.Underline)
		}
		names = append(names, draw.Line{cell}.Fit(cellWidth)...)
		budgets = append(budgets, gauge(t.needed[i], view.Catalog.Budget, cellWidth-2).Fit(cellWidth)...)
	}
	return draw.Block{names, budgets}
}

func (t *Tab) row(n, labelWidth, cellWidth int) draw.Line {
	row := t.survey.Rows[n]
	line := append(t.label(row, labelWidth-2), draw.Space(2))
	for i := range row.Cells {
		cell := draw.Label(row.State(i))
		if row.State(i) == survey.Unread {
			cell = draw.Muted("·")
		}
		if row.State(i) == survey.Ambiguous && cellWidth <= len(survey.Ambiguous) {
			cell = draw.In(themes.RoleOf(survey.Ambiguous), "ambig.")
		}
		if n == t.rows.Cursor && i == t.column {
			cell = cell.With(draw.Reverse)
		}
		line = append(line, draw.Line{cell}.Fit(cellWidth)...)
	}
	return line
}

// label gives a skill's folder too, where there is room.
func (t *Tab) label(row survey.Row, width int) draw.Line {
	name := draw.Line{draw.Text(row.Name)}
	if strings.Contains(row.Name, ":") {
		name = name.ClipLeft(width - 1) // The part after the plugin's name tells the rows apart.
	}
	if row.Kind != nil && row.Kind.NamedByPlace {
		name = append(draw.Line{draw.In(themes.Violet, "/")}, name...)
	}
	dir := filepath.Dir(row.Path)
	if filepath.Base(row.Path) == "SKILL.md" && dir != t.survey.Env.Dir {
		dir = filepath.Dir(dir)
	}
	folder := t.survey.Env.Short(dir)
	where := draw.Line{draw.Muted("  " + strings.TrimSuffix(folder, "/skills"))}
	if room := width - name.Width(); room >= 10 {
		return draw.Spread(name, where.Clip(room), width)
	}
	return name.Fit(width)
}

// gauge shows how much of its budget a catalog would need with every description.
func gauge(needed, budget, width int) draw.Line {
	if budget == 0 {
		return draw.Line{draw.Muted("no cap")}
	}
	percent := 100 * needed / budget
	figure := fmt.Sprintf("%3d%%", percent)
	if percent >= 1000 {
		figure = fmt.Sprintf("%3d×", percent/100)
	}
	room := max(0, width-4)
	role := themes.Good
	filled := min(room, (percent*room+99)/100)
	if percent >= 95 {
		role = themes.Bad
	}
	return draw.Line{
		draw.In(role, strings.Repeat("█", filled)),
		draw.In(themes.Border, strings.Repeat("░", room-filled)),
		draw.Muted(figure),
	}
}

// catalogRows shows an agent's catalog under its cost.
func catalogRows(view *survey.View) []widget.Row {
	rows := []widget.Row{content.Say(draw.Muted("The catalog costs "), draw.Text(view.Catalog.String()))}
	if budget := inspect.Budget(view); budget.Over > 0 {
		rows = append(rows, content.Say(draw.In(themes.Warn, strings.Join(budget.Summary, " "))))
	}
	for _, warning := range view.Warnings {
		rows = append(rows, content.Say(draw.In(themes.Warn, warning)))
	}
	return append(rows, content.Section(draw.Muted("catalog"), entryRows(view, view.Catalog.Text))...)
}

// entryRows shows the catalog, in which every row of an entry leads to its skill, and not only that of the description.
func entryRows(view *survey.View, catalog preview.Text) []widget.Row {
	rows := content.Exact(catalog)
	rest := rows
	for _, c := range view.Skills {
		if len(c.Entry) == 0 {
			continue
		}
		entry := content.Exact(c.Entry)
		start := strings.TrimSpace(entry[0].Line.String())
		at := slices.IndexFunc(rest, func(row widget.Row) bool { return strings.TrimSpace(row.Line.String()) == start })
		if at < 0 {
			continue // The skill shares a line with others.
		}
		end := min(at+len(entry), len(rest))
		for i := at; i < end; i++ {
			rest[i].From = pane.Place{Path: c.Path, Line: max(1, rest[i].From.Line)}
		}
		rest = rest[end:]
	}
	return rows
}
