package llm

import (
	"strings"
	"unicode"
)

// A server that does not know a model's way of reasoning leaves the thoughts at the start of the text, in these tags.
const (
	thoughtsStart = "<think>"
	thoughtsEnd   = "</think>"
)

// growingText joins the pieces of a reply's text, and passes on those that come after its thoughts.
type growingText struct {
	hear func(string)
	all  strings.Builder
	// searched is how much of the text is known to hold no end of the thoughts.
	searched int
	// isAnswering is set once the answer has begun, which it did at the offset start.
	isAnswering bool
	start       int
}

func (g *growingText) add(more string) {
	if more == "" {
		return
	}
	g.all.WriteString(more)
	if g.isAnswering {
		g.hear(more)
		return
	}
	if g.start, g.isAnswering = g.findAnswer(); g.isAnswering {
		g.hear(g.all.String()[g.start:])
	}
}

func (g *growingText) findAnswer() (start int, isFound bool) {
	text := g.all.String()
	opening := trimStart(text)
	if !strings.HasPrefix(opening, thoughtsStart) {
		return 0, !strings.HasPrefix(thoughtsStart, opening)
	}
	_, answer, hasEnded := strings.Cut(text[g.searched:], thoughtsEnd)
	if !hasEnded {
		g.searched = max(0, len(text)-len(thoughtsEnd))
	}
	answer = trimStart(answer)
	return len(text) - len(answer), answer != ""
}

// finish returns all of the text, and the answer in it.
func (g *growingText) finish() (all, answer string) {
	all = g.all.String()
	switch {
	case g.start > 0:
		return all, all[g.start:]
	case !g.isAnswering && all != "":
		g.hear(all)
	}
	// Where the server's template opens the thoughts, the text has only their end.
	thoughts, answer, hasEnd := strings.Cut(all, thoughtsEnd)
	isInCode := strings.Count(thoughts, "`")%2 == 1
	isQuoted := isInCode || strings.Contains(thoughts, thoughtsStart) || strings.HasSuffix(thoughts, `"`)
	if hasEnd && !isQuoted {
		return all, trimStart(answer)
	}
	return all, all
}

func trimStart(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }
