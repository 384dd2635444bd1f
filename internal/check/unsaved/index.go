// Package unsaved judges the texts that an editor holds as if they were saved. An Index gathers once what has to be
// known of all skills, so that the work for a text does not grow with the collection.
package unsaved

import (
	"path/filepath"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Index is what is known of the saved files. Any goroutine may use it.
type Index struct {
	Snapshot *layers.Snapshot

	// entries leads from the path of each copy to its entry, and places from each link to a copy to that copy's path.
	entries map[string]*layers.Entry
	places  map[string]string
	roots   []root

	// Owners is made at its first use.
	Owners func() query.Owners
	// Witnesses are made at their first use too.
	Witnesses func() lint.Witnesses
	resolver  func() *calls.Resolver
}

// root is the folder of a layer, with its links followed.
type root struct {
	layers.Root
	real string
}

// NewIndex indexes a snapshot. It reads no file.
func NewIndex(s *layers.Snapshot) *Index {
	x := &Index{
		Snapshot:  s,
		entries:   make(map[string]*layers.Entry, len(s.Entries())),
		places:    map[string]string{},
		Owners:    sync.OnceValue(func() query.Owners { return query.OwnersIn(s) }),
		Witnesses: sync.OnceValue(func() lint.Witnesses { return lint.WitnessesOf(s) }),
		resolver:  sync.OnceValue(func() *calls.Resolver { return calls.NewResolver(s, calls.Surroundings(s)...) }),
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			x.entries[c.Skill.Path] = entry
		}
		for _, place := range entry.Places {
			if place.Kind == layers.Link {
				x.places[place.Path] = place.Of
			}
		}
	}
	for _, r := range s.Roots() {
		if r.Layer != layers.Bundled {
			x.roots = append(x.roots, root{Root: r, real: paths.Real(r.Path)})
		}
	}
	return x
}

// Prepare does the work that would otherwise delay the first check.
func (x *Index) Prepare() {
	x.Owners()
	x.resolver().Lookup(nil, "")
	x.Snapshot.Lookup("")
}

// CopyAt finds the saved copy whose file is at path.
func (x *Index) CopyAt(path string) (*layers.Entry, layers.Copy, bool) {
	if entry := x.entries[path]; entry != nil {
		for _, c := range entry.Copies() {
			if c.Skill.Path == path {
				return entry, c, true
			}
		}
	}
	return nil, layers.Copy{}, false
}

// Holds reports whether a file is the manifest or a document, or lies in a layer's folder.
func (x *Index) Holds(path string) bool {
	for _, spelling := range x.spellings(path) {
		if _, isDocument := x.Snapshot.Document(spelling); isDocument || query.Holds(x.Snapshot, spelling) {
			return true
		}
	}
	return false
}

// spellings returns the paths by which the snapshot may know a file, since a layer's folder may be a link.
func (x *Index) spellings(path string) []string {
	real := paths.Real(path)
	spellings := []string{path, real}
	for _, r := range x.roots {
		if relative, inside := paths.Within(r.real, real); inside && r.real != r.Path {
			spellings = append(spellings, filepath.Join(r.Path, relative))
		}
	}
	return spellings
}

// savedAt returns the saved skill whose own file is at one of the spellings of a path, or nil.
func (x *Index) savedAt(spellings []string) *model.Skill {
	for _, path := range spellings {
		if target, isLink := x.places[path]; isLink {
			path = target
		}
		if _, c, found := x.CopyAt(path); found {
			return c.Skill
		}
		if document, found := x.Snapshot.Document(path); found {
			return document.Skill
		}
	}
	return nil
}
