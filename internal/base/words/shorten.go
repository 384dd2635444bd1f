package words

import "strings"

// Shorten puts a text on one line of at most so many characters. It cuts at a word, and marks the cut with "…".
func Shorten(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= most {
		return string(runes)
	}
	kept := string(runes[:most])
	if space := strings.LastIndexByte(kept, ' '); space > 0 {
		return strings.TrimRight(kept[:space], ",;:") + "…"
	}
	return string(runes[:most-1]) + "…"
}
