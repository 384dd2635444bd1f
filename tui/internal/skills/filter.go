package skills

import (
	"slices"
	"strings"
	"sync"

	"github.com/sahilm/fuzzy"

	"skillbench/layers"
)

// match is an entry that passed the filter, with the bytes of its name that did.
type match struct {
	entry   *layers.Entry
	offsets []int
}

// haystack is the entries of one snapshot. It keeps their texts in lower case,
// which every key would otherwise convert again.
type haystack struct {
	entries []*layers.Entry
	lower   func() []lowered
}

type lowered struct{ name, description string }

func newHaystack(entries []*layers.Entry) haystack {
	return haystack{entries: entries, lower: sync.OnceValue(func() []lowered {
		all := make([]lowered, len(entries))
		// Copies that are made in a row lie side by side, and are read several times faster.
		for i, entry := range entries {
			all[i].name = strings.Clone(strings.ToLower(entry.Skill.Name))
		}
		for i, entry := range entries {
			all[i].description = strings.ToLower(entry.Skill.Description)
		}
		return all
	})}
}

// filter ranks the names that fit query fuzzily, and then adds the skills
// whose labels or description have each of its words. Capitals match only capitals.
func (h haystack) filter(query string) []match {
	anyCase := query == strings.ToLower(query)
	words := strings.Fields(query)
	var named entryNames
	var described []match
	for i, lower := range h.lower() {
		entry, texts := h.entries[i], lower
		if !anyCase {
			texts = lowered{name: entry.Skill.Name, description: entry.Skill.Description}
		}
		lacks := func(word string) bool {
			return !describes(entry, word, texts) && (anyCase || !describes(entry, word, lower))
		}
		if hasInOrder(texts.name, query) {
			named = append(named, entry)
		} else if !slices.ContainsFunc(words, lacks) {
			described = append(described, match{entry: entry})
		}
	}
	return append(named.ranked(query), described...)
}

type entryNames []*layers.Entry

func (e entryNames) String(i int) string { return e[i].Skill.Name }

func (e entryNames) Len() int { return len(e) }

func (e entryNames) ranked(query string) []match {
	found := fuzzy.FindFromNoSort(query, e)
	slices.SortFunc(found, func(a, b fuzzy.Match) int {
		if a.Score != b.Score {
			return b.Score - a.Score
		}
		return a.Index - b.Index
	})
	matches := make([]match, len(found))
	for i, m := range found {
		matches[i] = match{entry: e[m.Index], offsets: m.MatchedIndexes}
	}
	return matches
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(text, letter)
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}

func describes(entry *layers.Entry, word string, texts lowered) bool {
	const shortest = 3 // Fewer letters would match every description.
	if len(word) < shortest {
		return false
	}
	switch word {
	case string(layers.Project), string(layers.Pack), string(layers.Bundled):
		return word == string(entry.Layer)
	case string(entry.Skill.SIP.Domain):
		return true
	case "broken":
		return entry.Skill.Broken()
	case "masks":
		return len(entry.Masked) > 0
	}
	return strings.Contains(texts.name, word) || strings.Contains(texts.description, word)
}
