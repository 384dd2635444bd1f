package rename

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// reach is what a rename may change: the repository of the skill, the project, and the pack that holds the skill.
// Other packs, installed plugins, submodules and linked folders serve other projects too, so they stay as they are.
type reach struct {
	top string
	// files and links are real paths, in order.
	files, links []string
	owners       query.Owners
	// foreign are the skills whose files are out of reach.
	foreign []*model.Skill
	seen    map[string]bool
	// unlisted are the folders that could not be read.
	unlisted []string
	// mayChange is false for a path that changes only if the user agrees.
	mayChange func(path string) bool
	home      string
}

func reachOf(s *layers.Snapshot, subject *layers.Entry) reach {
	r := reach{top: query.Root(s), owners: query.OwnersIn(s), seen: map[string]bool{}}
	r.home = s.Options().Home
	r.mayChange = func(path string) bool { return authoring.MayChange(s, path) }
	// The home folder may be a repository, and the records must stay as they are.
	r.seen[stateFolder(s.Options())] = true
	// The repositories are those around the skill, of which the first may be a submodule.
	for _, dir := range paths.Ancestors(filepath.Dir(subject.Skill.Path)) {
		if subject.Layer != layers.Project || !paths.Exists(filepath.Join(dir, ".git")) {
			continue
		}
		dir = paths.Real(dir)
		r.walk(dir, gitignore.Top(dir, r.home))
		if r.mayChange(dir) {
			r.top = dir
			break
		}
	}
	if manifest := s.Manifest(); manifest != nil {
		r.add(paths.Real(manifest.Path), 0)
	}
	for _, p := range s.Plugins() {
		if !p.Installed && p.Name == subject.Skill.Plugin {
			r.add(paths.Real(p.Manifest), 0)
		}
	}
	isSubjectOutside := !r.mayChange(paths.Real(subject.Skill.Path))
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			isNeighbour := c.Root == subject.Root && (isSubjectOutside || subject.Layer != layers.Project)
			isOwn := c.Layer == layers.Project && r.mayChange(paths.Real(c.Skill.Path))
			if c.Skill.Writable() && (isOwn || isNeighbour) {
				r.addSkill(c.Skill, entry.Places, entry == subject)
			} else if !c.Skill.Bundled() {
				r.foreign = append(r.foreign, c.Skill)
			}
		}
	}
	// Git often ignores a document, such as CLAUDE.local.md. Those at home call the skills at home.
	for _, document := range s.Documents() {
		real := paths.Real(document.Skill.Path)
		isOwn := document.Layer == layers.Project && r.mayChange(real)
		isNeighbour := document.Layer == layers.Pack && subject.Layer == layers.Pack
		if document.Skill.Writable() && (isOwn || isNeighbour) {
			r.add(real, 0)
		} else {
			r.foreign = append(r.foreign, document.Skill)
		}
	}
	slices.Sort(r.files)
	slices.Sort(r.links)
	return r
}

// Neighbours returns the real paths of the files that may lead to a skill: those that its rename would look at, and
// those of a project that is no repository.
func Neighbours(s *layers.Snapshot, skill *model.Skill) []string {
	subject := layers.Entry{Copy: layers.Copy{Skill: skill, Layer: layers.Project}}
	if _, c, isListed := query.CopyAt(s, skill.Path); isListed {
		subject.Copy = c
	}
	r := reachOf(s, &subject)
	if _, holdsHome := paths.Within(query.Root(s), paths.Real(r.home)); !holdsHome {
		r.walk(query.Root(s), gitignore.Top(query.Root(s), r.home))
	}
	return r.files
}

// stateFolder returns the real path of the folder that holds the history of renames and the trash.
func stateFolder(options layers.Options) string {
	dir, _ := paths.StateDir(func(name string) string { // Without a home folder, there is no state to spare.
		if name == "HOME" {
			return options.Home
		}
		if options.Getenv == nil {
			return ""
		}
		return options.Getenv(name)
	}, "")
	return paths.Real(dir)
}

// addSkill also reaches a skill that git ignores, as it often does those in an agent's folder.
func (r *reach) addSkill(skill *model.Skill, places []layers.Place, isSubject bool) {
	files := []string{skill.Path}
	for _, place := range places {
		if place.Of == skill.Path && (isSubject || r.mayChange(place.Path)) {
			files = append(files, place.Path)
		}
	}
	for _, file := range files {
		for _, path := range []string{located(file), located(filepath.Dir(file))} {
			if info, err := os.Lstat(path); err == nil {
				r.add(path, info.Mode().Type())
			}
		}
		real := paths.Real(file)
		if skill.OwnsFolder() && filepath.Base(real) == skill.FileName() {
			if !r.seen[filepath.Dir(real)] {
				r.walk(filepath.Dir(real), gitignore.Top(filepath.Dir(real), r.home))
			}
		} else {
			r.add(real, 0)
		}
	}
	if !skill.OwnsFolder() {
		resources, _ := skill.Resources() // A skill that cannot be read links to nothing.
		for _, resource := range resources {
			if real := paths.Real(resource.File()); resource.Refused == "" {
				r.add(real, 0)
			}
		}
	}
}

func (r *reach) add(path string, kind fs.FileMode) {
	switch {
	case r.seen[path]:
	case kind.IsRegular():
		r.seen[path], r.files = true, append(r.files, path)
	case kind&fs.ModeSymlink != 0:
		r.seen[path], r.links = true, append(r.links, path)
	}
}

func (r *reach) walk(dir string, zone gitignore.Zone) {
	if r.seen[dir] {
		return
	}
	r.seen[dir] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		r.unlisted = append(r.unlisted, dir)
	}
	patterns, _ := textfile.Read(filepath.Join(dir, gitignore.FileName)) // Most folders have none.
	zone = zone.With(dir, patterns)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch inner, isIgnored := zone.Enter(path, entry.IsDir()); {
		case paths.IsSkipped(entry.Name()) || isIgnored:
		case !entry.IsDir():
			r.add(path, entry.Type())
		case !paths.Exists(filepath.Join(path, ".git")): // That is another repository.
			r.walk(path, inner)
		}
	}
}
