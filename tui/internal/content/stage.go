package content

import (
	"math"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/run/llm"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// Request shows a stage's blocks under their labels. A row's Tag is its block.
func Request(blocks []app.Block) []widget.Row {
	var rows []widget.Row
	for i, block := range blocks {
		start := len(rows)
		if i == 1 && block.Role == "system" { // Two blocks first meet here.
			rows = append(rows, Say(draw.Muted(llm.JoinNote)))
		}
		rows = append(rows, Section(draw.In(blockRole(i), block.Label), Exact(block.Text))...)
		if block.Role == "user" && i < len(blocks)-1 && blocks[i+1].Role == "user" {
			rows = append(rows, widget.Row{}) // A blank line joins the parts of the message.
		}
		for n := range rows[start:] {
			rows[start+n].Tag = i
		}
	}
	return rows
}

func blockRole(i int) themes.Role {
	roles := []themes.Role{themes.Blue, themes.Pink, themes.Orange, themes.Cyan, themes.Violet, themes.Good}
	return roles[i%len(roles)]
}

// CostBar draws each block's share of the tokens, and a legend below it.
// Neighbours differ in texture as well as colour.
func CostBar(blocks []app.Block, width int) (bar, legend draw.Line) {
	total, sum, drawn := 0, 0, 0
	for _, block := range blocks {
		total += block.Tokens
	}
	for i, block := range blocks {
		texture := "█"
		if i%2 == 1 {
			texture = "▒"
		}
		sum += block.Tokens
		end := max(drawn, sum*width/max(1, total))
		bar = append(bar, draw.In(blockRole(i), strings.Repeat(texture, end-drawn)))
		drawn = end
	}
	return bar, costLegend(blocks, width)
}

// costLegend leaves out the cheapest blocks until the rest fit whole.
func costLegend(blocks []app.Block, width int) (legend draw.Line) {
	for least := 0; ; {
		legend = nil
		cheapest, shown := math.MaxInt, 0
		for i, block := range blocks {
			if block.Tokens < least {
				continue
			}
			if shown > 0 {
				legend = append(legend, draw.Space(2))
			}
			legend = append(legend, draw.In(blockRole(i), block.Name()), draw.Muted(" "+words.Number(block.Tokens)))
			cheapest = min(cheapest, block.Tokens)
			shown++
		}
		if legend.Width() <= width || shown <= 1 {
			return legend
		}
		least = cheapest + 1
	}
}
