package survey

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/words"
	"skillbench/preview"
)

// Framef returns text that an agent puts around a skill.
func Framef(format string, args ...any) preview.Segment {
	return preview.Segment{Text: fmt.Sprintf(format, args...), Origin: preview.Generated}
}

// Typed returns text that the user typed.
func Typed(text string) preview.Segment { return preview.Segment{Text: text, Origin: preview.FromUser} }

// Prose stands for sentences of the agent's own, of a size in bytes.
func Prose(size int) preview.Segment {
	text := fmt.Sprintf("<host's own instructions, %d bytes>", size)
	return preview.Segment{Text: text, Origin: preview.Placeholder, Size: size}
}

// CommandOutput stands for the output of a command, which skillbench never runs.
func CommandOutput(command string) preview.Segment {
	text := "<output of a command that the agent would run: " + strings.TrimSpace(command) + ">"
	return preview.Segment{Text: text, Origin: preview.Placeholder}
}

// NotSent marks the place where a number of bytes or characters are cut.
func NotSent(count int, unit string) preview.Segment {
	return preview.Segment{Origin: preview.Cut, Was: words.Count(count, unit) + " are not sent"}
}

// BuiltinEntry stands for the catalog entry of one of the agent's own skills.
func (c *Copy) BuiltinEntry(size int) preview.Text {
	text := fmt.Sprintf("<built-in skill %s, %d bytes>", c.Name, size)
	return preview.Text{{Text: text, Origin: preview.Placeholder, Size: size}}
}

// From returns the part of a copy's file that starts at an offset.
func (c *Copy) From(text string, offset int) preview.Segment {
	line := 1 + strings.Count(text[:offset], "\n")
	return preview.Segment{Text: text[offset:], Origin: preview.FromFile, Path: c.Path, Line: line}
}

// BodyFromFirstWord returns the body of a copy's file, without the white space before it.
func (c *Copy) BodyFromFirstWord(text string) preview.Segment {
	body := strings.TrimLeftFunc(text[c.BodyOffset:], unicode.IsSpace)
	return c.From(text, len(text)-len(body))
}

// TrimmedBody returns the body of a copy's file, without the white space around it.
func (c *Copy) TrimmedBody(text string) preview.Segment { return Trimmed(c.From(text, c.BodyOffset)) }

// Described returns a description as a piece of a catalog entry.
func (c *Copy) Described(text string) preview.Segment {
	return preview.Segment{Text: text, Origin: preview.FromFile, Path: c.Path, Line: c.LineOf("description")}
}

// Replacer returns the segment for a match that starts at an offset, or false to leave the match as it is.
type Replacer func(match string, start int) (preview.Segment, bool)

// Substitute replaces the placeholders of a text.
func Substitute(source preview.Segment, placeholders Placeholders, replace Replacer) preview.Text {
	var out preview.Text
	done := 0
	line := source.Line
	take := func(end int) string {
		piece := source.Text[done:end]
		done = end
		line += strings.Count(piece, "\n")
		return piece
	}
	keep := func(end int) {
		kept := preview.Segment{Line: line, Origin: source.Origin, Path: source.Path}
		kept.Text = take(end)
		out = append(out, kept)
	}
	for _, at := range placeholders.In(source.Text) {
		with, replaced := replace(source.Text[at[0]:at[1]], at[0])
		if replaced {
			keep(at[0])
			with.Line = line
			with.Was = take(at[1])
			out = append(out, with)
		}
	}
	keep(len(source.Text))
	return out
}

// SizeOf returns the bytes that an agent sends for a text.
func SizeOf(text preview.Text) (size int) {
	for _, s := range text {
		size += cmp.Or(s.Size, len(s.Text))
	}
	return size
}

// Truncate keeps the first bytes of a text, and marks the place.
func Truncate(text preview.Text, bytes int) preview.Text {
	mark := NotSent(SizeOf(text)-bytes, "byte")
	for i, s := range text {
		if size := cmp.Or(s.Size, len(s.Text)); size <= bytes {
			bytes -= size
			continue
		}
		end := min(bytes, len(s.Text))
		for end > 0 && end < len(s.Text) && !utf8.RuneStart(s.Text[end]) {
			end--
		}
		s.Text = s.Text[:end]
		mark.Line = s.Line + strings.Count(s.Text, "\n")
		return append(text[:i:i], s, mark)
	}
	return text
}

// Several agents put these limits on a tool's output.
const (
	toolOutputBytes = 51_200
	toolOutputLines = 2000
)

// FitToolOutput returns how many whole lines of a text fit a tool's output, their bytes, and whether all lines fit.
func FitToolOutput(text preview.Text) (lines, bytes int, all bool) {
	var flat strings.Builder
	for _, s := range text {
		flat.WriteString(s.Text)
		flat.WriteString(strings.Repeat(" ", max(0, s.Size-len(s.Text))))
	}
	for line := range strings.SplitSeq(flat.String(), "\n") {
		size := len(line)
		if lines > 0 {
			size += len("\n")
		}
		if lines == toolOutputLines || bytes+size > toolOutputBytes {
			return lines, bytes, false
		}
		lines++
		bytes += size
	}
	return lines, bytes, true
}

// SplitOutside splits a text at any of the separators, but not between brackets. It leaves out empty pieces.
func SplitOutside(text, separators string, opens, closes rune) (pieces []string) {
	depth, start := 0, 0
	for i, r := range text + separators[:1] {
		switch {
		case r == opens:
			depth++
		case r == closes:
			depth--
		case i == len(text) || depth <= 0 && strings.ContainsRune(separators, r):
			if piece := strings.TrimSpace(text[start:i]); piece != "" {
				pieces = append(pieces, piece)
			}
			start = i + 1
		}
	}
	return pieces
}
