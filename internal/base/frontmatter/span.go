package frontmatter

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The YAML library tells where a key starts, but not where its value does or ends. These functions
// find that in valid YAML. They may be wrong on rare forms, since every edit is checked afterwards.

// span is a range of bytes in the YAML, with the comments that lie in it.
type span struct {
	start, end int
	comments   []string
}

// byteAt returns the byte at an offset, and a line feed outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// skipTo returns the offset of the first of stops from at, or the end of the text.
func skipTo(text string, at int, stops string) int {
	if i := strings.IndexAny(text[at:], stops); i >= 0 {
		return at + i
	}
	return len(text)
}

// skipBlanks passes over white space and comments.
func skipBlanks(text string, at int) int {
	for at < len(text) {
		switch {
		case text[at] == '#':
			at = skipTo(text, at, "\n")
		case isBlank(text[at]):
			at++
		default:
			return at
		}
	}
	return at
}

// skipProperties returns the end of the anchor and tag that follow at, or at if there are none.
func skipProperties(text string, at int) int {
	for {
		next := skipBlanks(text, at)
		if c := byteAt(text, next); c != '&' && c != '!' {
			return at
		}
		stops := " \t\n,]}"
		if strings.HasPrefix(text[next:], "!<") {
			stops = " \t\n"
		}
		at = skipTo(text, next, stops)
	}
}

// skipQuoted returns the end of the quoted text that starts at at.
func skipQuoted(text string, at int) int {
	quote := text[at]
	for at++; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}

// skipWords returns the end of the words of an unquoted value, however they are wrapped.
func skipWords(text string, at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		at = min(len(text), len(text)-len(rest)+len(word))
	}
	return at
}

// flowSpan finds the collection whose bracket is at start, and the end of the last thing written inside it.
func flowSpan(text string, start int) (whole span, lastEnd int) {
	whole = span{start: start, end: len(text)}
	depth := 0
	lastEnd = start + 1
	for at := start; at < len(text); {
		c, next := text[at], at+1
		switch {
		case isBlank(c):
			at++
			continue
		case c == '#' && isBlank(byteAt(text, at-1)):
			next = skipTo(text, at, "\n")
			whole.comments = append(whole.comments, text[at:next])
			at = next
			continue
		case (c == '"' || c == '\'') && strings.IndexByte("[{,:", text[lastEnd-1]) >= 0:
			next = skipQuoted(text, at)
		case c == '&' || c == '!':
			next = skipProperties(text, at)
			if quote := skipBlanks(text, next); byteAt(text, quote) == '"' || byteAt(text, quote) == '\'' {
				next = skipQuoted(text, quote)
			}
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
			if depth == 0 {
				whole.end = next
				return whole, lastEnd
			}
		}
		at, lastEnd = next, next
	}
	return whole, lastEnd
}

// offsetOf returns the offset of a line, which counts from 0.
func (e *editor) offsetOf(index int) int {
	offset := 0
	for _, line := range e.lines[:index] {
		offset += len(line) + 1
	}
	return min(offset, len(e.text))
}

// indexAt returns the index of the line that holds an offset.
func (e *editor) indexAt(offset int) int { return strings.Count(e.text[:offset], "\n") }

// columnOffset returns the offset in a line of a column, which counts characters from 1.
func columnOffset(line string, column int) int {
	offset := 0
	for range column - 1 {
		_, size := utf8.DecodeRuneInString(line[offset:])
		offset += size
	}
	return offset
}

// valuePlace returns the offset after a key's colon and after the anchor and tag of its value.
func (e *editor) valuePlace(field *Field) int {
	index := field.Line - e.firstLine
	at := e.offsetOf(index) + columnOffset(e.lines[index], field.Column)
	at = skipBlanks(e.text, skipProperties(e.text, at))
	if c := byteAt(e.text, at); c == '"' || c == '\'' {
		at = skipQuoted(e.text, at)
	} else {
		at = skipWords(e.text, at, field.Key)
	}
	at = min(len(e.text), skipBlanks(e.text, at)+len(":"))
	if field.Value.Kind == Empty || field.Value.IsMap() && field.Value.Style != Flow {
		// An anchor on a later line is that of the next key.
		return skipProperties(e.text[:skipTo(e.text, at, "\n")], at)
	}
	return skipProperties(e.text, at)
}

// isAlias reports whether a field's value is written as *name.
func (e *editor) isAlias(field *Field) bool {
	return field.Value.Decorated && byteAt(e.text, skipBlanks(e.text, e.valuePlace(field))) == '*'
}

// valueSpan finds a field's value, less its anchor and tag.
func (e *editor) valueSpan(field *Field) span {
	value, place := field.Value, e.valuePlace(field)
	start := skipBlanks(e.text, place)
	switch {
	case e.isAlias(field):
		return span{start: start, end: skipTo(e.text, start, " \t\n,]}")}
	case value.Kind == Empty || start == len(e.text):
		return span{start: place, end: place}
	case value.Style == Quoted:
		return span{start: start, end: skipQuoted(e.text, start)}
	case value.Style == Flow:
		whole, _ := flowSpan(e.text, start)
		return whole
	case value.Style == Block:
		headerEnd := skipTo(e.text, start, "\n")
		end := skipWords(e.text, headerEnd, value.Text)
		return span{start: start, end: end, comments: commentsIn(e.text[start:headerEnd])}
	case value.Kind == Scalar:
		return span{start: start, end: skipWords(e.text, start, value.Text)}
	}
	end := max(place, e.offsetOf(e.blockEnd(e.indexAt(place)+1, field.Column, value.IsList()))-1)
	return span{start: place, end: end, comments: commentsIn(e.text[place:end])}
}

// blockEnd returns the index after the last line, from index from, that is indented by at least indent.
// The items of a list may stand one column further left, under their key.
func (e *editor) blockEnd(from, indent int, isList bool) int {
	end := from
	for i := from; i < len(e.lines); i++ {
		line := e.lines[i]
		switch {
		case strings.TrimSpace(line) == "", isFiller(line) && indentOf(line) <= indent:
		case indentOf(line) >= indent, isList && isItem(line) && indentOf(line) == indent-1:
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// commentsIn returns the comments of lines that hold no quoted text.
func commentsIn(text string) []string {
	var comments []string
	for line := range strings.SplitSeq(text, "\n") {
		if at := strings.Index(" "+strings.ReplaceAll(line, "\t", " "), " #"); at >= 0 {
			comments = append(comments, line[at:])
		}
	}
	return comments
}
