package widget

import (
	"strings"
	"testing"

	"skillbench/tui/internal/draw"
)

func TestRowsThatArriveAboveTheViewDoNotMoveIt(t *testing.T) {
	rowsOf := func(text string) (rows []Row) {
		for word := range strings.FieldsSeq(text) {
			rows = append(rows, Row{Line: draw.Line{draw.Text(word)}}.AsLink())
		}
		return rows
	}
	var pager Pager
	pager.Resize(draw.Size{W: 20, H: 2})
	pager.Set(rowsOf("head waiting one two three"))
	pager.Scroll(2)
	pager.stepToLink(1)
	pager.SetInPlace(rowsOf("head new newer newest one two three"))
	link, _ := pager.Link()
	if top := pager.Top().Line.String(); top != "one" || link.Line.String() != "two" {
		t.Errorf("the view starts at %q, and the cursor is on %q", top, link.Line.String())
	}
}
