package baked

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// GoneError says that skills which the expression calls are no longer found.
type GoneError struct{ Names []string }

func (e GoneError) Error() string {
	if len(e.Names) == 1 {
		return "its source " + e.Names[0] + " is not found"
	}
	return "its sources " + words.And(e.Names) + " are not found"
}

// Plan plans the record's expression again, in a snapshot from Arrange. Each name means the skill that it meant at
// the bake, even if a newer skill has a better claim to it.
func (r Record) Plan(s *layers.Snapshot) (*sip.Plan, error) {
	catalog := pinned{Snapshot: s, skills: map[string]*model.Skill{}}
	for _, source := range r.Sources {
		for _, name := range source.CalledAs {
			catalog.skills[name] = findAgain(s, source.Name)
		}
	}
	return sip.Compose(r.Expression, catalog)
}

// findAgain takes no other skill for the one that is named, though that may have entered or left a plugin.
func findAgain(s *layers.Snapshot, fullName string) *model.Skill {
	if skill, _ := s.Lookup(fullName); skill != nil && (skill.FullName() == fullName || skill.OwnName() == fullName) {
		return skill
	}
	if entry := s.Entry(withoutPlugin(fullName)); entry != nil && entry.Skill.Plugin == "" {
		return entry.Skill
	}
	return nil
}

func withoutPlugin(name string) string {
	if _, own, qualified := strings.Cut(name, ":"); qualified {
		return own
	}
	return name
}

// pinned is a catalog in which some names are settled beforehand.
type pinned struct {
	*layers.Snapshot
	skills map[string]*model.Skill
}

// Find implements sip.Catalog.
func (p pinned) Find(name string) (*model.Skill, model.FoundBy, error) {
	if skill := p.skills[name]; skill != nil {
		return skill, model.ByName, nil
	}
	return p.Snapshot.Find(name)
}

// Changes says in what the sources of today differ from those of the record. It is empty for a fresh bake.
func (r Record) Changes(today []Source) []string {
	var changes []string
	recorded := slices.Clone(r.Sources)
	for _, source := range today {
		now := source.Fingerprint
		i := slices.IndexFunc(recorded, func(f Fingerprint) bool { return f.Name == now.Name })
		if i < 0 {
			isSame := func(f Fingerprint) bool { return withoutPlugin(f.Name) == withoutPlugin(now.Name) }
			i = slices.IndexFunc(recorded, isSame)
		}
		if i < 0 {
			changes = append(changes, now.Name+" has joined the composition")
			continue
		}
		if was := recorded[i]; was.From != "" && was.From != now.From && was.Text != now.Text {
			changes = append(changes, fmt.Sprintf("%s comes from %s, and no longer from %s", now.Name, now.From, was.From))
		}
		if parts := differences(recorded[i], now); parts != nil {
			changes = append(changes, fmt.Sprintf("the %s of %s changed", words.And(parts), now.Name))
		}
		recorded = slices.Delete(recorded, i, i+1)
	}
	for _, source := range recorded {
		changes = append(changes, source.Name+" has left the composition")
	}
	return changes
}

func differences(was, now Fingerprint) (parts []string) {
	if was.Text != now.Text {
		parts = append(parts, "text")
	}
	if was.Files != now.Files {
		parts = append(parts, "files")
	}
	if was.Domain != now.Domain {
		parts = append(parts, "domain")
	}
	if was.Rulings != now.Rulings {
		parts = append(parts, "rulings")
	}
	// A view of only part of a collection may not reach the licence, which is no change.
	if was.Licenses != now.Licenses && now.Licenses != "" {
		parts = append(parts, "licence")
	}
	return parts
}

// ChangesIn is Changes for the sources that the expression has in a snapshot.
func (r Record) ChangesIn(s *layers.Snapshot) ([]string, error) {
	s, err := r.Arrange(s)
	if err != nil {
		return nil, err
	}
	plan, err := r.Plan(s)
	if err != nil {
		return nil, err
	}
	sources, err := Sources(s, plan)
	if err != nil {
		return nil, err
	}
	return r.Changes(sources), nil
}
