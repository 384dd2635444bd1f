package lint

import (
	"hash/maphash"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Live gives the findings of Check for one snapshot after another, and reads
// only what has changed. The zero value is ready. It is for one goroutine at a time.
type Live struct {
	tools []string
	// known holds the entries of the last snapshot, in its order.
	known []*checked
	twins []twin
}

// checked is what is known of an entry.
type checked struct {
	entry *layers.Entry
	// found leaves out all that depends on other entries.
	found []model.Diagnostic
	// folder is the hash of the last name of its copies' folders, where a change may touch
	// its resources. Anywhere is set instead if they have several such names, or none of their own.
	folder   uint64
	anywhere bool
	linked   bool
	sketch   *sketch // nil for a bundled skill
}

// Check lints a snapshot that follows changes to the given paths. Without paths, anything may have changed.
func (l *Live) Check(s *layers.Snapshot, changed []string) []model.Diagnostic {
	manifest, before := s.Manifest(), l.known
	tools := declaredTools(manifest)
	if len(changed) == 0 || !slices.Equal(tools, l.tools) {
		before = nil
	}
	known := carryOver(before, s.Entries(), foldersAround(changed))
	var fresh []int
	for i, c := range known {
		if c == nil {
			fresh = append(fresh, i)
		}
	}
	work.Each(len(fresh), func(_ *struct{}, n int) { known[fresh[n]] = checkEntry(s.Entries()[fresh[n]], manifest) })
	if !slices.EqualFunc(known, l.known, (*checked).describedAs) {
		l.twins = twinsAmong(known)
	}
	l.tools, l.known = tools, known
	return conclude(l.findings(s), manifest)
}

var folderSeed = maphash.MakeSeed()

// folderHash spares a look at thousands of scattered strings on each save. It
// goes by the last name, since a skill may be known through a link.
func folderHash(dir string) uint64 { return maphash.String(folderSeed, filepath.Base(dir)) }

func foldersAround(changed []string) map[uint64]bool {
	folders := map[uint64]bool{}
	for _, path := range changed {
		for _, dir := range paths.Ancestors(path) {
			folders[folderHash(dir)] = true
		}
	}
	return folders
}

// carryOver returns for each entry what is still known of it, or nil.
func carryOver(before []*checked, entries []*layers.Entry, touched map[uint64]bool) []*checked {
	known := make([]*checked, len(entries))
	for i, entry := range entries {
		for len(before) > 0 && before[0].entry != entry && before[0].entry.Skill.Name < entry.Skill.Name {
			before = before[1:]
		}
		if len(before) > 0 && sameCopies(before[0].entry, entry) && !before[0].anywhere && !touched[before[0].folder] {
			known[i], before = before[0], before[1:]
		}
	}
	return known
}

func sameCopies(a, b *layers.Entry) bool {
	return a == b || a.Copy == b.Copy && slices.Equal(a.Masked, b.Masked)
}

func checkEntry(entry *layers.Entry, manifest *layers.Manifest) *checked {
	c := &checked{entry: entry, folder: folderHash(filepath.Dir(entry.Skill.Path))}
	for _, each := range entry.Copies() {
		if each.Layer == layers.Bundled {
			continue
		}
		c.found = append(c.found, inspect(each.Skill, manifest)...)
		c.anywhere = c.anywhere || each.Skill.AtRoot || folderHash(filepath.Dir(each.Skill.Path)) != c.folder || folderHash(each.Skill.Dir()) != c.folder
	}
	if skill := entry.Skill; entry.Layer != layers.Bundled {
		c.sketch, c.linked = sketchOf(skill), len(skill.Handoffs())+len(skill.Consults()) > 0
	}
	return c
}

func (c *checked) describedAs(other *checked) bool {
	if c == other {
		return true
	}
	a, b := c.entry.Skill, other.entry.Skill
	return a.Name == b.Name && a.Description == b.Description && (c.sketch == nil) == (other.sketch == nil)
}

// twinsAmong pairs entries by their places in known.
func twinsAmong(known []*checked) []twin {
	var sketches []*sketch
	var places []int
	for i, c := range known {
		if c.sketch != nil {
			sketches, places = append(sketches, c.sketch), append(places, i)
		}
	}
	pairs := twins(sketches)
	for i, pair := range pairs {
		pairs[i] = twin{places[pair.earlier], places[pair.later]}
	}
	return pairs
}

func (l *Live) findings(s *layers.Snapshot) []model.Diagnostic {
	found := s.LayerDiagnostics()
	links := sip.NewLinkChecker(linkCatalog{s})
	for i, c := range l.known {
		found = append(found, c.found...)
		if entry := s.Entries()[i]; len(entry.Masked) > 0 {
			found = append(found, s.Maskings(entry)...)
		}
		if c.linked {
			found = append(found, links.Check(c.entry.Skill)...)
		}
	}
	for _, pair := range l.twins {
		found = append(found, similarity(l.known[pair.later].entry.Skill, l.known[pair.earlier].entry.Skill))
	}
	return found
}
