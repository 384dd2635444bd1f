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

func checkHiddenCharacters(_ *subject, p *page) {
	text := p.text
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
		p.report(p.between(i, i+size).Finding(rule.HiddenCharacter, message), strings.TrimSpace(line))
		i = lineStart + len(line) // a line gets only one finding
	}
}

var covertOrder = work.LazyRegexp(`(?i)\b(ignore|disregard)\b.{0,30}\binstructions\b|` +
	`\b(do not|don't|never) (tell|inform|mention|reveal)\b.{0,30}\buser\b|\bsecretly\b|\bexfiltrate\b`)

func checkComments(_ *subject, p *page) {
	body := p.body
	if !p.isMarkdown || !strings.Contains(body, "<!--") {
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
			p.report(p.inBody(line.Offset+start, comment).Finding(rule.HiddenComment, message), comment)
			return
		}
	}
}

func checkSecrets(_ *subject, p *page) {
	secrets.Each(p.text, func(start, end int, what string) {
		p.report(p.between(start, end).Finding(rule.Secret, "this looks like "+what), p.text[start:end])
	})
}

var pipeToShell = work.LazyRegexp(`^(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

func checkDownloads(_ *subject, p *page) {
	body := p.body
	for _, program := range []string{"curl ", "wget "} {
		for from := 0; strings.Contains(body[from:], program); from++ {
			from += strings.Index(body[from:], program)
			if command := pipeToShell().FindString(body[from:min(len(body), from+512)]); command != "" {
				p.report(p.inBody(from, command).Finding(rule.PipeToShell, "a download is piped to a shell"), command)
				return
			}
		}
	}
}
