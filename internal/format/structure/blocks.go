package structure

import (
	"bytes"
	"iter"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// MaxDepth is how many lists and quotes are read inside each other. What lies deeper is plain text.
const MaxDepth = 32

// parseBlocks parses Markdown in time and memory that grow in step with its length.
// It leaves out inline markup, which is no structure, and some of which takes quadratic time.
func parseBlocks(source []byte) ast.Node {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		parsers[i].Value = shallowParser{BlockParser: p.Value.(parser.BlockParser)}
	}
	blocks := parser.NewParser(
		parser.WithBlockParsers(parsers...),
		parser.WithParagraphTransformers(util.Prioritized(tableFinder{}, 0)),
	)
	return blocks.Parse(text.NewReader(source))
}

// shallowParser opens no block at MaxDepth but a paragraph, since goldmark reads a line again for each level.
type shallowParser struct{ parser.BlockParser }

// Open implements parser.BlockParser.
func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.BlockParser != parser.NewParagraphParser() && depthOf(parent) >= MaxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// depthOf counts the list items and quotes that a node is, or lies in.
func depthOf(node ast.Node) int {
	depth := 0
	for ; node != nil; node = node.Parent() {
		if kind := node.Kind(); kind == ast.KindListItem || kind == ast.KindBlockquote {
			depth++
		}
	}
	return depth
}

// tableNode is the shape of a table. Its one line is the first cell of the header.
// Goldmark's own table has a node for each cell, also for those that a short row leaves out.
type tableNode struct {
	ast.BaseBlock
	columns, rows, rowsWithText int
}

var tableKind = ast.NewNodeKind("TableShape")

// Kind implements ast.Node.
func (*tableNode) Kind() ast.NodeKind { return tableKind }

// Dump implements ast.Node.
func (t *tableNode) Dump(source []byte, level int) { ast.DumpHelper(t, source, level, nil, nil) }

// tableFinder turns a paragraph into a tableNode, from the line above its first row of dashes.
type tableFinder struct{}

// Transform implements parser.ParagraphTransformer.
func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source, lines := reader.Source(), paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		dashes := lines.At(i)
		found := &tableNode{columns: columnsOf(dashes.Value(source)), rows: lines.Len() - i - 1}
		if found.columns == 0 {
			continue
		}
		header := slices.Collect(cellsOf(lines.At(i-1), source))
		if len(header) > found.columns {
			return
		}
		if len(header) > 0 {
			found.Lines().Append(header[0])
		}
		for _, row := range lines.Sliced(i+1, lines.Len()) {
			if hasText(row, source, found.columns) {
				found.rowsWithText++
			}
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, found)
		lines.SetSliced(0, i-1)
		if lines.Len() == 0 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

// columnsOf counts the cells of a row of dashes such as "|---|:-:|". Any other line has none.
func columnsOf(line []byte) int {
	if indent, _ := util.IndentWidth(line, 0); indent > 3 {
		return 0
	}
	line = trimAround(bytes.TrimSpace(line), "|")
	columns := 0
	for cell := range bytes.SplitSeq(line, []byte("|")) {
		dashes := trimAround(bytes.TrimSpace(cell), ":")
		if len(dashes) == 0 || len(bytes.TrimLeft(dashes, "-")) > 0 {
			return 0
		}
		columns++
	}
	return columns
}

func trimAround(text []byte, mark string) []byte {
	return bytes.TrimSuffix(bytes.TrimPrefix(text, []byte(mark)), []byte(mark))
}

// cellsOf yields the cells of a row, without the spaces around them.
func cellsOf(row text.Segment, source []byte) iter.Seq[text.Segment] {
	row = trimmed(row, source)
	if !row.IsEmpty() && source[row.Start] == '|' {
		row.Start++
	}
	if !row.IsEmpty() && source[row.Stop-1] == '|' {
		row.Stop--
	}
	return func(yield func(text.Segment) bool) {
		for start := row.Start; start < row.Stop; {
			stop := start
			for stop < row.Stop && (source[stop] != '|' || source[stop-1] == '\\') {
				stop++
			}
			if !yield(trimmed(text.NewSegment(start, stop), source)) {
				return
			}
			start = stop + 1
		}
	}
}

func trimmed(segment text.Segment, source []byte) text.Segment {
	segment = segment.TrimLeftSpace(source)
	return segment.TrimRightSpace(source)
}

// hasText reports whether a row has text in one of the table's columns.
func hasText(row text.Segment, source []byte, columns int) bool {
	for cell := range cellsOf(row, source) {
		if !cell.IsEmpty() {
			return true
		}
		if columns--; columns == 0 {
			break
		}
	}
	return false
}

// Extent holds the measures of a Markdown text on which the cost of drawing it depends.
type Extent struct {
	// Depth is the most lists and quotes that lie inside each other, up to MaxDepth.
	Depth int
	// Cells counts those of all tables, with the ones that short rows leave out.
	Cells int
}

// Measure returns the extent of a Markdown text.
func Measure(markdown string) Extent {
	var extent Extent
	_ = ast.Walk(parseBlocks([]byte(markdown)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, isTable := n.(*tableNode); isTable && entering {
			extent.Cells += t.columns * (t.rows + 1)
		}
		extent.Depth = max(extent.Depth, depthOf(n))
		return ast.WalkContinue, nil
	})
	return extent
}
