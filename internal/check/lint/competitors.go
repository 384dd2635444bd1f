package lint

import (
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Competitors are two skills that a model may choose for the same request.
type Competitors struct {
	Earlier, Later *model.Skill
	// Phrases are those that both descriptions claim. There are none if the descriptions are alike as a whole.
	Phrases []string
}

// CompetitorsIn returns the pairs of descriptions that lint reports, a few at most for each skill. It reads no file.
func CompetitorsIn(s *layers.Snapshot) []Competitors {
	entries := outlines(s)
	var found []Competitors
	for _, pair := range findTwins(entries) {
		found = append(found, Competitors{
			Earlier: entries[pair.earlier].entry.Skill,
			Later:   entries[pair.later].entry.Skill,
			Phrases: pair.phrases,
		})
	}
	return found
}

// LinkCatalog returns a catalog in which the links of every skill can be resolved in linear time.
func LinkCatalog(s *layers.Snapshot) sip.Catalog { return linkCatalog{Snapshot: s} }
