package words

import "strings"

// OneLine turns each run of white space into one space, and takes it off both ends.
func OneLine(text string) string {
	var line strings.Builder
	line.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}

// Excerpt puts a text on one line of at most so many characters, and marks a cut with "…".
func Excerpt(text string, most int) string {
	text = OneLine(text)
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Shorten is Excerpt, but cuts at the end of a word where it can.
func Shorten(text string, most int) string {
	runes := []rune(OneLine(text))
	if len(runes) <= most {
		return string(runes)
	}
	kept := string(runes[:most])
	if space := strings.LastIndexByte(kept, ' '); space > 0 {
		return strings.TrimRight(kept[:space], ",;:") + "…"
	}
	return Excerpt(text, most)
}
