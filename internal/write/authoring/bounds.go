package authoring

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Bounds are the folders that a command may change unasked: the project, and what the user has named as a layer.
type Bounds struct{ tops []string }

// BoundsOf returns the bounds of a snapshot. The project is the repository around the current folder or the named
// path, or that folder itself if there is none.
func BoundsOf(s *layers.Snapshot) Bounds {
	options, place := s.Options(), query.Place(s)
	var b Bounds
	for _, dir := range []string{query.Root(s), options.Dir, options.Path} {
		if dir = paths.Real(place.Abs(dir)); !paths.IsDir(dir) {
			dir = filepath.Dir(dir)
		}
		if dirs, inRepository := paths.UpToGitRoot(dir); inRepository {
			dir = dirs[len(dirs)-1]
		}
		b.tops = append(b.tops, dir)
	}
	for _, dir := range slices.Concat(options.Projects, options.Packs) {
		b.tops = append(b.tops, paths.Real(place.Abs(dir)))
	}
	return b
}

// Holds reports whether a path lies within the bounds, and in no submodule there. It follows the links above the
// path, and not the path itself.
func (b Bounds) Holds(path string) bool {
	path = filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	dirs, inRepository := paths.UpToGitRoot(path)
	return slices.ContainsFunc(b.tops, func(top string) bool {
		_, inside := paths.Within(top, path)
		isInSubmodule := inRepository && paths.Exists(filepath.Join(top, ".git")) && dirs[len(dirs)-1] != top
		return inside && !isInSubmodule
	})
}

// hiddenPlace returns a clause that says where a copy really lies, if it passes for the project's but is out of bounds.
// Entry is the file, folder or link that would leave its place.
func hiddenPlace(s *layers.Snapshot, c layers.Copy, entry string) string {
	holder := paths.Real(filepath.Dir(entry))
	if holder == paths.Real(filepath.Dir(c.Skill.Path)) && paths.IsDir(filepath.Join(holder, ".git")) {
		holder = filepath.Dir(holder) // The skill is a clone of its own, which is no submodule.
	}
	if c.Layer != layers.Project || BoundsOf(s).Holds(holder) {
		return ""
	}
	return fmt.Sprintf("%s lies in %s, which is outside the project or in a submodule", c.Skill.Name,
		query.Place(s).Short(holder))
}

// linksTo returns the links within the bounds that stand for a copy alone, by the places that they give it.
func linksTo(s *layers.Snapshot, c layers.Copy) map[string]string {
	links, bounds := map[string]string{}, BoundsOf(s)
	file := c.Skill.Path
	if isLink(file) || isLink(filepath.Dir(file)) {
		return links // Only that link goes, and what it leads to stays.
	}
	for _, place := range s.Entry(c.Skill.Name).Places {
		if place.Of != file || place.Kind != layers.Link {
			continue
		}
		link := place.Path
		if !isLink(link) && c.Skill.OwnsFolder() {
			link = filepath.Dir(link)
		}
		if isLink(link) && bounds.Holds(link) {
			links[place.Path] = filepath.Join(paths.Real(filepath.Dir(link)), filepath.Base(link))
		}
	}
	return links
}
