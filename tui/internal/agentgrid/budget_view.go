package agentgrid

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"skillbench/internal/base/words"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// The table has the gauge, the advice and a rule above it, and a rule and the selected description below.
const adviceRows, descriptionRows = 2, 5

func (p *budgetPage) listArea() draw.Rect {
	const above, borders = adviceRows + 2, 2
	return draw.Rect{X: 2, Y: 1 + above, W: p.room.W - 4, H: max(1, p.room.H-borders-above-descriptionRows-1)}
}

// View implements pane.Pane.
func (p *budgetPage) View() pane.Frame {
	area := p.listArea()
	var frame pane.Frame
	rows := p.rows.View(area.W, func(i, width int) draw.Line {
		return append(p.lead(i, width), draw.Muted(words.OneLine(p.table.Rows[i].Description))).Clip(width)
	})
	label := draw.Line{draw.Muted(p.table.Agent.Name + " is sent none of your descriptions")}
	var whole draw.Block
	if len(p.table.Rows) > 0 {
		row := p.table.Rows[p.rows.Cursor]
		label = draw.Line{draw.Muted(row.Name + ", " + words.Count(utf8.RuneCountInString(row.Description), "character"))}
		whole = draw.Line{draw.Text(words.OneLine(row.Description))}.Wrap(area.W, 0)
	}
	if p.isTyping {
		var cursor draw.Point
		whole, cursor = p.field.Folded(draw.Size{W: area.W, H: descriptionRows})
		frame.Cursor = &draw.Point{X: area.X + cursor.X, Y: area.Y + area.H + 1 + cursor.Y}
	}
	advice := draw.Block(p.adviceLine().Wrap(area.W, 0)).Fit(draw.Size{W: area.W, H: adviceRows})
	block := slices.Concat(draw.Block{p.gaugeLine()}, advice, draw.Block{draw.Rule(nil, area.W)},
		rows.Fit(area.Size()), draw.Block{draw.Rule(label, area.W)}, whole)
	box := draw.Titled("The descriptions that "+p.table.Agent.Name+" is sent, by cost", true)
	box.Count = widget.Position(p.rows.Cursor, len(p.table.Rows))
	box.Corner = draw.Line{draw.Muted("▸ shorten this · * not saved")}
	frame.Block = box.Around(block, p.room)
	return frame
}

// lead draws what stands before a row's description.
func (p *budgetPage) lead(i, width int) draw.Line {
	const widestName = 36
	row := p.table.Rows[i]
	mark, cost := draw.Space(2), words.Number(row.Cost)
	switch {
	case row.IsChanged():
		mark = draw.In(themes.Accent, "* ")
	case p.advice.named[row.Name]:
		mark = draw.In(themes.Warn, "▸ ")
	}
	if row.IsManual {
		cost = "manual"
	}
	nameWidth := min(widestName, width/3)
	name := draw.Line{draw.Text(row.Name)}.ClipLeft(nameWidth).Fit(nameWidth)
	return slices.Concat(draw.Line{mark}, name, draw.Line{draw.Text(fmt.Sprintf(" %6s  ", cost))})
}

func (p *budgetPage) gaugeLine() draw.Line {
	const gaugeWidth = 24
	needed, catalog := p.table.Needed, p.table.Catalog
	line := gauge(needed, catalog.Budget, gaugeWidth)
	if catalog.Budget == 0 {
		return append(line, draw.Text("  "+words.Number(needed)+" "+catalog.Unit))
	}
	line = append(line, draw.Text("  "+words.Number(needed)+" of "+words.Number(catalog.Budget)+" "+catalog.Unit))
	if needed > catalog.Budget {
		return append(line, draw.In(themes.Bad, ", "+words.Number(needed-catalog.Budget)+" over"))
	}
	return append(line, draw.In(themes.Good, ", "+words.Number(catalog.Budget-needed)+" to spare"))
}

func (p *budgetPage) adviceLine() draw.Line {
	const mostNamed = 3
	switch {
	case p.table.Catalog.Budget == 0:
		return draw.Line{draw.Muted("This agent has no known budget.")}
	case p.table.Needed <= p.table.Catalog.Budget:
		return draw.Line{draw.Muted("The catalog fits.")}
	case len(p.advice.names) > 0:
		return draw.Line{draw.Text(fmt.Sprintf("It would fit with %s shortened to %s characters: %s.",
			words.Count(len(p.advice.names), "description"), words.Number(p.advice.length),
			words.Some(p.advice.names, mostNamed, "other")))}
	case p.advising.Busy():
		return nil
	}
	return draw.Line{draw.Text("Shorter descriptions would not be enough. Make skills manual-only with " +
		action.MakeManual.Key(false) + ", or install fewer.")}
}
