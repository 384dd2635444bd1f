// Package safetext makes other people's text harmless on a terminal, by giving
// control and invisible characters a visible mark.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Next looks at the character at text[i]. It returns its length in bytes, and
// its mark, or "" if it can be shown as it is.
func Next(text string, i int) (mark string, size int) {
	if c := text[i]; c >= ' ' && c < 0x7f {
		return "", 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("‹%02X›", text[i]), 1
	case r < ' ':
		return string(0x2400 + r), 1
	case r == 0x7f:
		return "␡", 1
	case r == '\u00a0':
		return "⍽", size
	case r < 0xa0 || Hidden(text, i):
		return fmt.Sprintf("‹U+%04X›", r), size
	}
	return "", size
}

// Hidden reports whether the character at text[i] takes no room on a screen
// and plays no part in an emoji or a script, so that a reader would miss it.
func Hidden(text string, i int) bool {
	r, _ := utf8.DecodeRuneInString(text[i:])
	if !mayHide(r) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	follows := i > 0 && before >= 0xa9 && !mayHide(before)
	switch {
	case r == '\u200c' || r == '\u200d':
		return !follows && before != '\ufe0f'
	case r == '\ufe0f' && strings.HasPrefix(text[i+3:], "\u20e3"):
		return false
	case unicode.Is(unicode.Variation_Selector, r):
		return !follows
	case r >= 0xe0020 && r <= 0xe007f:
		return !inFlag(text, i)
	}
	return true
}

func mayHide(r rune) bool {
	if r < 0xad || r >= 0x2070 && r < 0x3164 || r > 0x3164 && r < 0xfe00 {
		return false
	}
	return r == 0x2028 || r == 0x2029 || r == 0x3164 || r == 0x115f || r == 0x1160 || r == 0xffa0 || r == 0x34f ||
		unicode.In(r, unicode.Cf, unicode.Variation_Selector) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// inFlag reports whether a tag character spells a regional flag, such as Scotland's.
func inFlag(text string, i int) bool {
	const tagSize, longestRegion = 4, 6
	for n := 0; n <= longestRegion && i-n*tagSize >= 0; n++ {
		r, _ := utf8.DecodeLastRuneInString(text[:i-n*tagSize])
		if r < 0xe0020 || r > 0xe007e {
			return r == '🏴'
		}
	}
	return false
}

// Line marks every control and invisible character, line breaks too.
func Line(text string) string { return marked(text, "") }

// Block is like Line, but keeps line feeds and tabs.
func Block(text string) string { return marked(text, "\n\t") }

func marked(text, keep string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		if text[i] >= ' ' && text[i] < 0x7f {
			i++
			continue
		}
		mark, size := Next(text, i)
		if mark != "" && strings.IndexByte(keep, text[i]) < 0 {
			out.WriteString(text[copied:i])
			out.WriteString(mark)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
