package problems

import (
	"path/filepath"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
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
	if len(t.rows) > short {
		return widest
	}
	for _, r := range t.rows {
		file, line := t.placeOf(r.Diagnostic)
		width = max(width, draw.Width(file+line))
	}
	return min(width, widest)
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	list, detail := t.areas()
	placeWidth := min(t.placeWidth(), list.Inner().W/3)
	rows := t.list.View(list.Inner().W, func(i, width int) draw.Line {
		if t.rows[i].isHeading {
			return heading(t.rows[i].group, placeWidth, width)
		}
		if t.rows[i].group != nil {
			return append(draw.Line{draw.Space(2)}, t.row(t.rows[i].Diagnostic, placeWidth, max(0, width-2))...)
		}
		return t.row(t.rows[i].Diagnostic, placeWidth, width)
	})
	switch {
	case !t.checked:
		rows = draw.Block{{draw.Muted("Checking…")}}
	case len(t.rows) == 0 && t.hidden > 0:
		rows = draw.Block{{draw.Text("Every error and warning is hidden.")}}
	case len(t.rows) == 0:
		rows = draw.Block{{draw.In(themes.Good, "✓ "), draw.Text("No errors and no warnings.")}}
	}
	var frame pane.Frame
	if inner := list.Inner(); t.showsFilter() {
		const prompt = "/ "
		field := t.filter
		field.Placeholder = "rule, file or words"
		line, cursor := field.View(max(1, inner.W-len(prompt)))
		rows = append(draw.Block{append(draw.Line{draw.Title(prompt)}, line...)}, rows...)
		if t.typing {
			frame.Cursor = &draw.Point{X: inner.X + len(prompt) + cursor, Y: inner.Y}
		}
	}
	box := draw.Box{
		Title:   draw.Line{draw.Title("Problems"), draw.Muted(groupingNames[t.choice.grouping])},
		Corner:  draw.Line{draw.Muted(t.tally.String())},
		Foot:    t.foot(),
		Count:   widget.Position(t.list.Cursor, len(t.rows)),
		Focused: true,
	}
	var about draw.Box
	if d, ok := t.selected(); ok {
		path := query.Place(t.host.Snapshot()).Short(d.Path)
		about.Title = draw.Line{draw.Muted(path)}.ClipLeft(detail.W - len(d.Rule) - 8)
		about.Corner = draw.Line{draw.Muted(d.Rule)}
	}
	frame.Block = append(box.Around(rows, list.Size()), t.detail.View(about, detail).Block...)
	return frame
}

// foot says what the list leaves out.
func (t *Tab) foot() draw.Line {
	var parts []string
	if t.hidden > 0 {
		parts = append(parts, "hidden: "+t.why)
	}
	if t.failure != nil {
		parts = append(parts, t.failure.Error())
	}
	if t.newSince != "" {
		parts = append(parts, t.newSince)
	}
	if t.choice.onlyMine {
		parts = append(parts, "only yours")
	}
	if parts == nil {
		return nil
	}
	const countWidth = 20
	return draw.Line{draw.In(themes.Accent, strings.Join(parts, " · "))}.Clip(max(0, t.room.W-countWidth))
}

func heading(g *group, placeWidth, width int) draw.Line {
	arrow := "▸ "
	if g.isOpen {
		arrow = "▾ "
	}
	left := draw.Line{draw.Muted(arrow), content.Sign(g.members[0].Severity), draw.Space(1)}
	left = append(left, draw.Line{draw.Title(g.title)}.Fit(max(placeWidth, width/3))...)
	left = append(left, draw.Text("  "+words.Count(len(g.members), "finding")))
	var right draw.Line
	if g.fixable > 0 {
		right = draw.Line{draw.In(themes.Good, " "+words.Number(g.fixable)+" fixable")}
	}
	return draw.Spread(left, right, width)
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
