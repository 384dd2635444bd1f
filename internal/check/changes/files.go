package changes

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// File is a resource of a skill that has changed.
type File struct {
	// Path is from the skill's folder, with forward slashes.
	Path     string `json:"path"`
	Change   Kind   `json:"change"`
	IsScript bool   `json:"script"`
	Diff     string `json:"diff"`

	// unseen tells of a change that the diff does not show: of the run bit, or of a script's line ends.
	unseen string
}

// compareFiles compares the resources of two versions of a skill, either of which may be nil.
func (s *Set) compareFiles(then, now *model.Skill) []File {
	was, is := s.resourcesOf(then), s.resourcesOf(now)
	all := maps.Clone(was)
	maps.Copy(all, is)
	var files []File
	for _, name := range slices.Sorted(maps.Keys(all)) {
		before, existed := was[name]
		after, exists := is[name]
		// An unchanged file of an added or removed skill is one that git ignores.
		isInPlace := before.real == after.real || then == nil || now == nil
		if isInPlace && !before.isChanged && !after.isChanged {
			continue
		}
		file := File{Path: name, Change: Changed}
		from, to := before.text(), after.text()
		if before.Refused != "" {
			from += describeLink(s.Revision.View(), before.real)
		}
		if after.Refused != "" {
			to += describeLink(s.head(), after.real)
			if target := s.head().Real(after.real); existed && isInPlace && target != after.real && s.touched[target] {
				to += "(what it leads to has changed)\n"
			}
		}
		isBareProgram := after.isProgram() && path.Ext(name) == ""
		file.IsScript = hasScriptExtension(name) || strings.HasPrefix(to, "#!") || isBareProgram
		switch {
		case !existed:
			file.Change = Added
		case !exists:
			file.Change = Removed
		case from != to:
		case !before.isProgram() && after.isProgram():
			file.unseen = name + " is now executable, and its lines are the same"
		case before.isProgram() && !after.isProgram():
			file.unseen = name + " is no longer executable, and its lines are the same"
		case file.IsScript && before.real == after.real && before.hasCRLF() != after.hasCRLF():
			file.unseen = name + " has other line ends, and its lines are the same"
		default:
			continue
		}
		file.Diff = s.diffOf(name, from, to)
		files = append(files, file)
	}
	return files
}

// describeLink returns what stands in a diff for a link out of a skill's folder, which is never read.
func describeLink(view tree.Tree, link string) string {
	target, err := view.ReadLink(link)
	if err != nil {
		return ""
	}
	return "(a link to " + filepath.ToSlash(target) + ")\n"
}

// diffOf remembers each diff, since the copies of a skill mostly have the same files.
func (s *Set) diffOf(name, from, to string) string {
	key := [3]string{name, textfile.Hash([]byte(from)), textfile.Hash([]byte(to))}
	if known, isKnown := s.diffs.Load(key); isKnown {
		return known.(string)
	}
	unified := s.unified(name, name, from, to)
	s.diffs.Store(key, unified)
	return unified
}

// resource is a file of a skill at one time. It is empty while the skill has no such file.
type resource struct {
	model.Resource
	real      string
	isChanged bool
}

func (s *Set) resourcesOf(skill *model.Skill) map[string]resource {
	found := map[string]resource{}
	if skill == nil {
		return found
	}
	resources, _ := skill.Resources() // A folder that cannot be listed has nothing to compare.
	dir := skill.Dir()
	for _, r := range resources {
		real := filepath.Join(dir, filepath.FromSlash(r.Path))
		found[r.Path] = resource{Resource: r, real: real, isChanged: s.touched[real]}
	}
	return found
}

func (r resource) isProgram() bool { return r.Mode&0o100 != 0 }

func (r resource) hasCRLF() bool {
	data, _ := r.Read() // The text of a file that cannot be read says so.
	return bytes.Contains(data, []byte("\r\n"))
}

// text returns what stands for the file in a diff. A file that is no text, or holds credentials, gets one line.
func (r resource) text() string {
	const largestCompared = 1 << 20
	if r.Path == "" {
		return ""
	}
	if r.Size <= largestCompared && !paths.IsPrivate(r.Path) {
		if text, isText := r.Text(); isText {
			return text
		}
	}
	data, err := r.Read()
	if err != nil {
		return "(not read)\n"
	}
	return fmt.Sprintf("(%d bytes, SHA-256 %s)\n", len(data), textfile.Hash(data))
}

func hasScriptExtension(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl",
		".php", ".lua", ".r", ".applescript", ".exe":
		return true
	}
	return false
}

// noteFiles names the resources that have changed, apart from the scripts that noteGrants has named.
func (c *CopyChange) noteFiles() {
	for _, action := range []struct {
		kind Kind
		verb string
	}{{kind: Added, verb: "adds"}, {kind: Changed, verb: "changes"}, {kind: Removed, verb: "removes"}} {
		var names []string
		for _, file := range c.Files {
			switch {
			case file.Change != action.kind || file.IsScript && file.Change != Removed:
			case file.unseen != "":
				c.note("%s", file.unseen)
			default:
				names = append(names, file.Path)
			}
		}
		if len(names) > 0 {
			c.note("%s %s", action.verb, words.Some(names, mostNamed, "other file"))
		}
	}
}
