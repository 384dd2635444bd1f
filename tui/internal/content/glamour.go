package content

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/formatters"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"skillbench/internal/format/structure"
	"skillbench/themes"
)

// Glamour can be stopped only between two nodes. These limits keep the work on one node short.
const (
	largestSection = 64 << 10
	mostLines      = 4000
	mostCells      = 5000
	// deepestBlocks counts lists and quotes. Glamour wraps their text again for each level.
	deepestBlocks = 12
	// deepestNodes counts every kind of node, so emphasis and definitions too.
	deepestNodes = 40
	// These two bound a lexer, some of whose patterns take cubic time.
	largestColouredCode = 16 << 10
	longestColouring    = time.Second
)

// These errors complete the sentence "Shown as plain text, since …".
var (
	errTooLong    = errors.New("this part is too long to render")
	errTooDeep    = errors.New("this part is nested too deeply to render")
	errLargeTable = errors.New("this part has too large a table to render")
	errSlowCode   = errors.New("the code in this part takes too long to colour")
	errTooSlow    = errors.New("rendering took too long")
)

// quoteBar stands in for each of the two columns of "│ ". Glamour takes an indent's token for one column,
// so a wider one overflows the line, and each quote around it then doubles the number of lines.
const quoteBar = "\uf8f3"

// glamourise returns Markdown as styled text, or says why Glamour cannot finish it.
func glamourise(ctx context.Context, markdown string, theme themes.Theme, width int) (string, error) {
	if ctx.Err() != nil {
		return "", errTooSlow
	}
	if len(markdown) > largestSection || strings.Count(markdown, "\n") > mostLines {
		return "", errTooLong
	}
	switch extent := structure.Measure(markdown); {
	case extent.Depth > min(deepestBlocks, width/4):
		return "", errTooDeep
	case extent.Cells > mostCells:
		return "", errLargeTable
	}
	source := []byte(markdown)
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.DefinitionList)).Parser()
	document := parser.Parse(text.NewReader(source))
	if deeperThan(document, deepestNodes) {
		return "", errTooDeep
	}
	style := theme.Markdown()
	style.BlockQuote.Indent = new(uint(2))
	style.BlockQuote.IndentToken = new(quoteBar)
	if hasLargeCode(document) {
		style.CodeBlock.Theme = ""
	}
	glamour := ansi.NewRenderer(ansi.Options{WordWrap: width, Styles: style, ChromaFormatter: formatterName})
	nodes := renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(stoppable{ctx: ctx, nodes: glamour}, 0)))
	var styled strings.Builder
	err := nodes.Render(&styled, source, document)
	switch {
	case errors.Is(err, errTooSlow):
		return "", errTooSlow
	case errors.Is(err, errSlowCode):
		return "", errSlowCode
	case err != nil:
		return "", fmt.Errorf("this part could not be rendered (%w)", err)
	}
	return drawQuoteBars(styled.String()), nil
}

func deeperThan(node ast.Node, levels int) bool {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if levels == 0 || deeperThan(child, levels-1) {
			return true
		}
	}
	return false
}

func hasLargeCode(node ast.Node) bool {
	if kind := node.Kind(); kind == ast.KindFencedCodeBlock || kind == ast.KindCodeBlock {
		lines := node.Lines()
		return lines.Len() > 0 && lines.At(lines.Len()-1).Stop-lines.At(0).Start > largestColouredCode
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if hasLargeCode(child) {
			return true
		}
	}
	return false
}

// drawQuoteBars turns each pair of stand-ins into a bar and a space. Escape codes may lie between the two.
func drawQuoteBars(styled string) string {
	second := true
	return strings.Map(func(r rune) rune {
		if string(r) != quoteBar {
			return r
		}
		second = !second
		if second {
			return ' '
		}
		return '│'
	}, styled)
}

// Glamour takes a formatter only by the name that it has in Chroma's registry.
const formatterName = "skillbench"

var _ = formatters.Register(formatterName, chroma.FormatterFunc(colourInTime))

func colourInTime(w io.Writer, style *chroma.Style, next chroma.Iterator) error {
	return colourUntil(time.Now().Add(longestColouring), w, style, next)
}

// colourUntil writes tokens in colour, and gives up at a deadline. A lexer does its work as each token is asked for.
func colourUntil(deadline time.Time, w io.Writer, style *chroma.Style, next chroma.Iterator) error {
	var tokens []chroma.Token
	for token := next(); token != chroma.EOF; token = next() {
		if time.Now().After(deadline) {
			return errSlowCode
		}
		tokens = append(tokens, token)
	}
	return formatters.TTY16m.Format(w, style, chroma.Literator(tokens...))
}

// stoppable makes a renderer give up at the next node once its context is done.
type stoppable struct {
	ctx      context.Context
	nodes    renderer.NodeRenderer
	registry renderer.NodeRendererFuncRegisterer
}

// RegisterFuncs implements renderer.NodeRenderer.
func (s stoppable) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	s.registry = registry
	s.nodes.RegisterFuncs(s)
}

// Register implements renderer.NodeRendererFuncRegisterer.
func (s stoppable) Register(kind ast.NodeKind, render renderer.NodeRendererFunc) {
	unlessStopped := func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if s.ctx.Err() != nil {
			return ast.WalkStop, errTooSlow
		}
		return render(w, source, n, entering)
	}
	s.registry.Register(kind, unlessStopped)
}
