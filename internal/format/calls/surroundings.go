package calls

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Surroundings loads the collections of which the snapshots show only a part, as when one skill's path was named.
// A call to a neighbour is not stale only because the neighbour was not asked about.
func Surroundings(snapshots ...*layers.Snapshot) []*layers.Snapshot {
	var loaded []*layers.Snapshot
	var seen []string
	for _, s := range snapshots {
		options, isPart := around(s)
		if key := options.Dir + options.Path; isPart && !slices.Contains(seen, key) {
			seen = append(seen, key)
			if whole, err := layers.Load(options); err == nil {
				loaded = append(loaded, whole)
			}
		}
	}
	return loaded
}

// around returns the options that load the repository around a snapshot, or else the folder around its only skill.
func around(s *layers.Snapshot) (options layers.Options, isPart bool) {
	options = s.Options()
	if options.Path == "" || s.Manifest() != nil {
		return options, false
	}
	dir := query.Place(s).Abs(options.Path)
	if !paths.IsDir(dir) {
		dir = filepath.Dir(dir)
	}
	options.Path = ""
	if dirs, inRepository := paths.UpToGitRoot(dir); inRepository {
		options.Dir = dirs[len(dirs)-1]
		if manifest := layers.FindManifest(layers.Options{Dir: dir, Home: options.Home}); manifest != nil {
			options.Dir = filepath.Dir(manifest.Path)
		}
		return options, len(dirs) > 1 || len(query.Skills(s)) == 1
	}
	skills := query.Skills(s)
	if len(skills) != 1 || filepath.Dir(skills[0].Path) != dir {
		return options, false
	}
	options.Dir = dir
	if skills[0].Folder() == filepath.Base(dir) {
		options.Dir = filepath.Dir(dir)
	}
	return options, true
}
