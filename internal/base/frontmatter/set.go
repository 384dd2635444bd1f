package frontmatter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
)

// Set gives the key at a path a text as its value, in the file from which the document was read.
// Missing keys are added after their neighbours. All else stays, or Set changes nothing and says why.
func (d *Document) Set(file *textfile.Document, text string, path ...string) error {
	return d.editorOf(file).set(text, path, false)
}

// SetFirst is like Set, but adds a missing key before its neighbours.
func (d *Document) SetFirst(file *textfile.Document, text string, path ...string) error {
	return d.editorOf(file).set(text, path, true)
}

// site is the map in which a change is made.
type site struct {
	// owner is the key whose value the map is, or nil at the top.
	owner *Field
	value *Value
	// ownerInFlow is set if the owner itself stands in braces.
	ownerInFlow bool
}

func (e *editor) set(text string, path []string, first bool) error {
	want := withText(e.before.fields, text, path)
	at := site{value: e.before.fields}
	for rest := path; ; rest = rest[1:] {
		if !at.value.IsMap() && !at.value.IsNull() {
			return fmt.Errorf("the value at line %d is not a map of keys, so it cannot hold %s; make it one first",
				at.value.Line, strings.Join(rest, "."))
		}
		field := at.value.Field(rest[0])
		if field == nil {
			return e.commitFirstSafe(e.additions(at, rest, text, first), want)
		}
		if err := e.checkLineEnds(field.Line-e.firstLine, field.Line-e.firstLine+1); err != nil {
			return err
		}
		if len(rest) == 1 {
			err := e.replace(at, field, text, want)
			// A key that a merge (<<) brings in is overridden, and stays as it is at its anchor.
			if err != nil && e.commitFirstSafe(e.additions(at, rest, text, first), want) == nil {
				return nil
			}
			return err
		}
		if e.isAlias(field) {
			return fmt.Errorf(
				"%s at line %d is an alias, so a change would reach its anchor too; write its keys out first",
				field.Key, field.Line)
		}
		at = site{owner: field, value: field.Value, ownerInFlow: at.value.Style == Flow}
	}
}

// commitFirstSafe makes the first of several edits that passes the check.
func (e *editor) commitFirstSafe(choices []edit, want *Value) error {
	var firstErr error
	for _, choice := range choices {
		err := e.commit([]edit{choice}, want, "")
		if err == nil {
			return nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

func (e *editor) replace(at site, field *Field, text string, want *Value) error {
	dropped := string(field.Value.appendJSON(nil))
	if field.Value.Style == Raw {
		change, err := e.rewrite(field, Quote(text))
		if err != nil {
			return err
		}
		return e.commit([]edit{change}, want, dropped)
	}
	written := quoteIn(text, at.value.Style == Flow)
	old := e.valueSpan(field)
	if !isBlank(byteAt(e.text, old.start-1)) {
		written = " " + written
	}
	change := e.replaceSpan(old, written)
	for _, comment := range old.comments {
		change.lines = append(change.lines, strings.Repeat(" ", field.Column-1)+comment)
	}
	return e.commit([]edit{change}, want, dropped)
}

// replaceSpan returns the edit that puts text, which is one line, in the place of a span.
func (e *editor) replaceSpan(old span, text string) edit {
	from := e.indexAt(old.start)
	line := e.text[e.offsetOf(from):old.start] + text + e.text[old.end:skipTo(e.text, old.end, "\n")]
	return edit{from: from, to: min(len(e.lines), e.indexAt(old.end)+1), lines: []string{line}}
}

// additions returns the ways to add the keys of path to a map, the neatest first.
func (e *editor) additions(at site, path []string, text string, first bool) []edit {
	switch {
	case at.value.Style == Flow:
		return []edit{e.addInBraces(at, flowEntry(path, text))}
	case at.ownerInFlow:
		return []edit{e.replaceSpan(e.spanWithBlanks(at.owner), " {"+flowEntry(path, text)+"}")}
	case at.owner != nil && at.value.IsNull():
		change := e.replaceSpan(e.spanWithBlanks(at.owner), "")
		change.lines = append(change.lines, e.blockEntry(at.owner.Column-1+e.indentStep(), path, text)...)
		return []edit{change}
	}
	start := 0
	if at.owner != nil {
		start = e.indexAt(e.valuePlace(at.owner)) + 1
	}
	firstKey := start
	for firstKey < len(e.lines) && (isFiller(e.lines[firstKey]) || isFence(e.lines[firstKey])) {
		firstKey++
	}
	indent := indentOf(firstContent(e.lines[firstKey:]))
	lines := e.blockEntry(indent, path, text)
	end := max(firstKey, e.blockEnd(start, indent, false))
	// The end is no place for a key after "...", or after a text that keeps its blank lines.
	choices := []edit{{from: end, to: end, lines: lines}, {from: firstKey, to: firstKey, lines: lines}}
	if first {
		choices = slices.Insert(choices, 0, edit{from: start, to: start, lines: lines})
	}
	return choices
}

// spanWithBlanks finds a field's value with the spaces before it.
func (e *editor) spanWithBlanks(field *Field) span {
	found := e.valueSpan(field)
	found.start = len(strings.TrimRight(e.text[:found.start], " \t"))
	return found
}

func (e *editor) addInBraces(at site, entry string) edit {
	var place int
	if at.owner != nil {
		place = e.valuePlace(at.owner)
	} else {
		place = e.offsetOf(at.value.Line - e.firstLine)
	}
	_, lastEnd := flowSpan(e.text, min(len(e.text)-1, skipTo(e.text, skipBlanks(e.text, place), "{")))
	switch e.text[lastEnd-1] {
	case '{':
	case ',':
		entry = " " + entry
	case ':':
		entry = " , " + entry
	default:
		entry = ", " + entry
	}
	return e.replaceSpan(span{start: lastEnd, end: lastEnd}, entry)
}

// indentStep returns the indentation of the first nested map, as the reference validator wants all alike.
func (e *editor) indentStep() int {
	for _, field := range e.before.fields.Pairs() {
		if inner := field.Value.Pairs(); len(inner) > 0 && field.Value.Style == Plain && !field.Value.Decorated {
			return max(1, indentOf(firstContent(e.lines[field.Line-e.firstLine+1:]))-(field.Column-1))
		}
	}
	return 2
}

func (e *editor) blockEntry(indent int, path []string, text string) []string {
	var lines []string
	for depth, key := range path {
		lines = append(lines, strings.Repeat(" ", indent+depth*e.indentStep())+Quote(key)+":")
	}
	lines[len(lines)-1] += " " + Quote(text)
	return lines
}

func flowEntry(path []string, text string) string {
	if len(path) == 1 {
		return quoteIn(path[0], true) + ": " + quoteIn(text, true)
	}
	return quoteIn(path[0], true) + ": {" + flowEntry(path[1:], text) + "}"
}

// quoteIn is Quote, which inside braces also protects the characters that end a value there.
func quoteIn(text string, inFlow bool) string {
	if inFlow && strings.ContainsAny(text, ",[]{}:?") {
		return DoubleQuote(text)
	}
	return Quote(text)
}
