package calls

import (
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// nameIndex is what a Resolver knows of all skills.
type nameIndex struct {
	// called leads from each name that calls a skill to the skills that have it.
	called map[string][]*model.Skill
	// plugins holds the folders of the plugins of each name.
	plugins map[string][]string
	// byWord leads from a word to the skills whose names have it. Bundled skills are left out.
	byWord map[string][]*model.Skill
	// described holds the slash commands that descriptions speak of.
	described func() map[string]*model.Skill
	// likeliest remembers the searches for a name that was meant.
	likeliest sync.Map
}

func indexNames(snapshots []*layers.Snapshot) *nameIndex {
	x := &nameIndex{
		called:    make(map[string][]*model.Skill, len(snapshots[0].Entries())),
		plugins:   map[string][]string{},
		byWord:    map[string][]*model.Skill{},
		described: sync.OnceValue(func() map[string]*model.Skill { return describedCommands(snapshots) }),
	}
	for _, s := range snapshots {
		x.addAll(s)
	}
	return x
}

func (x *nameIndex) addAll(s *layers.Snapshot) {
	byPath := make(map[string]*model.Skill, len(s.Entries()))
	for _, entry := range s.Entries() {
		skill := entry.Skill
		if skill.IsProtocol() {
			continue
		}
		for _, c := range entry.Copies() {
			byPath[c.Skill.Path] = skill
			x.add(c.Skill.FullName(), skill)
			x.add(c.Skill.Folder(), skill)
		}
		for _, name := range append(skill.Aliases(), skill.OwnName()) {
			x.add(name, skill)
		}
		for _, word := range wordsOf(skill.OwnName()) {
			if !skill.Bundled() {
				x.byWord[word] = append(x.byWord[word], skill)
			}
		}
		if skill.Plugin != "" {
			x.add(skill.Plugin+":"+skill.Folder(), skill)
			x.plugins[skill.Plugin] = slices.Clip(x.plugins[skill.Plugin]) // It is known even without a folder.
		}
	}
	for _, p := range s.Plugins() {
		if p.Dir != "" {
			x.plugins[p.Name] = append(x.plugins[p.Name], p.Dir)
		}
		for _, item := range slices.Concat(p.Commands, p.Skills) {
			if skill := byPath[item.Real]; skill != nil {
				x.add(p.Name+":"+skill.OwnName(), skill)
				x.add(p.Name+":"+skill.Folder(), skill)
			}
		}
	}
}

func (x *nameIndex) add(name string, skill *model.Skill) {
	// A skill's names are added together, so a repeat is nearly always the last one.
	if known := x.called[name]; len(known) == 0 || known[len(known)-1] != skill {
		x.called[name] = append(known, skill)
	}
}

func describedCommands(snapshots []*layers.Snapshot) map[string]*model.Skill {
	described := map[string]*model.Skill{}
	for _, s := range snapshots {
		for _, entry := range s.Entries() {
			for _, command := range entry.Skill.Commands() {
				described[command] = entry.Skill
			}
		}
	}
	return described
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_: ", r) })
}

// guess is a name that may have been meant.
type guess struct {
	name string
	// isClose is set if it differs by a slip, or by one word of at least three.
	isClose bool
}

// meant returns the name that stands out as the nearest to an unknown one. Its name is "" if none does.
func (x *nameIndex) meant(unknown string) guess {
	if known, ok := x.likeliest.Load(unknown); ok {
		return known.(guess)
	}
	found := x.search(unknown)
	x.likeliest.Store(unknown, found)
	return found
}

func (x *nameIndex) search(unknown string) guess {
	own, names := wordsOf(unknown), x.sharingAWord(unknown)
	const roomForTwoSlips = 13
	slips := words.Near(unknown, names)
	if len(slips) > 0 && (len(unknown) >= roomForTwoSlips || words.WithinOneSlip(unknown, slips[0])) {
		return guess{name: slips[0], isClose: true}
	}
	var best guess
	bestScore := 0.0
	for _, name := range names {
		other, shared := wordsOf(name), 0
		for _, word := range own {
			if slices.ContainsFunc(other, func(o string) bool { return sameStem(o, word) }) {
				shared++
			}
		}
		score := 2 * float64(shared) / float64(len(own)+len(other))
		if score == bestScore {
			best = guess{}
		} else if score > bestScore {
			best, bestScore = guess{name: name, isClose: shared >= 2}, score
		}
	}
	const leastScore = 0.6
	if bestScore < leastScore {
		return guess{}
	}
	return best
}

// sharingAWord returns the names worth comparing with an unknown one: in a small collection all of them.
func (x *nameIndex) sharingAWord(unknown string) []string {
	const mostCompared = 400
	var names []string
	add := func(skills []*model.Skill) {
		for _, skill := range skills[:min(len(skills), mostCompared)] {
			names = append(names, skill.OwnName())
		}
	}
	if len(x.byWord) <= mostCompared {
		for _, skills := range x.byWord {
			add(skills)
		}
	}
	for _, word := range wordsOf(unknown) {
		add(x.byWord[word])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sameStem takes "review" and "reviewer" for one word.
func sameStem(a, b string) bool {
	const shortestStem, longestEnding = 4, 3
	stem := sharedLength(a, b)
	endsOne := stem == min(len(a), len(b)) || stem > shortestStem
	return a == b || stem >= shortestStem && endsOne && max(len(a), len(b))-stem <= longestEnding
}
