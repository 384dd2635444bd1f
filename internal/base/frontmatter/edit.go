package frontmatter

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/textfile"
)

// edit replaces the lines of a Document's YAML from index from up to, but not including, to.
type edit struct {
	from, to int
	lines    []string
}

// reading is what a piece of YAML says.
type reading struct {
	fields *Value
	// recovered is set if the YAML is invalid, so that each key was read on its own.
	recovered bool
	// partial is set if the reader gave up before the end of a key's value.
	partial  bool
	problems []Problem
}

// editor makes one change to a file. Every edit of YAML goes through its commit method.
type editor struct {
	file *textfile.Document
	// text is the YAML, lines are its lines, and firstLine is the number of the first in the file.
	text      string
	lines     []string
	firstLine int
	before    reading
}

// AsDocument lets a whole YAML file be edited like frontmatter.
func AsDocument(text string) (*Document, error) {
	fields, err := ParseYAML(text, 1)
	if err != nil {
		return nil, err
	}
	return &Document{Fields: fields, YAML: text}, nil
}

// editorOf starts a change to the file from which the document was read.
func (d *Document) editorOf(file *textfile.Document) *editor {
	e := &editor{file: file, text: d.YAML, firstLine: d.Open + 1}
	for line := range strings.Lines(d.YAML) {
		e.lines = append(e.lines, strings.TrimSuffix(line, "\n"))
	}
	if fields, err := ParseYAML(d.YAML, e.firstLine); err == nil {
		e.before = reading{fields: fields}
	} else {
		e.before = readKeyByKey(e.lines, e.firstLine)
	}
	return e
}

// readKeyByKey recovers as Parse does, but goes on to the last top-level key however many are broken.
func readKeyByKey(lines []string, firstLine int) reading {
	read := reading{fields: &Value{Kind: Map, Line: firstLine}, recovered: true}
	for start := 0; start < len(lines); {
		if isFiller(lines[start]) {
			start++
			continue
		}
		end := entryEnd(lines, start, indentOf(lines[start]))
		var entry Document
		read.fields.Fields = append(read.fields.Fields, entry.recoverEntry(lines[start:end], firstLine+start, 0)...)
		read.problems = append(read.problems, entry.Problems...)
		read.partial = read.partial || len(entry.Problems) >= maxRecovered
		start = end
	}
	return read
}

// entryEnd returns the index of the first line that no longer belongs to the key on lines[start].
func entryEnd(lines []string, start, indent int) int {
	end := start + 1
	for end < len(lines) && (isFiller(lines[end]) || continues(lines[end], indent)) {
		end++
	}
	return end
}

// commit makes the edits, which are in order, if the result reads as want and no comment, anchor
// or tag is gone. dropped is the text of the values that the edits mean to discard.
func (e *editor) commit(edits []edit, want *Value, dropped string) error {
	var lines []string
	var removed, added strings.Builder
	done := 0
	for _, change := range edits {
		lines = append(append(lines, e.lines[done:change.from]...), change.lines...)
		removed.WriteString(strings.Join(e.lines[change.from:change.to], "\n"))
		added.WriteString(strings.Join(change.lines, "\n"))
		done = change.to
	}
	lines = append(lines, e.lines[done:]...)
	text := strings.Join(lines, "\n")
	if e.text == "" || strings.HasSuffix(e.text, "\n") {
		text += "\n"
	}
	if len(text) > MaxSize {
		return errors.New("the change would take the YAML past the limit of 256 KiB; shorten it first")
	}

	line := e.firstLine + edits[0].from
	var after *Value
	if e.before.recovered {
		after = readKeyByKey(lines, e.firstLine).fields
	} else {
		after, _ = ParseYAML(text, e.firstLine) // Invalid YAML gives nil, which differs from want.
	}
	if !saysTheSame(want, after, e.before.partial) {
		return fmt.Errorf("a change at line %d would alter other values too, as when an alias shares it; "+
			"write the values out, or make the change by hand", line)
	}
	for _, mark := range []string{"#", "&", "!"} {
		if strings.Count(added.String(), mark)+strings.Count(dropped, mark) < strings.Count(removed.String(), mark) {
			return fmt.Errorf("a change at line %d would lose a comment, an anchor or a tag; make it by hand", line)
		}
	}
	e.splice(edits)
	return nil
}

// splice writes the edits into the file in one pass, and keeps its line ends.
func (e *editor) splice(edits []edit) {
	old, offset := e.file.Lines, e.firstLine-1
	if len(edits) == 1 {
		e.file.Splice(offset+edits[0].from, offset+edits[0].to, edits[0].lines...)
		return
	}
	var lines []textfile.Line
	done := 0
	for _, change := range edits {
		lines = append(lines, old[done:offset+change.from]...)
		for _, text := range change.lines {
			lines = append(lines, textfile.Line{Text: text, End: e.file.EndNear(offset + change.from)})
		}
		done = offset + change.to
		lines[len(lines)-1].End = old[done-1].End
	}
	e.file.Lines = append(lines, old[done:]...)
}

// saysTheSame compares values, whatever the order of their keys.
// If want is partial, got may have more keys and items.
func saysTheSame(want, got *Value, partial bool) bool {
	if got == nil || want.Kind != got.Kind || want.Text != got.Text {
		return false
	}
	if len(got.Items) < len(want.Items) || len(got.Fields) < len(want.Fields) {
		return false
	}
	if !partial && (len(got.Items) > len(want.Items) || len(got.Fields) > len(want.Fields)) {
		return false
	}
	for i, item := range want.Items {
		if !saysTheSame(item, got.Items[i], partial) {
			return false
		}
	}
	byKey := make(map[string][]*Value, len(got.Fields))
	for _, field := range got.Fields {
		byKey[field.Key] = append(byKey[field.Key], field.Value)
	}
	for _, field := range want.Fields {
		values := byKey[field.Key]
		if len(values) == 0 || !saysTheSame(field.Value, values[0], partial) {
			return false
		}
		byKey[field.Key] = values[1:]
	}
	return true
}

// withText returns a copy of a map in which the key at path has the text. Other keys stay, even if given twice.
func withText(parent *Value, text string, path []string) *Value {
	if len(path) == 0 {
		return &Value{Kind: Scalar, Text: text}
	}
	changed := &Value{Kind: Map, Fields: slices.Clone(parent.Pairs())}
	if field := changed.Field(path[0]); field != nil {
		field.Value = withText(field.Value, text, path[1:])
	} else {
		changed.Fields = append(changed.Fields, Field{Key: path[0], Value: withText(nil, text, path[1:])})
	}
	return changed
}

// checkLineEnds refuses lines that another key may share without being seen.
func (e *editor) checkLineEnds(from, to int) error {
	for i, line := range e.lines[from:to] {
		if at := strings.IndexFunc(line, isUnseenLineEnd); at >= 0 {
			end, _ := utf8.DecodeRuneInString(line[at:])
			return fmt.Errorf("line %d holds the invisible line end %U; replace it with a plain one, or delete it",
				e.firstLine+from+i, end)
		}
	}
	return nil
}
