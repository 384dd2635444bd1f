// Package rank orders skills by how well the words of a request match their names and descriptions, which is all that
// an agent sees of them. It works offline. The result is a word match, and never a prediction of what a model does.
package rank

import (
	"slices"
	"sync"
)

// Entry is a skill as a catalog has it.
type Entry struct {
	Name, Description string
	// Path only tells the caller which skill is meant.
	Path string
}

// Index holds the words of a catalog. It does not change, so it may be used from many goroutines.
type Index struct {
	skills []skill
	// postings says, for each stem, how the skills have it.
	postings    map[string]*postings
	totalLength int
	// byPath has the position of each skill.
	byPath map[string]int
	// firsts remembers the answers of First for which every skill had to be scored.
	firsts sync.Map
}

type skill struct {
	Entry
	// length counts the stems that speak for the skill, and nameLength those of its name.
	length, nameLength int
}

type postings struct {
	uses []use
	// holders counts the skills for which the stem speaks.
	holders int
	// mostWorth is the most that the stem gives any skill, for a term of the weight 1.
	mostWorth float64
	isInName  bool
}

// use is how one skill has one stem.
type use struct {
	skill int32
	// count is 0 if the skill has the stem only where it says what it is not for.
	count  uint16
	inName bool
}

// nameWeight is for how many words of a description a word of the name counts.
const nameWeight = 3

// NewIndex reads a catalog.
func NewIndex(entries []Entry) *Index {
	b := builder{
		index:  &Index{skills: make([]skill, len(entries)), postings: map[string]*postings{}, byPath: map[string]int{}},
		byWord: map[string][]*postings{},
	}
	for i, entry := range entries {
		b.add(int32(i), entry)
		b.index.byPath[entry.Path] = i
	}
	b.index.measure()
	return b.index
}

// Len returns the number of skills.
func (x *Index) Len() int { return len(x.skills) }

// find returns the position of the skill with a path, or -1.
func (x *Index) find(path string) int {
	if at, isFound := x.byPath[path]; isFound {
		return at
	}
	return -1
}

type builder struct {
	index *Index
	// byWord spares stemming a word twice.
	byWord map[string][]*postings
}

func (b *builder) add(at int32, entry Entry) {
	s := &b.index.skills[at]
	s.Entry = entry
	for word := range wordsOf(entry.Name) {
		for _, list := range b.postingsOf(word) {
			if u := list.add(at, nameWeight); !u.inName {
				u.inName = true
				s.nameLength++
			}
			s.length += nameWeight
		}
	}
	for part := range clausesOf(entry.Description) {
		weight := 1
		if part.isExcluded {
			weight = 0
		}
		for word := range wordsOf(part.text) {
			for _, list := range b.postingsOf(word) {
				list.add(at, weight)
				s.length += weight
			}
		}
	}
	b.index.totalLength += s.length
}

func (b *builder) postingsOf(word string) []*postings {
	lists, isKnown := b.byWord[word]
	if isKnown {
		return lists
	}
	for _, stem := range stemsOf(word) {
		if b.index.postings[stem] == nil {
			b.index.postings[stem] = &postings{}
		}
		lists = append(lists, b.index.postings[stem])
	}
	b.byWord[word] = lists
	return lists
}

// add counts a stem for the skill that is being read, which is the last one.
func (p *postings) add(at int32, weight int) *use {
	const mostCounted = 1000
	if len(p.uses) == 0 || p.uses[len(p.uses)-1].skill != at {
		p.uses = append(p.uses, use{skill: at})
	}
	u := &p.uses[len(p.uses)-1]
	if u.count == 0 && weight > 0 {
		p.holders++
	}
	u.count = min(mostCounted, u.count+uint16(weight))
	return u
}

func (x *Index) usesOf(stem string) postings {
	if list := x.postings[stem]; list != nil {
		return *list
	}
	return postings{}
}

// KeptRivals is how many rivals a Trial keeps for each request. A place beyond that number means "or worse".
const KeptRivals = 20

// Trial ranks one skill's requests again and again while its description is edited.
// Each try costs the same however many skills there are, because only the nearest rivals are scored again.
type Trial struct {
	index *Index
	// saved is the skill as the index has it, alone. It is empty for a skill that is not in the index.
	saved    *Index
	requests []triedRequest
}

type triedRequest struct {
	terms  []term
	rivals []candidate
}

// Trial prepares requests for the skill with a path.
func (x *Index) Trial(path string, requests []string) *Trial {
	t := &Trial{index: x, saved: NewIndex(nil)}
	if at := x.find(path); at >= 0 {
		t.saved = NewIndex([]Entry{x.skills[at].Entry})
	}
	for _, request := range requests {
		ranking := x.Rank(request)
		rivals := slices.DeleteFunc(ranking.ordered, func(c candidate) bool { return c.skill.Path == path })
		rivals = slices.Clone(rivals[:min(len(rivals), KeptRivals)])
		t.requests = append(t.requests, triedRequest{terms: ranking.scale.terms, rivals: rivals})
	}
	return t
}

// Try returns the skill's standing with each request, if it had this name and description.
func (t *Trial) Try(entry Entry) []Standing {
	edited := NewIndex([]Entry{entry})
	skills := t.index.Len() - t.saved.Len() + 1
	totalLength := t.index.totalLength - t.saved.totalLength + edited.totalLength
	holders := func(stem string) int {
		return t.index.usesOf(stem).holders - t.saved.usesOf(stem).holders + edited.usesOf(stem).holders
	}
	standings := make([]Standing, len(t.requests))
	for i, request := range t.requests {
		s := newScale(request.terms, skills, totalLength, holders)
		ranking := Ranking{scale: s, ordered: s.order(slices.Concat(request.rivals, edited.candidates(request.terms)))}
		standings[i] = ranking.StandingOf(entry.Path)
	}
	return standings
}
