package skills

import (
	"fmt"

	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

func (l *list) showsFilter() bool { return l.typing || l.inText || l.filter.Value() != "" }

// areas shares the pane between the rows and the box about the selected one, which a low window does without.
func (l *list) areas() (rows, about draw.Rect) {
	const lowest, aboutRows, tall = 16, 5, 32
	rows, about = l.area, l.area
	switch {
	case l.area.H < lowest || !l.outline.hasOwn:
		about.H = 0
	case l.area.H < tall:
		about.H = aboutRows
	default:
		about.H = aboutRows + 2
	}
	rows.H -= about.H
	about.Y += rows.H
	return rows, about
}

func (l *list) rowsArea() draw.Rect {
	box, _ := l.areas()
	area := box.Inner()
	if l.showsFilter() {
		area.Y, area.H = area.Y+1, area.H-1
	}
	return area
}

func (l *list) view(focused bool, marked []string) pane.Frame {
	var frame pane.Frame
	var block draw.Block
	area, aboutArea := l.areas()
	inner := area.Inner()
	if l.showsFilter() {
		field, cursor := l.filterField(inner.W)
		block = append(block, field)
		if l.typing {
			frame.Cursor = &draw.Point{X: inner.X + cursor, Y: inner.Y}
		}
	}
	block = append(block, l.rowsView(inner.W, marked)...)
	for _, text := range l.advice() {
		block = append(block, text.Wrap(inner.W, 0)...)
	}
	box := draw.Titled("Skills", focused)
	box.Title = append(box.Title, draw.Muted(" by "+orderNames[l.order]))
	box.Corner = draw.Line{draw.Muted("~tokens")}
	box.Count = l.position()
	box.Foot = l.catalogGauge()
	if len(marked) > 0 {
		box.Foot = draw.Line{draw.In(themes.Accent, fmt.Sprintf("%d marked", len(marked)))}
	}
	frame.Block = append(box.Around(block, area.Size()), l.about(aboutArea)...)
	return frame
}

// rowsView draws the rows in view. A heading's arrow takes the place of the cursor, so that names need no indent.
func (l *list) rowsView(width int, marked []string) draw.Block {
	block := l.rows.View(width, func(i, width int) draw.Line {
		if at := l.outline.at(i); !at.isHeading() {
			return l.row(at, marked, width)
		}
		return nil
	})
	for line := range block {
		row := l.rows.Top() + line
		if at := l.outline.at(row); at.isHeading() {
			block[line] = l.heading(at.section, width, row == l.rows.Cursor)
		}
	}
	return block
}

func (l *list) filterField(width int) (line draw.Line, cursor int) {
	prompt, field := "/ ", l.filter
	field.Placeholder = "name, plugin, folder or words"
	if l.inText {
		prompt, field.Placeholder = "text / ", "a phrase in the files"
	}
	line, cursor = field.View(max(1, width-len(prompt)))
	return append(draw.Line{draw.Title(prompt)}, line...), len(prompt) + cursor
}

func (l *list) position() draw.Line {
	switch here := l.current(); {
	case here.section == nil:
		return nil
	case here.isHeading():
		return draw.Line{draw.Muted(fmt.Sprintf("%d listed", l.outline.count))}
	}
	return widget.Position(l.outline.entriesBefore(l.rows.Cursor), l.outline.count)
}

// advice says what to do with a list that has nothing of the user's.
func (l *list) advice() []draw.Line {
	switch {
	case !l.outline.filtered && !l.outline.hasOwn:
		return l.firstSteps()
	case l.outline.count > 0:
		return nil
	case l.inText:
		return []draw.Line{{draw.Muted("Nothing matches.")}}
	}
	return []draw.Line{
		{draw.Muted("Nothing matches.")},
		{draw.Title(action.SearchFiles.Key(true)), draw.Muted(" searches the text of the skills.")},
	}
}

func (l *list) firstSteps() []draw.Line {
	snapshot := l.catalog.snapshot
	dir := "the project"
	if roots := snapshot.Roots(); len(roots) > 0 && roots[0].Layer == layers.Project {
		dir = query.Place(snapshot).Short(roots[0].Path)
	}
	return []draw.Line{
		nil,
		{draw.Title("No skills of your own yet.")},
		{
			draw.Muted("Press "), draw.Title(action.New.Key(false)),
			draw.Muted(" to write one, or save it as NAME/SKILL.md in "), draw.Text(dir),
			draw.Muted(". To open a folder, run "), draw.Text("skillbench PATH"), draw.Muted("."),
		},
		nil,
		{
			draw.Muted("Press "), draw.Title(action.GoCompose.Key(false)),
			draw.Muted(" to try "), draw.Text("/blog | /caveman"), draw.Muted("."),
		},
	}
}
