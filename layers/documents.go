package layers

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"skillbench/model"
)

// Documents returns the instruction files and then the subagents: the project's first, each real file once. They claim
// no name, so none is among the Entries. Those of the home folder are in the layer Pack, and count whenever its skills
// do. The first call looks for them, so a caller that wants only skills pays nothing.
func (s *Snapshot) Documents() []Copy { return s.documents.get().copies }

// Document returns the one of the Documents that lies at an absolute path, or to which a link there leads.
func (s *Snapshot) Document(path string) (Copy, bool) {
	set := s.documents.get()
	at, isKnown := set.byPath[path]
	if !isKnown {
		return Copy{}, false
	}
	return set.copies[at], true
}

// AsInstructions returns a file that an agent is known to send as instructions. That need not be one of the Documents,
// since an agent's settings can name any file. It returns nil for a file outside the project and the agents' own
// folders, and for a file of a skill.
func (s *Snapshot) AsInstructions(path string) *model.Skill {
	set := s.documents.get()
	real := s.layout.view.Real(path)
	if document, isListed := s.Document(real); isListed {
		return document.Skill
	}
	document := set.search.readUnlisted(s.Top(), path, real)
	if document == nil {
		return nil
	}
	// An unchanged document keeps its value, by which callers know their work done.
	if last, isKnown := set.unlisted.Load(path); isKnown && last.(*model.Skill).SameText(document) {
		return last.(*model.Skill)
	}
	set.unlisted.Store(path, document)
	return document
}

// documentSet is the documents of one snapshot, and what finding them depended on.
type documentSet struct {
	copies []Copy
	// byPath leads from every spelling of a document's path to its index.
	byPath map[string]int
	// targets are the paths whose change can alter the set, and folders those in which any change can.
	targets, folders []string
	// search has found the set. Unlisted holds the last result of AsInstructions for each path that is not in it.
	search   *documentSearch
	unlisted sync.Map
}

// lazyDocuments finds the documents when they are first asked for.
type lazyDocuments struct {
	get func() *documentSet
	// latest is the set once it is found, and until then that of an earlier snapshot, if any.
	latest atomic.Pointer[documentSet]
	// buffers stand in for files, by path.
	buffers map[string]*model.Skill
}

func documentsOf(plan *layout, scanned *scan, buffers map[string]*model.Skill) *lazyDocuments {
	lazy := &lazyDocuments{buffers: buffers}
	lazy.get = sync.OnceValue(func() *documentSet {
		set := findDocuments(plan, scanned, lazy.latest.Load(), buffers)
		lazy.latest.Store(set)
		return set
	})
	return lazy
}

// following lets each unchanged document keep its value from an older snapshot, by which callers know their work done.
func (s *Snapshot) following(old *Snapshot) *Snapshot {
	s.documents.latest.Store(old.documents.latest.Load())
	return s
}

// withDocument is With for a document, whose text may import other files than the saved one does.
func (s *Snapshot) withDocument(document *model.Skill) *Snapshot {
	if saved, isKnown := s.Document(document.Path); !isKnown || saved.Skill.SameText(document) {
		return s
	}
	buffers := map[string]*model.Skill{}
	maps.Copy(buffers, s.documents.buffers)
	buffers[document.Path] = document
	next := *s
	next.documents = documentsOf(s.layout, s.tree, buffers)
	return next.following(s)
}

// documentChangesSince returns the documents that came, went or changed.
func (s *Snapshot) documentChangesSince(old *Snapshot) (changes []Change) {
	for _, c := range s.Documents() {
		name := c.Skill.Name
		switch was, existed := old.Document(c.Skill.Path); {
		case !existed:
			changes = append(changes, Change{Name: name, Text: name + " was added to " + s.Origin(c.Layer, c.Skill.Path)})
		case differ(was, c):
			changes = append(changes, Change{Name: name, Text: name + " changed", Edited: true})
		}
	}
	remains := func(c Copy) bool {
		_, exists := s.Document(c.Skill.Path)
		return exists
	}
	for _, c := range slices.DeleteFunc(slices.Clone(old.Documents()), remains) {
		changes = append(changes, Change{Name: c.Skill.Name, Text: c.Skill.Name + " was removed"})
	}
	return changes
}

// Top returns the repository or folder that was opened as a project, or "" if only some skills were.
func (s *Snapshot) Top() string {
	if top := s.layout.projectTop(); top != "" && !s.layout.holdsHome(top) {
		return top
	}
	return ""
}

// ReadsHome reports whether the agents' folders in the home folder are among the layers.
func (s *Snapshot) ReadsHome() bool { return s.layout.agentHomes != nil }
