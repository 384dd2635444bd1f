package skills

import (
	"context"
	"fmt"

	"skillbench/internal/base/words"
	"skillbench/internal/check/orders"
	"skillbench/internal/check/tension"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// ordersPage lists what a text tells the model to do or not to do. Each order leads to its line.
func (r request) ordersPage(context.Context) (page, error) {
	skill, err := r.entry.Skill.Load()
	if err != nil {
		return page{}, err
	}
	text := tension.Read(skill)
	count := words.Count(len(text.Orders), "order")
	rows := []widget.Row{content.Say(draw.Muted("Read " + count + " from the wording, which misses some."))}
	if text.IsForeign {
		const note = "This text does not seem to be in English, and so most of its orders were not read."
		rows = append(rows, content.Say(draw.In(themes.Warn, note)))
	}
	for _, order := range text.Orders {
		rows = append(rows, linkToLine(orderRow(order), pane.Place{Path: skill.Path, Line: order.Line}))
	}
	return page{rows: rows, label: "a guess"}, nil
}

func orderRow(order orders.Order) widget.Row {
	polarity := draw.In(themes.Good, "do    ")
	if order.Forbids {
		polarity = draw.In(themes.Bad, "don't ")
	}
	var line draw.Line
	if order.Action != "" {
		line = append(line, draw.Text(order.Action).With(draw.Bold), draw.Space(1))
	}
	line = append(line, draw.Text(order.Object))
	if order.Quantity != "" {
		line = append(line, draw.Muted(" · quantity: "), draw.Text(order.Quantity))
	}
	if order.Condition != "" {
		line = append(line, draw.Muted(" · condition: "), draw.Text(order.Condition))
	}
	return widget.Row{Gutter: draw.Line{draw.Muted(fmt.Sprintf("%3d ", order.Line)), polarity}, Line: line}
}
