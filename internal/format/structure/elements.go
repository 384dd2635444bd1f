package structure

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// element is a heading, a table or a code block.
type element struct {
	kind, text string
	words      []string
	line       int
	// size is a heading's level or a table's columns.
	size, rows int
}

const heading, table, code = "heading", "table", "code"

func elementsOf(body string, firstLine int) []element {
	source := []byte(body)
	var found []element
	counted, line := 0, firstLine
	_ = ast.Walk(parseBlocks(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		var e element
		switch n := n.(type) {
		case *ast.Heading:
			e = element{kind: heading, size: n.Level}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			e = element{kind: code}
		case *tableNode:
			e = element{kind: table, size: n.columns, rows: n.rowsWithText}
		}
		if !entering || e.kind == "" {
			return ast.WalkContinue, nil
		}
		if lines := n.Lines(); lines.Len() > 0 && lines.At(0).Start >= counted {
			line += strings.Count(body[counted:lines.At(0).Start], "\n")
			counted = lines.At(0).Start
		}
		var trimmed strings.Builder
		for part := range strings.Lines(string(n.Lines().Value(source))) {
			trimmed.WriteString(strings.TrimRight(part, " \t\n") + "\n")
		}
		e.text, e.line = strings.TrimSpace(trimmed.String()), line
		e.words = strings.FieldsFunc(strings.ToLower(e.text), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		found = append(found, e)
		return ast.WalkSkipChildren, nil
	})
	return found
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
