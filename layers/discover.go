package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// layout is the answer to "which folders make up the layers?".
type layout struct {
	roots    []Root // on disk, strongest first
	bundled  bool
	manifest *Manifest
	problems []model.Diagnostic
	// wanted are paths whose coming or going would change the answer, and
	// probed are folders in which a first skill would.
	wanted, probed []string
}

func checkNamedPaths(options Options) error {
	for _, named := range []string{options.Path, options.Manifest} {
		if named == "" {
			continue
		}
		if _, err := os.Stat(options.place().Abs(named)); err != nil {
			return fmt.Errorf("cannot open %s: %w", named, textfile.Cause(err))
		}
	}
	if path := options.place().Abs(options.Path); options.Path != "" && !paths.IsDir(path) && !isManifestName(path) && model.DialectOf(filepath.Base(path)) == "" {
		return fmt.Errorf("cannot open %s: it is neither a folder, a manifest (.yaml) nor a skill's file", options.Path)
	}
	return nil
}

func isManifestName(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return ext == ".yaml" || ext == ".yml"
}

func discover(options Options) *layout {
	l := &layout{bundled: true}
	place := options.place()
	manifest := ""
	if options.Path != "" {
		manifest = l.open(place.Abs(options.Path))
	}
	if options.Manifest != "" {
		manifest = place.Abs(options.Manifest)
	}
	for _, dir := range options.Projects {
		l.require(Project, place.Abs(dir), model.Diagnostic{})
	}
	for _, dir := range options.Packs {
		l.require(Pack, place.Abs(dir), model.Diagnostic{})
	}
	for _, dir := range options.OptionalPacks {
		l.add(Root{Layer: Pack, Path: place.Abs(dir)})
	}
	if manifest == "" && len(l.roots) == 0 {
		manifest = l.search(place)
	}
	if manifest != "" {
		l.readManifest(manifest, options.Home)
	}
	l.bundled = l.bundled && !options.NoBundled
	l.order()
	return l
}

// open adds what a path holds, or returns the manifest that it leads to.
func (l *layout) open(path string) (manifest string) {
	inside := filepath.Join(path, ManifestName)
	switch {
	case !paths.IsDir(path) && isManifestName(path):
		return path
	case !paths.IsDir(path) && model.DialectOf(filepath.Base(path)) != "":
		l.add(Root{Layer: Project, Path: filepath.Dir(path), File: filepath.Base(path)})
		return ""
	case paths.Exists(inside):
		return inside
	}
	l.wanted = append(l.wanted, inside)
	if file := soleSkill(path); file != "" {
		l.add(Root{Layer: Project, Path: path, File: file})
	} else {
		l.require(Project, path, model.Diagnostic{})
	}
	return ""
}

// soleSkill returns the SKILL.md of a folder that is one skill, and not a collection.
func soleSkill(dir string) string {
	const file = "SKILL.md"
	if !paths.Exists(filepath.Join(dir, file)) || paths.Exists(filepath.Join(dir, ".git")) {
		return ""
	}
	if len(newScanner(nil, nil).scan([]Root{{Layer: Project, Path: dir}}).files) != 1 {
		return ""
	}
	return file
}

// search finds the nearest manifest, or else adds the usual folders.
func (l *layout) search(place paths.Place) (manifest string) {
	dirs, inRepository := paths.UpToGitRoot(place.Dir)
	for _, dir := range dirs {
		candidate := filepath.Join(dir, ManifestName)
		if paths.Exists(candidate) {
			return candidate
		}
		if inRepository || dir == place.Dir {
			l.wanted = append(l.wanted, candidate)
		}
	}
	base := place.Dir
	if inRepository {
		base = dirs[len(dirs)-1]
	}
	for _, usual := range []string{".agents/skills", ".claude/skills", "skills"} {
		l.add(Root{Layer: Project, Path: filepath.Join(base, usual)})
	}
	if !slices.ContainsFunc(l.roots, func(r Root) bool { return !r.Missing }) && l.holdsSkills(place.Dir) {
		l.add(Root{Layer: Project, Path: place.Dir})
	}
	if place.Home != "" {
		l.add(Root{Layer: Pack, Path: filepath.Join(place.Home, ".agents/skills")})
		l.add(Root{Layer: Pack, Path: filepath.Join(place.Home, ".claude/skills")})
	}
	return ""
}

// holdsSkills looks no further than two folders down, as dir may be a whole home.
func (l *layout) holdsSkills(dir string) bool {
	const levels, mostProbed = 2, 64
	level := []string{dir}
	for depth := 0; depth <= levels; depth++ {
		var next []string
		for _, parent := range level {
			if len(l.probed) < mostProbed {
				l.probed = append(l.probed, paths.Real(parent))
			}
			entries, _ := os.ReadDir(parent)
			for _, entry := range entries {
				path := filepath.Join(parent, entry.Name())
				switch dialect := model.DialectOf(entry.Name()); {
				case paths.IsSkipped(entry.Name()):
				case entry.IsDir() || entry.Type() == os.ModeSymlink && paths.IsDir(path):
					next = append(next, path)
				case dialect == model.Flat && depth == 0:
					if data, err := textfile.Read(path); err == nil && model.ParseHeader(model.Source{Path: path}, data).IsSkill() {
						return true
					}
				case dialect != "" && dialect != model.Flat:
					return true
				}
			}
		}
		level = next
	}
	return false
}

func (l *layout) add(root Root) Root {
	root.Missing = !paths.IsDir(root.Path)
	l.roots = append(l.roots, root)
	l.wanted = append(l.wanted, root.Path)
	return root
}

// require adds a folder that the user named, at the place given if that was in a file.
func (l *layout) require(layer Layer, dir string, at model.Diagnostic) {
	if !l.add(Root{Layer: layer, Path: dir}).Missing {
		return
	}
	cause := "does not exist"
	if paths.Exists(dir) {
		cause = "is not a folder"
	}
	if at.Path == "" {
		at.Path = dir
	}
	at.Severity, at.Rule = model.Error, "folder-missing"
	at.Message, at.Remedy = fmt.Sprintf("the %s folder %s %s", layer, dir, cause), "create it, or correct the path"
	l.problems = append(l.problems, at)
}

// order puts the project first, and counts a folder that is named twice once.
func (l *layout) order() {
	slices.SortStableFunc(l.roots, func(a, b Root) int { return strings.Compare(string(b.Layer), string(a.Layer)) })
	seen := map[string]bool{}
	l.roots = slices.DeleteFunc(l.roots, func(root Root) bool {
		real := filepath.Join(paths.Real(root.Path), root.File)
		twice := seen[real]
		seen[real] = true
		return twice
	})
}
