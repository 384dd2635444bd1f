// Package secrets recognises credentials in text, and hides them.
package secrets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/work"
)

// kind is a kind of credential. It is looked for by its prefix, which is far quicker than one pattern for all.
type kind struct {
	prefix, what string
	// rest matches what follows the prefix.
	rest func() *regexp.Regexp
}

// stripePrefix lacks its first letter, which is s or r.
const stripePrefix = "k_live_"

var kinds = []kind{
	{prefix: "sk-", what: "an API key", rest: work.LazyRegexp(`^(?:[a-z]+-(?:api\d+-)?)?[A-Za-z0-9_-]{20,}`)},
	{prefix: stripePrefix, what: "a Stripe key", rest: work.LazyRegexp(`^[A-Za-z0-9]{20,}`)},
	{prefix: "AKIA", what: "an AWS access key", rest: work.LazyRegexp(`^[A-Z0-9]{16}\b`)},
	{prefix: "AIza", what: "a Google API key", rest: work.LazyRegexp(`^[A-Za-z0-9_-]{35}`)},
	{prefix: "ghp_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "gho_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "ghs_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "ghu_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "ghr_", what: "a GitHub token", rest: work.LazyRegexp(`^[A-Za-z0-9]{30,}`)},
	{prefix: "github_pat_", what: "a GitHub token", rest: work.LazyRegexp(`^\w{40,}`)},
	{prefix: "glpat-", what: "a GitLab token", rest: work.LazyRegexp(`^[\w-]{20,}`)},
	{prefix: "xox", what: "a Slack token", rest: work.LazyRegexp(`^[abprs]-[A-Za-z0-9-]{20,}`)},
}

var standIn = work.LazyRegexp(`(?i)example|your|placeholder|redacted|xxxx|^[a-z-]+(-\d+)?$`)

// Each calls visit with the place of each thing in text that looks like a real credential, up to twenty of a kind.
// The place of a private key is its heading and its first line.
func Each(text string, visit func(start, end int, what string)) {
	const mostOfAKind = 20
	runs := runsIn(text)
	for _, secret := range kinds {
		found := secret.find(text, runs)
		for _, place := range found[:min(len(found), mostOfAKind)] {
			visit(place.start, place.end, secret.what)
		}
	}
	if !mayHaveHeading(text) {
		return
	}
	blocks := slices.DeleteFunc(keyBlocksIn(text), func(block keyBlock) bool { return block.opener.kind != heading })
	for _, block := range blocks[:min(len(blocks), mostOfAKind)] {
		start := block.opener.start
		visit(start, start+len(strings.TrimRight(text[start:block.firstLineEnd], "=")), "a private key")
	}
}

// Redact hides every credential in a text, so that a report does not spread it. Asterisks take the place of all but
// the first characters of a token, and of all of a private key, so lines and columns stay where they were.
// Give it a whole text or a whole diff, since one line from the middle of a key cannot be recognised.
func Redact(text string) string {
	const shown = 6
	var places []run
	if runs := runsIn(text); len(runs) > 0 {
		for _, secret := range kinds {
			for _, place := range secret.find(text, runs) {
				places = append(places, run{start: place.start + shown, end: place.end})
			}
		}
	}
	if mayHaveHeading(text) || strings.Contains(text, "@@ -") {
		for _, block := range keyBlocksIn(text) {
			places = append(places, block.lines...)
		}
	}
	if len(places) == 0 {
		return text
	}
	hidden := []byte(text)
	for _, place := range places {
		copy(hidden[place.start:], strings.Repeat("*", place.end-place.start))
	}
	return string(hidden)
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

func runsIn(text string) []run {
	var runs []run
	for start, end := nextRun(text, 0); start < end; start, end = nextRun(text, end) {
		runs = append(runs, run{start: start, end: end})
	}
	return runs
}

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

func (secret kind) find(text string, runs []run) []run {
	// judged bounds the work on a run in which the prefix comes again and again.
	const judged = 512
	var found []run
	for _, place := range runs {
		for from := place.start; ; {
			i := strings.Index(text[from:place.end], secret.prefix)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(secret.prefix)
			if secret.prefix == stripePrefix && start > 0 {
				start--
			}
			if endsInWord(text[:start]) {
				continue
			}
			rest := secret.rest().FindString(text[from:min(len(text), from+judged)])
			if rest == "" || !looksRandom(rest) {
				continue
			}
			from += len(rest)
			if len(rest) == judged {
				from = place.end
			}
			found = append(found, run{start: start, end: from})
		}
	}
	return found
}

var endingEscape = work.LazyRegexp(`(?:\\[nrtbf]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$`)

// endsInWord reports whether what follows a text would go on with its last word, as "sk-" does in "task-".
// Neither an escape such as \n nor the minus of a diff is a word.
func endsInWord(text string) bool {
	text = strings.TrimSuffix(text, "-")
	last, _ := utf8.DecodeLastRuneInString(text)
	if !unicode.IsLetter(last) && !unicode.IsDigit(last) {
		return false
	}
	const longestEscape = 6
	return !endingEscape().MatchString(text[max(0, len(text)-longestEscape):])
}

func looksRandom(text string) bool {
	distinct := map[rune]bool{}
	for _, r := range text {
		distinct[r] = true
	}
	isWords := standIn().MatchString(text) && strings.Contains(text, "-") || standIn().MatchString("-"+text+"_")
	return len(distinct) >= 10 && !isWords
}
