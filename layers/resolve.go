package layers

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// resolve decides which copy of each name wins. StandIns take the place of the scan's files, by real path.
func resolve(options Options, plan *layout, scanned *scan, standIns map[string]*file) *Snapshot {
	s := &Snapshot{
		options:   options,
		layout:    plan,
		tree:      scanned,
		standIns:  standIns,
		namesakes: map[string][]string{},
		entangled: map[string]bool{},
	}
	places := placesByPath{}
	copies := s.allCopies(places)
	respell(copies)
	slices.SortFunc(copies, func(a, b Copy) int {
		if byName := strings.Compare(a.Skill.Name, b.Skill.Name); byName != 0 {
			return byName
		}
		return a.compare(b)
	})
	s.entries = make([]*Entry, 0, len(copies))
	for len(copies) > 0 {
		count := 1
		for count < len(copies) && copies[count].Skill.Name == copies[0].Skill.Name {
			count++
		}
		s.addName(copies[:count], places)
		copies = copies[count:]
	}
	if len(s.namesakes) > 0 {
		s.sortEntries()
	}
	for _, entry := range s.entries {
		entry.Places = places.of(entry)
	}
	if options.Archetype != "" {
		s.entries = slices.DeleteFunc(s.entries, func(e *Entry) bool { return !e.Skill.VisibleTo(options.Archetype) })
	}
	s.names = indexNames(s.entries)
	s.successors = indexSuccessors(s.entries)
	documents := documentsOf(plan, scanned, nil)
	s.documents = documents
	s.watched = sync.OnceValue(func() *watchIndex { return newWatchIndex(plan, scanned, documents.get()) })
	return s
}

// allCopies returns a copy for each file that is a skill, and notes the links that lead to them.
func (s *Snapshot) allCopies(places placesByPath) []Copy {
	plan := s.layout
	aliases := map[string][]alias{}
	for _, other := range s.tree.aliases {
		aliases[other.real] = append(aliases[other.real], other)
	}
	copies := make([]Copy, 0, len(s.tree.files)+8)
	for _, f := range s.tree.files {
		f = cmp.Or(s.standIns[f.real], f)
		r := &plan.roots[f.rank]
		if !r.admits(f.skill) {
			continue
		}
		skill := plan.manifest.apply(f.skill)
		c := Copy{Skill: skill, Layer: r.Layer, Root: r.Path, rank: f.rank, depth: f.depth, file: f}
		c.inHome = plan.isInHome(r.Layer, skill.Path)
		if len(aliases) > 0 {
			c = plan.foldLinks(c, aliases, places)
		}
		copies = append(copies, c)
	}
	if plan.bundled {
		for _, c := range bundledCopies(s.options.Bundled, len(plan.roots)) {
			c.Skill = plan.manifest.apply(c.Skill)
			copies = append(copies, c)
		}
	}
	return copies
}

// addName adds the entries for the copies of one name, which are in order. Each plugin has an entry of its own.
func (s *Snapshot) addName(copies []Copy, places placesByPath) {
	if len(copies) == 1 {
		s.entries = append(s.entries, &Entry{Copy: copies[0]})
		return
	}
	name := copies[0].Skill.Name
	inProject := slices.DeleteFunc(slices.Clone(copies), func(c Copy) bool { return c.Layer != Project })
	var repeats []Repeat
	if len(inProject) > 1 {
		s.entangled[name] = true
		weaker := slices.DeleteFunc(slices.Clone(copies), func(c Copy) bool { return c.Layer == Project })
		copies, repeats = s.layout.foldCopies(inProject, places)
		copies = append(copies, weaker...)
		slices.SortStableFunc(copies, Copy.compare)
	}
	var entries []*Entry
	byPlugin := map[string]*Entry{}
	for _, c := range copies {
		if entry := byPlugin[c.Skill.Plugin]; entry != nil {
			entry.Masked = append(entry.Masked, c)
			continue
		}
		byPlugin[c.Skill.Plugin] = &Entry{Copy: c}
		entries = append(entries, byPlugin[c.Skill.Plugin])
	}
	if len(entries) > 1 {
		entries = s.shareName(name, entries, byPlugin[""])
	}
	for _, repeat := range repeats {
		isRepeated := func(c Copy) bool { return c.Skill.Path == repeat.Of }
		at := slices.IndexFunc(entries, func(e *Entry) bool { return slices.ContainsFunc(e.Copies(), isRepeated) })
		entries[at].Repeats = append(entries[at].Repeats, repeat)
	}
	s.entries = append(s.entries, entries...)
}

var layerOrder = map[Layer]int{Project: 0, Pack: 1, Bundled: 2}

// shareName gives the bare name to the plain skill, or to the only plugin's in the strongest layer, which then masks
// a plain skill of a weaker layer. The other entries go by their full names. Plain may be nil.
func (s *Snapshot) shareName(name string, entries []*Entry, plain *Entry) []*Entry {
	slices.SortStableFunc(entries, func(a, b *Entry) int { return layerOrder[a.Layer] - layerOrder[b.Layer] })
	owner := plain
	if strongest := entries[0]; strongest != plain && strongest.Layer != entries[1].Layer {
		owner = strongest
		if plain != nil {
			owner.Masked = append(owner.Masked, plain.Copies()...)
			entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e == plain })
		}
	}
	if len(entries) == 1 {
		return entries
	}
	for _, entry := range entries {
		if entry != owner {
			entry.Skill = entry.Skill.Qualified()
			for i, masked := range entry.Masked {
				entry.Masked[i].Skill = masked.Skill.Qualified()
			}
		}
		s.namesakes[name] = append(s.namesakes[name], entry.Skill.Name)
	}
	return entries
}

// sortEntries puts the full names in their places. One that a file also has as its own name makes the two rivals.
func (s *Snapshot) sortEntries() {
	slices.SortStableFunc(s.entries, func(a, b *Entry) int {
		return cmp.Or(strings.Compare(a.Skill.Name, b.Skill.Name), a.rank-b.rank)
	})
	distinct := s.entries[:1]
	for _, entry := range s.entries[1:] {
		if last := distinct[len(distinct)-1]; last.Skill.Name == entry.Skill.Name {
			last.Masked = append(last.Masked, entry.Copies()...)
			last.Repeats = append(last.Repeats, entry.Repeats...)
		} else {
			distinct = append(distinct, entry)
		}
	}
	s.entries = distinct
}
