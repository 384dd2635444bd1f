package frontmatter

import (
	"fmt"
	"regexp"
	"strings"

	"skillbench/internal/base/textfile"
)

// Objection says why the lines of a field should not become one quoted text, or returns nil.
// The first of the lines starts at the key.
type Objection func(field *Field, lines []string) error

// QuoteBroken puts in double quotes each value that is invalid YAML for want of them, in the file
// from which the document was read. It returns the reasons for the values that it left.
func (d *Document) QuoteBroken(file *textfile.Document, object Objection) []error {
	e := d.editorOf(file)
	anchors := map[string]bool{}
	for _, match := range anchorPattern.FindAllStringSubmatch(e.text, -1) {
		anchors[match[1]] = true
	}
	var edits []edit
	var left []error
	for _, problem := range e.before.problems {
		if problem.Fault != Unquoted {
			continue
		}
		field := problem.Field
		if name, isAlias := strings.CutPrefix(field.Value.Text, "*"); isAlias && anchors[name] {
			continue // The alias is valid once the rest of the YAML is.
		}
		change, err := e.quoted(field, field.Value.Text, object)
		if err != nil {
			left = append(left, err)
		} else {
			edits = append(edits, change)
		}
	}
	if len(edits) > 0 {
		if err := e.commit(edits, e.before.fields, ""); err != nil {
			left = append(left, err)
		}
	}
	return left
}

var (
	anchorPattern   = regexp.MustCompile(`[:,\[-]\s+&([\w-]+)`)
	propertyPattern = regexp.MustCompile(`^(?:&[\w-]+|!!\w+)\s`)
)

// QuoteAs writes the value at a path, which YAML reads otherwise than it was meant, as text in double quotes.
func (d *Document) QuoteAs(file *textfile.Document, text string, object Objection, path ...string) error {
	e := d.editorOf(file)
	field := e.before.fields.Field(path...)
	if field == nil {
		return fmt.Errorf("the key %s cannot be found; correct the lines around it first", strings.Join(path, "."))
	}
	change, err := e.quoted(field, text, object)
	if err != nil {
		return err
	}
	return e.commit([]edit{change}, withText(e.before.fields, text, path), "")
}

func (e *editor) quoted(field *Field, text string, object Objection) (edit, error) {
	change, err := e.rewrite(field, DoubleQuote(text))
	if err != nil {
		return edit{}, err
	}
	lines := append([]string{}, e.lines[change.from:change.to]...)
	lines[0] = lines[0][columnOffset(lines[0], field.Column):]
	if err := object(field, lines); err != nil {
		return edit{}, err
	}
	_, rest, _ := cutKey(lines[0])
	if property := propertyPattern.FindString(rest); property != "" && field.Value.Style == Raw {
		return edit{}, fmt.Errorf(
			"quotes would turn %s at line %d into text; put the value after it in double quotes by hand",
			strings.TrimSpace(property), field.Line)
	}
	return change, nil
}

// rewrite returns the edit that puts a value on one line in the place of lines that were read as a person
// reads them. The first comment stays at the end of the value, and the others get a line each.
func (e *editor) rewrite(field *Field, value string) (edit, error) {
	from, indent := field.Line-e.firstLine, field.Column-1
	to := entryEnd(e.lines, from, indent)
	for to > from+1 && textOf(e.lines[to-1]) == "" {
		to--
	}
	if err := e.checkLineEnds(from, to); err != nil {
		return edit{}, err
	}
	line := strings.TrimRight(e.lines[from], " \t")
	_, rest, ok := cutKey(line[columnOffset(line, field.Column):])
	if !ok {
		return edit{}, fmt.Errorf("line %d is not of the form key: value; change it by hand", field.Line)
	}
	head := strings.TrimRight(line[:strings.LastIndex(line, rest)], " \t")
	head = strings.TrimSuffix(strings.TrimSuffix(head, ":"), "：") + ": " + value

	var comments []string
	if comment := strings.TrimPrefix(rest, cutComment(rest)); strings.TrimSpace(comment) != "" {
		comments = append(comments, comment)
	}
	for _, line := range e.lines[from+1 : to] {
		if comment := strings.TrimPrefix(strings.TrimSpace(line), textOf(line)); comment != "" {
			comments = append(comments, comment)
		}
	}
	change := edit{from: from, to: to, lines: []string{head}}
	for i, comment := range comments {
		switch {
		case i > 0:
			change.lines = append(change.lines, strings.Repeat(" ", indent)+strings.TrimSpace(comment))
		case isBlank(comment[0]):
			change.lines[0] += comment
		default:
			change.lines[0] += " " + comment
		}
	}
	return change, nil
}

// textOf returns what fold takes from a line after a value's first.
func textOf(line string) string {
	if strings.HasPrefix(line, "#") {
		return ""
	}
	return cutComment(line)
}
