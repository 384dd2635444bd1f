package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// layout is the answer to "which folders make up the layers?".
type layout struct {
	view     tree.Tree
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
		if _, err := options.files().Stat(options.place().Abs(named)); err != nil {
			return fmt.Errorf("cannot open %s: %w", named, textfile.Cause(err))
		}
	}
	path := options.place().Abs(options.Path)
	isKnownFile := isManifestName(path) || model.DialectOf(filepath.Base(path)) != ""
	if options.Path != "" && !options.files().IsDir(path) && !isKnownFile {
		return fmt.Errorf("cannot open %s: it is neither a folder, a manifest (.yaml) nor a skill's file", options.Path)
	}
	return nil
}

func isManifestName(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return ext == ".yaml" || ext == ".yml"
}

func discover(options Options) *layout {
	l := &layout{view: options.files(), bundled: true}
	place := options.place()
	manifest := ""
	if options.Path != "" {
		manifest = l.open(place.Abs(options.Path))
	}
	if options.Manifest != "" {
		manifest = place.Abs(options.Manifest)
	}
	for _, dir := range options.Projects {
		l.require(Project, place.Abs(dir), model.Range{})
	}
	for _, dir := range options.Packs {
		l.require(Pack, place.Abs(dir), model.Range{})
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
	case !l.view.IsDir(path) && isManifestName(path):
		return path
	case !l.view.IsDir(path) && model.DialectOf(filepath.Base(path)) != "":
		l.add(Root{Layer: Project, Path: filepath.Dir(path), File: filepath.Base(path)})
		return ""
	case l.view.Exists(inside):
		return inside
	}
	l.wanted = append(l.wanted, inside)
	if file := l.soleSkill(path); file != "" {
		l.add(Root{Layer: Project, Path: path, File: file})
	} else {
		l.require(Project, path, model.Range{})
	}
	return ""
}

// soleSkill returns the SKILL.md of a folder that is one skill, and not a collection.
func (l *layout) soleSkill(dir string) string {
	const file = "SKILL.md"
	if !l.view.Exists(filepath.Join(dir, file)) || l.view.Exists(filepath.Join(dir, ".git")) {
		return ""
	}
	if len(newScanner(l.view, nil, nil).scan([]Root{{Layer: Project, Path: dir}}).files) != 1 {
		return ""
	}
	return file
}

// search finds the nearest manifest, or else adds the usual folders.
func (l *layout) search(place paths.Place) (manifest string) {
	dirs, inRepository := paths.UpToGitRoot(place.Dir)
	for _, dir := range dirs {
		candidate := filepath.Join(dir, ManifestName)
		if l.view.Exists(candidate) {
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
				l.probed = append(l.probed, l.view.Real(parent))
			}
			entries, _ := l.view.ReadDir(parent)
			for _, entry := range entries {
				path := filepath.Join(parent, entry.Name())
				switch dialect := model.DialectOf(entry.Name()); {
				case paths.IsSkipped(entry.Name()):
				case entry.IsDir() || entry.Type() == os.ModeSymlink && l.view.IsDir(path):
					next = append(next, path)
				case dialect == model.Flat && depth == 0:
					data, err := l.view.Read(path)
					if err == nil && model.ParseHeader(model.Source{Path: path}, data).IsSkill() {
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
	root.Missing = !l.view.IsDir(root.Path)
	l.roots = append(l.roots, root)
	l.wanted = append(l.wanted, root.Path)
	return root
}

// require adds a folder that the user named, at the place given if that was in a file.
func (l *layout) require(layer Layer, dir string, at model.Range) {
	if !l.add(Root{Layer: layer, Path: dir}).Missing {
		return
	}
	cause := "does not exist"
	if l.view.Exists(dir) {
		cause = "is not a folder"
	}
	if at.Path == "" {
		at.Path = dir
	}
	message := fmt.Sprintf("the %s folder %s %s", layer, dir, cause)
	l.problems = append(l.problems, at.Finding(rule.FolderMissing, message))
}

// order puts the project first, and counts a folder that is named twice once.
func (l *layout) order() {
	slices.SortStableFunc(l.roots, func(a, b Root) int { return strings.Compare(string(b.Layer), string(a.Layer)) })
	seen := map[string]bool{}
	l.roots = slices.DeleteFunc(l.roots, func(root Root) bool {
		real := filepath.Join(l.view.Real(root.Path), root.File)
		twice := seen[real]
		seen[real] = true
		return twice
	})
}
