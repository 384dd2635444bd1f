package frontmatter

import (
	"regexp"
	"strings"
	"unicode"
)

// Fault is a kind of Problem.
type Fault uint8

// These are the faults that frontmatter can have.
const (
	Missing   Fault = iota // the file has none
	Unclosed               // no second fence
	Misplaced              // a fence is indented, or the first is not on line 1
	Refused                // past a limit
	Unquoted               // a value needs quotes; Problem.Field holds what it means
	Tabs                   // indented with tabs
	Duplicate              // a key given twice
	Invalid                // anything else
)

// Problem is something that a strict reader would trip over.
type Problem struct {
	Fault        Fault
	Line, Column int
	Message      string
	Field        *Field
}

// Document is a Markdown file split at its frontmatter.
type Document struct {
	// Fields is a map, which is empty if nothing could be read.
	Fields *Value
	// Open and Close are the lines of the fences, or 0. If the frontmatter is
	// Unclosed, Close is the line that a fence should go before.
	Open, Close int
	// YAML is the text between the fences.
	YAML string
	// BodyOffset is where the text after the frontmatter starts, on line BodyLine.
	BodyOffset, BodyLine int
	Problems             []Problem
}

// Parse reads the frontmatter of text, which has LF line ends. It never fails:
// what cannot be read is a Problem. The result shares no memory with text.
func Parse(text string) *Document {
	doc := &Document{Fields: &Value{Kind: Map, Line: 1}, BodyLine: 1}
	start, ok := doc.findOpening(text)
	if !ok {
		head := text[:min(len(text), 2048)]
		if at := lateOpening.FindStringIndex(head); at != nil && !strings.Contains(head[:at[0]], "```") {
			line := 2 + strings.Count(head[:at[0]], "\n")
			doc.report(Missing, line, "text stands before this ---, so no reader takes what follows for frontmatter")
		} else {
			doc.report(Missing, 1, "the file has no frontmatter")
		}
		return doc
	}
	end, next, closed := findClosing(text, start)
	if closed && end-start > MaxSize {
		doc.closeAt(text, start, end, next)
		doc.YAML = ""
		doc.report(Refused, doc.Open, "the frontmatter is larger than the limit of 256 KiB")
		return doc
	}
	var err *SyntaxError
	if closed {
		doc.closeAt(text, start, end, next)
		if err = doc.parseStrictly(); err == nil {
			return doc
		}
	}
	// A rule in the body passes for the closing fence when the real one was forgotten.
	if stop := start + yamlLength(text[start:min(end, start+MaxSize)]); !closed || stop < end {
		doc.closeEarly(text, start, stop)
		if err = doc.parseStrictly(); err == nil {
			return doc
		}
	}
	doc.recover(err)
	return doc
}

var lateOpening = regexp.MustCompile(`\n---\n(?:name|description):`)

func (d *Document) report(fault Fault, line int, message string) {
	d.Problems = append(d.Problems, Problem{Fault: fault, Line: line, Column: 1, Message: message})
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// findOpening allows blank lines and HTML comments above the opening fence, as generators and licences leave them.
func (d *Document) findOpening(text string) (yamlStart int, ok bool) {
	preamble := text[:preambleLength(text)]
	lineStart := strings.LastIndexByte(preamble, '\n') + 1
	line, _, hasEnd := strings.Cut(text[lineStart:], "\n")
	if strings.TrimSpace(line) != "---" {
		return 0, false
	}
	d.Open = 1 + strings.Count(preamble, "\n")
	if strings.TrimSpace(preamble) != "" {
		d.report(Misplaced, d.Open, "a comment stands above the opening ---, so other readers see no frontmatter")
	} else if d.Open > 1 || !isFence(line) {
		d.report(Misplaced, d.Open,
			"the opening --- is not at the very start of the file, so other readers see no frontmatter")
	}
	yamlStart = lineStart + len(line)
	if hasEnd {
		yamlStart++
	}
	return yamlStart, true
}

// preambleLength returns the length of the white space and HTML comments that text starts with.
func preambleLength(text string) int {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	for strings.HasPrefix(rest, "<!--") {
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			break
		}
		rest = strings.TrimLeftFunc(after, unicode.IsSpace)
	}
	return len(text) - len(rest)
}

func findClosing(text string, start int) (end, next int, ok bool) {
	end = start
	for line := range strings.Lines(text[start:]) {
		if isFence(line) {
			return end, end + len(line), true
		}
		end += len(line)
	}
	return end, end, false
}

func (d *Document) closeAt(text string, start, end, next int) {
	d.YAML = strings.Clone(text[start:end])
	d.Close = d.Open + 1 + strings.Count(d.YAML, "\n")
	d.BodyOffset, d.BodyLine = next, d.Close+1
}

func (d *Document) closeEarly(text string, start, stop int) {
	if line, _, _ := strings.Cut(text[stop:], "\n"); strings.TrimSpace(line) == "---" {
		d.closeAt(text, start, stop, min(len(text), stop+len(line)+1))
		d.report(Invalid, d.Close, "the closing --- is indented, so it closes nothing")
		return
	}
	d.closeAt(text, start, stop, stop)
	d.BodyLine = d.Close
	d.report(Unclosed, d.Open, "the frontmatter is not closed by a second --- line")
}

// yamlLength finds where keys give way to prose: at the last gap before the
// first line that cannot be YAML.
func yamlLength(text string) int {
	offset, afterKeys, gap := 0, 0, false
	lastFence := -1
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		_, _, isKey := cutKey(line)
		switch {
		case trimmed == "":
			gap = true
		case line[0] == '#':
		case trimmed == "---" && indentOf(line) < 2:
			return offset
		case trimmed == "---":
			lastFence = offset
		case isKey && indentOf(line) == 0, !gap, indentOf(line) > 0 && lastFence < 0:
			afterKeys, gap, lastFence = offset+len(line), false, -1
		case lastFence >= 0:
			return lastFence
		default:
			return afterKeys
		}
		offset += len(line)
	}
	if lastFence >= 0 {
		return lastFence
	}
	return len(text)
}

func (d *Document) parseStrictly() *SyntaxError {
	value, err := ParseYAML(d.YAML, d.Open+1)
	switch {
	case err != nil:
		return err
	case value.Kind == Empty:
		return nil
	case value.Kind != Map:
		return &SyntaxError{Line: d.Open + 1, Message: "expected lines of key: value"}
	}
	d.Fields = value
	d.reportDuplicates()
	return nil
}

func (d *Document) reportDuplicates() {
	for _, field := range d.Fields.Duplicates() {
		d.Problems = append(d.Problems, Problem{
			Fault:  Duplicate,
			Line:   field.Line,
			Column: field.Column,
			Message: "the duplicate key " + DoubleQuote(field.Key) +
				" is invalid YAML: some readers take the last value, others drop the skill",
			Field: &field,
		})
	}
}

// Source returns the lines that a field is written on.
func (d *Document) Source(field *Field) []string {
	rest := d.YAML
	for range field.Line - d.Open - 1 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	var lines []string
	kept := 0
	for line := range strings.Lines(rest) {
		line = strings.TrimSuffix(line, "\n")
		blank := strings.TrimSpace(line) == ""
		if len(lines) > 0 && !blank && !continues(line, field.Column-1) {
			break
		}
		lines = append(lines, line)
		if !blank {
			kept = len(lines)
		}
	}
	return lines[:kept]
}

// Written returns a field's value as a person reads it who knows no YAML: its
// lines joined, and only "# words" taken for a comment. It reports false if
// the field does not start a line.
func (d *Document) Written(field *Field) (string, bool) {
	lines := d.Source(field)
	if len(lines) == 0 {
		return "", false
	}
	key, rest, ok := cutKey(lines[0])
	if !ok || key != field.Key {
		return "", false
	}
	return fold(rest, lines[1:]), true
}

// TrimBody drops the leading blank lines and the trailing white space of what follows the frontmatter.
// It also returns the number of leading lines that it dropped.
func TrimBody(text string) (body string, skipped int) {
	for {
		first, after, more := strings.Cut(text, "\n")
		if !more || strings.TrimSpace(first) != "" {
			return strings.TrimRightFunc(text, unicode.IsSpace), skipped
		}
		text, skipped = after, skipped+1
	}
}
