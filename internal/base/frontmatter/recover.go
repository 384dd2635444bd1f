package frontmatter

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxRecovered bounds the work on a file that is mostly not YAML.
const maxRecovered = 100

// recover reads each key on its own, so that one slip costs only its own value.
func (d *Document) recover(cause *SyntaxError) {
	if cause.Limit {
		d.report(Refused, cause.Line, cause.Message)
		return
	}
	before := len(d.Problems)
	lines := strings.Split(strings.TrimSuffix(d.YAML, "\n"), "\n")
	if _, err := ParseYAML(strings.Join(Untab(lines), "\n")+"\n", d.Open+1); err == nil || cause.Message == tabCause {
		for i, line := range lines {
			if strings.Contains(line[:indentOf(line)], "\t") {
				d.report(Tabs, d.Open+1+i, "invalid YAML: "+tabCause)
				lines = Untab(lines)
				break
			}
		}
	}
	d.Fields = d.recoverMap(lines, d.Open+1, 0)
	if len(d.Problems) == before {
		d.report(Invalid, cause.Line, "invalid YAML: "+cause.Message)
	}
	d.reportDuplicates()
}

// Untab replaces each tab in the lines' indentation with two spaces.
func Untab(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		n := indentOf(line)
		out[i] = strings.ReplaceAll(line[:n], "\t", "  ") + line[n:]
	}
	return out
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isFiller(line string) bool {
	trimmed := strings.TrimSpace(line)
	return trimmed == "" || trimmed[0] == '#'
}

func isItem(line string) bool {
	trimmed := strings.TrimSpace(line)
	return trimmed == "-" || strings.HasPrefix(trimmed, "- ")
}

// continues reports whether line belongs to the value of a key at that indent.
func continues(line string, indent int) bool {
	if n := indentOf(line); n != indent {
		return n > indent
	}
	_, _, isKey := cutKey(line)
	return isItem(line) || !isKey && !isFiller(line)
}

var keyPattern = regexp.MustCompile(`^[ \t]*(?:"([^"]+)"|'([^']+)'|([\pL_$][\pL\pN_.$-]*))[ \t]*(?::|：)`)

// cutKey also accepts the slips "key:value" and a full-width colon.
func cutKey(line string) (key, rest string, ok bool) {
	if key, rest, ok = cutSimpleKey(strings.TrimLeft(strings.TrimSuffix(line, "\n"), " ")); ok {
		return key, rest, true
	}
	m := keyPattern.FindStringSubmatch(line)
	if m == nil || strings.HasPrefix(line[len(m[0]):], "//") {
		return "", "", false
	}
	return m[1] + m[2] + m[3], strings.TrimSpace(line[len(m[0]):]), true
}

func (d *Document) recoverMap(lines []string, first, depth int) *Value {
	out := &Value{Kind: Map, Line: first}
	for start := 0; start < len(lines) && len(d.Problems) < maxRecovered; {
		if isFiller(lines[start]) {
			start++
			continue
		}
		end := start + 1
		for end < len(lines) && (isFiller(lines[end]) || continues(lines[end], indentOf(lines[start]))) {
			end++
		}
		out.Fields = append(out.Fields, d.recoverEntry(lines[start:end], first+start, depth)...)
		start = end
	}
	return out
}

func (d *Document) recoverEntry(lines []string, first, depth int) []Field {
	value, err := ParseYAML(strings.Join(lines, "\n")+"\n", first)
	if err == nil && value.Kind == Map {
		return value.Fields
	}
	if err != nil && err.Limit {
		d.report(Refused, err.Line, err.Message)
		return nil
	}
	key, rest, ok := cutKey(lines[0])
	if !ok {
		_, unseen := unseenCause(lines[0])
		d.report(Invalid, first, "invalid YAML: "+cmp.Or(unseen, "this line is not of the form key: value"))
		return nil
	}
	field := Field{Key: key, Line: first, Column: indentOf(lines[0]) + 1}
	below := firstContent(lines[1:])
	_, _, nested := cutKey(below)
	switch {
	case isFiller(rest) && nested && key != "description" && depth < 8:
		field.Value = d.recoverMap(lines[1:], first+1, depth+1)
	case isFiller(rest) && isItem(below) && key != "description":
		field.Value = d.recoverList(lines[1:], first+1, depth+1)
	default:
		field.Value = &Value{Kind: Scalar, Style: Raw, Line: first, Text: unquote(fold(rest, lines[1:]))}
		d.Problems = append(d.Problems, explain(&field, lines, rest, err))
	}
	return []Field{field}
}

func firstContent(lines []string) string {
	for _, line := range lines {
		if !isFiller(line) {
			return line
		}
	}
	return ""
}

func (d *Document) recoverList(lines []string, first, depth int) *Value {
	out := &Value{Kind: List, Line: first}
	indent := indentOf(firstContent(lines))
	for start := 0; start < len(lines) && len(d.Problems) < maxRecovered; {
		end := start + 1
		for end < len(lines) && (!isItem(lines[end]) || indentOf(lines[end]) > indent) {
			end++
		}
		if isItem(lines[start]) {
			out.Items = append(out.Items, d.recoverItem(lines[start:end], first+start, depth)...)
		}
		start = end
	}
	return out
}

func (d *Document) recoverItem(lines []string, first, depth int) []*Value {
	value, err := ParseYAML(strings.Join(lines, "\n")+"\n", first)
	if err == nil {
		return value.Items
	}
	undashed := strings.Replace(lines[0], "-", " ", 1)
	if _, _, isKey := cutKey(undashed); isKey && depth < 8 {
		return []*Value{d.recoverMap(append([]string{undashed}, lines[1:]...), first, depth+1)}
	}
	d.report(Invalid, first, "invalid YAML in this list item: "+err.Message)
	return []*Value{{Kind: Scalar, Style: Raw, Line: first, Text: unquote(fold(undashed, lines[1:]))}}
}

// fold joins a value's lines as YAML joins plain text, less real comments.
func fold(first string, more []string) string {
	if header := strings.TrimSpace(first); header != "" && strings.Trim(header, "|>-+") == "" && len(more) > 0 {
		first = ""
	}
	var out strings.Builder
	separator := ""
	for _, line := range append([]string{first}, more...) {
		switch text := cutComment(line); {
		case strings.HasPrefix(line, "#") && line != first:
		case text != "":
			out.WriteString(separator + text)
			separator = " "
		case strings.TrimSpace(line) == "" && out.Len() > 0:
			separator = strings.TrimPrefix(separator, " ") + "\n"
		}
	}
	return out.String()
}

func cutComment(line string) string {
	line = strings.TrimSpace(line)
	if len(line) > 1 && (line[0] == '"' || line[0] == '\'') && line[len(line)-1] == line[0] {
		return line
	}
	padded := " " + strings.ReplaceAll(line, "\t", " ") + " "
	if i := strings.Index(padded, " # "); i >= 0 {
		return strings.TrimSpace(line[:i])
	}
	return line
}

// unquote removes an outer pair of quotes, or an opening quote that never closes.
func unquote(text string) string {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return text
	}
	quote := text[:1]
	inner, closed := strings.CutSuffix(text[1:], quote)
	if !closed && strings.Contains(inner, quote) {
		return text
	}
	if quote == "'" {
		return strings.ReplaceAll(inner, "''", "'")
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

// usualKey tells an indented key from the wrapped prose of a description.
var usualKey = regexp.MustCompile(
	`^(name|license|metadata|version|author|domain|composable|scope|model|tools|triggers|tags|compatibility)$|[-_]`)

// explain names the slip in words of our own, because the library's messages say little.
func explain(field *Field, lines []string, rest string, err *SyntaxError) Problem {
	line := lines[0]
	at := strings.LastIndex(line, rest)
	text := fold(rest, lines[1:])
	problem := Problem{Fault: Unquoted, Line: field.Line, Field: field}
	var cause string
	_, unseen := unseenCause(strings.Join(lines, "\n"))
	below := firstContent(lines[1:])
	badEscape := strings.Contains(text, `\`) && err != nil && strings.Contains(err.Message, "escape")
	switch {
	case unseen != "":
		cause = unseen
	case !strings.Contains(line[:at], ":") || rest != "" && strings.HasSuffix(line[:at], ":"):
		cause = "the key needs a plain colon and a space after it"
	case text == "":
		problem.Fault, cause = Invalid, "the value cannot be read"
	case strings.IndexByte(`"'`, text[0]) >= 0 && badEscape:
		cause = "a backslash in double quotes starts an escape"
	case strings.IndexByte(`"'`, text[0]) >= 0:
		cause = "the quotes do not pair up around the value"
	case text[0] == '[' && strings.Count(text, "[") != strings.Count(text, "]"),
		text[0] == '{' && strings.Count(text, "{") != strings.Count(text, "}"):
		problem.Fault, cause = Invalid, "a bracket is not closed"
	case strings.IndexByte(indicators, text[0]) >= 0:
		cause = fmt.Sprintf("an unquoted value cannot start with %q", text[:1])
	case below != "" && indentOf(below) < field.Column:
		cause = "the value goes on in a line that is not indented"
	case strings.Contains(text+" ", ": "):
		cause = "an unquoted value cannot hold a colon followed by a space"
		at += max(0, strings.Index(rest+" ", ": "))
		next, _, isKey := cutSimpleKey(strings.TrimSpace(below))
		keyFollows := isKey && (field.Key != "description" || usualKey.MatchString(next))
		if keyFollows && !strings.Contains(rest+" ", ": ") {
			problem.Fault, cause = Invalid, "the next key is indented, or the value holds a colon followed by a space"
		}
	case strings.Contains(text, " #"):
		cause = "a # starts a comment in the middle of the value"
	case err != nil:
		problem.Fault, cause = Invalid, err.Message
	default:
		problem.Fault, cause = Invalid, "the value cannot be read"
	}
	problem.Column = utf8.RuneCountInString(line[:at]) + 1
	problem.Message = fmt.Sprintf("invalid YAML in %s: %s", field.Key, cause)
	return problem
}
