package baked

import (
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

var (
	licenseName = work.LazyRegexp(`^(?i:(un)?licen[cs]e|copying)([-_.][A-Z0-9][A-Za-z0-9.-]*)?(?i:\.(md|txt|rst))?$`)
	noticeName  = work.LazyRegexp(`(?i)^(notices?|third[-_]party[-_](notices?|licen[cs]es?))(\.(md|txt|rst))?$`)
)

func isLicense(file string) bool { return licenseName().MatchString(file) }

// IsLegal reports whether a file at the top of a folder is a licence, or a notice that goes along with one.
func IsLegal(file string) bool { return isLicense(file) || noticeName().MatchString(file) }

// licensesAbove returns the licences and notices of the nearest folder that has a licence.
func licensesAbove(s *layers.Snapshot, skill *model.Skill) []File {
	folders := foldersAbove(s, skill)
	for _, dir := range folders {
		var found []File
		entries, _ := os.ReadDir(dir) // A folder that cannot be listed shows no licence.
		for _, entry := range entries {
			if !IsLegal(entry.Name()) {
				continue
			}
			// A stranger's link could lead to any file of the user, so it must lead to a licence of the same checkout.
			real := paths.Real(filepath.Join(dir, entry.Name()))
			_, inside := paths.Within(folders[len(folders)-1], real)
			if !inside || !IsLegal(filepath.Base(real)) {
				continue
			}
			if data, err := textfile.Read(real); err == nil {
				found = append(found, File{Path: entry.Name(), Data: settled(entry.Name(), data)})
			}
		}
		if slices.ContainsFunc(found, func(f File) bool { return isLicense(f.Path) }) {
			return found
		}
	}
	return nil
}

// foldersAbove returns the skill's folder and its parents, as far as they came with it: up to the root of its
// repository or, outside of any, of its plugin or collection. The home folder is never among them.
func foldersAbove(s *layers.Snapshot, skill *model.Skill) []string {
	if skill.Bundled() {
		return nil
	}
	folders, inRepository := paths.UpToGitRoot(skill.Dir())
	if home := slices.Index(folders, paths.Real(s.Options().Home)); home >= 0 {
		folders, inRepository = folders[:home], false
	}
	if inRepository {
		return folders
	}
	tops := []string{query.Root(s)}
	for _, each := range s.Plugins() {
		marketplace, _ := each.MarketplaceFile()
		tops = append(tops, each.Dir, marketplace)
	}
	for _, root := range s.Roots() {
		tops = append(tops, root.Path)
		if filepath.Base(root.Path) == "skills" {
			tops = append(tops, filepath.Dir(root.Path))
		}
	}
	count := min(1, len(folders))
	for _, top := range tops {
		if filepath.IsAbs(top) {
			count = max(count, 1+slices.Index(folders, paths.Real(top)))
		}
	}
	return folders[:count]
}
