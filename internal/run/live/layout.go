package live

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"skillbench/internal/base/work"
)

// entry is one skill of a catalog.
type entry struct{ name, text string }

// layout is how an agent writes its catalog.
type layout struct {
	// listing finds the entries, in its first group, and entry finds one of them, with the name in its first group.
	listing, entry func() *regexp.Regexp
	// names, if set, finds the skills that come after the entries with only their names.
	names func() *regexp.Regexp
}

var (
	xmlListing = work.LazyRegexp(`(?s)<available_skills>\n(\s*(?:<skill>\n|Additional ).*)</available_skills>`)
	xmlLayout  = layout{
		listing: xmlListing,
		entry:   work.LazyRegexp(`(?s) *<skill>\n *<name>(.*?)</name>\n.*?</location>\n *</skill>`),
	}
	copilotLayout = layout{
		listing: xmlListing,
		entry:   xmlLayout.entry,
		names:   work.LazyRegexp(`(?m)^Additional skills available[^:]*: (.*?)(?:\.\.\. and \d+ more)?\n\z`),
	}
	// Only one of Claude Code's own skills can have an entry of several lines.
	claudeLayout = layout{
		listing: work.LazyRegexp(`Skill tool:\n\n((?:[^<\n].*\n?)+)`),
		entry:   work.LazyRegexp(`(?m)^- (.+?)(?: \(\S+\))?(?:: .*|:)?$(?:\n[^-\n].*)*`),
	}
	codexLayout = layout{
		listing: work.LazyRegexp(`### Available skills\n((?:- .*\n)+)`),
		entry:   work.LazyRegexp(`(?m)^- (.+?): .*`),
	}
)

// entriesIn returns the entries of the first catalog among the texts of a request.
func (l layout) entriesIn(request []byte) []entry {
	tokens := json.NewDecoder(bytes.NewReader(request))
	for {
		token, err := tokens.Token()
		if err != nil {
			return nil
		}
		text, _ := token.(string)
		if listing := l.listing().FindStringSubmatch(text); listing != nil {
			return l.split(listing[1])
		}
	}
}

func (l layout) split(listing string) []entry {
	var entries []entry
	for _, match := range l.entry().FindAllStringSubmatch(listing, -1) {
		entries = append(entries, entry{name: match[1], text: match[0]})
	}
	if l.names == nil {
		return entries
	}
	if match := l.names().FindStringSubmatch(listing); match != nil {
		for name := range strings.SplitSeq(match[1], ", ") {
			entries = append(entries, entry{name: name, text: name})
		}
	}
	return entries
}
