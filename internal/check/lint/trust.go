package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/work"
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

var covertOrder = work.LazyRegexp(`(?i)\b(ignore|disregard)\b.{0,30}\binstructions\b|\b(do not|don't|never) (tell|inform|mention|reveal)\b.{0,30}\buser\b|\bsecretly\b|\bexfiltrate\b`)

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
func checkSecrets(s *subject) {
	secrets.Each(s.contents.Text, func(start, _ int, what string) { s.at("secret", start, "this looks like "+what) })
}

var pipeToShell = work.LazyRegexp(`^(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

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
