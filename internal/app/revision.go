package app

import (
	"cmp"
	"path/filepath"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/layers"
)

// Past is the skills of a snapshot as they were at a git revision.
type Past struct {
	*layers.Snapshot
	Revision *revision.Revision
}

// PastOf reads the layers of a snapshot at a revision, which is named as for revision.Open.
// Layers outside of the repository are the same at every revision.
func PastOf(s *layers.Snapshot, name string) (Past, error) {
	opened, err := revision.Open(checkoutOf(s.Options()), name)
	if err != nil {
		return Past{}, err
	}
	return pastAt(s, opened), nil
}

func pastAt(s *layers.Snapshot, opened *revision.Revision) Past {
	files := layers.Revision{Dir: opened.Dir, Files: opened.Files}
	return Past{Snapshot: s.At(files, opened.Paths()...), Revision: opened}
}

// checkoutOf returns a folder of the repository that is meant: that of the first path named, or the current one.
func checkoutOf(options layers.Options) string {
	named := cmp.Or(options.Path, options.Manifest)
	for _, dirs := range [][]string{options.Projects, options.Packs} {
		if named == "" && len(dirs) > 0 {
			named = dirs[0]
		}
	}
	path := paths.Place{Dir: options.Dir, Home: options.Home}.Abs(cmp.Or(named, "."))
	path, _ = filepath.Abs(path) // It fails only without a current folder, which loading the layers reports.
	return path
}
