package evalfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/textfile"
)

// mostBrackets bounds the depth of the parser's recursion.
const mostBrackets = 200_000

// document is an eval file with the place of each value. Comments and trailing commas are allowed.
type document struct {
	file textfile.Document
	// text is the file with LF line ends. Every offset is into it.
	text       string
	lineStarts []int
	root       *hujson.Value
}

// SyntaxError is a file that is not JSON.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d is not valid JSON: %s", e.Line, e.Cause)
}

// parse returns a document without a root for a file that holds only white space.
func parse(data []byte) (*document, *SyntaxError) {
	d := &document{file: textfile.Open(data)}
	lines := make([]string, len(d.file.Lines))
	start := 0
	for i, line := range d.file.Lines {
		lines[i] = line.Text
		d.lineStarts = append(d.lineStarts, start)
		start += len(line.Text) + 1
	}
	d.text = strings.Join(lines, "\n")
	if strings.TrimSpace(d.text) == "" {
		return d, nil
	}
	if strings.Count(d.text, "[")+strings.Count(d.text, "{") > mostBrackets {
		return nil, &SyntaxError{Line: 1, Column: 1, Cause: "the file has too many lists and objects to be " +
			"an eval file"}
	}
	root, err := hujson.Parse([]byte(d.text + "\n")) // a comment must end with a line end
	if err != nil {
		return nil, d.syntaxError(err)
	}
	d.root = &root
	return d, nil
}

// syntaxError takes the place from the error's text, since the library has no type for it.
func (d *document) syntaxError(err error) *SyntaxError {
	line, byteColumn := 1, 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &byteColumn)
	cause := err.Error()
	if inner := errors.Unwrap(err); inner != nil {
		cause = inner.Error()
	}
	switch {
	case strings.Contains(cause, "unexpected EOF"):
		cause = "the file ends before a quote, list or object is closed"
	case strings.HasPrefix(cause, "invalid literal: \""):
		cause = `a text in quotes holds a line break, a tab or a lone backslash; write \n, \t or \\`
	case strings.HasPrefix(cause, "invalid literal"):
		cause = fmt.Sprintf("%.60s; put text in double quotes", cause)
	case strings.Contains(cause, "expecting ','"):
		cause += `; a comma is missing, or a quote inside a text needs a backslash`
	}
	offset := d.lineStarts[min(max(line, 1), len(d.lineStarts))-1] + byteColumn - 1
	found := &SyntaxError{Cause: cause}
	found.Line, found.Column = d.position(min(max(offset, 0), len(strings.TrimRight(d.text, "\n"))))
	return found
}

// position counts lines and characters from 1.
func (d *document) position(offset int) (line, column int) {
	line = d.lineAt(offset) + 1
	return line, 1 + utf8.RuneCountInString(d.text[d.lineStarts[line-1]:offset])
}

// lineAt returns the index of the line that holds a byte.
func (d *document) lineAt(offset int) int {
	next, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return next - 1
}

func (d *document) source(value *hujson.Value) string {
	return d.text[value.StartOffset:value.EndOffset]
}

func listOf(value *hujson.Value) (*hujson.Array, bool) {
	if value == nil {
		return nil, false
	}
	list, isList := value.Value.(*hujson.Array)
	return list, isList
}

func membersOf(value *hujson.Value) []hujson.ObjectMember {
	if object, isObject := value.Value.(*hujson.Object); isObject {
		return object.Members
	}
	return nil
}

func isObject(value *hujson.Value) bool { return value.Value.Kind() == '{' }

// keyOf spells a key in one way, so that shouldTrigger and Should-Trigger are should_trigger too.
func keyOf(member hujson.ObjectMember) string {
	name, _ := textOf(&member.Name)
	return plainKey(name)
}

var keyMarks = strings.NewReplacer("_", "", "-", "", " ", "")

func plainKey(key string) string { return keyMarks.Replace(strings.ToLower(key)) }

// field returns the value of the first of keys that an object has, or nil.
func field(object *hujson.Value, keys ...string) *hujson.Value {
	members := membersOf(object)
	for _, key := range keys {
		key = plainKey(key)
		for i := len(members) - 1; i >= 0; i-- { // of two equal keys the last counts, as in other readers of JSON
			if keyOf(members[i]) == key {
				return &members[i].Value
			}
		}
	}
	return nil
}

func isAbsent(value *hujson.Value) bool { return value == nil || value.Value.Kind() == 'n' }

// textOf returns a string, or a number or truth value as it is written.
func textOf(value *hujson.Value) (string, bool) {
	if isAbsent(value) {
		return "", false
	}
	literal, isLiteral := value.Value.(hujson.Literal)
	if !isLiteral {
		return "", false
	}
	if literal.Kind() != '"' {
		return string(literal), true
	}
	var text string
	err := json.Unmarshal([]byte(textfile.Repair(string(literal))), &text)
	return text, err == nil
}

// textField returns the first of keys that holds a text with more than white space.
func textField(object *hujson.Value, keys ...string) string {
	for _, key := range keys {
		if text, _ := textOf(field(object, key)); strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// itemsOf takes a single value for a list of one.
func itemsOf(value *hujson.Value) []*hujson.Value {
	if isAbsent(value) {
		return nil
	}
	list, isList := listOf(value)
	if !isList {
		return []*hujson.Value{value}
	}
	items := make([]*hujson.Value, len(list.Elements))
	for i := range list.Elements {
		items[i] = &list.Elements[i]
	}
	return items
}

func compact(value *hujson.Value) string {
	clone := value.Clone()
	clone.Minimize()
	return string(clone.Pack())
}

func quoted(text string) string { return string(encode.JSON(text)) }
