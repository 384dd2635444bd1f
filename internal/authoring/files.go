package authoring

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/paths"
	"skillbench/internal/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// newFile is a file to be made.
type newFile struct {
	path string
	data []byte
	mode fs.FileMode
}

// CheckFree refuses a path at which something exists.
func CheckFree(path string) error {
	if paths.Exists(path) {
		return fmt.Errorf("%s exists already, and is never overwritten; move it away first", path)
	}
	return nil
}

// create makes all of the files or none. The last one should be the skill's
// own, so that a watcher never sees the skill without its resources.
func create(files []newFile) error {
	for _, f := range files {
		if err := CheckFree(f.path); err != nil {
			return err
		}
	}
	for i, f := range files {
		err := os.MkdirAll(filepath.Dir(f.path), 0o755)
		if err == nil {
			err = textfile.Write(f.path, f.data, f.mode)
		}
		if err != nil {
			for _, made := range files[:i] {
				_ = os.Remove(made.path)
			}
			return err
		}
	}
	return nil
}

// move is one file or link on its way.
type move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// moveAll does every move or none.
func moveAll(moves []move) error {
	for _, m := range moves {
		if err := CheckFree(m.To); err != nil {
			return err
		}
	}
	for i, m := range moves {
		if err := moveFile(m.From, m.To); err != nil {
			for _, done := range moves[:i] {
				err = errors.Join(err, moveFile(done.To, done.From))
			}
			return fmt.Errorf("cannot move %s: %w", m.From, textfile.Cause(err))
		}
	}
	return nil
}

func moveFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	// The two may be on different disks.
	if err := copyFile(from, to); err != nil {
		return err
	}
	if err := os.Remove(from); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

func copyFile(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return textfile.ErrNotRegular
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Sync(), target.Close()); err != nil {
		_ = os.Remove(to)
	}
	return err
}

// prune removes the folders below root that the moves have left empty.
func prune(moves []move, root string) {
	for _, m := range moves {
		for _, dir := range paths.Ancestors(filepath.Dir(m.From)) {
			if relative, inside := paths.Within(root, dir); !inside || relative == "." || isLink(dir) || os.Remove(dir) != nil {
				break
			}
		}
	}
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
		others := linkedByNeighbours(s, skill)
		for _, r := range resources {
			switch entry := upToLink(dir, r.Path); {
			case others[r.Path] || entry != filepath.FromSlash(r.Path) && !skill.OwnsFolder():
				b.shared = append(b.shared, filepath.FromSlash(r.Path))
			case !slices.Contains(b.own, entry):
				b.own = append(b.own, entry)
			}
		}
	}
	b.own = append(b.own, skill.FileName())
	return b, nil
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
				resources, _ := c.Skill.Resources() // a neighbour that cannot be read links to nothing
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
