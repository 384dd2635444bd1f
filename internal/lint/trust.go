package lint

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/lazy"
	"skillbench/internal/markdown"
	"skillbench/internal/safetext"
)

func checkHiddenCharacters(s *subject) {
	text := s.contents.Text
	for i, reported := 0, 0; i < len(text) && reported < mostPerRule; {
		if c := text[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsControl(r) && !safetext.Hidden(text, i) {
			i += size
			continue
		}
		reported++
		s.at("hidden-character", i, fmt.Sprintf("the line holds the invisible character %U", r))
		_, rest, _ := strings.Cut(text[i:], "\n") // one finding a line
		i = len(text) - len(rest)
	}
}

var covertOrder = lazy.Regexp(`(?i)\b(ignore|disregard)\b.{0,30}\binstructions\b|\b(do not|don't|never) (tell|inform|mention|reveal)\b.{0,30}\buser\b|\bsecretly\b|\bexfiltrate\b`)

func checkComments(s *subject) {
	body := s.contents.Body
	if !strings.Contains(body, "<!--") {
		return
	}
	open := false
	for line := range markdown.Lines(body) {
		comment, start := line.Text, 0
		if !open {
			start = strings.Index(line.Text, "<!--")
			if start < 0 || line.Kind != markdown.Prose || strings.Count(line.Text[:start], "`")%2 == 1 {
				continue
			}
		}
		comment, _, closed := strings.Cut(comment[start:], "-->")
		open = !closed
		if covertOrder().MatchString(comment) {
			s.inBody("hidden-comment", line.Offset+start, "a comment, which rendering hides, gives the model orders")
			return
		}
	}
}

// secrets are looked for by their prefix, which is far quicker than one pattern for all.
var secrets = []struct {
	prefix, what string
	rest         func() *regexp.Regexp
}{
	{"sk-", "an API key", lazy.Regexp(`^(?:[a-z]+-(?:api\d+-)?)?[A-Za-z0-9_-]{20,}`)},
	{"k_live_", "a Stripe key", lazy.Regexp(`^[A-Za-z0-9]{20,}`)},
	{"AKIA", "an AWS access key", lazy.Regexp(`^[A-Z0-9]{16}\b`)},
	{"AIza", "a Google API key", lazy.Regexp(`^[A-Za-z0-9_-]{35}`)},
	{"ghp_", "a GitHub token", lazy.Regexp(`^[A-Za-z0-9]{30,}`)},
	{"gho_", "a GitHub token", lazy.Regexp(`^[A-Za-z0-9]{30,}`)},
	{"ghs_", "a GitHub token", lazy.Regexp(`^[A-Za-z0-9]{30,}`)},
	{"github_pat_", "a GitHub token", lazy.Regexp(`^\w{40,}`)},
	{"glpat-", "a GitLab token", lazy.Regexp(`^[\w-]{20,}`)},
	{"xox", "a Slack token", lazy.Regexp(`^[abprs]-[A-Za-z0-9-]{20,}`)},
	{"-----BEGIN ", "a private key", lazy.Regexp(`^[A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{20,}`)},
}

var standIn = lazy.Regexp(`(?i)example|your|placeholder|redacted|xxxx|^[a-z-]+(-\d+)?$`)

// eachSecret calls visit with the place of each thing in text that looks like a real credential.
func eachSecret(text string, visit func(start, end int, what string)) {
	for _, secret := range secrets {
		for from, seen := 0, 0; seen < mostPerRule; {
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

func checkSecrets(s *subject) {
	eachSecret(s.contents.Text, func(start, _ int, what string) { s.at("secret", start, "this looks like "+what) })
}

// Redact hides the credentials in a line, so that a report does not spread them.
func Redact(line string) string {
	const shown = 6
	hidden := []byte(line)
	eachSecret(line, func(start, end int, _ string) { copy(hidden[start+shown:], strings.Repeat("*", end-start-shown)) })
	return string(hidden)
}

var pipeToShell = lazy.Regexp(`^(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

func checkDownloads(s *subject) {
	body := s.contents.Body
	for _, program := range []string{"curl ", "wget "} {
		for from := 0; strings.Contains(body[from:], program); from++ {
			from += strings.Index(body[from:], program)
			if pipeToShell().MatchString(body[from:min(len(body), from+512)]) {
				s.inBody("pipe-to-shell", from, "a download is piped to a shell")
				return
			}
		}
	}
}
