package themes

import (
	"strings"
	"sync"

	"charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/styles"
)

// syntaxRoles are the roles that colour the tokens of code.
var syntaxRoles = map[chroma.TokenType]Role{
	chroma.Comment:         Muted,
	chroma.Keyword:         Violet,
	chroma.NameTag:         Blue,
	chroma.NameFunction:    Blue,
	chroma.NameBuiltin:     Cyan,
	chroma.LiteralString:   Good,
	chroma.LiteralNumber:   Orange,
	chroma.GenericInserted: Good,
	chroma.GenericDeleted:  Bad,
}

// Glamour keeps only the first syntax style that it is given, so each theme
// registers a style under its own name.
var registerSyntax = sync.OnceFunc(func() {
	for _, t := range all {
		entries := chroma.StyleEntries{}
		for token, role := range syntaxRoles {
			if strings.HasPrefix(t.colors[role], "#") {
				entries[token] = t.colors[role]
			}
		}
		styles.Register(chroma.MustNewStyle(t.syntaxName(), entries))
	}
})

func (t Theme) syntaxName() string { return "skillbench-" + t.Name }

// Markdown returns the theme as a Glamour style.
func (t Theme) Markdown() ansi.StyleConfig {
	registerSyntax()
	in := func(role Role) ansi.StylePrimitive {
		if t.colors[role] == "" {
			return ansi.StylePrimitive{}
		}
		return ansi.StylePrimitive{Color: new(t.colors[role])}
	}
	block := func(p ansi.StylePrimitive) ansi.StyleBlock { return ansi.StyleBlock{StylePrimitive: p} }
	prefixed := func(prefix string) ansi.StyleBlock { return block(ansi.StylePrimitive{Prefix: prefix}) }
	heading := in(Accent)
	link := in(Cyan)
	rule := in(Border)
	quote := block(in(Muted))
	heading.Bold = new(true)
	heading.BlockSuffix = "\n"
	link.Underline = new(true)
	rule.Format = "\n────────────────\n"
	quote.Indent = new(uint(1))
	quote.IndentToken = new("│ ")
	return ansi.StyleConfig{
		Heading:        block(heading),
		H1:             prefixed("▌"),
		H2:             prefixed("▎"),
		H3:             prefixed("▏"),
		H4:             prefixed("· "),
		H5:             prefixed("· "),
		H6:             prefixed("· "),
		BlockQuote:     quote,
		List:           ansi.StyleList{LevelIndent: 2},
		Item:           ansi.StylePrimitive{BlockPrefix: "• "},
		Enumeration:    ansi.StylePrimitive{BlockPrefix: ". "},
		Task:           ansi.StyleTask{Ticked: "[x] ", Unticked: "[ ] "},
		Emph:           ansi.StylePrimitive{Italic: new(true)},
		Strong:         ansi.StylePrimitive{Bold: new(true)},
		Strikethrough:  ansi.StylePrimitive{CrossedOut: new(true)},
		HorizontalRule: rule,
		Link:           link,
		LinkText:       in(Blue),
		Image:          link,
		ImageText:      in(Blue),
		Code:           block(in(Orange)),
		CodeBlock:      ansi.StyleCodeBlock{StyleBlock: ansi.StyleBlock{Margin: new(uint(2))}, Theme: t.syntaxName()},
	}
}
