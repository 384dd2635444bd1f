package lint

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// surroundings answers questions about the files outside a skill's folder, and remembers what was asked.
type surroundings struct {
	view tree.Tree
	// above holds the skill's real folder and each one above it, up to the top of the project. It is filled on demand.
	above []string
	// asked holds the absolute paths that were looked at, so that Live knows which changes matter to the skill.
	asked []string
	seen  *sightings
}

// sightings holds what the skills of one check would each ask the disk again. It is for one goroutine.
type sightings struct {
	// upward holds what paths.UpToGitRoot says of the folder that holds the last skill's folder.
	upward       []string
	inRepository bool
	// exists is for the first name of a path, which is most often missing.
	exists map[string]bool
}

func (seen *sightings) upToGitRoot(dir string) (dirs []string, inRepository bool) {
	parent := filepath.Dir(dir)
	if parent == dir || paths.Exists(filepath.Join(dir, ".git")) {
		return paths.UpToGitRoot(dir)
	}
	if len(seen.upward) == 0 || seen.upward[0] != parent {
		seen.upward, seen.inRepository = paths.UpToGitRoot(parent)
	}
	return append([]string{dir}, seen.upward...), seen.inRepository
}

func (seen *sightings) has(view tree.Tree, path string) bool {
	exists, isKnown := seen.exists[path]
	if !isKnown {
		if seen.exists == nil {
			seen.exists = map[string]bool{}
		}
		exists = view.Exists(path)
		seen.exists[path] = exists
	}
	return exists
}

// foldersAbove returns the skill's real folder and those above it. The last is the top of its project.
func (s *subject) foldersAbove() []string {
	if s.around.above == nil && !s.Bundled() {
		dirs, inRepository := s.around.seen.upToGitRoot(s.Dir())
		if !inRepository {
			dirs = upToHolderOfSkills(dirs)
		}
		s.around.view, s.around.above = tree.Tree{Dir: s.Replaces, Files: s.FS}, dirs
	}
	return s.around.above
}

// upToHolderOfSkills guesses the top of a project that was downloaded without its repository.
func upToHolderOfSkills(dirs []string) []string {
	if len(dirs) > 2 && filepath.Base(dirs[1]) == "skills" {
		return dirs[:3]
	}
	return dirs[:1]
}

// existsIn reports whether anything lies at a path from one of foldersAbove.
func (s *subject) existsIn(dir, relative string) bool {
	file := filepath.Join(dir, filepath.FromSlash(relative))
	s.around.asked = append(s.around.asked, file)
	first, _, isDeeper := strings.Cut(path.Clean(relative), "/")
	if isDeeper && s.around.view.IsDisk() && !s.around.seen.has(s.around.view, filepath.Join(dir, first)) {
		return false
	}
	return s.around.view.Exists(file)
}

// owns reports whether a clean path from the skill's folder is one of its resources, or a folder of them.
func (s *subject) owns(relative string) bool {
	byPath := func(r model.Resource, wanted string) int { return strings.Compare(r.Path, wanted) }
	if _, found := slices.BinarySearchFunc(s.files.all, relative, byPath); found {
		return true
	}
	at, _ := slices.BinarySearchFunc(s.files.all, relative+"/", byPath)
	return at < len(s.files.all) && strings.HasPrefix(s.files.all[at].Path, relative+"/")
}

// has reports whether anything lies at a clean path from the skill's folder, which may lead out of that folder.
func (s *subject) has(relative string) bool {
	if s.owns(relative) {
		return true
	}
	if s.Bundled() {
		return false
	}
	if s.existsIn(s.foldersAbove()[0], relative) {
		return true
	}
	known := filepath.Dir(s.Path)
	return known != s.foldersAbove()[0] && s.existsIn(known, relative)
}

// reaches resolves a path as a reader would: from the page's own folder, or else from the skill's.
func (s *subject) reaches(p *page, written string) (relative string, found bool) {
	fromPage, fromSkill := path.Join(path.Dir(p.relative), written), path.Clean(written)
	switch {
	case s.owns(fromPage):
		return fromPage, true
	case s.owns(fromSkill):
		return fromSkill, true
	case s.has(fromPage):
		return fromPage, true
	case fromSkill != fromPage && filepath.IsLocal(fromSkill) && s.has(fromSkill):
		return fromSkill, true
	}
	if fromSource, found := s.inBakedSource(p, written); found {
		return fromSource, true
	}
	return fromPage, false
}

// isUsedInPlace is true in an agent's own folder, such as .claude/skills, from which a skill is not installed.
func (s *subject) isUsedInPlace() bool {
	if s.Plugin != "" {
		return false
	}
	known := filepath.ToSlash(s.Path)
	for _, shelf := range []string{"/skills/", "/commands/"} {
		if before, _, found := strings.Cut(known, shelf); found && strings.HasPrefix(path.Base(before), ".") {
			return true
		}
	}
	return false
}
