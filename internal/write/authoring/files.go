package authoring

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/layers"
	"skillbench/model"
)

// CheckFree refuses a path at which something exists.
func CheckFree(path string) error {
	if paths.Exists(path) {
		return &changeset.ExistsError{Path: path}
	}
	return nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// belongings are the files and links that make up a copy, relative to dir.
type belongings struct {
	dir string
	own []string
	// shared are files that another skill links to as well, so they must stay.
	shared []string
	// whole is set if dir holds nothing of another skill. It then goes as one, with the extras in it, which are
	// no resources: .git, node_modules, backups and the like.
	whole  bool
	extras []string
}

// entry returns the folder that goes as one, or else the skill's own file or link.
func (b belongings) entry() string {
	if b.whole {
		return b.dir
	}
	return filepath.Join(b.dir, b.own[len(b.own)-1])
}

// belongingsOf stops at links: what a linked skill leads to is not the layer's to move.
func belongingsOf(s *layers.Snapshot, c layers.Copy) (belongings, error) {
	skill, dir := c.Skill, filepath.Dir(c.Skill.Path)
	if dir != c.Root && isLink(dir) {
		return belongings{dir: filepath.Dir(dir), own: []string{filepath.Base(dir)}}, nil
	}
	b := belongings{dir: dir}
	if !isLink(skill.Path) {
		resources, err := skill.Resources()
		if err != nil && skill.Size > 0 {
			return b, err
		}
		others, taken := linkedByNeighbours(s, skill), map[string]bool{}
		for _, r := range resources {
			switch entry := upToLink(dir, r.Path); {
			case r.Shared || others[r.Path] || entry != filepath.FromSlash(r.Path) && !skill.OwnsFolder():
				b.shared = append(b.shared, filepath.FromSlash(r.Path))
			case !taken[entry]:
				taken[entry] = true
				b.own = append(b.own, entry)
			}
		}
	}
	b.own = append(b.own, skill.FileName())
	if !isLink(skill.Path) && skill.OwnsFolder() && dir != c.Root {
		b.extras, b.whole = extrasBeside(dir, b.own)
	}
	return b, nil
}

// extrasBeside returns the skipped files and folders in dir, if dir holds only those and own.
func extrasBeside(dir string, own []string) (extras []string, nothingElse bool) {
	owned := make(map[string]bool, len(own))
	for _, entry := range own {
		owned[entry] = true
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		relative, _ := paths.Within(dir, path)
		switch {
		case err != nil || path == dir:
			return err
		case owned[relative]:
		case paths.IsSkipped(entry.Name()):
			extras = append(extras, relative)
		case entry.IsDir():
			return nil
		default:
			return fs.ErrExist
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return nil, false
	}
	return extras, true
}

// leftIn says what stays in a skill's folder once the skill is gone from it.
func leftIn(dir, short string) []string {
	entries, _ := os.ReadDir(dir) // A folder that is gone has nothing left.
	if len(entries) == 0 {
		return nil
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return []string{short + " is shared with another skill, and keeps " + strings.Join(names, ", ")}
}

func upToLink(dir, relative string) string {
	parts := strings.Split(relative, "/")
	for i := range parts {
		if entry := filepath.Join(parts[:i+1]...); isLink(filepath.Join(dir, entry)) {
			return entry
		}
	}
	return filepath.FromSlash(relative)
}

func linkedByNeighbours(s *layers.Snapshot, skill *model.Skill) map[string]bool {
	linked := map[string]bool{}
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			if c.Skill.Path != skill.Path && filepath.Dir(c.Skill.Path) == filepath.Dir(skill.Path) {
				resources, _ := c.Skill.Resources() // A neighbour that cannot be read links to nothing.
				for _, r := range resources {
					linked[r.Path] = true
				}
			}
		}
	}
	return linked
}

// homeIn returns the folder of root in which a skill's file belongs.
func homeIn(root string, skill *model.Skill) string {
	if skill.OwnsFolder() || skill.Folder() == filepath.Base(filepath.Dir(skill.Path)) && skill.Dialect != model.Flat {
		return filepath.Join(root, skill.Folder())
	}
	return root
}
