package layers

import (
	"fmt"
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
	options  Options
	view     tree.Tree
	roots    []root // on disk, strongest first
	bundled  bool
	manifest *Manifest
	problems []model.Diagnostic
	// wanted are paths whose coming or going would change the answer, and
	// probed are folders in which a first skill would.
	wanted, probed []string
	// aliases are the other names of roots.
	aliases []alias
	// project is the top of the folder that was searched as a project, if one was.
	project string
	// agentHomes holds the folder of each row of the table agentHomes, if the home folder is read.
	agentHomes []string
}

// root is a Root, with what the scan must know of it.
type root struct {
	Root
	reach
	real string
	// installed is set for a root of the kind InstalledPlugin.
	installed *Plugin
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
	l := &layout{options: options, view: options.files(), bundled: true}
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
	} else if len(l.roots) == 0 && l.discovers(manifest) {
		l.search(paths.Place{Dir: filepath.Dir(manifest), Home: place.Home})
	}
	if manifest != "" {
		l.readManifest(manifest, options.Home)
	}
	l.bundled = l.bundled && !options.NoBundled
	l.order()
	return l
}

// open returns the manifest that a path leads to, and adds what the path holds unless that manifest names the layers.
func (l *layout) open(path string) (manifest string) {
	inside := filepath.Join(path, ManifestName)
	switch {
	case !l.view.IsDir(path) && isManifestName(path):
		return path
	case !l.view.IsDir(path) && model.DialectOf(filepath.Base(path)) != "":
		l.add(Root{Layer: Project, Path: filepath.Dir(path), File: filepath.Base(path)})
		return ""
	case l.view.Exists(inside) && !l.discovers(inside):
		return inside
	case l.view.Exists(inside):
		manifest = inside
	}
	l.wanted = append(l.wanted, inside)
	switch file := l.soleSkill(path); {
	case file != "":
		l.add(Root{Layer: Project, Path: path, File: file})
	case l.isTopOfProject(path):
		l.adoptManifest(path)
		l.addProject(path, path)
	default:
		l.addWithin(Root{Layer: Project, Path: path}, l.reachIn(path))
	}
	return manifest
}

// soleSkill returns the SKILL.md of a folder that is one skill, and not a collection.
func (l *layout) soleSkill(dir string) string {
	const name = "SKILL.md"
	if !l.view.Exists(filepath.Join(dir, name)) || l.view.Exists(filepath.Join(dir, ".git")) {
		return ""
	}
	alone := &layout{view: l.view}
	alone.addWithin(Root{Layer: Project, Path: dir}, l.reachIn(dir))
	alone.order()
	found := newScanner(l.view, nil, nil).scan(alone)
	// The scan also keeps the pages beside the skill, since an edit could make skills of them.
	skills := slices.DeleteFunc(found.files, func(f *file) bool { return !f.skill.IsSkill() })
	if len(skills) != 1 || found.ownManifests {
		return ""
	}
	return name
}

// add adds a folder that is read whole.
func (l *layout) add(named Root) Root { return l.addWithin(named, reach{}) }

func (l *layout) addWithin(named Root, within reach) Root {
	named.Missing = !l.view.IsDir(named.Path)
	l.roots = append(l.roots, root{Root: named, reach: within})
	l.wanted = append(l.wanted, named.Path)
	return named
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
	slices.SortStableFunc(l.roots, func(a, b root) int { return strings.Compare(string(b.Layer), string(a.Layer)) })
	var distinct []root
	firsts := map[string]int{}
	for _, r := range l.roots {
		r.real = l.view.Real(r.Path)
		key := filepath.Join(r.real, r.File)
		if at, twice := firsts[key]; twice {
			l.merge(&distinct[at], at, r)
			continue
		}
		firsts[key] = len(distinct)
		distinct = append(distinct, r)
	}
	l.roots = distinct
}

// merge takes into a root what a later name of the same folder adds.
// If the first name is a link, the later one is shown.
func (l *layout) merge(first *root, rank int, again root) {
	if first.Layer == again.Layer && first.reach == (reach{}) {
		first.reach = again.reach
	}
	if first.Path == again.Path {
		return
	}
	other := again.Path
	if _, err := l.view.ReadLink(first.Path); err == nil && first.Layer == again.Layer && again.Kind == "" {
		first.Path, other = again.Path, first.Path
	}
	l.aliases = append(l.aliases, alias{spot: spot{path: other, real: first.real, rank: rank}, kind: Link})
}
