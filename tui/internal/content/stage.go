package content

import (
	"skillbench/internal/app"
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
