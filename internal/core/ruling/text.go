package ruling

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// Text is the body of a skill or an instruction file, in which lines are picked and found again.
type Text struct {
	file  *model.Skill
	words []word
	// key joins the keys of all words, and so stays the same however the text is wrapped, spaced or emphasised.
	key string
}

type word struct {
	text string
	// signs are those that stand alone between this word and the one before, such as a dash, each with its space.
	signs string
	line  int
	// start and end are the place of the word's key in that of the whole text.
	start, end    int
	opensSentence bool
}

// Read splits the body of a file into sentences. A file that cannot be read has none, and lint says why.
// Credentials are hidden, so that no quotation and no digest holds one.
func Read(file *model.Skill) *Text {
	contents, _ := file.Contents()
	text := split(secrets.Redact(contents.Body), contents.BodyLine)
	text.file = file
	return text
}

// shortLine is a length, in bytes, at which nobody wraps a paragraph.
const shortLine = 60

func split(body string, firstLine int) *Text {
	var text Text
	var key strings.Builder
	previousLine, previousWord, signs := "", "", ""
	for i, line := range strings.Split(body, "\n") {
		line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
		fields := strings.Fields(line)
		opens := endsPassage(previousLine) || endsPassage(line) || len(previousLine) < shortLine && isCapital(line)
		for len(fields) > 0 && isMarker(fields[0]) {
			fields, opens = fields[1:], true
		}
		for _, field := range fields {
			start := key.Len()
			key.WriteString(strings.Map(keyRune, field))
			opens = opens || endsSentence(previousWord) && !unicode.IsLower(initial(field))
			if key.Len() > start {
				text.words = append(text.words, word{
					text: field, signs: signs, line: firstLine + i, start: start, end: key.Len(), opensSentence: opens,
				})
				opens, signs = false, ""
			} else {
				signs += field + " "
			}
			previousWord = field
		}
		previousLine = line
	}
	text.key = key.String()
	return &text
}

// keyOf returns the key of a quotation, whose start is no marker even if it looks like one.
func keyOf(quotation string) string {
	return strings.Map(keyRune, strings.Join(strings.Fields(quotation), ""))
}

func keyRune(r rune) rune {
	if strings.ContainsRune("*_`-|.,;:!?\"'“”‘’", r) {
		return -1
	}
	return unicode.ToLower(r)
}

// endsPassage is true of a line that no sentence runs into or out of: a blank one, a heading, a row, a tag or a fence.
func endsPassage(line string) bool {
	isTag := strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">")
	return strings.Trim(line, "-=*_ ") == "" || line[0] == '#' || line[0] == '|' || isTag || strings.HasPrefix(line, "```")
}

// isMarker is true of a bullet, the number of a list item, and the mark of a heading.
func isMarker(field string) bool {
	rest := strings.TrimLeft(field, "0123456789")
	isNumber := rest != field && (rest == "." || rest == ")")
	return isNumber || strings.Trim(field, "#") == "" || slices.Contains([]string{"-", "*", "+", "•"}, field)
}

func endsSentence(field string) bool {
	return words.HasAnySuffix(strings.TrimRight(field, "*_)\"'”’"), ".", "!", "?", "。")
}

func initial(text string) rune {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "*_(\"“"))
	return r
}

func isCapital(text string) bool { return unicode.IsUpper(initial(text)) }

// Pick returns the sentences that stand on a line, wholly or in part. If a quotation is given, it returns those that
// hold it, at the place nearest to the line. The result is gone if there are none.
func (t *Text) Pick(line int, quotation string) Line {
	first := slices.IndexFunc(t.words, func(w word) bool { return w.line == line })
	last := first
	for first >= 0 && last+1 < len(t.words) && t.words[last+1].line == line {
		last++
	}
	if key := keyOf(quotation); key != "" {
		first, last = t.nearest(key, line)
	}
	if first < 0 {
		return t.gone()
	}
	for first > 0 && !t.words[first].opensSentence {
		first--
	}
	for last+1 < len(t.words) && !t.words[last+1].opensSentence {
		last++
	}
	return t.quote(first, last)
}

// nearest returns the words that hold a key nearest to a line, or -1.
func (t *Text) nearest(key string, line int) (first, last int) {
	distance := func(first, last int) int { return max(0, t.words[first].line-line, line-t.words[last].line) }
	first, last = -1, -1
	for from := 0; ; from++ {
		at := strings.Index(t.key[from:], key)
		if at < 0 {
			return first, last
		}
		from += at
		start, end := t.wordAt(from), t.wordAt(from+len(key)-1)
		if first < 0 || distance(start, end) < distance(first, last) {
			first, last = start, end
		}
	}
}

func (t *Text) wordAt(offset int) int {
	i, _ := slices.BinarySearchFunc(t.words, offset+1, func(w word, end int) int { return w.end - end })
	return i
}

// Find returns a kept line as it stands today. It must still be whole sentences, so that "Use tabs" is not found in
// "Never use tabs".
func (t *Text) Find(kept Kept) Line {
	said := secrets.Redact(kept.Text)
	key := keyOf(said)
	length, matches := len(key), func(candidate string) bool { return candidate == key }
	if kept.Digest != "" {
		written, _, _ := strings.Cut(kept.Digest, "-")
		length, _ = strconv.Atoi(written) // A damaged digest has the length 0, and finds nothing.
		matches = func(candidate string) bool { return digestOf(candidate) == kept.Digest }
	}
	// Wrapping can hide where a sentence without a full stop ends, but not the capital with which the next starts.
	mayOpen := func(i int) bool {
		return i == 0 || i == len(t.words) || t.words[i].opensSentence || isCapital(t.words[i].text)
	}
	found := t.gone()
	found.Text = said
	for first, w := range t.words {
		if length <= 0 || length > len(t.key)-w.start {
			break
		}
		if !mayOpen(first) || !matches(t.key[w.start:w.start+length]) {
			continue
		}
		last := t.wordAt(w.start + length - 1)
		isEnd := t.words[last].end == w.start+length && (mayOpen(last+1) || endsSentence(t.words[last].text))
		if isEnd && (found.IsGone() || w.opensSentence) {
			found = t.quote(first, last)
		}
		if isEnd && w.opensSentence {
			break
		}
	}
	found.Kept = kept
	return found
}

// Follow returns a line of an earlier version of the text, in which only names were spelled otherwise.
func (t *Text) Follow(earlier Line) Line {
	if earlier.all != len(t.words) {
		return t.Pick(earlier.Line, "")
	}
	return t.quote(earlier.first, earlier.last)
}

func (t *Text) gone() Line {
	return Line{Skill: t.file.Name, Path: t.file.Path, IsInstructions: t.file.FileKind().Counted == model.ItsText}
}

func (t *Text) quote(first, last int) Line {
	texts := []string{t.words[first].text}
	for _, w := range t.words[first+1 : last+1] {
		texts = append(texts, w.signs+w.text)
	}
	line := t.gone()
	line.Text = strings.Join(texts, " ")
	line.Line, line.lastLine = t.words[first].line, t.words[last].line
	line.first, line.last, line.all = first, last, len(t.words)
	line.Kept = Kept{Name: t.file.FullName(), Text: line.Text}
	return line
}

// Private returns the kept line without its words.
func (k Kept) Private() Kept { return Kept{Name: k.Name, Digest: digestOf(keyOf(k.Text))} }

func digestOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%d-%x", len(key), sum[:8])
}
