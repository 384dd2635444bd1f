package frontmatter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// Limits on what is parsed.
const (
	MaxSize  = 256 << 10
	MaxDepth = 64
	// maxAliased bounds the values that aliases may copy.
	maxAliased = 10_000
)

// SyntaxError is invalid YAML, or YAML past a limit.
type SyntaxError struct {
	Line    int
	Message string
	// Limit is set when the YAML was refused for its size, depth or aliases.
	Limit bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// ParseYAML parses one strict YAML document whose first line is firstLine.
// Keys given twice are kept; see Duplicates.
func ParseYAML(text string, firstLine int) (*Value, *SyntaxError) {
	if len(text) > MaxSize {
		return nil, pastLimit(firstLine, "the YAML is larger than the limit of 256 KiB")
	}
	if value, ok := parseSimple(text, firstLine); ok {
		return value, nil
	}
	value, err := parseFully(text, firstLine)
	if err != nil && strings.Contains(err.Message, "escape") {
		value, err = parseFully(doubleQuoted.ReplaceAllStringFunc(text, respell), firstLine)
	}
	if err != nil && !err.Limit {
		if line, cause := unseenCause(text); cause != "" {
			return nil, &SyntaxError{Line: firstLine + line, Message: cause}
		}
	}
	return value, err
}

var (
	doubleQuoted = regexp.MustCompile(`[\s\[{,:]"(?:[^"\\]|\\.)*"`)
	jsonEscape   = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\.`)
)

// respell rewrites two escapes that JSON and YAML 1.2 have and the library lacks: \/ and surrogate pairs.
func respell(quoted string) string {
	return jsonEscape.ReplaceAllStringFunc(quoted, func(escape string) string {
		var text string
		isLacking := escape == `\/` || len(escape) == len(`\ud83d\ude00`)
		if isLacking && json.Unmarshal([]byte(`"`+escape+`"`), &text) == nil {
			return text
		}
		return escape
	})
}

// unseenCause finds a fault that an author cannot see, and its line from 0.
func unseenCause(text string) (int, string) {
	for i, line := range strings.Split(text, "\n") {
		if at := strings.IndexFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }); at >= 0 {
			return i, fmt.Sprintf("the line holds the control character %U", []rune(line[at:])[0])
		}
		key, _, _ := strings.Cut(line, ": ")
		if strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0") || strings.Contains(key, ":\u00a0") {
			return i, "this line has a non-breaking space where YAML needs a plain space"
		}
		if strings.Contains(line[:indentOf(line)], "\t") && !isFiller(line) && line[0] == '\t' {
			return i, tabCause
		}
	}
	return 0, ""
}

const tabCause = "this line is indented with a tab"

func parseFully(text string, firstLine int) (*Value, *SyntaxError) {
	var root yaml.Node
	lines := numberLines(text, firstLine)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return &Value{Line: firstLine}, nil
	} else if err != nil {
		return nil, libraryError(err, lines)
	}
	// The library stops at the end of a document and would hide what follows.
	var extra yaml.Node
	switch err := decoder.Decode(&extra); {
	case err == nil && extra.Content[0].Tag != "!!null":
		return nil, &SyntaxError{Line: lines.inFile(extra.Line), Message: "a second YAML document starts here"}
	case err != nil && !errors.Is(err, io.EOF):
		return nil, libraryError(err, lines)
	}
	c := converter{lines: lines}
	value := c.convert(root.Content[0], 0, false)
	if c.err != nil {
		return nil, c.err
	}
	return value, nil
}

// isUnseenLineEnd reports whether r ends a line for the library, which follows YAML 1.1, but not in the file.
func isUnseenLineEnd(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

// lineNumbers turns the library's lines into the file's.
type lineNumbers struct {
	first int
	// unseen holds the library's lines whose end is unseen, in order.
	unseen []int
}

func numberLines(text string, first int) lineNumbers {
	numbers, line := lineNumbers{first: first}, 1
	for _, r := range text {
		switch {
		case r == '\n':
			line++
		case isUnseenLineEnd(r):
			numbers.unseen = append(numbers.unseen, line)
			line++
		}
	}
	return numbers
}

func (n lineNumbers) inFile(line int) int {
	before, _ := slices.BinarySearch(n.unseen, line)
	return line - before + n.first - 1
}

var errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func libraryError(err error, lines lineNumbers) *SyntaxError {
	message, line := err.Error(), 1
	if m := errorPrefix.FindStringSubmatch(message); m != nil {
		message = message[len(m[0]):]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		}
	}
	if strings.Contains(message, "exceeded max depth") {
		return tooDeep(lines.inFile(line))
	}
	return &SyntaxError{Line: lines.inFile(line), Message: message}
}

func tooDeep(line int) *SyntaxError {
	return pastLimit(line, "the YAML is nested deeper than the limit of 64")
}

func pastLimit(line int, message string) *SyntaxError {
	return &SyntaxError{Line: line, Message: message, Limit: true}
}

type converter struct {
	lines   lineNumbers
	aliased int
	err     *SyntaxError
}

func (c *converter) convert(node *yaml.Node, depth int, viaAlias bool) *Value {
	value := &Value{Line: c.lines.inFile(node.Line)}
	if viaAlias {
		c.aliased += 1 + len(node.Value)/256
	}
	switch {
	case c.err != nil:
		return value
	case depth > MaxDepth:
		c.err = tooDeep(value.Line)
		return value
	case c.aliased > maxAliased:
		c.err = pastLimit(value.Line, "the YAML's aliases expand past the limit of 10,000 values")
		return value
	}
	value.Style, value.Decorated = styleOf(node), node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
	switch node.Kind {
	case yaml.AliasNode:
		return c.convert(node.Alias, depth, true)
	case yaml.SequenceNode:
		value.Kind = List
		for _, item := range node.Content {
			value.Items = append(value.Items, c.convert(item, depth+1, viaAlias))
		}
	case yaml.MappingNode:
		value.Kind = Map
		value.Fields = c.fields(node, depth, viaAlias)
	default:
		if node.Value != "" || value.Style != Plain {
			value.Kind, value.Text = Scalar, node.Value
		}
	}
	return value
}

func (c *converter) fields(node *yaml.Node, depth int, viaAlias bool) []Field {
	var fields, merged []Field
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], c.convert(node.Content[i+1], depth+1, viaAlias)
		if key.Tag == "!!merge" {
			for _, source := range value.List() {
				merged = append(merged, source.Fields...)
			}
			continue
		}
		fields = append(fields, Field{Key: key.Value, Line: c.lines.inFile(key.Line), Column: key.Column, Value: value})
	}
	if len(merged) == 0 {
		return fields
	}
	seen := map[string]bool{}
	for _, field := range fields {
		seen[field.Key] = true
	}
	for _, field := range merged {
		if !seen[field.Key] {
			seen[field.Key] = true
			fields = append(fields, field)
		}
	}
	return fields
}

func styleOf(node *yaml.Node) Style {
	switch {
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return Quoted
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return Block
	case node.Style&yaml.FlowStyle != 0:
		return Flow
	}
	return Plain
}

// Duplicates returns every field whose key was already given in the same map.
func (v *Value) Duplicates() []Field {
	if v == nil {
		return nil
	}
	var twice []Field
	seen := make(map[string]bool, 8)
	for _, field := range v.Fields {
		if seen[field.Key] && field.Key != "" {
			twice = append(twice, field)
		}
		seen[field.Key] = true
		if field.Value.Kind > Scalar {
			twice = append(twice, field.Value.Duplicates()...)
		}
	}
	for _, item := range v.Items {
		twice = append(twice, item.Duplicates()...)
	}
	return twice
}

// IsString reports whether a YAML reader would take the value as a string, and
// not as a number, boolean, date or null.
func (v *Value) IsString() bool {
	if !v.IsScalar() {
		return false
	}
	return v.Style != Plain || (&yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}).ShortTag() == "!!str"
}

// Quote writes text as a one-line YAML string, bare where every reader agrees on it.
func Quote(text string) string {
	bare := &Value{Kind: Scalar, Text: text}
	_, isBool := bare.Bool()
	isOneLine := printable(text) && !strings.ContainsAny(text, "\n#") && text == strings.TrimSpace(text)
	if isOneLine && isSimplePlain(text) && bare.IsString() && !isBool {
		return text
	}
	return DoubleQuote(text)
}

// DoubleQuote writes text as a one-line YAML string in double quotes.
func DoubleQuote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case !printableRune(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// PortableLine writes "key: value" and a line feed so that every agent reads the value whole, or nothing for an
// empty value. Some readers end the frontmatter at any ---, so none may stand in a value.
func PortableLine(key, value string) string {
	if value == "" {
		return ""
	}
	if strings.Contains(value, "---") {
		return key + ": " + strings.ReplaceAll(DoubleQuote(value), "--", `-\u002D`) + "\n"
	}
	return key + ": " + Quote(value) + "\n"
}
