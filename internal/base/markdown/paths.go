package markdown

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsFile reports whether a file's name says that it holds Markdown.
func IsFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown" || extension == ".mdx"
}

// Form is the way in which a text names a path.
type Form int

// A path is the target of a link, the whole of a code span, or any other word with a slash in it.
const (
	InLink Form = iota
	InSpan
	AsWord
)

// Mention is a place at which a text names a path.
type Mention struct {
	Form Form
	// Start and End are the bytes of the path as it is written, without a link's anchor.
	Start, End int
	// Path is what they say, with a link's escapes decoded.
	Path string
	// Opening is where a link's target starts, with its angle bracket if it has one.
	Opening int
}

// Mentions returns the local links of a text, then its code spans, and then its Words. They may overlap.
func Mentions(text string) []Mention {
	refs := Scan(text)
	var found []Mention
	for _, link := range refs.Links {
		if mention, isLocal := link.Mention(text); isLocal {
			found = append(found, mention)
		}
	}
	for _, span := range refs.Spans {
		if at := strings.Index(text[span.Offset:], span.Text); at >= 0 {
			start := span.Offset + at
			found = append(found, Mention{Form: InSpan, Start: start, End: start + len(span.Text), Path: span.Text})
		}
	}
	return slices.AppendSeq(found, Words(text))
}

// Mention returns the path that a link of a text leads to, or false if that is no local one.
func (r Ref) Mention(text string) (Mention, bool) {
	target, isLocal := LocalPath(r.Text)
	written := r.Text[:strings.IndexAny(r.Text+"#", "#?")]
	at := strings.Index(text[r.Offset:], written)
	start := r.Offset + at
	mention := Mention{Form: InLink, Start: start, End: start + len(written), Path: target, Opening: r.Offset}
	return mention, isLocal && at >= 0
}

// IsBareWord reports whether a link's target, as in [text](url), only shows the form of a link.
func IsBareWord(target string) bool { return !strings.ContainsAny(strings.Trim(target, "."), `./\`) }

// Words yields each word of a text that has a slash and is no URL, less the punctuation around it.
func Words(text string) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		for from := 0; ; {
			slash := strings.IndexByte(text[from:], '/')
			if slash < 0 {
				return
			}
			start, end := WordAround(text[from:], slash)
			word := Mention{Form: AsWord, Start: from + start, End: from + end, Path: text[from+start : from+end]}
			isPath := strings.Contains(word.Path, "/") && !strings.HasPrefix(word.Path, "</")
			if isPath && !strings.Contains(word.Path, "://") && !yield(word) {
				return
			}
			from += max(end, slash+1)
		}
	}
}

// WordAround returns the range of the path that holds an offset. Variables and patterns are part of a path.
func WordAround(text string, at int) (start, end int) {
	const longest = 1024
	start, end = at, at
	for at-start < longest {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !IsInPath(r) || isUnspaced(r) && start < at && text[start] != '/' && text[start] < utf8.RuneSelf {
			break
		}
		start -= size
	}
	for end-at < longest && !strings.HasPrefix(text[end:], "</") {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !IsInPath(r) || isUnspaced(r) && path.Ext(text[at:end]) != "" {
			break
		}
		end += size
	}
	// An HTML tag before a path, as in <code>a/b.md</code>, is no part of it.
	if tag := strings.LastIndexByte(text[start:at], '>'); tag >= 0 && strings.HasPrefix(text[end:], "</") {
		start += tag + 1
	}
	start = at - len(strings.TrimLeft(text[start:at], "*@"))
	return start, at + len(strings.TrimRight(text[at:end], ".:*"))
}

// IsInPath reports whether paths are made of a character.
func IsInPath(r rune) bool {
	if r >= utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || strings.IndexByte("/._-~${}<>*@+%:", byte(r)) >= 0
}

// isUnspaced is true for the scripts whose sentences touch a path without a space.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// Replacement is new text for the bytes of a text from Start up to End.
type Replacement struct {
	Start, End int
	Text       string
}

var linkEscapes = strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F")

// Respell returns the replacement that makes a mention name another path.
func (m Mention) Respell(to string) Replacement {
	if m.Form == InLink {
		to = linkEscapes.Replace(to)
	}
	return Replacement{Start: m.Start, End: m.End, Text: to}
}

// Relink rewrites the Mentions of a text for which change has a replacement. Of those that overlap, the first counts.
func Relink(text string, change func(Mention) (Replacement, bool)) string {
	var replacements []Replacement
	for _, mention := range Mentions(text) {
		if replacement, isChanged := change(mention); isChanged {
			replacements = append(replacements, replacement)
		}
	}
	slices.SortStableFunc(replacements, func(a, b Replacement) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for _, r := range replacements {
		if r.Start >= done {
			out.WriteString(text[done:r.Start] + r.Text)
			done = r.End
		}
	}
	return out.String() + text[done:]
}
