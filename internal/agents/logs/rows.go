package logs

import (
	"bytes"
	"html"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Agents write half of a surrogate pair where they cut a text, which must not cost the row.
var lenient = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true),
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
)

// typeKey starts with the rarest letter of the key type, from which a search is fastest.
var typeKey = []byte(`ype":"`)

// Decode reads a row into a struct, whose fields match the keys whatever their case and underscores.
func Decode[Row any](row []byte, into *Row) error { return json.Unmarshal(row, into, lenient) }

// knowsTypeOf reports whether a row is of one of the format's types. To decode each row would take too long, so a known
// type at any depth will do.
func (f *Format) knowsTypeOf(row []byte) bool {
	isKnown := func(name []byte) bool {
		family, _, _ := bytes.Cut(name, []byte("."))
		return f.Types[string(family)]
	}
	for _, rest, isFound := bytes.Cut(row, typeKey); isFound; _, rest, isFound = bytes.Cut(rest, typeKey) {
		if name, _, _ := bytes.Cut(rest, []byte(`"`)); isKnown(name) {
			return true
		}
	}
	var typed struct{ Type string }
	return Decode(row, &typed) == nil && isKnown([]byte(typed.Type))
}

// Content is the parts of a message. A message that is a plain string has one part.
type Content []Part

// Part is a text or a call of a tool.
type Part struct {
	Type, ID, Name, Text string
	// Input and Arguments stay undecoded, because each tool has its own.
	Input, Arguments jsontext.Value
}

// UnmarshalJSONFrom takes a string or a list of parts.
func (c *Content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]Part)(c))
	}
	*c = make(Content, 1)
	return json.UnmarshalDecode(decoder, &(*c)[0].Text)
}

// Typed returns the first text that the user wrote. Agents put what they add themselves in tags.
func (c Content) Typed() string {
	for _, part := range c {
		if text := strings.TrimSpace(part.Text); text != "" && text[0] != '<' {
			return text
		}
	}
	return ""
}

// Between returns the text between the first opening and the closing that follows it, or "".
func Between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inner, _, isClosed := strings.Cut(rest, closing)
	if !isClosed {
		return ""
	}
	return inner
}

// XMLNames returns the names in a catalog of the layout that several agents share.
func XMLNames(text string) (names []string) {
	for entry := range strings.SplitSeq(Between(text, "<available_skills>\n", "</available_skills>"), "</skill>") {
		if name := Between(entry, "<name>", "</name>"); name != "" {
			names = append(names, html.UnescapeString(name))
		}
	}
	return names
}

// IsSkillFile reports whether a logged path, of any system, is that of a skill.
func IsSkillFile(path string) bool {
	return strings.HasSuffix(path, "/SKILL.md") || strings.HasSuffix(path, `\SKILL.md`)
}
