package layers

import (
	"slices"
	"strings"
	"sync"

	"skillbench/model"
)

// Snapshot is the resolved layers at one moment. It never changes, so any
// goroutine may read it. Treat what its methods return as read-only.
type Snapshot struct {
	options Options
	layout  *layout
	tree    *scan
	entries []*Entry // by name
	// touched are files that were read again after tree was scanned.
	touched []string
	names   func() *nameIndex
	watched func() *watchIndex
	// successors gives the published skill that each deprecated name leads to.
	successors func() map[string]*model.Skill
}

func resolve(options Options, plan *layout, scanned *scan) *Snapshot {
	copies := make([]Copy, 0, len(scanned.files)+8)
	for _, f := range scanned.files {
		if root := plan.roots[f.rank]; f.skill.IsSkill() || root.File != "" {
			skill := plan.manifest.apply(f.skill)
			copies = append(copies, Copy{Skill: skill, Layer: root.Layer, Root: root.Path, rank: f.rank, depth: f.depth})
		}
	}
	if plan.bundled {
		for _, c := range bundledCopies(options.Bundled, len(plan.roots)) {
			c.Skill = plan.manifest.apply(c.Skill)
			copies = append(copies, c)
		}
	}
	respell(copies)
	slices.SortFunc(copies, func(a, b Copy) int {
		if byName := strings.Compare(a.Skill.Name, b.Skill.Name); byName != 0 {
			return byName
		}
		return a.compare(b)
	})
	s := &Snapshot{options: options, layout: plan, tree: scanned, entries: make([]*Entry, 0, len(copies))}
	for i, c := range copies {
		if i > 0 && c.Skill.Name == copies[i-1].Skill.Name {
			last := s.entries[len(s.entries)-1]
			last.Masked = append(last.Masked, c)
		} else {
			s.entries = append(s.entries, &Entry{Copy: c})
		}
	}
	if options.Archetype != "" {
		s.entries = slices.DeleteFunc(s.entries, func(e *Entry) bool { return !e.Skill.VisibleTo(options.Archetype) })
	}
	s.names = indexNames(s.entries)
	s.successors = indexSuccessors(s.entries)
	s.watched = sync.OnceValue(func() *watchIndex { return newWatchIndex(plan, scanned) })
	return s
}

// Options returns what the snapshot was loaded with, with Dir and Home filled in.
func (s *Snapshot) Options() Options { return s.options }

// Entries returns every name in bytewise order.
func (s *Snapshot) Entries() []*Entry { return s.entries }

// Entry returns the entry of exactly this name, or nil.
func (s *Snapshot) Entry(name string) *Entry {
	if i, ok := s.position(name); ok {
		return s.entries[i]
	}
	return nil
}

func (s *Snapshot) position(name string) (int, bool) {
	return slices.BinarySearchFunc(s.entries, name, func(e *Entry, name string) int {
		return strings.Compare(e.Skill.Name, name)
	})
}

// Roots returns the folders of the layers, strongest first, also those that do not exist yet.
func (s *Snapshot) Roots() []Root {
	roots := slices.Clone(s.layout.roots)
	if s.layout.bundled {
		roots = append(roots, Root{Layer: Bundled, Path: bundledRoot})
	}
	return roots
}

// Manifest returns the manifest in use, or nil.
func (s *Snapshot) Manifest() *Manifest { return s.layout.manifest }

// Protocol returns the winning protocol file. Without one, the embedded one serves.
func (s *Snapshot) Protocol() *model.Skill {
	if entry := s.Entry(model.ProtocolName); entry != nil {
		return entry.Skill
	}
	own := ownBundled()
	return own[slices.IndexFunc(own, func(c Copy) bool { return c.Skill.Name == model.ProtocolName })].Skill
}

// With returns a snapshot in which skill, such as an unsaved buffer, stands in
// for the file at its path. Nothing is read or written.
func (s *Snapshot) With(skill *model.Skill) *Snapshot {
	if next := s.replace(skill); next != nil {
		return next
	}
	renamed := *s.tree
	renamed.files = slices.Clone(s.tree.files)
	current := map[string]*model.Skill{}
	for _, entry := range s.entries {
		for _, c := range entry.Copies() {
			current[c.Skill.Path] = c.Skill
		}
	}
	current[skill.Path] = skill
	for i, f := range renamed.files {
		if now := current[f.path]; now != nil && now != f.skill {
			renamed.files[i] = &file{spot: f.spot, stamp: f.stamp, skill: now}
		}
	}
	next := resolve(s.options, s.layout, &renamed)
	next.tree, next.touched = s.tree, s.touched
	return next
}

// replace swaps in a new version of a copy that has kept its name, else returns nil.
func (s *Snapshot) replace(skill *model.Skill) *Snapshot {
	i, ok := s.position(skill.Name)
	if !ok || !skill.IsSkill() || s.options.Archetype != "" && !skill.VisibleTo(s.options.Archetype) {
		return nil
	}
	copies := s.entries[i].Copies()
	at := slices.IndexFunc(copies, func(c Copy) bool { return c.Skill.Path == skill.Path })
	if at < 0 {
		return nil
	}
	old := copies[at].Skill
	if old.SameText(skill) {
		return s
	}
	skill = s.layout.manifest.apply(skill)
	copies[at].Skill = skill
	next := *s
	next.entries = slices.Clone(s.entries)
	next.entries[i] = &Entry{Copy: copies[0], Masked: append([]Copy(nil), copies[1:]...)}
	next.successors = indexSuccessors(next.entries)
	if !slices.Equal(keysOf(old), keysOf(skill)) {
		next.names = indexNames(next.entries)
	}
	return &next
}
