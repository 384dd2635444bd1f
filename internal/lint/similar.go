package lint

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/parallel"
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
	bands [bands]uint32
}

func sketchOf(description string) sketch {
	var s sketch
	var least [2 * bands]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	hash, previous := fnv.New64a(), uint64(0)
	for word := range strings.FieldsFuncSeq(strings.ToLower(description), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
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

func (s sketch) resembles(other sketch) bool {
	shared := 0
	for _, word := range s.words {
		if _, found := slices.BinarySearch(other.words, word); found {
			shared++
		}
	}
	return shared > 0 && float64(shared) >= alike*float64(len(s.words)+len(other.words)-shared)
}

func similarDescriptions(skills []*model.Skill) []model.Diagnostic {
	sketches := make([]sketch, len(skills))
	parallel.Each(len(skills), func(_ *struct{}, i int) { sketches[i] = sketchOf(skills[i].Description) })
	twins := make([]*model.Skill, len(skills))
	keys := make([]uint64, len(skills)) // a band's hash, then the skill's number
	for band := range bands {
		for i := range skills {
			keys[i] = uint64(sketches[i].bands[band])<<32 | uint64(i)
		}
		slices.Sort(keys)
		for n, key := range keys {
			i := uint32(key)
			for m := n - 1; m >= max(0, n-mostCompared) && keys[m]>>32 == key>>32 && twins[i] == nil; m-- {
				if j := uint32(keys[m]); skills[i].Name != skills[j].Name && sketches[i].resembles(sketches[j]) {
					twins[i] = skills[j]
				}
			}
		}
	}
	var found []model.Diagnostic
	for i, twin := range twins {
		if twin != nil {
			degree := map[bool]string{true: "identical", false: "nearly identical"}[twin.Description == skills[i].Description]
			found = append(found, findingAtKey("description-similar", skills[i], "description", "the description is "+degree+" to that of "+twin.Name))
		}
	}
	return found
}
