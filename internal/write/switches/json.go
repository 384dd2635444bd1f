package switches

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"skillbench/internal/agents/survey"
)

// part is a member of an object, or an item of a list. For an item, name is the value too.
type part struct{ name, value hujson.Value }

func partsOf(holder hujson.Value) (parts []part) {
	switch holder := holder.Value.(type) {
	case *hujson.Object:
		for _, member := range holder.Members {
			parts = append(parts, part{name: member.Name, value: member.Value})
		}
	case *hujson.Array:
		for _, item := range holder.Elements {
			parts = append(parts, part{name: item, value: item})
		}
	}
	return parts
}

// textOf returns "" for a value that is no string.
func textOf(value hujson.Value) string {
	if literal, isLiteral := value.Value.(hujson.Literal); isLiteral && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

// spot is how far a setting's keys lead into a file.
type spot struct {
	// holder is the value that the first depth keys lead to. It is misshapen if it cannot hold the next key.
	holder      hujson.Value
	depth       int
	isMisshapen bool
	// index is that of the setting among the holder's parts, or -1.
	index int
}

// emptyAt returns the empty form of the value that the first depth keys of a setting lead to.
func emptyAt(s survey.Setting, depth int) string {
	if s.Syntax == survey.JSONItem && depth == len(s.Keys)-1 {
		return "[]"
	}
	return "{}"
}

// parse is the one reader of settings that are to be changed. It takes all that an agent's view takes.
func parse(text string) (hujson.Value, error) {
	var object map[string]json.RawMessage
	if survey.FromJSON([]byte(text), &object) != nil { // This also refuses a nesting that is too deep for hujson.
		return hujson.Value{}, errInvalid
	}
	return hujson.Parse([]byte(text + "\n")) // A comment on the last line needs a line feed.
}

// Entry is an item of a list of switches, or a key of an object of switches with its value.
type Entry struct {
	Text, Value string
	// The text's quotes go from Start to End, and the whole entry goes on to Last.
	Start, End, Last int
}

// EntriesAt returns the entries of each list or object at the place of a switch in a file of JSON.
func EntriesAt(text string, s survey.Switch) (lists [][]Entry, err error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	for _, holder := range valuesAt(root, strings.Split(s.At, "/")) {
		var entries []Entry
		for _, p := range partsOf(holder) {
			entry := Entry{Text: textOf(p.name), Start: p.name.StartOffset, End: p.name.EndOffset}
			entry.Last = p.value.EndOffset
			if holder.Value.Kind() == '{' {
				entry.Value = textOf(p.value)
			}
			entries = append(entries, entry)
		}
		lists = append(lists, entries)
	}
	return lists, nil
}

// valuesAt follows keys, of which * stands for every key.
func valuesAt(value hujson.Value, keys []string) (found []hujson.Value) {
	if len(keys) == 0 {
		return []hujson.Value{value}
	}
	for _, p := range partsOf(value) {
		if value.Value.Kind() == '{' && (keys[0] == "*" || textOf(p.name) == keys[0]) {
			found = append(found, valuesAt(p.value, keys[1:])...)
		}
	}
	return found
}

func locate(text string, s survey.Setting) (spot, error) {
	holder, err := parse(text)
	if err != nil {
		return spot{}, err
	}
	for depth := 0; ; depth++ {
		at := spot{holder: holder, depth: depth, index: -1}
		if at.isMisshapen = byte(holder.Value.Kind()) != emptyAt(s, depth)[0]; at.isMisshapen {
			return at, nil
		}
		isLast := depth == len(s.Keys)-1
		parts := partsOf(holder)
		for i, p := range parts { // Of two equal keys, the last counts.
			name := textOf(p.name)
			if name == s.Keys[depth] || isLast && s.FoldsCase && strings.EqualFold(name, s.Keys[depth]) {
				at.index = i
			}
		}
		if isLast || at.index < 0 {
			return at, nil
		}
		holder = parts[at.index].value
	}
}

func jsonValue(text string, s survey.Setting) (string, error) {
	if strings.Trim(text, blanks) == "" {
		return "", nil
	}
	at, err := locate(text, s)
	if err != nil || at.index < 0 {
		return "", err
	}
	if s.Syntax == survey.JSONItem {
		return survey.Listed, nil
	}
	value := partsOf(at.holder)[at.index].value
	return text[value.StartOffset:value.EndOffset], nil
}

// setInJSON takes one step at a time, and reads the text again after each.
func setInJSON(text, lineEnd string, s survey.Setting) (string, error) {
	if strings.Trim(text, blanks) == "" {
		text = "{}" + lineEnd
	}
	for {
		at, err := locate(text, s)
		if err != nil {
			return "", err
		}
		key := quoted(s.Keys[at.depth])
		switch {
		case s.Value == "" && at.index < 0:
			return text, nil
		case s.Value == "":
			text = withoutPart(text, at.holder, at.index)
		case at.isMisshapen:
			if text, err = reshaped(text, at, s); err != nil {
				return "", err
			}
		case at.index >= 0:
			value := partsOf(at.holder)[at.index].value
			return text[:value.StartOffset] + s.Value + text[value.EndOffset:], nil
		case at.depth < len(s.Keys)-1:
			text = withPart(text, lineEnd, at.holder, key+": "+emptyAt(s, at.depth+1))
		case s.Syntax == survey.JSONItem:
			return withPart(text, lineEnd, at.holder, key), nil
		default:
			return withPart(text, lineEnd, at.holder, key+": "+s.Value), nil
		}
	}
}

// reshaped makes a holder of a null, or of a word that stands for all keys.
func reshaped(text string, at spot, s survey.Setting) (string, error) {
	start, end := at.holder.StartOffset, at.holder.EndOffset
	switch kind := at.holder.Value.Kind(); {
	case kind == 'n':
		return text[:start] + emptyAt(s, at.depth) + text[end:], nil
	case kind == '"' && s.WordMeansAll:
		return text[:start] + `{"*": ` + text[start:end] + "}" + text[end:], nil
	}
	const format = "the value of %s is not written as %s; mend it, and try again"
	return "", fmt.Errorf(format, strings.Join(s.Keys[:at.depth], "."), emptyAt(s, at.depth))
}

// quoted returns a string as JSON and TOML write it.
func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always has a JSON form.
	return strings.TrimSpace(out.String())
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentStep returns the indent of the first key that has one.
func indentStep(text string) string {
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// withPart adds a part at the end of a holder, in the layout of the others. A comment stays on its line.
func withPart(text, lineEnd string, holder hujson.Value, added string) string {
	closing := holder.EndOffset - 1
	end := len(strings.TrimRight(text[:closing], blanks))
	parts := partsOf(holder)
	if len(parts) == 0 {
		isOnOneLine := !strings.ContainsAny(strings.Trim(text, blanks), "\r\n")
		if isOnOneLine && strings.Contains(text, `"`) {
			return text[:closing] + added + text[closing:]
		}
		indent := lineEnd + indentAt(text, holder.StartOffset)
		return text[:end] + indent + cmp.Or(indentStep(text), "  ") + added + indent + text[closing:]
	}
	last := parts[len(parts)-1]
	after := last.value.EndOffset
	if lineStart(text, last.name.StartOffset) <= holder.StartOffset || lineStart(text, closing) <= end {
		return text[:after] + ", " + added + text[after:]
	}
	added = lineEnd + indentAt(text, last.name.StartOffset) + added
	end += strings.IndexAny(text[end:], "\r\n")
	if hasTrailingComma(last) {
		return text[:end] + added + "," + text[end:]
	}
	return text[:after] + "," + text[after:end] + added + text[end:]
}

// hasTrailingComma is for the last part of a holder, of which hujson keeps what follows only if that ends in a comma.
func hasTrailingComma(last part) bool { return last.value.AfterExtra != nil }

func commaAfter(p part) int { return p.value.EndOffset + len(p.value.AfterExtra) }

// withoutPart takes out a part with its comma, and its line if nothing else stands there.
func withoutPart(text string, holder hujson.Value, index int) string {
	parts := partsOf(holder)
	gone := parts[index]
	start := gone.name.StartOffset
	before, after := text[:start], text[gone.value.EndOffset:]
	if index < len(parts)-1 || hasTrailingComma(gone) {
		after = text[gone.value.EndOffset:commaAfter(gone)] + strings.TrimLeft(text[commaAfter(gone)+1:], " \t")
	} else if index > 0 {
		comma := commaAfter(parts[index-1])
		before = text[:comma] + text[comma+1:start]
		if lineStart(text, start) <= comma {
			before = strings.TrimRight(before, " \t")
		}
	}
	trimmed, rest := strings.TrimRight(before, blanks), strings.TrimLeft(after, blanks)
	if len(trimmed) == holder.StartOffset+1 && len(rest) == len(text)-holder.EndOffset+1 {
		return trimmed + rest
	}
	bare := strings.TrimRight(before, " \t")
	restOfLine := strings.TrimLeft(after, " \t")
	if lineStart(bare, len(bare)) == len(bare) && strings.IndexAny(restOfLine, "\r\n") == 0 {
		return bare + strings.TrimPrefix(strings.TrimPrefix(restOfLine, "\r"), "\n")
	}
	return before + after
}
