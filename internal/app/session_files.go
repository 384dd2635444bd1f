package app

import (
	"bytes"
	"fmt"

	"skillbench/internal/base/changeset"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// SkillFiles leads from each resource that had findings at the last Lint to its skill's own file.
func (s *Session) SkillFiles() map[string]string {
	s.linting.Lock()
	defer s.linting.Unlock()
	return s.linter.SkillFiles()
}

// SaveTwins gives a file's new bytes to the identical copies that held its old ones, and returns their paths.
// Saved is the snapshot from before the file changed.
func (s *Session) SaveTwins(saved *layers.Snapshot, path string, old, data []byte) ([]string, error) {
	twins := query.Twins(saved, path, old)
	if len(twins) == 0 || bytes.Equal(old, data) {
		return nil, nil
	}
	set := changeset.Set{Title: "the saving of the copies of " + path}
	for _, twin := range twins {
		set.Replace(twin, old, data)
	}
	if err := set.Apply(s.options.Getenv); err != nil {
		return nil, fmt.Errorf("the file is saved, but its identical copies are not: %w", err)
	}
	return twins, nil
}
