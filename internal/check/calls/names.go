package calls

import (
	"math/bits"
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
	// subagents leads from the name of each subagent, and from that of its file, to the subagents that have it.
	subagents     map[string][]*model.Skill
	subagentNames []string
	// byWord leads from a word to the names that have it. Bundled skills' names are left out.
	byWord map[string][]*ownName
	// described holds the slash commands that descriptions speak of.
	described func() map[string]*model.Skill
	// likeliest remembers the searches for a name that was meant.
	likeliest sync.Map
}

func indexNames(snapshots []*layers.Snapshot) *nameIndex {
	x := &nameIndex{
		called:    make(map[string][]*model.Skill, len(snapshots[0].Entries())),
		plugins:   map[string][]string{},
		subagents: map[string][]*model.Skill{},
		byWord:    map[string][]*ownName{},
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
		own := ownNameOf(skill.OwnName())
		for _, word := range own.words {
			if !skill.Bundled() {
				x.byWord[word] = append(x.byWord[word], own)
			}
		}
		if skill.Plugin != "" {
			x.add(skill.Plugin+":"+skill.Folder(), skill)
			x.plugins[skill.Plugin] = slices.Clip(x.plugins[skill.Plugin]) // It is known even without a folder.
		}
	}
	for _, document := range s.Documents() {
		if subagent := document.Skill; subagent.FileKind().Started {
			x.subagentNames = append(x.subagentNames, subagent.Name)
			for _, name := range slices.Compact([]string{subagent.Name, subagent.Title}) {
				x.subagents[name] = append(x.subagents[name], subagent)
			}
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

// ownName is a name, prepared for many comparisons. An editor asks for them at each key of a call that is being typed.
type ownName struct {
	text  string
	words []string
	// letters has a bit for each character of the name. Several characters share a bit.
	letters uint64
}

func ownNameOf(text string) *ownName {
	name := &ownName{text: text, words: wordsOf(text)}
	for _, letter := range strings.ToLower(text) {
		name.letters |= 1 << (letter % 64)
	}
	return name
}

// slipsFor returns the names that may be mistyped as this one, nearest first.
func (n *ownName) slipsFor(names []*ownName) []string {
	const mostSlips = 2
	var candidates []string
	for _, other := range names {
		// A slip adds at most one letter, and takes away at most one.
		added, lost := bits.OnesCount64(n.letters&^other.letters), bits.OnesCount64(other.letters&^n.letters)
		if added <= mostSlips && lost <= mostSlips {
			candidates = append(candidates, other.text)
		}
	}
	slices.Sort(candidates)
	return words.Near(n.text, slices.Compact(candidates))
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
	own, names := ownNameOf(unknown), x.sharingAWord(unknown)
	const roomForTwoSlips = 13
	slips := own.slipsFor(names)
	if len(slips) > 0 && (len(unknown) >= roomForTwoSlips || words.WithinOneSlip(unknown, slips[0])) {
		return guess{name: slips[0], isClose: true}
	}
	var best guess
	bestScore, firstWithScore := 0.0, ""
	for _, name := range names {
		other, shared := name.words, 0
		for _, word := range own.words {
			if slices.ContainsFunc(other, func(o string) bool { return sameStem(o, word) }) {
				shared++
			}
		}
		score := 2 * float64(shared) / float64(len(own.words)+len(other))
		if score == bestScore && name.text != firstWithScore {
			best = guess{}
		} else if score > bestScore {
			best, bestScore, firstWithScore = guess{name: name.text, isClose: shared >= 2}, score, name.text
		}
	}
	const leastScore = 0.6
	if bestScore < leastScore {
		return guess{}
	}
	return best
}

// sharingAWord returns the names worth comparing with an unknown one: in a small collection all of them.
// A name may come several times.
func (x *nameIndex) sharingAWord(unknown string) []*ownName {
	const mostCompared = 400
	var names []*ownName
	add := func(sharing []*ownName) { names = append(names, sharing[:min(len(sharing), mostCompared)]...) }
	if len(x.byWord) <= mostCompared {
		for _, sharing := range x.byWord {
			add(sharing)
		}
	}
	for _, word := range wordsOf(unknown) {
		add(x.byWord[word])
	}
	return names
}

// sameStem takes "review" and "reviewer" for one word.
func sameStem(a, b string) bool {
	const shortestStem, longestEnding = 4, 3
	stem := sharedLength(a, b)
	endsOne := stem == min(len(a), len(b)) || stem > shortestStem
	return a == b || stem >= shortestStem && endsOne && max(len(a), len(b))-stem <= longestEnding
}

// With returns a resolver in which unsaved skills stand in for their files, or join the others if they have none yet.
// It shares all that this resolver has gathered, so it costs the same in a collection of any size.
func (r *Resolver) With(unsaved ...*model.Skill) *Resolver {
	next := *r
	next.unsaved = nil
	for _, skill := range unsaved {
		names := append(skill.Aliases(), skill.OwnName(), skill.FullName(), skill.Folder())
		next.unsaved = append(next.unsaved, unsavedSkill{skill: skill, names: names})
	}
	return &next
}

// unsavedSkill is a skill in an editor, with the names that call it.
type unsavedSkill struct {
	skill *model.Skill
	names []string
}

// called returns the skills that answer to a name.
func (r *Resolver) called(name string) []*model.Skill {
	skills := r.names().called[name]
	for _, u := range r.unsaved {
		at := slices.IndexFunc(skills, func(saved *model.Skill) bool { return same(saved, u.skill) })
		switch {
		case at < 0 && slices.Contains(u.names, name):
			skills = append([]*model.Skill{u.skill}, skills...)
		case at < 0:
		case slices.Contains(u.names, name) || skills[at].OwnName() == u.skill.OwnName():
			skills = slices.Clone(skills)
			skills[at] = u.skill
		default:
			skills = slices.Delete(slices.Clone(skills), at, at+1)
		}
	}
	return skills
}

// SkillKeys returns the keys of frontmatter whose values are names of skills.
func SkillKeys() []string { return skillKeys }
