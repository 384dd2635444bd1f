package secrets

import (
	"strings"

	"skillbench/internal/base/work"
)

// typedSecret matches a value that the words before it call a secret. Its last group that matched is the value.
var typedSecret = work.LazyRegexp(`(?i)` +
	`(?:pass(?:word|wd|phrase)|pwd|secret|token|credential|[_-]?key)\w*["']?(?:\s*[:=]\s*|\s+is\s+)("[^"]*"|'[^']*'|\S+)` +
	`|--(?:password|token|secret|api-key) (\S+)` +
	`|://[^\s:/@]*:(\S+)@` +
	`|\b(?:bearer|basic) ([\w.+/=~-]{12,})` +
	`|\b(eyJ[\w-]{8,}\.[\w.-]+)`)

// RedactTyped is Redact for what a person has typed. It also hides any value that is called a password or a key, which
// in a skill's file is mostly an example that a report must show.
func RedactTyped(text string) string {
	hidden := []byte(Redact(text))
	for _, match := range typedSecret().FindAllSubmatchIndex(hidden, -1) {
		for group := 2; group < len(match); group += 2 {
			if start, end := match[group], match[group+1]; start >= 0 {
				copy(hidden[start:], strings.Repeat("*", end-start))
			}
		}
	}
	return string(hidden)
}
