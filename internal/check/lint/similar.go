package lint

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// Comparing every pair would be quadratic. MinHash over pairs of words brings
// likely ones together, and only those are compared: with 16 bands of two
// hashes, fewer than one in a thousand near-identical pairs is missed.
const (
	bands        = 16
	mostCompared = 8
	// alike is the share of their words that two descriptions must have in common.
	alike = 0.8
)

type sketch struct {
	words []uint32 // sorted, each once
	// bands ends with one for all the words, which brings equal descriptions together among many of one template.
	bands   [bands + 1]uint32
	phrases []string
}

func sketchOf(skill *model.Skill) *sketch {
	if query.IsManual(skill) {
		return nil
	}
	s := &sketch{words: make([]uint32, 0, len(skill.Description)/5), phrases: claimedPhrases(skill.Description)}
	var least [2 * bands]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	hash, previous := fnv.New64a(), uint64(0)
	for word := range strings.FieldsFuncSeq(strings.ToLower(skill.Description), separatesWords) {
		hash.Reset()
		hash.Write([]byte(word))
		pair := hash.Sum64() ^ previous*31
		previous = hash.Sum64()
		s.words = append(s.words, uint32(previous))
		for i := range least {
			pair = (pair ^ pair>>29) * 0x9e3779b97f4a7c15
			least[i] = min(least[i], pair)
		}
	}
	slices.Sort(s.words)
	s.words = slices.Compact(s.words)
	for i := range bands {
		s.bands[i] = uint32(least[2*i] ^ least[2*i+1]*31)
	}
	for _, word := range s.words {
		s.bands[bands] += word
	}
	return s
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }

func (s *sketch) resembles(other *sketch) bool {
	shared, rest := 0, other.words
	for _, word := range s.words {
		for len(rest) > 0 && rest[0] < word {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0] == word {
			shared++
		}
	}
	return shared > 0 && float64(shared) >= alike*float64(len(s.words)+len(other.words)-shared)
}

// twin is two descriptions that a model may confuse, by their places in a list.
type twin struct {
	earlier, later int
	// phrases are those that both claim. There are none if the descriptions are alike as a whole.
	phrases []string
}

// twinsAmong returns the descriptions that are alike, and then the others that share a phrase.
func twinsAmong(entries []*checked) []twin {
	pairs := lookalikesAmong(entries)
	isPaired := map[int]bool{}
	for _, pair := range pairs {
		isPaired[pair.later] = true
	}
	return append(pairs, slices.DeleteFunc(rivalsAmong(entries), func(pair twin) bool { return isPaired[pair.later] })...)
}

// lookalikesAmong pairs each entry with at most one that comes before it.
func lookalikesAmong(entries []*checked) []twin {
	var pairs []twin
	paired := make([]bool, len(entries))
	compared := map[[2]int]bool{} // similar descriptions meet in many bands
	// A key holds a band's hash in its upper half and an entry's place in its lower half, which sorts fast.
	keys := make([]uint64, 0, len(entries))
	for band := bands; band >= 0; band-- {
		keys = keys[:0]
		for i, c := range entries {
			if c.sketch != nil {
				keys = append(keys, uint64(c.sketch.bands[band])<<32|uint64(i))
			}
		}
		slices.Sort(keys)
		for n, key := range keys {
			later := int(uint32(key))
			for _, other := range slices.Backward(keys[max(0, n-mostCompared):n]) {
				if other>>32 != key>>32 || paired[later] {
					break
				}
				earlier := int(uint32(other))
				isNew := !compared[[2]int{earlier, later}]
				compared[[2]int{earlier, later}] = true
				if isNew && entries[later].looksLike(entries[earlier]) {
					pairs = append(pairs, twin{earlier: earlier, later: later})
					paired[later] = true
				}
			}
		}
	}
	return pairs
}

func checkSimilarity(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	entries := c.entries()
	for _, pair := range c.twins {
		skill, other := entries[pair.later].entry.Skill, entries[pair.earlier].entry.Skill
		if pair.phrases != nil {
			found = append(found, sharedPhrases(skill, other, pair.phrases).WithRelated(atDescription(other)))
			continue
		}
		degree := "nearly identical"
		if skill.Description == other.Description {
			degree = "identical"
		}
		message := "the description is " + degree + " to that of " + other.Name
		d := atDescription(skill).Finding(rule.DescriptionSimilar, message)
		found = append(found, d.WithRelated(atDescription(other)))
	}
	return found
}

func atDescription(skill *model.Skill) model.Range {
	return model.KeyRange(skill.Path, skill.Field("description"))
}

// findTwins is twinsAmong for entries of which some are only outlined.
func findTwins(entries []*checked) []twin {
	work.Each(len(entries), func(_ *struct{}, i int) { entries[i].addSketch() })
	return twinsAmong(entries)
}

var meanings = map[string]string{
	"name":          "the name by which the skill is listed and called.",
	"description":   "what the skill does and when to use it. The model chooses the skill by this.",
	"license":       "the licence of the skill.",
	"compatibility": "what the skill needs of its environment.",
	"allowed-tools": "the tools that the skill expects to use.",
	"metadata":      "a map of further keys, for any program.",
	"domain":        "the aspect of the output that the skill decides when skills are composed.",
	"composable":    "whether the skill may share a stage with others.",
	"yields_to":     "the domains to which the skill gives way in a composition.",
	"scope":         "the part of the output to which the skill applies, such as files.",
	"handoff":       "the work that the skill passes to other skills.",
	"consults":      "the domains or skills that the skill wants as advisers.",
}

// MeaningOf says in a sentence what a key of the frontmatter is for.
func MeaningOf(key string) string {
	switch {
	case meanings[key] != "":
		return meanings[key]
	case slices.Contains(hostKeys, key):
		return "a key that some agents add to the Agent Skills specification."
	case slices.Contains(engineKeys, key):
		return "a key that skillbench reads when it runs or exports the skill."
	case slices.Contains(knownKeys, key):
		return "a key that skillbench reads, beyond the Agent Skills specification."
	}
	return "a key that skillbench does not know."
}
