package live

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/preview"
)

// aroundCatalog is the name of a Difference in the text before or after the catalog's entries.
const aroundCatalog = "the text around the catalog"

// wire is the strings of a recorded request, with a NUL between them.
type wire string

func wireOf(request []byte) wire {
	var all strings.Builder
	tokens := json.NewDecoder(bytes.NewReader(request))
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		if text, isText := token.(string); isText {
			all.WriteString(text + "\x00")
		}
	}
	return wire(all.String())
}

// find returns the first place from an offset at which a text stands, or -1. A placeholder fits any bytes of its size.
func (w wire) find(text preview.Text, from int) int {
	for len(text) > 0 && (text[0].Origin == preview.Placeholder || text[0].Text == "") {
		text = text[1:]
	}
	if len(text) == 0 {
		return from
	}
	for {
		at := strings.Index(string(w[from:]), text[0].Text)
		if at < 0 {
			return -1
		}
		if from += at; w[from:].startsWith(text) {
			return from
		}
		from++
	}
}

func (w wire) startsWith(text preview.Text) bool {
	for i, segment := range text {
		switch {
		case segment.Origin != preview.Placeholder && strings.HasPrefix(string(w), segment.Text):
			w = w[len(segment.Text):]
		case segment.Origin != preview.Placeholder || segment.Size > len(w):
			return false
		case segment.Size == 0:
			return w.find(text[i+1:], 0) >= 0
		default:
			w = w[segment.Size:]
		}
	}
	return true
}

// inPlaceOf returns what stands where a text was expected, as far as the longest of its first lines shows the place.
func (w wire) inPlaceOf(text preview.Text) string {
	const mostTried = 5
	lines := strings.SplitN(text.String(), "\n", mostTried+1)
	offset, anchor, before := 0, "", 0
	for _, line := range lines[:min(len(lines), mostTried)] {
		if len(line) > len(anchor) && strings.Contains(string(w), line) {
			anchor, before = line, offset
		}
		offset += len(line) + len("\n")
	}
	if anchor == "" {
		return ""
	}
	at := strings.Index(string(w), anchor)
	start := max(at-before, strings.LastIndexByte(string(w[:at]), 0)+1)
	found, _, _ := strings.Cut(string(w[start:min(len(w), start+survey.SizeOf(text))]), "\x00")
	return strings.ToValidUTF8(found, "")
}

// compareRequest returns where a recorded request differs from ours, apart from the catalog's entries. It also counts
// the user's files in ours. Copied are the files that the agent was given.
func compareRequest(
	view *survey.View, ours *survey.Request, sent wire, copied []string,
) (found []Difference, files int) {
	isSent := map[string]bool{}
	last := 0
	for _, part := range ours.Parts {
		texts, name := []preview.Text{part.Text}, view.Env.Short(part.Path)
		switch part.Kind {
		case survey.SkillCatalog:
			texts, name = frameOf(view, part.Text), aroundCatalog
		case survey.Instructions, survey.Import, survey.Rule, survey.SubagentEntry:
			isSent[paths.Real(part.Path)] = true
		default:
			continue
		}
		for _, text := range texts {
			at := sent.find(text, last)
			if at < 0 {
				at = sent.find(text, 0)
			}
			// The order of a request's strings is JSON's, and the file system decides that of rules.
			isOrdered := part.Kind == survey.Instructions || part.Kind == survey.Import
			switch {
			case at < 0:
				found = append(found, Difference{Name: name, Ours: text.String(), Real: sent.inPlaceOf(text)})
			case isOrdered && at < last && !strings.Contains(string(sent[at:last]), "\x00"):
				found = append(found, Difference{Name: name, Ours: text.String(), Real: "<the same text, but earlier>"})
			case isOrdered:
				last = at
			}
		}
	}
	var shown strings.Builder
	for _, part := range ours.Parts {
		shown.WriteString(part.Text.String())
	}
	slices.Sort(copied)
	for _, path := range slices.Compact(copied) {
		if line := telltale(path, sent, shown.String()); !isSent[path] && line != "" {
			found = append(found, Difference{Name: view.Env.Short(path), Real: line})
		}
	}
	return found, len(isSent)
}

// frameOf returns the text before a catalog's first entry, and that after its last.
func frameOf(view *survey.View, catalog preview.Text) []preview.Text {
	isEntry := map[preview.Segment]bool{}
	for _, c := range slices.Concat(view.Skills, view.Builtins) {
		for _, segment := range c.Entry {
			isEntry[segment] = true
		}
	}
	first, end := len(catalog), len(catalog)
	for i, segment := range catalog {
		if isEntry[segment] {
			first, end = min(first, i), i+1
		}
	}
	return []preview.Text{catalog[:first], catalog[end:]}
}

// telltale returns a file's description or longest line if the agent has sent it and skillbench does not show it.
func telltale(path string, sent wire, shown string) string {
	const shortest = 16 // A shorter text could be the agent's own.
	longest, description := "", ""
	for line := range strings.Lines(textfile.TextOf(path)) {
		line = strings.TrimSpace(line)
		if value, isDescription := strings.CutPrefix(line, "description"); isDescription && description == "" {
			description = strings.Trim(value, ` :="'`)
		} else if len(line) > len(longest) {
			longest = line
		}
	}
	for _, text := range []string{description, longest} {
		if len(text) >= shortest && strings.Contains(string(sent), text) && !strings.Contains(shown, text) {
			return text
		}
	}
	return ""
}
