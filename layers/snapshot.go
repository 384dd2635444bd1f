package layers

import (
	"fmt"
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
	tree    *tree
	entries []*Entry // by name
	// touched are files that were read again after tree was scanned.
	touched []string
	names   func() *nameIndex
	watched func() *watchIndex
	// successors gives the published skill that each deprecated name leads to.
	successors func() map[string]*model.Skill
}

func resolve(options Options, plan *layout, scanned *tree) *Snapshot {
	copies := make([]Copy, 0, len(scanned.files)+8)
	for _, f := range scanned.files {
		if root := plan.roots[f.rank]; f.skill.IsSkill() || root.File != "" {
			copies = append(copies, Copy{plan.manifest.apply(f.skill), root.Layer, root.Path, f.rank, f.depth})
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
	return slices.BinarySearchFunc(s.entries, name, func(e *Entry, name string) int { return strings.Compare(e.Skill.Name, name) })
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

// Diagnostics returns what loading found: LayerDiagnostics, and those of each
// entry, in order of place.
func (s *Snapshot) Diagnostics() []model.Diagnostic {
	found := s.LayerDiagnostics()
	for _, entry := range s.entries {
		found = append(found, entry.Skill.Diagnostics...)
		for _, masked := range entry.Masked {
			found = append(found, masked.Skill.Diagnostics...)
		}
		found = append(found, s.Maskings(entry)...)
	}
	model.SortDiagnostics(found)
	return found
}

// LayerDiagnostics returns the findings that belong to no skill: those of the
// manifest, of folders and of links.
func (s *Snapshot) LayerDiagnostics() []model.Diagnostic {
	found := slices.Concat(s.layout.problems, s.tree.problems)
	if m := s.layout.manifest; m != nil && !s.tree.partial {
		for _, field := range m.Setting("domains").Pairs() {
			if s.Entry(field.Key) == nil {
				found = append(found, model.Diagnostic{Path: m.Path, Line: field.Line, Column: field.Column, Severity: model.Warning, Rule: "manifest",
					Message: fmt.Sprintf("a domain is declared for %q, but no skill has that name", field.Key), Remedy: "correct the name, or remove the line"})
			}
		}
	}
	return s.layout.manifest.Grade(found)
}

// Maskings returns a finding for each copy that an entry masks.
func (s *Snapshot) Maskings(entry *Entry) []model.Diagnostic {
	var found []model.Diagnostic
	stronger := entry.Copy
	for _, loser := range entry.Masked {
		found = append(found, s.masking(entry.Copy, stronger, loser))
		stronger = loser
	}
	return s.layout.manifest.Grade(found)
}

func (s *Snapshot) masking(winner, next, loser Copy) model.Diagnostic {
	name, short := winner.Skill.Name, s.options.place().Short
	oneLayer := next.rank == loser.rank || loser.Layer == Project
	switch {
	case oneLayer && !next.Skill.SameText(loser.Skill):
		return model.Diagnostic{Path: loser.Skill.Path, Line: 1, Column: 1, Severity: model.Warning, Rule: "name-clash",
			Message: fmt.Sprintf("the duplicate name %q is also used by %s in the same layer, which masks this copy: %s", name, short(next.Skill.Path), next.Beats(loser)),
			Remedy:  "rename or delete one of the two"}
	case winner.Skill.Broken() && !loser.Skill.Broken():
		return model.Diagnostic{Path: winner.Skill.Path, Line: 1, Column: 1, Severity: model.Warning, Rule: "broken-mask",
			Message: fmt.Sprintf("this broken copy of %s still masks the sound %s copy, %s", name, loser.Layer, short(loser.Skill.Path)),
			Remedy:  "mend this copy, or delete it to let the other win"}
	}
	return model.Diagnostic{Path: winner.Skill.Path, Line: 1, Column: 1, Severity: model.Info, Rule: "masked",
		Message: fmt.Sprintf("%s masks the %s copy, %s: %s", name, loser.Layer, short(loser.Skill.Path), winner.Beats(loser))}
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
			renamed.files[i] = &file{f.spot, f.stamp, now}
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
