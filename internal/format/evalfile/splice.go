package evalfile

import (
	"strings"

	"github.com/tailscale/hujson"
)

// editor changes a document step by step. Each step reads the text again, so values from before it are stale, but for
// the offset at which a value starts that holds the change.
type editor struct {
	*document
	assertionKeys []string
	// err is the first step that could not be saved. Later steps still see their text.
	err error
}

// edit applies change to a file, or to blank if the file is empty.
func edit(data []byte, blank string, change func(*editor) error) ([]byte, error) {
	d, syntax := parse(data)
	if syntax == nil && d.root == nil {
		d, syntax = parse([]byte(blank))
	}
	if syntax != nil {
		return nil, syntax
	}
	e := &editor{document: d, assertionKeys: assertionKeys}
	if e.isOneCase() { // Only a list can gain or lose a case.
		e.replace(e.root, "["+e.source(e.root)+"]")
	}
	if err := change(e); err != nil {
		return nil, err
	}
	if e.err != nil {
		return nil, e.err
	}
	return e.file.Encode()
}

// splice replaces the bytes from start up to end, and leaves every other line with the bytes that it had.
func (e *editor) splice(start, end int, text string) {
	first, last := e.lineAt(start), e.lineAt(end)
	endOfLast := e.lineStarts[last] + len(e.file.Lines[last].Text)
	lines := e.text[e.lineStarts[first]:start] + text + e.text[end:endOfLast]
	e.file.Splice(first, last+1, strings.Split(lines, "\n")...)
	if _, err := e.file.Encode(); err != nil && e.err == nil {
		e.err = err
	}
	changed, syntax := parse(e.file.Bytes())
	if syntax != nil {
		e.err = syntax
		return
	}
	e.document = changed
}

func (e *editor) valueAt(start int) *hujson.Value {
	for value := range e.root.All() {
		if value.StartOffset == start {
			return value
		}
	}
	return e.root
}

func (e *editor) lastItemOf(list *hujson.Value) *hujson.Value {
	items := itemsOf(e.valueAt(list.StartOffset))
	if len(items) == 0 {
		return e.root
	}
	return items[len(items)-1]
}

func (e *editor) replace(value *hujson.Value, text string) {
	e.splice(value.StartOffset, value.EndOffset, text)
}

// set writes the value of the first of keys that an object has, or adds the first of keys.
func (e *editor) set(object *hujson.Value, keys []string, text string) {
	if value := field(object, keys...); value != nil {
		e.replace(value, text)
		return
	}
	member := quoted(keys[0]) + ": " + text
	members := membersOf(object)
	if len(members) == 0 {
		e.splice(object.StartOffset+1, object.StartOffset+1, member)
		return
	}
	last := members[len(members)-1]
	e.splice(last.Value.EndOffset, last.Value.EndOffset, ","+e.gapBefore(&last.Name)+member)
}

func (e *editor) append(list *hujson.Value, text string) { e.insert(list, len(itemsOf(list)), text) }

func (e *editor) insert(list *hujson.Value, index int, text string) {
	switch items := itemsOf(list); {
	case len(items) == 0:
		end := ""
		if !strings.Contains(e.source(list), "\n") {
			end = "\n" + e.indentAt(list.StartOffset)
		}
		e.splice(list.StartOffset+1, list.StartOffset+1, e.itemBreak(list)+text+end)
	case index < len(items):
		e.splice(items[index].StartOffset, items[index].StartOffset, text+","+e.gapBefore(items[index]))
	default:
		last := items[len(items)-1]
		e.splice(last.EndOffset, last.EndOffset, ","+e.gapBefore(last)+text)
	}
}

// remove takes out an item, with one comma and the white space before it. Comments stay.
func (e *editor) remove(list *hujson.Value, index int) {
	items := itemsOf(list)
	item := items[index]
	before := string(item.BeforeExtra)
	start := item.StartOffset
	if !strings.Contains(before, "//") { // such a comment needs its line end
		start -= len(before) - len(strings.TrimRight(before, " \t\n"))
	}
	comma := item.EndOffset + len(item.AfterExtra)
	switch {
	case e.text[comma] == ',':
		e.splice(start, comma+1, strings.TrimLeft(string(item.AfterExtra), " \t\n"))
	case index > 0:
		comma = item.StartOffset - len(before) - 1
		e.splice(comma, item.EndOffset, e.text[comma+1:start])
	case strings.TrimSpace(e.text[list.StartOffset+1:start]+e.text[item.EndOffset:list.EndOffset-1]) == "":
		e.replace(list, "[]")
	default:
		e.splice(start, item.EndOffset, "")
	}
}

// gapBefore returns what sets a value apart from the one before: a new line with its indent, or a space.
func (e *editor) gapBefore(value *hujson.Value) string {
	if strings.Contains(string(value.BeforeExtra), "\n") {
		return "\n" + e.indentAt(value.StartOffset)
	}
	return " "
}

func (e *editor) indentAt(offset int) string {
	line := e.file.Lines[e.lineAt(offset)].Text
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentStep returns the indent of the file's first indented line.
func (e *editor) indentStep() string {
	for _, start := range e.lineStarts {
		if indent := e.indentAt(start); indent != "" {
			return indent
		}
	}
	return "  "
}

// itemBreak starts a line at the depth of a list's items, as before the closing brace of one.
func (e *editor) itemBreak(list *hujson.Value) string {
	if items := itemsOf(list); len(items) > 0 {
		return "\n" + e.indentAt(items[len(items)-1].StartOffset)
	}
	return "\n" + e.indentAt(list.StartOffset) + e.indentStep()
}

// keyBreak starts a line at the depth of the keys of a list's items.
func (e *editor) keyBreak(list *hujson.Value) string { return e.itemBreak(list) + e.indentStep() }
