package problems

import (
	"path/filepath"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// placeWidth fits the places of a short list. A long list is not measured, and gets the widest column.
func (t *Tab) placeWidth() (width int) {
	const widest, short = 38, 100
	if len(t.shown) > short {
		return widest
	}
	for _, d := range t.shown {
		file, line := t.placeOf(d)
		width = max(width, draw.Width(file+line))
	}
	return min(width, widest)
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	list, detail := t.areas()
	placeWidth := min(t.placeWidth(), list.Inner().W/3)
	rows := t.list.View(list.Inner().W, func(i, width int) draw.Line { return t.row(t.shown[i], placeWidth, width) })
	if !t.checked {
		rows = draw.Block{{draw.Muted("Checking…")}}
	} else if len(t.shown) == 0 {
		rows = draw.Block{{draw.In(themes.Good, "✓ "), draw.Text("No errors and no warnings.")}}
	}
	box := draw.Box{
		Title:   draw.Line{draw.Title("Problems")},
		Corner:  draw.Line{draw.Muted(t.tally.String())},
		Count:   widget.Position(t.list.Cursor, len(t.shown)),
		Focused: true,
	}
	var about draw.Box
	if d, ok := t.selected(); ok {
		path := query.Place(t.host.Snapshot()).Short(d.Path)
		about.Title = draw.Line{draw.Muted(path)}.ClipLeft(detail.W - len(d.Rule) - 8)
		about.Corner = draw.Line{draw.Muted(d.Rule)}
	}
	return pane.Frame{Block: append(box.Around(rows, list.Size()), t.detail.View(about, detail).Block...)}
}

// row draws a finding's line in the list.
func (f findings) row(d model.Diagnostic, placeWidth, width int) draw.Line {
	file, line := f.placeOf(d)
	where := append(draw.Line{draw.Muted(file)}.Clip(placeWidth-len(line)), draw.Muted(line))
	left := append(draw.Line{content.Sign(d.Severity), draw.Space(1)}, where.Fit(placeWidth)...)
	left = append(left, draw.Text("  "+d.Message))
	var right draw.Line
	if lint.CanFix(d) {
		right = draw.Line{draw.In(themes.Good, " fixable")}
	}
	if width >= 110 {
		right = append(right, draw.Muted(" "+d.Rule))
	}
	return draw.Spread(left, right, width)
}

// placeOf names a finding's skill or file, and its line.
func (f findings) placeOf(d model.Diagnostic) (file, line string) {
	dir := filepath.Dir(f.skillFileOf(d.Path))
	inside, isInside := paths.Within(dir, d.Path)
	if !isInside {
		inside = filepath.Base(d.Path)
	}
	file = filepath.Join(filepath.Base(dir), inside)
	file = strings.TrimSuffix(file, string(filepath.Separator)+"SKILL.md")
	if d.Line > 0 {
		line = ":" + strconv.Itoa(d.Line)
	}
	return file, line
}
