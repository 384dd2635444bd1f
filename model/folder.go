package model

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
)

// folder is where a skill's files lie.
type folder struct {
	view tree.Tree
	real string
	// known is the folder as the skill's path spells it, which may lead through links.
	known string
	// own is the name of the skill's file.
	own string
}

func (s *Skill) folder() folder {
	view, file := s.files()
	real := s.realFile()
	f := folder{view: view, real: filepath.Dir(real), known: filepath.Dir(file), own: filepath.Base(real)}
	if f.known != f.real && view.Real(f.known) != f.real {
		f.known = f.real // the file itself is the link, so the resources do not lie beside it
	}
	return f
}

// at returns the absolute path of a resource.
func (f folder) at(relative string) string {
	return filepath.Join(f.real, filepath.FromSlash(relative))
}

func (f folder) ownedBy(s *Skill) bool {
	// A SKILL.md that links to a file of another name must not claim what lies around that file.
	if s.AtRoot || !s.FileKind().OwnsFolder || !marksSkill(f.own) {
		return false
	}
	return namedByFolder(f.own) || len(f.skillFiles(".")) == 1
}

func (f folder) skillFiles(dir string) []fs.DirEntry {
	entries, _ := f.view.ReadDir(f.at(dir)) // a folder that cannot be listed shows no skill
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isSkillEntry(e) })
}

func isSkillEntry(entry fs.DirEntry) bool { return !entry.IsDir() && marksSkill(entry.Name()) }

// walk adds the resources at and below dir to found.
func (f folder) walk(dir string, depth int, found *[]Resource) error {
	entries, err := f.view.ReadDir(f.at(dir))
	switch {
	case err != nil && depth == 0:
		return err
	case err != nil:
		refused := "cannot be listed: " + textfile.Cause(err).Error()
		*found = append(*found, Resource{Path: dir, Refused: refused, folder: f})
	case depth > 0 && slices.ContainsFunc(entries, isSkillEntry):
		return nil
	}
	for _, entry := range entries {
		if isSkillEntry(entry) || paths.IsSkipped(entry.Name()) {
			continue
		}
		if len(*found) >= maxResources {
			return fmt.Errorf("there are more than %s files", words.Number(maxResources))
		}
		resource, isDir := f.describe(path.Join(dir, entry.Name()), entry)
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

// describe is inspect, without the cost of following links for an entry that is none.
func (f folder) describe(relative string, entry fs.DirEntry) (resource Resource, isDir bool) {
	if entry.IsDir() {
		return Resource{Path: relative, folder: f}, true
	}
	if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
		return Resource{Path: relative, Size: info.Size(), Mode: info.Mode().Perm(), folder: f}, false
	}
	return f.inspect(relative)
}

// isPlain reports whether no link leads to dir. Following links only from such
// folders rules out every loop.
func (f folder) isPlain(dir string) bool {
	real, err := f.view.Resolve(f.at(dir))
	return err == nil && real == f.at(dir)
}

func (f folder) leadsBack(link string) bool {
	real, err := f.view.Resolve(f.at(link))
	_, encloses := paths.Within(real, f.at(link))
	return err != nil || encloses
}

// inspect follows links. It reports a folder only if that lies inside the skill's own.
func (f folder) inspect(relative string) (resource Resource, isDir bool) {
	resource = Resource{Path: relative, folder: f}
	real, err := f.view.Resolve(f.at(relative))
	if err != nil {
		resource.Refused = "is a link to nothing"
		return resource, false
	}
	inner, inside := paths.Within(f.real, real)
	if !inside || slices.ContainsFunc(strings.Split(inner, string(filepath.Separator)), paths.IsSkipped) {
		resource.Refused = "links out of the skill's folder"
		return resource, false
	}
	info, err := f.view.Stat(real)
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

// inUsualFolders returns the files in references/, scripts/ and the like, less those of other skills.
func (f folder) inUsualFolders() []Resource {
	var found []Resource
	for _, name := range append(slices.Clip(paths.ResourceFolders), "evals") {
		if f.view.IsDir(f.at(name)) && f.isPlain(name) {
			_ = f.walk(name, 1, &found) // In a repository too large to list, the files found so far must do.
		}
	}
	for i := range found {
		found[i].Shared = true
	}
	return found
}

// linked returns those of the paths that exist in the folder and belong to no other skill.
func (f folder) linked(paths []string) []Resource {
	var found []Resource
	for _, relative := range paths {
		relative = path.Clean(relative)
		if !fs.ValidPath(relative) || !f.view.Exists(f.at(relative)) {
			continue
		}
		if relative == f.own || f.belongsToAnother(relative) {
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
