package lint

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode"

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
	name  string
	words []uint32 // sorted, each once
	bands [bands]uint32
}

func sketchOf(skill *model.Skill) *sketch {
	s := &sketch{name: skill.Name, words: make([]uint32, 0, len(skill.Description)/5)}
	var least [2 * bands]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	hash, previous := fnv.New64a(), uint64(0)
	for word := range strings.FieldsFuncSeq(strings.ToLower(skill.Description), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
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
	for i := range s.bands {
		s.bands[i] = uint32(least[2*i] ^ least[2*i+1]*31)
	}
	return s
}

func (s *sketch) resembles(other *sketch) bool {
	shared := 0
	for _, word := range s.words {
		if _, found := slices.BinarySearch(other.words, word); found {
			shared++
		}
	}
	return shared > 0 && float64(shared) >= alike*float64(len(s.words)+len(other.words)-shared)
}

// twin is two descriptions that are alike, by their places in a list.
type twin struct{ earlier, later int }

// twins pairs each sketch with at most one that comes before it.
func twins(sketches []*sketch) []twin {
	var pairs []twin
	paired := make([]bool, len(sketches))
	keys := make([]uint64, len(sketches)) // a band's hash, then the sketch's number
	for band := range bands {
		for i, s := range sketches {
			keys[i] = uint64(s.bands[band])<<32 | uint64(i)
		}
		slices.Sort(keys)
		for n, key := range keys {
			i := int(uint32(key))
			for m := n - 1; m >= max(0, n-mostCompared) && keys[m]>>32 == key>>32 && !paired[i]; m-- {
				if j := int(uint32(keys[m])); sketches[i].name != sketches[j].name && sketches[i].resembles(sketches[j]) {
					pairs, paired[i] = append(pairs, twin{j, i}), true
				}
			}
		}
	}
	return pairs
}

func similarity(skill, to *model.Skill) model.Diagnostic {
	degree := "nearly identical"
	if skill.Description == to.Description {
		degree = "identical"
	}
	return findingAtKey("description-similar", skill, "description", "the description is "+degree+" to that of "+to.Name)
}
