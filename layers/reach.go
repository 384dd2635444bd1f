package layers

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/model"
)

// reach says how much of a root is read. The zero value reads all of it, as befits a folder that the user named.
type reach struct {
	// top is the repository, or else the folder in which the search began. If it is set, what git ignores is
	// skipped and test fixtures are set aside.
	top string
	// levels, if set, is how many folders deep the search goes.
	levels int
	// givesUp is set outside a repository, where nothing else keeps a search from crawling a disk.
	givesUp bool
}

// A search that gives up goes no deeper once it has seen this many folders, and so many more for each skill.
const (
	barrenFolders   = 5000
	foldersPerSkill = 20
)

// looksAt reports whether an entry of a folder below the root may be a skill, or lead to one.
func (r root) looksAt(parent spot, name string, kind fs.FileMode) bool {
	depth := parent.depth + 1
	if r.Kind == Searched {
		depth++ // among other files, a plain Markdown file is never a skill
	}
	if mattersToScan(name, kind, depth) {
		return true
	}
	// Git may have written a link to a folder as a file.
	inSkillFolder := depth == 1 || strings.HasSuffix(parent.path, string(filepath.Separator)+"skills")
	return kind.IsRegular() && (name == "skills" || inSkillFolder && !strings.Contains(name, "."))
}

// admits reports whether a file below the root counts as a skill.
// In a repository, a page such as docs/skill.md must say that it is one.
func (r root) admits(skill *model.Skill) bool {
	switch {
	case r.File != "":
		return true
	case r.Kind != Searched || skill.FileKind().NamedByPlace || skill.Dialect == model.IR:
		return skill.IsSkill()
	}
	return skill.FileName() == "SKILL.md" || skill.Field("name") != nil || skill.Field("id") != nil
}

// zone is what the folders above a place say of it.
type zone struct {
	ignores gitignore.Zone
	// spared is set in an agent's folder that git ignores, of which only the skills are read.
	spared bool
	// fixture is set below a folder of test data.
	fixture bool
}

// enter returns the zone of an entry in the folder dir, or false if the entry is not read.
func (s *scanner) enter(z zone, dir, name string, isDir bool) (zone, bool) {
	if (name == "skills" || name == "skill") && slices.Contains(agentFolders, filepath.Base(dir)) {
		return zone{fixture: z.fixture}, true
	}
	if z.spared {
		return z, false
	}
	if !z.ignores.Heeded() {
		return z, true
	}
	path := paths.Child(dir, name)
	var isIgnored bool
	z.ignores, isIgnored = z.ignores.Enter(path, isDir)
	// What a revision has and the disk lacks was tracked at that time.
	if !isIgnored || !s.view.IsDisk() && !paths.Exists(path) {
		return z, true
	}
	z.spared = true
	return z, isDir && slices.Contains(agentFolders, name)
}

// zoneOf returns the zone of a root, from the ignore files above it. A root that git ignores is read whole.
func (s *scanner) zoneOf(r root) zone {
	relative, inside := paths.Within(r.top, r.Path)
	if !inside || s.readAll {
		return zone{}
	}
	z := zone{ignores: gitignore.Top(r.top, s.home)}
	s.ignoreSources = z.ignores.Sources()
	if relative == "." {
		return z
	}
	dir := r.top
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		ignoreFile := paths.Child(dir, gitignore.FileName)
		s.tree.targets = append(s.tree.targets, ignoreFile)
		data, _ := s.view.Read(ignoreFile) // A file that cannot be read ignores nothing.
		z.ignores = z.ignores.With(dir, data)
		if z, inside = s.enter(z, dir, name, true); !inside {
			return zone{}
		}
		dir = paths.Child(dir, name)
	}
	return z
}

// namesFixtures reports whether a folder of this name holds test data. Directly among skills or plugins,
// "test" is more likely a subject.
func namesFixtures(name, parent string) bool {
	name = strings.Trim(strings.ToLower(name), "_")
	switch name {
	case "fixtures", "fixture", "testdata", "test-data", "test_data", "test-fixtures", "test_fixtures":
		return true
	case "test", "tests", "e2e", "evals":
		return parent != "skills" && parent != "plugins"
	}
	return false
}

// isWorktree reports whether the file .git in a folder makes that folder a second checkout of a repository.
func (s *scanner) isWorktree(dir string) bool {
	data, _ := s.view.Read(paths.Child(dir, ".git")) // a file that cannot be read says nothing
	return strings.Contains(string(data), "/worktrees/") && !strings.Contains(string(data), "/modules/")
}
