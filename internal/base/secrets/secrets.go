// Package secrets recognises credentials in text.
package secrets

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/work"
)

// mostOfAKind bounds the work on a text that is full of keys.
const mostOfAKind = 20

var kinds = []struct {
	prefix, what string
	rest         func() *regexp.Regexp
}{
	{"sk-", "an API key", work.LazyRegexp(`^(?:[a-z]+-(?:api\d+-)?)?[A-Za-z0-9_-]{20,}`)},
	{"k_live_", "a Stripe key", work.LazyRegexp(`^[A-Za-z0-9]{20,}`)},
	{"AKIA", "an AWS access key", work.LazyRegexp(`^[A-Z0-9]{16}\b`)},
	{"AIza", "a Google API key", work.LazyRegexp(`^[A-Za-z0-9_-]{35}`)},
	{"ghp_", "a GitHub token", work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{"gho_", "a GitHub token", work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{"ghs_", "a GitHub token", work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{"github_pat_", "a GitHub token", work.LazyRegexp(`^\w{40,}`)},
	{"glpat-", "a GitLab token", work.LazyRegexp(`^[\w-]{20,}`)},
	{"xox", "a Slack token", work.LazyRegexp(`^[abprs]-[A-Za-z0-9-]{20,}`)},
	{"-----BEGIN ", "a private key", work.LazyRegexp(`^[A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{20,}`)},
}

var standIn = work.LazyRegexp(`(?i)example|your|placeholder|redacted|xxxx|^[a-z-]+(-\d+)?$`)

// Each calls visit with the place of each thing in text that looks like a real credential.
func Each(text string, visit func(start, end int, what string)) {
	for _, secret := range kinds {
		for from, seen := 0, 0; seen < mostOfAKind; {
			i := strings.Index(text[from:], secret.prefix)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(secret.prefix)
			if secret.prefix[0] == 'k' && start > 0 {
				start-- // sk_live_ or rk_live_
			}
			// A word such as "task-" merely ends like a key.
			if before, _ := utf8.DecodeLastRuneInString(text[:start]); unicode.IsLetter(before) || unicode.IsDigit(before) || before == '-' {
				continue
			}
			rest := secret.rest().FindString(text[from:min(len(text), from+512)])
			if rest != "" && (secret.prefix[0] == '-' || looksRandom(rest)) {
				seen++
				visit(start, from+len(rest), secret.what)
			}
		}
	}
}

func looksRandom(text string) bool {
	distinct := map[rune]bool{}
	for _, r := range text {
		distinct[r] = true
	}
	isWords := standIn().MatchString(text) && strings.Contains(text, "-") || standIn().MatchString("-"+text+"_")
	return len(distinct) >= 10 && !isWords
}

// Redact hides the credentials in a line, so that a report does not spread them.
func Redact(line string) string {
	const shown = 6
	hidden := []byte(line)
	Each(line, func(start, end int, _ string) { copy(hidden[start+shown:], strings.Repeat("*", end-start-shown)) })
	return string(hidden)
}
