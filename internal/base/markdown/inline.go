package markdown

import (
	"net/url"
	"strings"
)

// Ref is a link's target or a code span's text, with its place.
type Ref struct {
	Text   string
	Line   int // from 1
	Offset int // in bytes from the start of the text
}

// Refs is what Scan finds outside code blocks and comments.
type Refs struct {
	Links, Spans []Ref
	// OpenFence is the line of a code fence that never closes, or 0.
	OpenFence int
}

// Scan finds the links and code spans of text.
func Scan(text string) Refs {
	var refs Refs
	inComment, inList, inIndented, afterBlank := false, false, false, true
	for line := range Lines(text) {
		switch line.Kind {
		case FenceOpen:
			refs.OpenFence = line.Number
		case FenceClose:
			refs.OpenFence = 0
		case Prose:
			trimmed := strings.TrimLeft(line.Text, " \t")
			if trimmed == "" {
				afterBlank = true
				continue
			}
			indent := len(line.Text) - len(trimmed)
			inIndented = (indent >= 4 || line.Text[0] == '\t') && !inList && (afterBlank || inIndented)
			if !inIndented && listMarkerLength(trimmed) > 0 {
				inList = true
			} else if indent == 0 && (afterBlank || trimmed[0] == '#') {
				inList = false
			}
			afterBlank = false
			if inComment || strings.HasPrefix(trimmed, "<!--") {
				inComment = !strings.Contains(trimmed, "-->")
			} else if !inIndented {
				refs.scanLine(line, trimmed)
			}
		}
	}
	return refs
}

func (r *Refs) scanLine(line Line, trimmed string) {
	text := line.Text
	if strings.IndexByte(text, '`') < 0 && strings.IndexByte(text, ']') < 0 {
		return
	}
	if target, rest, ok := definition(trimmed); ok {
		r.Links = append(r.Links, line.refAt(len(text)-len(rest), target))
		return
	}
	brackets := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			span, length := codeSpan(text[i:])
			if span != "" {
				r.Spans = append(r.Spans, line.refAt(i, span))
			}
			i += length - 1
		case '[':
			brackets++
		case ']':
			if brackets > 0 && strings.HasPrefix(text[i+1:], "(") {
				if target, ok := destination(text[i+2:]); ok {
					r.Links = append(r.Links, line.refAt(i+2, target))
				}
			}
			brackets = max(0, brackets-1)
		}
	}
}

func (l Line) refAt(offset int, text string) Ref {
	return Ref{Text: text, Line: l.Number, Offset: l.Offset + offset}
}

// definition reads a line of the form `[label]: target "title"`. It also returns the line from the target on.
func definition(line string) (target, rest string, ok bool) {
	if line[0] != '[' {
		return "", "", false
	}
	label, rest, ok := strings.Cut(line, "]:")
	if !ok || strings.ContainsAny(label[1:], "[]^") {
		return "", "", false
	}
	words := strings.Fields(rest)
	hasTitle := len(words) > 1 && strings.IndexByte(`"'(`, words[1][0]) >= 0
	if len(words) != 1 && !hasTitle {
		return "", "", false
	}
	return strings.Trim(words[0], "<>"), strings.TrimLeft(rest, " "), true
}

// longestInline bounds look-ahead, so that a hostile line stays linear.
const longestInline = 2048

func codeSpan(text string) (span string, length int) {
	run := len(text) - len(strings.TrimLeft(text, "`"))
	text = text[:min(len(text), run+longestInline)]
	for i := run; i < len(text); {
		next := strings.IndexByte(text[i:], '`')
		if next < 0 {
			break
		}
		i += next
		closing := len(text[i:]) - len(strings.TrimLeft(text[i:], "`"))
		if closing == run {
			return strings.TrimSpace(text[run:i]), i + run
		}
		i += closing
	}
	return "", run
}

func destination(text string) (string, bool) {
	text = strings.TrimLeft(text[:min(len(text), longestInline)], " ")
	if inner, ok := strings.CutPrefix(text, "<"); ok {
		target, _, closed := strings.Cut(inner, ">")
		return target, closed
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth < 0 {
				return text[:i], true
			}
		case ' ':
			title := strings.TrimLeft(text[i:], " ")
			return text[:i], title != "" && strings.IndexByte(`"')`, title[0]) >= 0 && strings.Contains(title, ")")
		}
	}
	return "", false
}

// LocalPath returns the relative path that a link's target names, if it names one.
func LocalPath(target string) (string, bool) {
	if i := strings.IndexAny(target, "#?"); i >= 0 {
		target = target[:i]
	}
	if target == "" || target[0] == '/' || target[0] == '~' || strings.ContainsAny(target, ":{}$<>*") {
		return "", false
	}
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	return target, true
}
