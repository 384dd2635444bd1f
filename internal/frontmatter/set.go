package frontmatter

import (
	"fmt"
	"strings"
)

// Edit replaces the lines from From up to, but not including, To. They count from 1.
type Edit struct {
	From, To int
	Lines    []string
}

// AsDocument lets a whole YAML file be edited like frontmatter.
func AsDocument(text string) (*Document, error) {
	fields, err := ParseYAML(text, 1)
	if err != nil {
		return nil, err
	}
	return &Document{Fields: fields, YAML: text, Close: strings.Count(strings.TrimRight(text, "\n"), "\n") + min(2, len(text)+1)}, nil
}

// Rewrite returns the edit that gives a field a new value, which is YAML on one
// line. A comment at the end of a one-line field stays.
func (d *Document) Rewrite(field *Field, value string) (Edit, error) {
	lines := d.Source(field)
	for i, line := range lines {
		// Another key may share such a line, and would be replaced with it.
		if at := strings.IndexFunc(line, isUnseenLineEnd); at >= 0 {
			return Edit{}, fmt.Errorf("line %d holds the invisible line end %U; replace it with a plain one, or delete it", field.Line+i, []rune(line[at:])[0])
		}
	}
	for len(lines) > 1 && strings.HasPrefix(strings.TrimSpace(lines[len(lines)-1]), "# ") && field.Value.Style != Block {
		lines = lines[:len(lines)-1]
	}
	lead := string([]rune(lines[0])[:field.Column-1])
	comment := ""
	if _, rest, _ := cutKey(lines[0][len(lead):]); len(lines) == 1 {
		comment = strings.TrimPrefix(rest, cutComment(rest))
		if strings.HasPrefix(comment, "#") {
			comment = " " + comment
		}
	}
	return Edit{field.Line, field.Line + len(lines), []string{lead + Quote(field.Key) + ": " + value + comment}}, nil
}

// Set returns the edit that gives the key at a path a value, adding keys as needed.
func (d *Document) Set(value string, path ...string) (Edit, error) {
	parent, indent, end := d.Fields, 0, d.Close
	for len(path) > 0 {
		if parent.Style == Flow || !parent.IsMap() && parent.Kind != Empty {
			return Edit{}, fmt.Errorf("line %d is not written as indented key: value lines, so add %s: %s by hand", parent.Line, strings.Join(path, "."), value)
		}
		if len(parent.Fields) > 0 {
			indent = parent.Fields[0].Column - 1
		}
		field := parent.Field(path[0])
		if field == nil {
			break
		}
		path = path[1:]
		if len(path) == 0 {
			return d.Rewrite(field, value)
		}
		parent, indent, end = field.Value, indent+2, field.Line+len(d.Source(field))
	}
	edit := Edit{From: end, To: end}
	for depth, key := range path {
		edit.Lines = append(edit.Lines, strings.Repeat(" ", indent+2*depth)+Quote(key)+":")
	}
	edit.Lines[len(path)-1] += " " + value
	return edit, nil
}
