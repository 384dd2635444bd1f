package layers

import (
	"maps"
	"slices"
	"strings"

	"skillbench/model"
)

// Snapshot is the resolved layers at one moment. It never changes, so any
// goroutine may read it. Treat what its methods return as read-only.
type Snapshot struct {
	options Options
	layout  *layout
	tree    *scan
	entries []*Entry // by name
	// layered holds the entries as the layers ordered them, once Rearranged has put others in their place.
	layered []*Entry
	// touched are files that were read again after tree was scanned.
	touched []string
	// standIns take the place of the tree's files, by real path.
	standIns map[string]*file
	// namesakes leads from a name that plugins share to the names of their entries.
	namesakes map[string][]string
	// entangled holds the names of which an edit can fold or unfold a copy.
	entangled map[string]bool
	names     func() *nameIndex
	watched   func() *watchIndex
	documents *lazyDocuments
	// successors gives the published skill that each deprecated name leads to.
	successors func() map[string]*model.Skill
}

// Options returns what the snapshot was loaded with, with Dir and Home filled in.
func (s *Snapshot) Options() Options { return s.options }

// LayeredEntries returns the entries from before any Rearranged, which know which copies are identical.
func (s *Snapshot) LayeredEntries() []*Entry {
	if s.layered != nil {
		return s.layered
	}
	return s.entries
}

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
	var roots []Root
	for _, r := range s.layout.roots {
		roots = append(roots, r.Root)
	}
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

// Plugins returns the plugins that the layers' manifests describe, remote ones too, and then those that are installed.
// A folder with manifests for several agents gives one for each.
func (s *Snapshot) Plugins() []*Plugin { return s.tree.plugins }

// SetAside returns the paths of the skeletons and of the skills among test fixtures, which Options.All brings in.
func (s *Snapshot) SetAside() []string { return s.tree.setAside }

// Namesakes returns the entries whose skills have this name of their own. There are several if plugins share it.
func (s *Snapshot) Namesakes(ownName string) []*Entry {
	names := s.namesakes[ownName]
	if names == nil {
		names = []string{ownName}
	}
	var entries []*Entry
	for _, name := range names {
		if entry := s.Entry(name); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// With returns a snapshot in which skill, such as an unsaved buffer, stands in
// for the file at its path. Nothing is written.
func (s *Snapshot) With(skill *model.Skill) *Snapshot {
	if skill.Document != "" {
		return s.withDocument(skill)
	}
	if next := s.replace(skill); next != nil {
		return next
	}
	at := slices.IndexFunc(s.tree.files, func(f *file) bool { return f.path == skill.Path })
	if at < 0 {
		return s
	}
	next := resolve(s.options, s.layout, s.tree, s.standInsWith(s.tree.files[at].holding(skill)))
	next.touched, next.documents = s.touched, s.documents
	return next
}

func (s *Snapshot) standInsWith(f *file) map[string]*file {
	standIns := map[string]*file{}
	maps.Copy(standIns, s.standIns)
	standIns[f.real] = f
	return standIns
}

// replace swaps in a new version of a copy whose standing cannot have changed, else returns nil.
func (s *Snapshot) replace(skill *model.Skill) *Snapshot {
	name := skill.OwnName()
	i, ok := s.position(name)
	isVisible := s.options.Archetype == "" || skill.VisibleTo(s.options.Archetype)
	if !ok || s.entangled[name] || !skill.IsSkill() || !isVisible {
		return nil
	}
	copies := s.entries[i].Copies()
	at := slices.IndexFunc(copies, func(c Copy) bool { return c.Skill.Path == skill.Path })
	if at < 0 {
		return nil
	}
	old, next := copies[at], *s
	if old.Skill.SameText(skill) {
		return s
	}
	if old.file != nil {
		copies[at].file = old.file.holding(skill)
		if !s.layout.roots[old.file.rank].admits(skill) {
			return nil
		}
		skill = copies[at].file.skill
		next.standIns = s.standInsWith(copies[at].file)
	}
	copies[at].Skill = s.layout.manifest.apply(skill)
	next.entries = slices.Clone(s.entries)
	changed := *s.entries[i]
	changed.Copy, changed.Masked = copies[0], append([]Copy(nil), copies[1:]...)
	next.entries[i] = &changed
	next.successors = indexSuccessors(next.entries)
	if !slices.Equal(keysOf(old), keysOf(copies[at])) {
		next.names = indexNames(next.entries)
	}
	return &next
}
