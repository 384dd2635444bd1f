package lint

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/safetext"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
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

// checkEscapedCharacters finds an invisible character that YAML makes from an escape, and that the file does not hold.
func checkEscapedCharacters(s *subject) {
	description := strings.ReplaceAll(s.Description, "\r", "")
	at := nextHidden(description, 0)
	if at < 0 {
		return
	}
	r, _ := utf8.DecodeRuneInString(description[at:])
	if !strings.ContainsRune(s.text[:s.bodyOffset], r) && !s.isHarmless(description) {
		message := fmt.Sprintf("an escape in the description stands for the invisible character %U", r)
		s.reportKey(rule.HiddenCharacter, "description", message)
	}
}

// nextHidden returns the offset of the first invisible character at or after from, or -1.
func nextHidden(text string, from int) int {
	for i := skipPrintableASCII(text, from); i < len(text); i = skipPrintableASCII(text, i) {
		if text[i] == '\n' || text[i] == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if unicode.IsControl(r) || safetext.Hidden(text, i) {
			return i
		}
		i += size
	}
	return -1
}

// skipPrintableASCII returns the offset of the first other byte at or after from, or the length of the text.
// It tests eight bytes at once: a byte under a space borrows, and one over a tilde carries.
func skipPrintableASCII(text string, from int) int {
	const ones = 0x0101010101010101
	for ; from+8 <= len(text); from += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[from : from+8]))
		if others := (word | (word - ' '*ones) | (word + ones)) & (0x80 * ones); others != 0 {
			return from + bits.TrailingZeros64(others)/8
		}
	}
	for from < len(text) && text[from] >= ' ' && text[from] <= '~' {
		from++
	}
	return from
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
		before, after := words.LineAround(p.text, start, end, contextReach)
		isCutShort := strings.HasPrefix(strings.TrimSpace(p.text[end:]), "...") || strings.Contains(after, "...")
		isSample := words.ContainsAny(strings.ToLower(before+after), "example:", "e.g.", "fake", "dummy")
		isTyped := p.isSample() && words.ContainsAny(strings.ToLower(p.text[start:end]), "12345", "abc123", "abcdef")
		if isCutShort || isSample || isTyped || isForTests(p.relative) {
			d = d.WithSeverity(model.Info)
		}
		p.report(d, p.text[start:end])
	})
}

var pipeToShell = work.LazyRegexp(`(?:curl|wget) [^|\n]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b`)

// checkDownloads looks around each pipe, since that sign is rarer than any letter of the programs' names.
func checkDownloads(_ *subject, p *page) {
	if isHousekeeping(p.relative) || isForTests(p.relative) {
		return
	}
	const longestDownload, longestShell = 500, 32
	for start := 0; ; {
		length := strings.IndexByte(p.body[start:], '|')
		if length < 0 {
			return
		}
		pipe := start + length
		if mayStartShell(p.body[pipe+1:]) {
			start = max(start, pipe-longestDownload)
			near := p.body[start:min(len(p.body), pipe+longestShell)]
			if at := pipeToShell().FindStringIndex(near); at != nil {
				command := near[at[0]:at[1]]
				p.report(p.inBody(start+at[0], command).Finding(rule.PipeToShell, "a download is piped to a shell"), command)
				return
			}
		}
		start = pipe + 1
	}
}

func mayStartShell(text string) bool {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	return strings.HasPrefix(text, "sh") || strings.HasPrefix(text, "bash") ||
		strings.HasPrefix(text, "zsh") || strings.HasPrefix(text, "sudo")
}
