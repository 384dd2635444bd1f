package survey

import (
	"hash/maphash"
	"reflect"
	"slices"
	"sync"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// shared is what the agents of one survey would each work out again, since most of them read the same folders.
// The nil value shares nothing.
type shared struct {
	// ours holds skillbench's own reading of each file, by its path.
	ours     map[string]*model.Skill
	mu       sync.Mutex
	listings map[string][]textfile.Entry
	// parsed holds the value of YAML texts, by their hashes.
	parsed map[uint64]*model.Value
	// skims is set if nobody will ask what an invocation does to a text.
	skims bool
}

func newShared(ours []*model.Skill) *shared {
	s := &shared{
		ours:     make(map[string]*model.Skill, len(ours)),
		listings: make(map[string][]textfile.Entry, len(ours)),
		parsed:   make(map[uint64]*model.Value, len(ours)),
	}
	for _, skill := range ours {
		if skill.Dialect == model.AgentSkills && !skill.SIP.FromManifest {
			s.ours[skill.Path] = skill
		}
	}
	return s
}

// meant returns what the author meant by a file: how skillbench reads it.
func (s *shared) meant(path string, data []byte) *model.Skill {
	if s != nil && s.ours[path] != nil && s.ours[path].Size == len(data) {
		return s.ours[path]
	}
	return model.ParseHeader(model.Source{Path: path}, data)
}

// listing returns a folder's entries, which the caller may sort. A folder that cannot be read has none.
func (s *shared) listing(files tree.Tree, dir string) []textfile.Entry {
	if s == nil {
		entries, _ := files.List(dir)
		return entries
	}
	s.mu.Lock()
	entries, isKnown := s.listings[dir]
	s.mu.Unlock()
	if !isKnown {
		entries, _ = files.List(dir)
		s.mu.Lock()
		s.listings[dir] = entries
		s.mu.Unlock()
	}
	return slices.Clone(entries)
}

// listAhead lists the folders among the entries of dir on all cores, since the walk that needs them uses only one.
func (s *shared) listAhead(files tree.Tree, dir string, entries []textfile.Entry) {
	if s == nil {
		return
	}
	work.Each(len(entries), func(_ *struct{}, i int) {
		if entries[i].Type.IsDir() {
			s.listing(files, paths.Child(dir, entries[i].Name))
		}
	})
}

// reading is what a copy can draw on while its file is parsed.
type reading struct {
	shared *shared
	meant  *model.Skill
}

var yamlSeed = maphash.MakeSeed()

// ParseYAML parses frontmatter that starts on line 2. YAML that an agent reads exactly as skillbench does
// is parsed and kept once, and not for each agent.
func (c *Copy) ParseYAML(yaml string) (*model.Value, *frontmatter.SyntaxError) {
	if c.reading == nil || c.reading.shared == nil {
		return frontmatter.ParseYAML(yaml, 2)
	}
	s, ours := c.reading.shared, c.reading.meant.Fields
	hash := maphash.String(yamlSeed, yaml)
	s.mu.Lock()
	fields := s.parsed[hash]
	s.mu.Unlock()
	if fields != nil {
		return fields, nil
	}
	fields, err := frontmatter.ParseYAML(yaml, 2)
	if err != nil || !reflect.DeepEqual(fields, ours) {
		return fields, err
	}
	s.mu.Lock()
	s.parsed[hash] = ours
	s.mu.Unlock()
	return ours, nil
}
