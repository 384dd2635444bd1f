package app

import (
	"cmp"
	"slices"

	"skillbench/internal/base/revision"
	"skillbench/internal/check/changes"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Since reads the layers of a snapshot at a git revision, which is named as for revision.Open.
// The result has the skills of that time as Then.
func Since(s *layers.Snapshot, name string) (*changes.Set, error) {
	opened, err := revision.Open(checkoutOf(s), name)
	if err != nil {
		return nil, err
	}
	return changes.Since(opened, s), nil
}

// checkoutOf returns a path in the repository that is meant: the first that was named, or else the current folder.
func checkoutOf(s *layers.Snapshot) string {
	options := s.Options()
	named := slices.Concat([]string{options.Path, options.Manifest}, options.Projects, []string{"."})
	return query.Place(s).Abs(cmp.Or(named...))
}
