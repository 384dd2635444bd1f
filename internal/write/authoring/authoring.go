// Package authoring makes, copies, moves and deletes skills across the layers.
// Nothing here overwrites a file, and each operation is one changeset: whole, or taken back.
package authoring

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Outcome is what an operation did.
type Outcome struct {
	// Name is the skill concerned, and Path its file, or the file that was written.
	Name    string `json:"name,omitempty"`
	Path    string `json:"path"`
	Message string `json:"message"`
	// Notes are what the user should know besides.
	Notes []string `json:"notes"`
}

// Folders returns the folders of a layer that skills can be written to.
func Folders(s *layers.Snapshot, layer layers.Layer) []layers.Root {
	return slices.DeleteFunc(s.Roots(), func(r layers.Root) bool {
		return r.Layer != layer || r.File != "" || r.Kind != ""
	})
}

// ProjectFolder returns the first project folder that exists, else the first.
func ProjectFolder(s *layers.Snapshot) (layers.Root, error) {
	roots := Folders(s, layers.Project)
	if len(roots) == 0 {
		return layers.Root{}, errors.New("there is no project folder to write to; name one with --project DIR")
	}
	return roots[max(0, slices.IndexFunc(roots, func(r layers.Root) bool { return !r.Missing }))], nil
}

// FindFolder resolves "project", a layer's folder by its path or its last name, or a plugin of the project by its name.
func FindFolder(s *layers.Snapshot, name string) (layers.Root, error) {
	root, err := findLayerFolder(s, name)
	if folder, isPlugin := PluginFolder(s, name); err != nil && isPlugin {
		return folder, nil
	}
	return root, err
}

func findLayerFolder(s *layers.Snapshot, name string) (layers.Root, error) {
	roots := slices.Concat(Folders(s, layers.Pack), Folders(s, layers.Project))
	if s.Manifest() != nil {
		// A manifest's search implies folders that need not exist. They must not take a name from one that does.
		existing := slices.DeleteFunc(slices.Clone(roots), func(r layers.Root) bool { return r.Missing })
		if root, err := findAmong(s, existing, name); err == nil {
			return root, nil
		}
	}
	return findAmong(s, roots, name)
}

func findAmong(s *layers.Snapshot, roots []layers.Root, name string) (layers.Root, error) {
	place := query.Place(s)
	isNamed := func(r layers.Root) bool { return paths.Real(r.Path) == paths.Real(place.Abs(name)) }
	if i := slices.IndexFunc(roots, isNamed); i >= 0 {
		return roots[i], nil
	}
	if name == string(layers.Project) {
		return ProjectFolder(s)
	}
	var packs, fitting []string
	var found layers.Root
	for _, root := range roots {
		if root.Layer != layers.Pack {
			continue
		}
		packs = append(packs, place.Short(root.Path))
		manifest := s.Manifest()
		besideManifest := manifest != nil && root.Path == filepath.Join(filepath.Dir(manifest.Path), name)
		if filepath.Base(root.Path) == name || besideManifest {
			found = root
			fitting = append(fitting, place.Short(root.Path))
		}
	}
	switch {
	case len(fitting) == 1:
		return found, nil
	case len(packs) == 0:
		return found, fmt.Errorf("%q is neither a pack nor a plugin of this project, and no packs are in use; "+
			"add the folder under skills: "+
			"in the manifest, or pass --pack DIR", name)
	}
	return found, fmt.Errorf("%q does not name one pack or one plugin of this project; the packs are %s",
		name, words.And(packs))
}

// checkRoom refuses a second skill of one name in one folder.
func checkRoom(s *layers.Snapshot, name string, root layers.Root) error {
	for _, entry := range s.Namesakes(name) {
		for _, c := range entry.Copies() {
			// A plugin's skill keeps its full name beside a plain one.
			inProject := c.Layer == layers.Project && root.Layer == layers.Project && c.Skill.Plugin == ""
			if c.Root == root.Path || inProject {
				return fmt.Errorf("%s already has a skill named %s, at %s; nothing was written",
					s.Origin(root.Layer, root.Path), name, query.Place(s).Short(c.Skill.Path))
			}
		}
	}
	return nil
}

// leftBehind says what becomes of a skill's other places when the skill leaves its own.
// Gone has the places that leave with it.
func leftBehind(s *layers.Snapshot, skill *model.Skill, gone map[string]string) []string {
	var links, copies, notes []string
	for _, place := range s.Entry(skill.Name).Places {
		switch short := query.Place(s).Short(place.Path); {
		case place.Of != skill.Path || gone[place.Path] != "":
		case place.Kind == layers.Link || place.Kind == layers.TextLink:
			links = append(links, short)
		default:
			copies = append(copies, short)
		}
	}
	if links != nil {
		notes = append(notes, "these links to the skill then lead to nothing: "+strings.Join(links, ", "))
	}
	if copies != nil {
		notes = append(notes, "these copies of the skill stay where they are: "+strings.Join(copies, ", "))
	}
	return notes
}

// standing says how the copy at path fares once it is written.
func standing(s *layers.Snapshot, name, path string) []string {
	entry := s.Reload(path).Entry(name)
	switch {
	case entry == nil:
		return nil
	case entry.Skill.Path != path:
		return []string{"this copy does not win: " + nameOfCopy(s, entry.Copy) + " wins over it"}
	case len(entry.Masked) > 0:
		return []string{"this copy wins over " + nameOfCopy(s, entry.Masked[0])}
	}
	return nil
}

// nameOfCopy names a copy by its file, if it has one.
func nameOfCopy(s *layers.Snapshot, c layers.Copy) string {
	if c.Layer == layers.Bundled {
		return "the bundled copy"
	}
	return query.Place(s).Short(c.Skill.Path)
}

// PluginFolder returns the folder in which a plugin of the project keeps its skills.
func PluginFolder(s *layers.Snapshot, name string) (root layers.Root, isPlugin bool) {
	for _, p := range ownPlugins(s) {
		if p.Name == name {
			return layers.Root{Layer: layers.Project, Path: skillFolderOf(p)}, true
		}
	}
	return root, false
}

// PluginOfFolder returns the name of the only plugin of the project that keeps its skills in a folder, or "".
func PluginOfFolder(s *layers.Snapshot, folder string) (name string) {
	for _, p := range ownPlugins(s) {
		switch {
		case skillFolderOf(p) != folder:
		case name != "" && name != p.Name:
			return ""
		default:
			name = p.Name
		}
	}
	return name
}

func ownPlugins(s *layers.Snapshot) []*plugin.Plugin {
	return slices.DeleteFunc(slices.Clone(s.Plugins()), func(p *plugin.Plugin) bool { return p.Installed || p.Dir == "" })
}

// skillFolderOf goes by where the plugin's skills lie, because a manifest may name another folder than the usual one.
func skillFolderOf(p *plugin.Plugin) string {
	for _, skill := range p.Skills {
		folder := filepath.Dir(filepath.Dir(skill.Path))
		if _, isInside := paths.Within(p.Dir, folder); isInside {
			return folder
		}
	}
	return filepath.Join(p.Dir, "skills")
}
