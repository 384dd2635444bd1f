package skills

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"skillbench/layers"
)

// match is an entry that passed the filter, with the bytes of its name that did.
type match struct {
	entry   *layers.Entry
	offsets []int
}

type entryNames []*layers.Entry

func (e entryNames) String(i int) string { return e[i].Skill.Name }

func (e entryNames) Len() int { return len(e) }

// filter ranks the names that fit query fuzzily, and then adds the skills
// whose labels or description have each of its words. Capitals match only capitals.
func filter(entries []*layers.Entry, query string) []match {
	lower := strings.ToLower(query)
	var matches []match
	named := make([]bool, len(entries))
	for _, m := range fuzzy.FindFrom(query, entryNames(entries)) {
		if query == lower || hasInOrder(m.Str, query) {
			matches, named[m.Index] = append(matches, match{entries[m.Index], m.MatchedIndexes}), true
		}
	}
	words := strings.Fields(query)
	for i, entry := range entries {
		if !named[i] && !slices.ContainsFunc(words, func(word string) bool { return !describes(entry, word) }) {
			matches = append(matches, match{entry: entry})
		}
	}
	return matches
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}

func describes(entry *layers.Entry, word string) bool {
	const shortest = 3 // fewer letters are in every description
	skill := entry.Skill
	switch word {
	case string(layers.Project), string(layers.Pack), string(layers.Bundled):
		return word == string(entry.Layer)
	case string(skill.SIP.Domain):
		return true
	case "broken":
		return skill.Broken()
	case "masks":
		return len(entry.Masked) > 0
	}
	if len(word) < shortest {
		return false
	}
	return strings.Contains(skill.Name, word) || strings.Contains(skill.Description, word) ||
		word == strings.ToLower(word) && strings.Contains(strings.ToLower(skill.Description), word)
}
