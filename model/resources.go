package model

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/markdown"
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
	// Shared is set for a file that a skill has only because it lies in a usual folder, such as scripts, at the top of a
	// collection. The other skills may need it too.
	Shared bool `json:"-"`

	folder folder
}

// Read returns the resource's bytes.
func (r Resource) Read() ([]byte, error) {
	// Looked at again, since a link may have changed after the listing.
	if now, _ := r.folder.inspect(r.Path); now.Refused != "" {
		return nil, fmt.Errorf("the resource %s %s, so it is not read", r.Path, now.Refused)
	}
	return r.folder.view.ReadLimit(r.folder.at(r.Path), maxResourceSize)
}

// File returns the resource's absolute path, through the same links as the path of its skill.
func (r Resource) File() string { return filepath.Join(r.folder.known, filepath.FromSlash(r.Path)) }

var scanners = sync.Pool{New: func() any { return new(textfile.Scanner) }}

// Text returns the resource in UTF-8 with LF line ends, or false if it is binary, refused or unreadable.
// It is quicker than Read because it trusts the listing, so call it soon after Resources.
func (r Resource) Text() (string, bool) {
	if r.Refused != "" {
		return "", false
	}
	scanner := scanners.Get().(*textfile.Scanner)
	defer scanners.Put(scanner)
	data, _, err := r.folder.view.Scan(scanner, r.folder.at(r.Path))
	if err != nil {
		return "", false
	}
	return textfile.AsText(data)
}

// Dir returns the real folder that holds the skill's file, or "" for a bundled skill.
func (s *Skill) Dir() string {
	if s.Bundled() {
		return ""
	}
	return s.folder().real
}

// OwnsFolder reports whether the files beside the skill are its own. If not, it
// owns only those that it links to.
func (s *Skill) OwnsFolder() bool { return s.folder().ownedBy(s) }

// SharesFolders reports whether the skill is a SKILL.md at the top of a collection, which has the files in the
// usual folders beside it.
func (s *Skill) SharesFolders() bool { return s.AtRoot && strings.EqualFold(s.FileName(), "SKILL.md") }

// Resources lists the skill's files in order of path: those in its real folder,
// less other skills' folders.
func (s *Skill) Resources() ([]Resource, error) {
	if s.Document != "" {
		return nil, nil // What a document links to is the project's.
	}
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
		if s.SharesFolders() {
			found = append(found, f.inUsualFolders()...)
		}
	}
	slices.SortStableFunc(found, func(a, b Resource) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(found, func(a, b Resource) bool { return a.Path == b.Path }), nil
}

// Shareable divides the Resources into those that may leave the machine or be copied elsewhere, and the private ones,
// which git ignores. If git ignores the skill itself, only the ignore files inside its folder count.
func (s *Skill) Shareable() (kept, private []Resource, err error) {
	resources, err := s.Resources()
	if err != nil || !s.Writable() {
		return resources, nil, err
	}
	f := s.folder()
	var matcher gitignore.Matcher
	if matcher.Ignores(f.at(f.own)) {
		matcher.Restart(f.real)
	}
	for _, resource := range resources {
		// A tracked link must not carry an ignored file out.
		if file := f.at(resource.Path); matcher.Ignores(file) || matcher.Ignores(f.view.Real(file)) {
			private = append(private, resource)
		} else {
			kept = append(kept, resource)
		}
	}
	return kept, private, nil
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
