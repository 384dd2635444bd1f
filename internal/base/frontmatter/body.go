package frontmatter

import (
	"strings"
	"unicode"
)

// TrimBody drops the leading blank lines and the trailing white space of what follows the frontmatter.
// It also returns the number of leading lines that it dropped.
func TrimBody(text string) (body string, skipped int) {
	for {
		first, after, more := strings.Cut(text, "\n")
		if !more || strings.TrimSpace(first) != "" {
			return strings.TrimRightFunc(text, unicode.IsSpace), skipped
		}
		text, skipped = after, skipped+1
	}
}
