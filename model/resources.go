package model

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

const (
	maxResourceSize = 32 << 20
	maxResources    = 50_000
)

// Resource is a file that a skill owns, other than its own.
type Resource struct {
	// Path is relative to the skill's folder, with forward slashes.
	Path string      `json:"path"`
	Size int64       `json:"size"`
	Mode fs.FileMode `json:"-"`
	// Refused says why the file is never read, such as a link out of the folder.
	Refused string `json:"refused,omitempty"`

	folder folder
}

// Read returns the resource's bytes.
func (r Resource) Read() ([]byte, error) {
	// Looked at again, since a link may have changed after the listing.
	if now, _ := r.folder.inspect(r.Path); now.Refused != "" {
		return nil, fmt.Errorf("the resource %s %s, so it is not read", r.Path, now.Refused)
	}
	if r.folder.real == "" {
		return fs.ReadFile(r.folder.files, r.Path)
	}
	return textfile.ReadLimit(r.folder.onDisk(r.Path), maxResourceSize)
}

// Dir returns the real folder that holds the skill's file, or "" if it is not on disk.
func (s *Skill) Dir() string {
	if s.FS != nil {
		return ""
	}
	if real, err := filepath.EvalSymlinks(s.Path); err == nil {
		return filepath.Dir(real)
	}
	return filepath.Dir(s.Path)
}

// OwnsFolder reports whether the files beside the skill are its own. If not, it
// owns only those that it links to.
func (s *Skill) OwnsFolder() bool { return s.folder().ownedBy(s) }

// Resources lists the skill's files in order of path: those in its real folder,
// less other skills' folders.
func (s *Skill) Resources() ([]Resource, error) {
	f := s.folder()
	var found []Resource
	if f.ownedBy(s) {
		if err := f.walk(".", 0, &found); err != nil {
			return nil, fmt.Errorf("cannot list the files of %s: %w", s.Name, err)
		}
	} else {
		contents, err := s.Contents()
		if err != nil {
			return nil, err
		}
		found = f.linked(s.references(contents.Body))
	}
	slices.SortFunc(found, func(a, b Resource) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(found, func(a, b Resource) bool { return a.Path == b.Path }), nil
}

// ReadResource returns the bytes of one of the skill's Resources.
func (s *Skill) ReadResource(relative string) ([]byte, error) {
	resources, err := s.Resources()
	if err != nil {
		return nil, err
	}
	wanted := path.Clean(filepath.ToSlash(relative))
	var paths []string
	for _, resource := range resources {
		if resource.Path == wanted {
			return resource.Read()
		}
		paths = append(paths, resource.Path)
	}
	hint := words.Hint(wanted, paths)
	if hint == "" && len(paths) > 0 {
		hint = "; it has " + strings.Join(paths[:min(len(paths), 8)], ", ")
	}
	return nil, fmt.Errorf("%s has no resource %q%s", s.Name, relative, hint)
}

// references returns the relative paths that the skill links to.
func (s *Skill) references(body string) []string {
	var paths []string
	for _, source := range s.IR().Get("knowledge_sources").List() {
		paths = append(paths, source.Get("path").Strings()...)
	}
	for _, link := range markdown.Scan(body).Links {
		if target, ok := markdown.LocalPath(link.Text); ok {
			paths = append(paths, target)
		}
	}
	return paths
}

// folder is where a skill's files lie. real is "" if that is not on disk.
type folder struct {
	files fs.FS
	real  string
	own   string // the name of the skill's file
}

func (s *Skill) folder() folder {
	if s.FS != nil {
		files, _ := fs.Sub(s.FS, path.Dir(s.File)) // the path came from this FS
		return folder{files: files, own: path.Base(s.File)}
	}
	file := s.Path
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	return folder{os.DirFS(filepath.Dir(file)), filepath.Dir(file), filepath.Base(file)}
}

func (f folder) onDisk(relative string) string {
	return filepath.Join(f.real, filepath.FromSlash(relative))
}

func (f folder) ownedBy(s *Skill) bool {
	// A SKILL.md that links to a file of another name must not claim what lies around that file.
	if s.AtRoot || !marksSkill(f.own) {
		return false
	}
	return namedByFolder(f.own) || len(f.skillFiles(".")) == 1
}

func (f folder) skillFiles(dir string) []fs.DirEntry {
	entries, _ := fs.ReadDir(f.files, dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isSkillEntry(e) })
}

func isSkillEntry(entry fs.DirEntry) bool { return !entry.IsDir() && marksSkill(entry.Name()) }

func (f folder) walk(dir string, depth int, found *[]Resource) error {
	entries, err := fs.ReadDir(f.files, dir)
	switch {
	case err != nil && depth == 0:
		return err
	case err != nil:
		*found = append(*found, Resource{Path: dir, Refused: "cannot be listed: " + textfile.Cause(err).Error(), folder: f})
	case depth > 0 && slices.ContainsFunc(entries, isSkillEntry):
		return nil
	}
	for _, entry := range entries {
		if isSkillEntry(entry) || paths.IsSkipped(entry.Name()) {
			continue
		}
		if len(*found) >= maxResources {
			return fmt.Errorf("there are more than %s", words.Number(maxResources))
		}
		resource, isDir := Resource{Path: path.Join(dir, entry.Name()), folder: f}, entry.IsDir()
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			resource.Size, resource.Mode = info.Size(), info.Mode().Perm()
		} else if !isDir {
			resource, isDir = f.inspect(resource.Path)
		}
		switch {
		case !isDir:
			*found = append(*found, resource)
		case depth >= paths.MaxDepth:
			resource.Refused = "lies deeper than the limit of 32 folders"
			*found = append(*found, resource)
		case entry.IsDir() || f.isPlain(dir) && !f.leadsBack(resource.Path):
			if err := f.walk(resource.Path, depth+1, found); err != nil {
				return err
			}
		}
	}
	return nil
}

// isPlain reports whether no link leads to dir. Following links only from such
// folders rules out every loop.
func (f folder) isPlain(dir string) bool {
	real, err := filepath.EvalSymlinks(f.onDisk(dir))
	return err == nil && real == f.onDisk(dir)
}

func (f folder) leadsBack(link string) bool {
	real, err := filepath.EvalSymlinks(f.onDisk(link))
	return err != nil || within(real, f.onDisk(link))
}

func within(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

// inspect follows links. It reports a folder only if that lies inside f.
func (f folder) inspect(relative string) (resource Resource, isDir bool) {
	resource = Resource{Path: relative, folder: f}
	if f.real != "" {
		real, err := filepath.EvalSymlinks(f.onDisk(relative))
		if err != nil {
			resource.Refused = "is a link to nothing"
			return resource, false
		}
		if inner, _ := filepath.Rel(f.real, real); !within(f.real, real) || slices.ContainsFunc(strings.Split(inner, string(filepath.Separator)), paths.IsSkipped) {
			resource.Refused = "links out of the skill's folder"
			return resource, false
		}
	}
	info, err := fs.Stat(f.files, relative)
	switch {
	case err != nil:
		resource.Refused = "cannot be read"
	case info.IsDir():
		return resource, true
	case !info.Mode().IsRegular():
		resource.Refused = textfile.ErrNotRegular.Error()
	default:
		resource.Size, resource.Mode = info.Size(), info.Mode().Perm()
	}
	return resource, false
}

// linked returns those of the paths that exist in f and belong to no other skill.
func (f folder) linked(paths []string) []Resource {
	var found []Resource
	for _, relative := range paths {
		relative = path.Clean(relative)
		if _, err := fs.Lstat(f.files, relative); err != nil || relative == f.own || f.belongsToAnother(relative) {
			continue
		}
		if resource, isDir := f.inspect(relative); !isDir {
			found = append(found, resource)
		}
	}
	return found
}

func (f folder) belongsToAnother(relative string) bool {
	for dir := path.Dir(relative); dir != "."; dir = path.Dir(dir) {
		if len(f.skillFiles(dir)) > 0 {
			return true
		}
	}
	if path.Dir(relative) != "." || DialectOf(relative) == "" {
		return false
	}
	data, err := Resource{Path: relative, folder: f}.Read()
	return err == nil && ParseHeader(Source{Path: relative}, data).IsSkill()
}
