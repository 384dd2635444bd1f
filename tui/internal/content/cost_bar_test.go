package content

import (
	"fmt"
	"strings"
	"testing"

	"skillbench/internal/app/composing"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
)

func TestEveryStretchOfTheBarIsInTheLegend(t *testing.T) {
	painter := draw.NewPainter(themes.Default(true))
	// look is the painted form of a span's first character, which has both its colour and its texture.
	look := func(span draw.Span) string { return painter.Paint(draw.Block{draw.Line{span}.Slice(0, 1)}) }
	for count := 1; count <= 9; count++ {
		blocks := make([]composing.Block, count)
		for i := range blocks {
			blocks[i].Skill, blocks[i].Tokens = fmt.Sprint("a-long-name-of-skill-", i), 1+i*i*700%1900
		}
		for width := 20; width < 160; width += 7 {
			rows := CostBar(blocks, width, 2)
			var swatches, stretches []string
			for _, row := range rows[1:] {
				for _, span := range row {
					if strings.ContainsAny(draw.Line{span}.String(), "█▓░") {
						swatches = append(swatches, look(span))
					}
				}
			}
			distinct := map[string]bool{}
			for _, span := range rows[0] {
				stretches = append(stretches, look(span))
				distinct[look(span)] = true
			}
			if fmt.Sprint(swatches) != fmt.Sprint(stretches) || len(distinct) != len(stretches) {
				t.Fatalf("%d blocks in %d columns: the bar has %q, and the legend %q", count, width, stretches, swatches)
			}
			if len(rows) > 3 || rows[0].Width() != width {
				t.Fatalf("%d blocks in %d columns take %d rows of %d", count, width, len(rows), rows[0].Width())
			}
		}
	}
}
