package frontmatter

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
)

// Unset removes the key at a path, if it is there, with the keys above it that hold nothing else. Comments on lines of
// their own stay. So does all else, or Unset changes nothing and says why.
func (d *Document) Unset(file *textfile.Document, path ...string) error {
	e := d.editorOf(file)
	fields := e.before.fields
	if fields.Field(path...) == nil {
		return nil
	}
	for len(path) > 1 && len(fields.Get(path[:len(path)-1]...).Pairs()) == 1 {
		path = path[:len(path)-1]
	}
	field := fields.Field(path...)
	from := field.Line - e.firstLine
	if indentOf(e.lines[from]) != field.Column-1 {
		return fmt.Errorf("%s at line %d does not start a line of its own; remove it by hand", field.Key, field.Line)
	}
	to := entryEnd(e.lines, from, field.Column-1)
	for isFiller(e.lines[to-1]) {
		to--
	}
	removed := e.lines[from:to]
	comments := slices.DeleteFunc(slices.Clone(removed), func(line string) bool { return !isFiller(line) })
	want := fields.With(nil, path...)
	if len(want.Pairs()) == 0 {
		want, _ = ParseYAML("", e.firstLine) // An empty text is valid.
	}
	return e.commit([]edit{{from: from, to: to, lines: comments}}, want, strings.Join(removed, "\n"))
}
