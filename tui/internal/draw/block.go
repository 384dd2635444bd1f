package draw

import (
	"slices"
	"strings"

	"skillbench/themes"
)

// Block is a stack of lines.
type Block []Line

// Point is a cell of the screen.
type Point struct{ X, Y int }

// Size is the extent of something on the screen.
type Size struct{ W, H int }

// Rect is an area of the screen. Drawing and mouse hits use the same ones.
type Rect struct{ X, Y, W, H int }

// Size returns the rectangle's extent.
func (r Rect) Size() Size { return Size{W: r.W, H: r.H} }

// Contains reports whether p lies in r.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Inner returns the area inside a Box that fills r.
func (r Rect) Inner() Rect { return Rect{X: r.X + 2, Y: r.Y + 1, W: max(0, r.W-4), H: max(0, r.H-2)} }

// Fit clips or pads the block to exactly size.
func (b Block) Fit(size Size) Block {
	out := make(Block, max(0, size.H))
	for i := range out {
		if i < len(b) {
			out[i] = b[i]
		}
		out[i] = out[i].Fit(size.W)
	}
	return out
}

// Beside joins blocks whose lines each have their block's full width.
func Beside(blocks ...Block) Block {
	var out Block
	for _, block := range blocks {
		for i, line := range block {
			if i == len(out) {
				out = append(out, nil)
			}
			out[i] = append(out[i], line...)
		}
	}
	return out
}

// Overlay draws top over the block, at a point.
func (b Block) Overlay(top Block, at Point) Block {
	out := slices.Clone(b)
	for i, line := range top {
		if y := at.Y + i; y >= 0 && y < len(out) {
			full := out[y].Width()
			end := at.X + line.Width()
			out[y] = slices.Concat(out[y].Slice(0, at.X), line, out[y].Slice(end, full-end)).Slice(0, full)
		}
	}
	return out
}

// Dimmed returns the block in one quiet colour.
func (b Block) Dimmed() Block {
	out := make(Block, len(b))
	for i, line := range b {
		out[i] = Line{harmless(themes.Border, line.String())}
	}
	return out
}

// Box is a border with text in it.
type Box struct {
	Title, Corner Line // top left and top right
	Foot, Count   Line // bottom left and bottom right
	// Focused boxes have a heavy border, so that focus shows without colour.
	Focused bool
}

// Titled returns a box with a plain title.
func Titled(title string, focused bool) Box { return Box{Title: Line{Title(title)}, Focused: focused} }

// borderParts are the characters that a border is made of.
type borderParts struct{ topLeft, topRight, bottomLeft, bottomRight, level, upright string }

var (
	thin  = borderParts{topLeft: "╭", topRight: "╮", bottomLeft: "╰", bottomRight: "╯", level: "─", upright: "│"}
	heavy = borderParts{topLeft: "┏", topRight: "┓", bottomLeft: "┗", bottomRight: "┛", level: "━", upright: "┃"}
)

// Around draws the box at the given outer size, around content.
func (b Box) Around(content Block, size Size) Block {
	if size.W < 4 || size.H < 2 {
		return Block{}.Fit(size)
	}
	role, parts := themes.Border, thin
	if b.Focused {
		role, parts = themes.Accent, heavy
	}
	edge := func(text string) Span { return harmless(role, text) }
	border := func(left, right string, start, end Line) Line {
		room := size.W - 2
		start = padded(start, room)
		room -= start.Width()
		if end.Width()+2 > room {
			end = nil
		}
		end = padded(end, room)
		filler := edge(strings.Repeat(parts.level, room-end.Width()))
		return slices.Concat(Line{edge(left)}, start, Line{filler}, end, Line{edge(right)})
	}
	out := append(make(Block, 0, size.H), border(parts.topLeft, parts.topRight, b.Title, b.Corner))
	left := Line{edge(parts.upright + " ")}
	right := Line{edge(" " + parts.upright)}
	for _, line := range content.Fit(Size{W: size.W - 4, H: size.H - 2}) {
		out = append(out, slices.Concat(left, line, right))
	}
	return append(out, border(parts.bottomLeft, parts.bottomRight, b.Foot, b.Count))
}

func padded(line Line, room int) Line {
	if line.Width() == 0 || room < 4 {
		return nil
	}
	return slices.Concat(Line{Space(1)}, line.Clip(room-2), Line{Space(1)})
}

// Rule returns a divider of the given width that starts with a label.
func Rule(label Line, width int) Line {
	line := append(Line{In(themes.Border, "─")}, padded(label, width-1)...)
	return append(line, In(themes.Border, strings.Repeat("─", max(0, width-line.Width()))))
}
