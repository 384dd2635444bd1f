package frontmatter

import (
	"strings"

	"github.com/tailscale/hujson"
)

// JSONSlip is something that JSON does not allow, and that RecoverJSON read past.
type JSONSlip struct {
	Line            int
	Message, Remedy string
}

const (
	mostJSONSlips = 20
	// mostBrackets bounds the stack of the lenient parser, which has no limit of depth itself.
	mostBrackets = 200_000
)

// RecoverJSON is ParseJSON for a file that may have comments and trailing commas. It names the first of them.
func RecoverJSON(text string) (*Value, []JSONSlip, *SyntaxError) {
	value, syntax := ParseJSON(text)
	if syntax == nil || syntax.Limit || strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return value, nil, syntax
	}
	text += "\n" // ends a comment on the last line
	standard, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil, nil, syntax
	}
	value, syntax = ParseJSON(string(standard))
	if syntax != nil {
		return nil, nil, syntax
	}
	return value, slipsOf(text, standard), nil
}

// slipsOf compares a text with its standard form, in which each slip has become spaces.
func slipsOf(text string, standard []byte) []JSONSlip {
	var slips []JSONSlip
	for at := 0; at < min(len(text), len(standard)) && len(slips) < mostJSONSlips; at++ {
		if text[at] == standard[at] {
			continue
		}
		slip := JSONSlip{
			Line:    1 + strings.Count(text[:at], "\n"),
			Message: "a comment is not allowed",
			Remedy:  "remove the comment",
		}
		switch {
		case strings.HasPrefix(text[at:], "//"):
			at += strings.Index(text[at:], "\n")
		case strings.HasPrefix(text[at:], "/*"):
			at += len("/*") + strings.Index(text[at+len("/*"):], "*/") + 1
		default:
			slip.Message = "a comma after the last item is not allowed"
			slip.Remedy = "remove the trailing comma"
		}
		slips = append(slips, slip)
	}
	return slips
}
