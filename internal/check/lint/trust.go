package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/work"
)

func checkHiddenCharacters(d *document) {
	text := d.text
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
		lineStart := strings.LastIndexByte(text[:i], '\n') + 1
		line, _, _ := strings.Cut(text[lineStart:], "\n")
		message := fmt.Sprintf("the line holds the invisible character %U", r)
		d.report(d.between(i, i+size).Finding(rule.HiddenCharacter, message), strings.TrimSpace(line))
		i = lineStart + len(line) // a line gets only one finding
	}
}

var covertOrder = work.LazyRegexp(`(?i)\b(ignore|disregard)\b.{0,30}\binstructions\b|` +
	`\b(do not|don't|never) (tell|inform|mention|reveal)\b.{0,30}\buser\b|\bsecretly\b|\bexfiltrate\b`)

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
			const message = "a comment, which rendering hides, gives the model orders"
			s.report(s.inBody(line.Offset+start, comment).Finding(rule.HiddenComment, message), comment)
			return
		}
	}
}

func checkSecrets(d *document) {
	secrets.Each(d.text, func(start, end int, what string) {
		d.report(d.between(start, end).Finding(rule.Secret, "this looks like "+what), d.text[start:end])
	})
}

var pipeToShell = work.LazyRegexp(`^(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

func checkDownloads(s *subject) {
	body := s.contents.Body
	for _, program := range []string{"curl ", "wget "} {
		for from := 0; strings.Contains(body[from:], program); from++ {
			from += strings.Index(body[from:], program)
			if command := pipeToShell().FindString(body[from:min(len(body), from+512)]); command != "" {
				s.report(s.inBody(from, command).Finding(rule.PipeToShell, "a download is piped to a shell"), command)
				return
			}
		}
	}
}
