package lint

import (
	"slices"
	"strings"
	"sync/atomic"

	"skillbench/internal/base/work"
	"skillbench/model"
)

// findTwins is twinsAmong for entries of which some are only outlined.
func findTwins(entries []*checked) []twin {
	work.Each(len(entries), func(_ *struct{}, i int) { entries[i].addSketch() })
	return twinsAmong(entries)
}

// mayBePaired reports whether the description of one of the skills may be a twin of another entry's.
// If none is, the twins are the same at both times, and the search for them can be spared.
func mayBePaired(skills []*model.Skill, entries []*checked) bool {
	const mostComparedSingly = 16
	if len(skills) > mostComparedSingly {
		return true
	}
	var probes []probe
	for _, skill := range skills {
		if own := sketchOf(skill); own != nil {
			words := strings.FieldsFunc(strings.ToLower(skill.Description), separatesWords)
			slices.Sort(words)
			probes = append(probes, probe{path: skill.Path, sketch: own, words: slices.Compact(words)})
		}
	}
	var found atomic.Bool
	work.Each(len(entries), func(_ *struct{}, i int) {
		other := entries[i].entry.Skill
		lower := strings.ToLower(other.Description)
		if slices.ContainsFunc(probes, func(p probe) bool { return p.path != other.Path && p.meets(other, lower) }) {
			found.Store(true)
		}
	})
	return found.Load()
}

// probe is one description, to be held against thousands.
type probe struct {
	path   string
	sketch *sketch
	words  []string
}

// meets reports whether another skill's description resembles the probe's, or claims one of its phrases.
// Lower is that description in lower case. Most lack too many words to be worth a sketch.
func (p probe) meets(other *model.Skill, lower string) bool {
	mayClaim := func(phrase string) bool { return holdsMost(lower, strings.Fields(phrase), 1) }
	if !holdsMost(lower, p.words, alike) && !slices.ContainsFunc(p.sketch.phrases, mayClaim) {
		return false
	}
	theirs := sketchOf(other)
	isClaimed := func(phrase string) bool { return slices.Contains(p.sketch.phrases, phrase) }
	return theirs != nil && (p.sketch.resembles(theirs) || slices.ContainsFunc(theirs.phrases, isClaimed))
}

// holdsMost reports whether at least a share of the words stand somewhere in a text.
func holdsMost(text string, words []string, share float64) bool {
	held := len(words)
	for _, word := range words {
		if !strings.Contains(text, word) {
			held--
		}
		if float64(held) < share*float64(len(words)) {
			return false
		}
	}
	return true
}
