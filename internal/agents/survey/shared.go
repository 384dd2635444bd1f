package survey

import (
	"reflect"
	"slices"
	"sync"

	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// shared is what the agents of one survey would each work out again, since most of them read the same folders.
// The nil value shares nothing.
type shared struct {
	// ours holds skillbench's own reading of each file, by its path.
	ours     map[string]*model.Skill
	mu       sync.Mutex
	listings map[string][]textfile.Entry
}

func newShared(ours []*model.Skill) *shared {
	s := &shared{ours: make(map[string]*model.Skill, len(ours)), listings: map[string][]textfile.Entry{}}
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

// listing returns a folder's entries, which the caller may sort.
func (s *shared) listing(dir string, list func() []textfile.Entry) []textfile.Entry {
	if s == nil {
		return list()
	}
	s.mu.Lock()
	entries, isKnown := s.listings[dir]
	s.mu.Unlock()
	if !isKnown {
		entries = list()
		s.mu.Lock()
		s.listings[dir] = entries
		s.mu.Unlock()
	}
	return slices.Clone(entries)
}

// shareWith lets go of what an agent read exactly as skillbench did, so that it is kept once and not for each agent.
func (c *Copy) shareWith(meant *model.Skill) {
	if c.Description == meant.Description {
		c.Description = meant.Description
	}
	if reflect.DeepEqual(c.Fields, meant.Fields) {
		c.Fields = meant.Fields
	}
}
