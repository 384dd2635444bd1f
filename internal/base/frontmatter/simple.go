package frontmatter

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// parseSimple reads the small part of YAML that nearly every skill keeps to,
// many times faster than the library. It declines whatever it is unsure of.
func parseSimple(text string, firstLine int) (*Value, bool) {
	if !strings.HasSuffix(text, "\n") || !printable(text) {
		return nil, false
	}
	p := simpleParser{rest: text, number: firstLine - 1}
	p.advance()
	p.skipBlank()
	if p.done || p.indent != 0 {
		return nil, false
	}
	value, ok := p.mapping(0)
	return value, ok && p.done
}

type simpleParser struct {
	rest   string
	line   string // the current line, less its indent
	indent int
	number int
	done   bool
}

func (p *simpleParser) advance() {
	if p.rest == "" {
		p.done, p.line, p.indent = true, "", -1
		return
	}
	var line string
	line, p.rest, _ = strings.Cut(p.rest, "\n")
	p.line = strings.TrimLeft(line, " ")
	p.indent = len(line) - len(p.line)
	p.number++
}

func (p *simpleParser) skipBlank() {
	for !p.done && (p.line == "" || p.line[0] == '#') {
		p.advance()
	}
}

func (p *simpleParser) mapping(depth int) (*Value, bool) {
	const deepest = 8
	indent := p.indent
	out, fields := &Value{Kind: Map, Line: p.number}, make([]Field, 0, 8)
	for p.indent == indent && depth < deepest {
		key, rest, ok := cutSimpleKey(p.line)
		if !ok {
			return nil, false
		}
		field := Field{Key: key, Line: p.number, Column: indent + 1}
		if field.Value, ok = p.value(rest, indent, depth); !ok {
			return nil, false
		}
		fields = append(fields, field)
		p.skipBlank()
	}
	out.Fields = slices.Clone(fields) // The clone has no spare room, as a snapshot keeps thousands of maps.
	return out, p.indent < indent
}

func cutSimpleKey(line string) (key, rest string, ok bool) {
	const longestKey = 128
	for i := 0; i < len(line) && i < longestKey; i++ {
		switch c := line[i]; {
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c == '_', i > 0 && (c == '-' || c >= '0' && c <= '9'):
		case c == ':' && i > 0 && (i+1 == len(line) || line[i+1] == ' '):
			return line[:i], strings.Trim(line[i+1:], " "), true
		default:
			return "", "", false
		}
	}
	return "", "", false
}

func (p *simpleParser) value(text string, indent, depth int) (*Value, bool) {
	line := p.number
	p.advance()
	switch text {
	case "":
		p.skipBlank()
		switch {
		case p.indent >= indent && strings.HasPrefix(p.line, "- "):
			return p.list()
		case p.indent > indent:
			return p.mapping(depth + 1)
		}
		return &Value{Line: line}, true
	case ">", ">-", "|", "|-":
		return p.block(text, indent, line)
	}
	if text[0] == '[' {
		return simpleFlowList(text, line)
	}
	return simpleScalar(text, line)
}

func (p *simpleParser) list() (*Value, bool) {
	indent := p.indent
	out := &Value{Kind: List, Line: p.number}
	for p.indent == indent && strings.HasPrefix(p.line, "- ") {
		item, ok := simpleScalar(strings.Trim(p.line[2:], " "), p.number)
		if !ok {
			return nil, false
		}
		out.Items = append(out.Items, item)
		p.advance()
		p.skipBlank()
	}
	return out, p.indent <= indent
}

// block reads a block scalar of evenly indented lines with no gap.
func (p *simpleParser) block(header string, parent, line int) (*Value, bool) {
	indent := p.indent
	if indent <= parent || p.line == "" {
		return nil, false
	}
	var lines []string
	for ; p.indent == indent && p.line != ""; p.advance() {
		lines = append(lines, p.line)
	}
	for !p.done && p.line == "" && p.indent == 0 {
		p.advance()
	}
	if p.indent > parent || !p.done && p.line == "" {
		return nil, false
	}
	separator := "\n"
	if header[0] == '>' {
		separator = " "
	}
	text := strings.Join(lines, separator)
	if len(header) == 1 {
		text += "\n"
	}
	return &Value{Kind: Scalar, Style: Block, Line: line, Text: text}, true
}

func simpleFlowList(text string, line int) (*Value, bool) {
	inner, closed := strings.CutSuffix(text[1:], "]")
	if !closed || strings.ContainsAny(inner, "[]{}:?#") {
		return nil, false
	}
	out := &Value{Kind: List, Style: Flow, Line: line}
	if strings.Trim(inner, " ") == "" {
		return out, true
	}
	for part := range strings.SplitSeq(inner, ",") {
		item, ok := simpleScalar(strings.Trim(part, " "), line)
		if !ok {
			return nil, false
		}
		out.Items = append(out.Items, item)
	}
	return out, true
}

func simpleScalar(text string, line int) (*Value, bool) {
	if isSimplePlain(text) {
		return &Value{Kind: Scalar, Line: line, Text: text}, true
	}
	if len(text) < 2 || text[0] != text[len(text)-1] {
		return nil, false
	}
	inner := text[1 : len(text)-1]
	var escapedQuote, special string
	switch text[0] {
	case '"':
		escapedQuote, special = `\"`, `"\`
	case '\'':
		escapedQuote, special = "''", "'"
	default:
		return nil, false
	}
	if strings.ContainsAny(strings.ReplaceAll(inner, escapedQuote, ""), special) {
		return nil, false
	}
	return &Value{Kind: Scalar, Style: Quoted, Line: line, Text: strings.ReplaceAll(inner, escapedQuote, text[:1])}, true
}

const indicators = "-?:,[]{}#&*!|>'\"%@`"

func isSimplePlain(text string) bool {
	return text != "" && strings.IndexByte(indicators, text[0]) < 0 && text[len(text)-1] != ':' &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #")
}

func printable(text string) bool {
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f || c == '\n' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || !printableRune(r) {
			return false
		}
		i += size
	}
	return true
}

func printableRune(r rune) bool {
	switch r {
	case 0x2028, 0x2029, 0xfeff, 0xfffe, 0xffff:
		return false
	}
	return r >= ' ' && (r < 0x7f || r >= 0xa0)
}
