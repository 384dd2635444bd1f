package launch

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"skillbench/internal/base/work"
)

// Entry is one skill of a catalog.
type Entry struct{ Name, Text string }

// Layout is how an agent writes its catalog.
type Layout struct {
	// Listing finds the entries, in its first group, and Entry finds one of them, with the name in its first group.
	Listing, Entry func() *regexp.Regexp
	// Names, if set, finds the skills that come after the entries with only their names.
	Names func() *regexp.Regexp
}

// XMLLayout is that of the agents that follow the Agent Skills reference format.
var XMLLayout = Layout{
	Listing: work.LazyRegexp(`(?s)<available_skills>\n(\s*(?:<skill>\n|Additional ).*)</available_skills>`),
	Entry:   work.LazyRegexp(`(?s) *<skill>\n *<name>(.*?)</name>\n.*?</location>\n *</skill>`),
}

// EntriesIn returns the entries of the first catalog among the texts of a request.
func (l Layout) EntriesIn(request []byte) []Entry {
	tokens := json.NewDecoder(bytes.NewReader(request))
	for {
		token, err := tokens.Token()
		if err != nil {
			return nil
		}
		text, _ := token.(string)
		if listing := l.Listing().FindStringSubmatch(text); listing != nil {
			return l.split(listing[1])
		}
	}
}

func (l Layout) split(listing string) []Entry {
	var entries []Entry
	for _, match := range l.Entry().FindAllStringSubmatch(listing, -1) {
		entries = append(entries, Entry{Name: match[1], Text: match[0]})
	}
	if l.Names == nil {
		return entries
	}
	if match := l.Names().FindStringSubmatch(listing); match != nil {
		for name := range strings.SplitSeq(match[1], ", ") {
			entries = append(entries, Entry{Name: name, Text: name})
		}
	}
	return entries
}
