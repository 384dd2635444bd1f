package lint

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/work"
	"skillbench/model"
)

func checkHiddenCharacters(_ *subject, p *page) {
	if isForTests(p.relative) {
		return
	}
	var found []finding
	for at := nextHidden(p.text, 0); at >= 0 && len(found) < mostPerRule; {
		r, size := utf8.DecodeRuneInString(p.text[at:])
		// Authors put a zero-width space before an inner fence to keep it from closing the outer one.
		if r == '\u200b' && strings.HasPrefix(p.text[at+size:], "``") {
			at = nextHidden(p.text, at+size)
			continue
		}
		lineStart := strings.LastIndexByte(p.text[:at], '\n') + 1
		line, _, _ := strings.Cut(p.text[lineStart:], "\n")
		message := fmt.Sprintf("the line holds the invisible character %U", r)
		d := p.between(at, at+size).Finding(rule.HiddenCharacter, message)
		if p.isHarmless(line) {
			d = d.WithSeverity(model.Info)
		}
		found = append(found, finding{Diagnostic: d, about: strings.TrimSpace(line)})
		at = nextHidden(p.text, lineStart+len(line)) // a line gets only one finding
	}
	if !p.isMain() && len(found) > 1 {
		// A converted document may have one on every line, and a single finding says enough.
		gravest := max(0, slices.IndexFunc(found, func(f finding) bool { return f.Severity != model.Info }))
		found = found[gravest : gravest+1]
		found[0].Message += ", and other lines hold more"
	}
	for _, f := range found {
		p.report(f.Diagnostic, f.about)
	}
}

// nextHidden returns the offset of the first invisible character at or after from, or -1.
func nextHidden(text string, from int) int {
	for i := from; i < len(text); {
		if i+8 <= len(text) && isPrintableASCII(text[i:i+8]) {
			i += 8
			continue
		}
		for end := min(i+8, len(text)); i < end; {
			if c := text[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			if unicode.IsControl(r) || safetext.Hidden(text, i) {
				return i
			}
			i += size
		}
	}
	return -1
}

// isPrintableASCII tests eight bytes at once. A byte under a space borrows, and one over a tilde carries.
func isPrintableASCII(eight string) bool {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64([]byte(eight))
	return (word|(word-' '*ones)|(word+ones))&(0x80*ones) == 0
}

// webLitter removes the zero-width spaces that websites put around links and footnotes, and that copies keep.
var webLitter = strings.NewReplacer("\u200b[", "[", ")\u200b", ")", "[\u200b]", "[]", "\u200b\u200b.", ".")

// isHarmless reports whether the invisible characters of a line are likely meant, or cannot hide anything.
func (p *page) isHarmless(line string) bool {
	const emojiSelector = "\ufe0f" // it stays behind when its emoji is deleted
	without := strings.ReplaceAll(line, emojiSelector, "")
	if nextHidden(without, 0) < 0 && !strings.Contains(line, emojiSelector+emojiSelector) {
		return true
	}
	if !p.isMain() && nextHidden(webLitter.Replace(line), 0) < 0 {
		return true
	}
	isProgramOrData := !p.isMarkdown && path.Ext(p.relative) != ".txt"
	return isProgramOrData && !holdsSmuggled(line)
}

// holdsSmuggled looks for the characters that spell unseen words, or that reorder what a reviewer sees.
func holdsSmuggled(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool {
		return r >= 0xe0000 && r <= 0xe01ef || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
	})
}

var covertOrder = work.LazyRegexp(`(?i)\b(ignore|disregard)\b.{0,30}\binstructions\b|` +
	`\b(do not|don't|never) (tell|inform|mention|reveal)\b.{0,30}\buser\b|\bsecretly\b|\bexfiltrate\b`)

func checkComments(_ *subject, p *page) {
	body := p.body
	if !p.isMarkdown || isForTests(p.relative) || !strings.Contains(body, "<!--") {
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
			const message = "this comment gives the model orders, but is hidden when the Markdown is rendered"
			p.report(p.inBody(line.Offset+start, comment).Finding(rule.HiddenComment, message), comment)
			return
		}
	}
}

func checkSecrets(_ *subject, p *page) {
	secrets.Each(p.text, func(start, end int, what string) {
		d := p.between(start, end).Finding(rule.Secret, "this looks like "+what)
		before, after := lineAround(p.text, mention{text: p.text[start:end], offset: start})
		isCutShort := strings.HasPrefix(strings.TrimSpace(p.text[end:]), "...") || strings.Contains(after, "...")
		isSample := containsAny(strings.ToLower(before+after), "example:", "e.g.", "fake", "dummy")
		isTyped := p.isSample() && containsAny(strings.ToLower(p.text[start:end]), "12345", "abc123", "abcdef")
		if isCutShort || isSample || isTyped || isForTests(p.relative) {
			d = d.WithSeverity(model.Info)
		}
		p.report(d, p.text[start:end])
	})
}

var pipeToShell = work.LazyRegexp(`^(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

func checkDownloads(_ *subject, p *page) {
	if isHousekeeping(p.relative) || isForTests(p.relative) {
		return
	}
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
