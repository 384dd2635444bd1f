package editor

import (
	"cmp"
	"fmt"
	"strings"

	"skillbench/internal/base/safetext"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/buffer"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
)

// area shows a buffer, soft-wrapped. It lays out only the lines in view.
type area struct {
	buffer *buffer.Buffer
	size   draw.Size
	top    rowPos
	// goal is the column that moving up and down aims for, or -1.
	goal int
	// states holds the syntax state before each of the first lines.
	states []content.Syntax
}

// rowPos is a wrapped row of a line.
type rowPos struct{ line, row int }

// glyph returns how the character at line[i] is shown, and its length in bytes.
func glyph(line string, i int) (shown string, size int, isMark bool) {
	if line[i] == '\t' {
		return "→   ", 1, true
	}
	size = buffer.CharLength(line[i:])
	for at := i; at < i+size; {
		mark, n := safetext.Next(line, at)
		if mark != "" {
			return safetext.Line(line[i : i+size]), size, true
		}
		at += n
	}
	return line[i : i+size], size, false
}

func (a *area) gutter() int { return len(fmt.Sprint(max(100, a.buffer.Len()))) + 2 }

// width is the room for a line's text.
func (a *area) width() int { return max(4, a.size.W-a.gutter()) }

// indent returns the columns by which a wrapped row is set in, so that it stands below the text of its line.
func (a *area) indent(at rowPos) int {
	if indent := draw.Indent(a.buffer.Line(at.line)); at.row > 0 && indent < a.width()/2 {
		return indent
	}
	return 0
}

// starts returns the offset at which each row of a line starts. Only a space may take a row's last column,
// which leaves the cursor a cell after the last word.
func (a *area) starts(number int) []int {
	// A gap is a place at which a row may end, with the columns that the row has used up to there.
	type gap struct{ offset, used int }
	line := a.buffer.Line(number)
	width, lead, hang := a.width(), draw.Indent(line), a.indent(rowPos{line: number, row: 1})
	starts := []int{0}
	used := 0
	var afterSpace, afterJoint gap
	for i := 0; i < len(line); {
		shown, size, _ := glyph(line, i)
		w := draw.Width(shown)
		room := width - 1
		if shown == " " {
			room = width
		}
		for used+w > room && i > starts[len(starts)-1] {
			end := cmp.Or(afterSpace, afterJoint, gap{offset: i, used: used})
			starts = append(starts, end.offset)
			used += hang - end.used
			afterSpace, afterJoint = gap{}, gap{}
		}
		i += size
		used += w
		if i > lead && shown == " " {
			afterSpace = gap{offset: i, used: used}
		} else if i > lead && strings.Contains(draw.Joints, shown) {
			afterJoint = gap{offset: i, used: used}
		}
	}
	if used >= width {
		starts = append(starts, len(line))
	}
	return starts
}

// locate returns the row and the column at which a position is shown.
func (a *area) locate(p buffer.Pos) (at rowPos, column int) {
	line := a.buffer.Line(p.Line)
	starts := a.starts(p.Line)
	at.line = p.Line
	for at.row+1 < len(starts) && starts[at.row+1] <= p.Offset {
		at.row++
	}
	column = a.indent(at)
	for i := starts[at.row]; i < p.Offset; {
		shown, size, _ := glyph(line, i)
		i += size
		column += draw.Width(shown)
	}
	return at, column
}

// posAt returns the position that is shown at a row and a column.
func (a *area) posAt(at rowPos, column int) buffer.Pos {
	line := a.buffer.Line(at.line)
	starts := a.starts(at.line)
	i := starts[at.row]
	column -= a.indent(at)
	for i < len(line) {
		shown, size, _ := glyph(line, i)
		column -= draw.Width(shown)
		if column < 0 || at.row+1 < len(starts) && i+size >= starts[at.row+1] {
			break
		}
		i += size
	}
	return buffer.Pos{Line: at.line, Offset: i}
}

// step moves by rows, and stops at either end.
func (a *area) step(at rowPos, by int) rowPos {
	at.row += by
	for at.row < 0 && at.line > 0 {
		at.line--
		at.row += len(a.starts(at.line))
	}
	for at.line < a.buffer.Len()-1 && at.row >= len(a.starts(at.line)) {
		at.row -= len(a.starts(at.line))
		at.line++
	}
	at.row = max(0, min(at.row, len(a.starts(at.line))-1))
	return at
}

func (p rowPos) before(q rowPos) bool { return p.line < q.line || p.line == q.line && p.row < q.row }

// reveal scrolls as little as brings the cursor into view.
func (a *area) reveal() {
	cursor, _ := a.locate(a.buffer.Cursor())
	if highest := a.step(cursor, 1-max(1, a.size.H)); a.top.before(highest) {
		a.top = highest
	} else if cursor.before(a.top) {
		a.top = cursor
	}
	a.top = a.step(a.top, 0)
}

// vertical returns the place some rows above or below the cursor.
func (a *area) vertical(rows int) buffer.Pos {
	at, column := a.locate(a.buffer.Cursor())
	if a.goal < 0 {
		a.goal = column
	}
	return a.posAt(a.step(at, rows), a.goal)
}

// stateAt returns the syntax state before a line.
func (a *area) stateAt(line int) content.Syntax {
	a.states = a.states[:min(len(a.states), a.buffer.TakeUnchanged()+1)]
	for n := len(a.states); n <= line; n++ {
		a.states = append(a.states, a.states[n-1].Next(a.buffer.Line(n-1)))
	}
	return a.states[line]
}

// view draws the rows in view, and says where the cursor is among them.
func (a *area) view(signs map[int]model.Severity) (block draw.Block, cursor *draw.Point) {
	at, column := a.locate(a.buffer.Cursor())
	gutter := a.gutter()
	skip := a.top.row
	for number := a.top.line; number < a.buffer.Len() && len(block) < a.size.H; number++ {
		starts := append(a.starts(number), len(a.buffer.Line(number)))
		colours := a.stateAt(number).Colour(a.buffer.Line(number))
		for row := skip; row < len(starts)-1 && len(block) < a.size.H; row++ {
			if at == (rowPos{line: number, row: row}) {
				cursor = &draw.Point{X: gutter + column, Y: len(block)}
			}
			lead := draw.Line{draw.Space(gutter + a.indent(rowPos{line: number, row: row}))}
			if row == 0 {
				lead = draw.Line{draw.Space(1), draw.In(themes.Border, fmt.Sprintf("%*d ", gutter-2, number+1))}
				if number == at.line {
					lead[1] = draw.In(themes.Accent, lead[1:].String())
				}
				if severity, ok := signs[number+1]; ok {
					lead[0] = content.Sign(severity)
				}
			}
			block = append(block, append(lead, a.row(number, starts[row], starts[row+1], colours)...))
		}
		skip = 0
	}
	return block, cursor
}

// row draws the bytes of a line from start to end, in their colours and with the selection.
func (a *area) row(number, start, end int, colours []content.ColourRange) draw.Line {
	type look struct {
		role themes.Role
		attr draw.Attr
	}
	line := a.buffer.Line(number)
	from, to := a.buffer.Selection()
	selected := func(offset int) bool {
		p := buffer.Pos{Line: number, Offset: offset}
		return !p.Before(from) && p.Before(to)
	}
	var out draw.Line
	var pending strings.Builder
	var current look
	flush := func() {
		out = append(out, draw.In(current.role, pending.String()).With(current.attr))
		pending.Reset()
	}
	for i := start; i < end; {
		shown, size, isMark := glyph(line, i)
		for len(colours) > 1 && colours[0].End <= i {
			colours = colours[1:]
		}
		next := look{role: colours[0].Role}
		if line[i] == '\t' {
			next.role = themes.Border
		} else if isMark {
			next = look{role: themes.Warn, attr: draw.Underline}
		}
		if selected(i) {
			next.attr |= draw.Reverse
		}
		if next != current {
			flush()
		}
		pending.WriteString(shown)
		i += size
		current = next
	}
	flush()
	if end == len(line) && selected(end) {
		out = append(out, draw.Space(1).With(draw.Reverse))
	}
	return out
}
