// Package structure tells whether a stage kept the structure of its input:
// headings, tables and their shape, code blocks and frontmatter.
package structure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"skillbench/internal/frontmatter"
	"skillbench/internal/spelling"
)

// Loss is a piece of structure that did not survive. Line is where it stood before.
type Loss struct {
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// element is a heading, a table or a code block.
type element struct {
	kind, text string
	line       int
	// size is a heading's level or a table's columns.
	size, rows int
}

const heading, table, code = "heading", "table", "code"

func elementsOf(body string, firstLine int) []element {
	source := []byte(body)
	var found []element
	counted, line := 0, firstLine
	_ = ast.Walk(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		e, holder := element{}, n
		switch n := n.(type) {
		case *ast.Heading:
			e = element{kind: heading, size: n.Level}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			e = element{kind: code}
		case *tables.Table:
			e, holder = element{kind: table, size: len(n.Alignments)}, n.FirstChild().FirstChild()
			for row := n.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
				if hasText(row) {
					e.rows++
				}
			}
		}
		if !entering || e.kind == "" {
			return ast.WalkContinue, nil
		}
		if lines := holder.Lines(); lines.Len() > 0 && lines.At(0).Start >= counted {
			line, counted = line+strings.Count(body[counted:lines.At(0).Start], "\n"), lines.At(0).Start
		}
		for part := range strings.Lines(string(holder.Lines().Value(source))) {
			e.text += strings.TrimRight(part, " \t\n") + "\n"
		}
		e.text, e.line = strings.TrimSpace(e.text), line
		found = append(found, e)
		return ast.WalkSkipChildren, nil
	})
	return found
}

func hasText(row ast.Node) bool {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		if cell.HasChildren() {
			return true
		}
	}
	return false
}

// Check returns what before has and after lacks. Both have LF line ends.
// Text inside a structure may change, except in code; additions are no loss.
func Check(before, after string) []Loss {
	was, is := frontmatter.Parse(before), frontmatter.Parse(after)
	losses := checkFrontmatter(was, is)
	old, fresh := elementsOf(body(was, before)), elementsOf(body(is, after))
	for _, kind := range []string{heading, table, code} {
		ofKind := func(all []element) []element {
			return slices.DeleteFunc(slices.Clone(all), func(e element) bool { return e.kind != kind })
		}
		losses = append(losses, compare(ofKind(old), ofKind(fresh))...)
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return a.Line - b.Line })
	return losses
}

// body does not take a rule at the top for frontmatter, unless keys follow it.
func body(doc *frontmatter.Document, text string) (string, int) {
	if len(doc.Fields.Pairs()) == 0 {
		return text, 1
	}
	return text[doc.BodyOffset:], doc.BodyLine
}

func checkFrontmatter(was, is *frontmatter.Document) []Loss {
	if len(was.Fields.Pairs()) > 0 && len(is.Fields.Pairs()) == 0 {
		return []Loss{{"frontmatter", 1, "the frontmatter is lost"}}
	}
	var losses []Loss
	for _, field := range was.Fields.Pairs() {
		if is.Fields.Field(field.Key) == nil {
			losses = append(losses, Loss{"frontmatter", field.Line, fmt.Sprintf("the frontmatter key %q is lost", field.Key)})
		}
	}
	return losses
}

// compare pairs elements off, the surest matches first, and describes those left over.
func compare(old, fresh []element) []Loss {
	partner := make([]int, len(old)) // from 1
	taken := make([]bool, len(fresh))
	pair := func(fits func(a, b element) bool, then func(a, b element)) {
		for i, a := range old {
			for j := 0; partner[i] == 0 && j < len(fresh); j++ {
				if !taken[j] && fits(a, fresh[j]) {
					partner[i], taken[j] = j+1, true
					then(a, fresh[j])
				}
			}
		}
	}
	var losses []Loss
	lose := func(e element, what string) { losses = append(losses, Loss{e.kind, e.line, e.name() + " " + what}) }
	kept := func(_, _ element) {}
	pair(func(a, b element) bool { return a.text == b.text && a.sameShape(b) }, kept)
	pair(func(a, b element) bool { return a.kind != code && a.sameShape(b) && a.resembles(b) }, kept)
	pair(element.resembles, func(a, b element) { lose(a, a.change(b)) })
	pair(func(a, b element) bool { return a.kind == table && a.sameShape(b) }, kept)
	pair(func(a, _ element) bool { return a.kind != heading }, func(a, b element) { lose(a, a.change(b)) })
	latest := 0
	for i, e := range old {
		switch {
		case partner[i] == 0:
			lose(e, "is lost")
		case partner[i] < latest && e.kind == heading:
			lose(e, "has moved")
		}
		latest = max(latest, partner[i])
	}
	return losses
}

func (e element) sameShape(other element) bool { return e.size == other.size && e.rows <= other.rows }

// resembles allows for a shortened text: all words of the shorter are in the longer.
func (e element) resembles(other element) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	short, long := words(e.text), words(other.text)
	if len(short) > len(long) {
		short, long = long, short
	}
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	return len(short) > 0 && (e.kind != heading || digits(e.text) == digits(other.text)) && len(long) < 200 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) })
}

func (e element) name() string {
	first, _, _ := strings.Cut(e.text, "\n")
	if runes := []rune(first); len(runes) > 60 {
		first = string(runes[:60]) + "…"
	}
	switch e.kind {
	case heading:
		return fmt.Sprintf("the heading %q", first)
	case table:
		return fmt.Sprintf("the table that starts with %q", first)
	}
	return fmt.Sprintf("the code block that starts with %q", first)
}

func (e element) change(now element) string {
	shape := func(t element) string {
		return spelling.Count(t.size, "column") + " and " + spelling.Count(t.rows, "row")
	}
	switch e.kind {
	case heading:
		return fmt.Sprintf("went from level %d to %d", e.size, now.size)
	case table:
		return "had " + shape(e) + ", and now has " + shape(now)
	}
	return "was changed"
}

// Headings returns the text of each heading of a Markdown document.
func Headings(text string) (titles []string) {
	for _, e := range elementsOf(text, 1) {
		if e.kind == heading {
			titles = append(titles, e.text)
		}
	}
	return titles
}
