package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	goldtext "github.com/yuin/goldmark/text"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

// document is an instruction file, a rule or an imported file, as Claude Code reads it.
type document struct {
	kind  survey.PartKind
	path  string
	owner owner
	// text lacks the frontmatter and the comments, and is not trimmed.
	text    preview.Text
	imports []mention
	header  header
	// patterns are the paths for which a rule waits, and base is the folder that they start from.
	patterns []string
	base     string
}

// mention is an @word, which may be an import.
type mention struct {
	word string
	line int
}

// header is the frontmatter of a file that is no skill.
type header struct {
	fields *model.Value
	// yaml is its source, and isBroken is set if that cannot be repaired.
	yaml              string
	isThere, isBroken bool
}

// split divides a file into its frontmatter and its body.
func split(path, text string) (header, preview.Segment) {
	text = strings.TrimPrefix(text, "\ufeff")
	c := &survey.Copy{Path: path}
	var h header
	if h.yaml, h.isThere = c.FindFrontmatter(text, fences()); h.isThere {
		h.fields = parseLeniently(c, h.yaml)
		_, err := c.ParseYAML(h.yaml)
		h.isBroken = err != nil && h.fields == nil
	}
	return h, c.From(text, c.BodyOffset)
}

var (
	comment = work.LazyRegexp(`(?s)<!--.*?-->`)
	atWord  = work.LazyRegexp(`(?:^|\s)@((?:[^\s\\]|\\ )+)`)
)

func parseDocument(path, text string) *document {
	h, body := split(path, text)
	d := &document{path: path, header: h, text: preview.Text{body}}
	if !words.ContainsAny(body.Text, "<!--", "@") {
		return d
	}
	// A text that loses a comment is put together again from its blocks, whose line ends are LF.
	body.Text = strings.ReplaceAll(body.Text, "\r\n", "\n")
	root := goldmark.DefaultParser().Parse(goldtext.NewReader([]byte(body.Text)))
	if spans := commentSpans(root, body.Text); len(spans) > 0 {
		d.text = withoutSpans(body, spans)
	}
	d.imports = mentionsIn(root, body)
	return d
}

// commentSpans returns where the comments that start a top-level block begin and end.
func commentSpans(root ast.Node, text string) (spans [][2]int) {
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		start, end, isComment := commentBlock(node, text)
		if !isComment {
			continue
		}
		if strings.TrimSpace(comment().ReplaceAllString(text[start:end], "")) == "" {
			spans = append(spans, [2]int{start, len(text) - len(strings.TrimLeft(text[end:], "\n"))})
			continue
		}
		for _, at := range comment().FindAllStringIndex(text[start:end], -1) {
			spans = append(spans, [2]int{start + at[0], start + at[1]})
		}
	}
	return spans
}

// commentBlock returns the lines of a block that starts with a closed comment.
func commentBlock(node ast.Node, text string) (start, end int, isComment bool) {
	block, isHTML := node.(*ast.HTMLBlock)
	if !isHTML || block.HTMLBlockType != ast.HTMLBlockType2 || block.Lines().Len() == 0 {
		return 0, 0, false
	}
	start = block.Lines().At(0).Start
	end = max(block.Lines().At(block.Lines().Len()-1).Stop, block.ClosureLine.Stop)
	return start, end, strings.Contains(text[start:end], "-->")
}

func withoutSpans(body preview.Segment, spans [][2]int) (kept preview.Text) {
	done, line := 0, body.Line
	for _, span := range append(spans, [2]int{len(body.Text), len(body.Text)}) {
		piece := body
		piece.Text, piece.Line = body.Text[done:span[0]], line
		kept = append(kept, piece)
		line += strings.Count(body.Text[done:span[1]], "\n")
		done = span[1]
	}
	return kept
}

// mentionsIn returns the @words of the prose, which leaves out code and comments.
func mentionsIn(root ast.Node, body preview.Segment) (found []mention) {
	counted, line := 0, body.Line
	scan := func(start int, text string) {
		for _, at := range atWord().FindAllStringSubmatchIndex(text, -1) {
			offset := max(counted, start+at[2])
			line += strings.Count(body.Text[counted:offset], "\n")
			counted = offset
			word, _, _ := strings.Cut(text[at[2]:at[3]], "#")
			found = append(found, mention{word: strings.ReplaceAll(word, `\ `, " "), line: line})
		}
	}
	runEnd := 0
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // This walk never fails.
		if !entering || node.Kind() == ast.KindCodeSpan {
			return ast.WalkSkipChildren, nil
		}
		if start, end, isComment := commentBlock(node, body.Text); isComment {
			blank := func(match string) string { return strings.Repeat(" ", len(match)) }
			scan(start, comment().ReplaceAllStringFunc(body.Text[start:end], blank))
		}
		if text, isText := node.(*ast.Text); isText && text.Segment.Start >= runEnd {
			runEnd = endOfRun(text)
			scan(text.Segment.Start, body.Text[text.Segment.Start:runEnd])
		}
		return ast.WalkContinue, nil
	})
	return found
}

// endOfRun returns where a stretch of plain text ends. The parser divides it at each sign that might start markup.
func endOfRun(text *ast.Text) int {
	for {
		next, isText := text.NextSibling().(*ast.Text)
		if !isText || next.Segment.Start != text.Segment.Stop {
			return text.Segment.Stop
		}
		text = next
	}
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// trimmed returns a text without the white space around it. It is empty if there is nothing else.
func trimmed(text preview.Text) preview.Text {
	text = slices.Clone(text)
	for len(text) > 0 {
		first := &text[0]
		rest := strings.TrimLeftFunc(first.Text, isSpace)
		first.Line += strings.Count(first.Text[:len(first.Text)-len(rest)], "\n")
		if first.Text = rest; rest != "" {
			break
		}
		text = text[1:]
	}
	for len(text) > 0 {
		last := &text[len(text)-1]
		if last.Text = strings.TrimRightFunc(last.Text, isSpace); last.Text != "" {
			break
		}
		text = text[:len(text)-1]
	}
	return text
}

func (d *document) isEmpty() bool { return len(trimmed(d.text)) == 0 }

// textEndings are those of the files that can be imported, besides files with no ending.
var textEndings = words.Set(`md mdx txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs
	cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat
	cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart
	ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc
	org tex latex lock log diff patch`)

// endingOf returns a file's ending in lower case, without the dot. A name such as .profile has none.
func endingOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")), "."))
}
