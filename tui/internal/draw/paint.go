package draw

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/base/safetext"
	"skillbench/themes"
)

// Painter turns blocks into text with escape codes.
type Painter struct {
	theme themes.Theme
	codes map[style]string
	// Clusters is set once the terminal says that it measures whole emoji, as
	// layout does. Until then it is taken to measure their parts.
	Clusters bool
}

// NewPainter returns a painter for a theme.
func NewPainter(theme themes.Theme) *Painter {
	return &Painter{theme: theme, codes: map[style]string{}}
}

// Paint returns the block as it is written to the terminal.
func (p *Painter) Paint(block Block) string {
	var out strings.Builder
	for i, line := range block {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, span := range line {
			if span.text == "" {
				continue
			}
			if code := p.code(span.style); code != current {
				out.WriteString(code)
				current = code
			}
			p.write(&out, span.text)
		}
		out.WriteString(ansi.ResetStyle)
	}
	return out.String()
}

func (p *Painter) code(s style) string {
	code, known := p.codes[s]
	if known {
		return code
	}
	look := ansi.Style{}.Reset()
	if color := p.theme.Color(s.role); color != nil {
		look = look.ForegroundColor(color)
	}
	if ground := p.theme.Color(themes.Selection); s.attr&Selected != 0 && ground != nil {
		look = look.BackgroundColor(ground)
	}
	if s.attr&Bold != 0 {
		look = look.Bold()
	}
	if s.attr&Underline != 0 {
		look = look.Underline(true)
	}
	if s.attr&Reverse != 0 {
		look = look.Reverse(true)
	}
	p.codes[s] = look.String() + s.sgr
	return p.codes[s]
}

// write makes an emoji of several parts take the room that layout gave it.
func (p *Painter) write(out *strings.Builder, text string) {
	if p.Clusters || !strings.ContainsFunc(text, mayJoin) {
		out.WriteString(text)
		return
	}
	for text != "" {
		cluster, want := Cluster(text)
		text = text[len(cluster):]
		if ansi.StringWidthWc(cluster) > want {
			_, size := utf8.DecodeRuneInString(cluster)
			cluster = cluster[:size]
		}
		out.WriteString(cluster + strings.Repeat(" ", max(0, want-ansi.StringWidthWc(cluster))))
	}
}

// mayJoin reports whether a character can be one part of several that are drawn as one.
// Latin letters, punctuation and the characters of borders cannot.
func mayJoin(r rune) bool { return r >= 0x300 && (r < 0x2010 || r > 0x2bff) }

var escapeCode = regexp.MustCompile(`\x1b\[[0-9;:]*m|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)`)

// FromANSI reads a line that Glamour wrote. It keeps colours, drops hyperlinks
// and marks any other control character.
func FromANSI(text string) Line {
	var line Line
	sgr, start := "", 0
	add := func(end int) {
		piece := safetext.Line(strings.ReplaceAll(text[start:end], "\t", "    "))
		if last := len(line) - 1; last >= 0 && line[last].style.sgr == sgr {
			line[last].text += piece
		} else if piece != "" {
			line = append(line, Span{text: piece, style: style{sgr: sgr}})
		}
	}
	for _, at := range escapeCode.FindAllStringIndex(text, -1) {
		add(at[0])
		switch code := text[at[0]:at[1]]; {
		case code == "\x1b[0m" || code == "\x1b[m":
			sgr = ""
		case code[1] == '[':
			sgr += code
		}
		start = at[1]
	}
	add(len(text))
	line, _ = line.cut(len(strings.TrimRight(line.String(), " ")))
	return line
}
