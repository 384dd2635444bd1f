package structure

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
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
	// Inline markup is no structure, and some of it takes quadratic time to parse.
	blocks := goldmark.New(goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))), goldmark.WithExtensions(extension.Table))
	_ = ast.Walk(blocks.Parser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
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
		var trimmed strings.Builder
		for part := range strings.Lines(string(holder.Lines().Value(source))) {
			trimmed.WriteString(strings.TrimRight(part, " \t\n") + "\n")
		}
		e.text, e.line = strings.TrimSpace(trimmed.String()), line
		e.words = strings.FieldsFunc(strings.ToLower(e.text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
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

// Headings returns the text of each heading of a Markdown document.
func Headings(text string) (titles []string) {
	for _, e := range elementsOf(text, 1) {
		if e.kind == heading {
			titles = append(titles, e.text)
		}
	}
	return titles
}
