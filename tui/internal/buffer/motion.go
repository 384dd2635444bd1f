package buffer

import (
	"regexp"
	"unicode"
	"unicode/utf8"

	"skillbench/tui/internal/draw"
)

// CharLength returns the bytes of the character that text starts with, as a reader sees it.
func CharLength(text string) int {
	if r, size := utf8.DecodeRuneInString(text); r == utf8.RuneError || unicode.IsControl(r) {
		return size
	}
	cluster, _ := draw.Cluster(text)
	for i, r := range cluster {
		if r == utf8.RuneError {
			return i
		}
	}
	return len(cluster)
}

// Right returns the place one character after p.
func (b *Buffer) Right(p Pos) Pos {
	switch line := b.Line(p.Line); {
	case p.Offset < len(line):
		p.Offset += CharLength(line[p.Offset:])
	case p.Line < b.Len()-1:
		p = Pos{Line: p.Line + 1}
	}
	return p
}

// Left returns the place one character before p.
func (b *Buffer) Left(p Pos) Pos {
	if p.Offset == 0 && p.Line > 0 {
		return Pos{Line: p.Line - 1, Offset: len(b.Line(p.Line - 1))}
	}
	// Characters can only be told apart going forwards, from a plain one.
	line := b.Line(p.Line)
	start := max(0, p.Offset-1)
	for start > 0 && line[start] >= utf8.RuneSelf {
		start--
	}
	for start < p.Offset && start+CharLength(line[start:]) < p.Offset {
		start += CharLength(line[start:])
	}
	return Pos{Line: p.Line, Offset: start}
}

func (b *Buffer) inWord(p Pos) bool {
	r, _ := utf8.DecodeRuneInString(b.Line(p.Line)[p.Offset:])
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}

// WordRight returns the end of the next word, or of the line.
func (b *Buffer) WordRight(p Pos) Pos {
	end := len(b.Line(p.Line))
	if p.Offset == end {
		return b.Right(p)
	}
	for _, wanted := range []bool{false, true} {
		for p.Offset < end && b.inWord(p) == wanted {
			p = b.Right(p)
		}
	}
	return p
}

// WordLeft returns the start of the previous word, or of the line.
func (b *Buffer) WordLeft(p Pos) Pos {
	if p.Offset == 0 {
		return b.Left(p)
	}
	for _, wanted := range []bool{false, true} {
		for p.Offset > 0 && b.inWord(b.Left(p)) == wanted {
			p = b.Left(p)
		}
	}
	return p
}

// End returns the last place.
func (b *Buffer) End() Pos { return Pos{Line: b.Len() - 1, Offset: len(b.Line(b.Len() - 1))} }

// Find selects the first match at or after start, or the last before it, going round the end.
func (b *Buffer) Find(pattern *regexp.Regexp, start Pos, backwards bool) bool {
	step := 1
	if backwards {
		step = -1
	}
	for n := 0; n <= b.Len(); n++ {
		line := (start.Line + step*n + b.Len()) % b.Len()
		var found []int
		for _, at := range pattern.FindAllStringIndex(b.Line(line), -1) {
			onWantedSide := n > 0 || (at[0] < start.Offset) == backwards
			if onWantedSide && (found == nil || backwards) {
				found = at
			}
		}
		if found != nil {
			b.Move(Pos{Line: line, Offset: found[0]}, false)
			b.Move(Pos{Line: line, Offset: found[1]}, true)
			return true
		}
	}
	return false
}
