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
	var runs []run
	for start, end := nextRun(text, 0); start < end; start, end = nextRun(text, end) {
		runs = append(runs, run{start: start, end: end})
	}
	for _, secret := range kinds {
		places := runs
		if secret.prefix == privateKeyPrefix && strings.Contains(text, "KEY-----") {
			places = []run{{end: len(text)}} // its first line is made of short words
		}
		secret.each(text, places, visit)
	}
}

// run is a stretch of the characters that keys are made of.
type run struct{ start, end int }

// shortestKey is the length of the shortest kind of credential, with its prefix.
const shortestKey = 20

var inKey = func() (table [256]bool) {
	for c := range table {
		table[c] = c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-'
	}
	return table
}()

// nextRun returns the first run from an offset on that is long enough for a key, or an empty one.
// It looks at each place from the far end, so that a space lets it skip most bytes.
func nextRun(text string, from int) (start, end int) {
	for end = from + shortestKey; end <= len(text); end = start + shortestKey {
		for start = end; start > end-shortestKey && inKey[text[start-1]]; {
			start--
		}
		if start == end-shortestKey {
			for end < len(text) && inKey[text[end]] {
				end++
			}
			return start, end
		}
	}
	return 0, 0
}

func (secret kind) each(text string, places []run, visit func(start, end int, what string)) {
	seen := 0
	for _, place := range places {
		for from := place.start; seen < mostOfAKind; {
			i := strings.Index(text[from:place.end], secret.prefix)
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
