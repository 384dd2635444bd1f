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

// kind is a kind of credential. It is looked for by its prefix, which is far quicker than one pattern for all.
type kind struct {
	prefix, what string
	// rest matches what follows the prefix.
	rest func() *regexp.Regexp
}

const (
	// stripePrefix lacks its first letter, which is s or r.
	stripePrefix     = "k_live_"
	privateKeyPrefix = "-----BEGIN "
)

var kinds = []kind{
	{prefix: "sk-", what: "an API key", rest: work.LazyRegexp(`^(?:[a-z]+-(?:api\d+-)?)?[A-Za-z0-9_-]{20,}`)},
	{prefix: stripePrefix, what: "a Stripe key", rest: work.LazyRegexp(`^[A-Za-z0-9]{20,}`)},
	{prefix: "AKIA", what: "an AWS access key", rest: work.LazyRegexp(`^[A-Z0-9]{16}\b`)},
	{prefix: "AIza", what: "a Google API key", rest: work.LazyRegexp(`^[A-Za-z0-9_-]{35}`)},
	{prefix: "ghp_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "gho_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "ghs_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "github_pat_", what: "a GitHub token", rest: work.LazyRegexp(`^\w{40,}`)},
	{prefix: "glpat-", what: "a GitLab token", rest: work.LazyRegexp(`^[\w-]{20,}`)},
	{prefix: "xox", what: "a Slack token", rest: work.LazyRegexp(`^[abprs]-[A-Za-z0-9-]{20,}`)},
	{
		prefix: privateKeyPrefix,
		what:   "a private key",
		rest:   work.LazyRegexp(`^[A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{20,}`),
	},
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
			if secret.prefix == stripePrefix && start > 0 {
				start--
			}
			// A word such as "task-" merely ends like a key.
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			if unicode.IsLetter(before) || unicode.IsDigit(before) || before == '-' {
				continue
			}
			rest := secret.rest().FindString(text[from:min(len(text), from+512)])
			if rest != "" && (secret.prefix == privateKeyPrefix || looksRandom(rest)) {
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
	Each(line, func(start, end int, _ string) {
		copy(hidden[start+shown:], strings.Repeat("*", end-start-shown))
	})
	return string(hidden)
}
