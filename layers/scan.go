package layers

import (
	"path/filepath"
	"slices"
	"sync/atomic"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// scan is what a scanner saw. The next one reuses whatever has not changed.
type scan struct {
	folders map[string]*folder // by real path
	files   []*file            // each real path once
	aliases []alias
	plugins []*Plugin
	// ownManifests is set if a plugin's manifest lies in the roots, and not only above them.
	ownManifests bool
	// setAside are the paths of the skills among test fixtures.
	setAside []string
	// ignored are the folders and files that were not read because git ignores them.
	ignored []string
	// manifests are the files X.yaml that were seen beside a folder X.skills.
	manifests []string
	problems  []model.Diagnostic
	// targets are further paths on which the scan depends, and probed are the folders of commands.
	targets, probed []string
	// partial is set if the scan had a goal, and so left files out.
	partial bool
}

// spot is a path as the user knows it, and as it really is.
type spot struct {
	path, real  string
	rank, depth int
}

func (s spot) child(name string) spot {
	child := spot{path: paths.Child(s.path, name), rank: s.rank, depth: s.depth + 1}
	child.real = child.path
	if s.real != s.path {
		child.real = paths.Child(s.real, name)
	}
	return child
}

type folder struct {
	spot
	zone
	listing
	files []*file
	// ignored are the possible skill files in the folder that git ignores.
	ignored []string
	stale   bool // replaced as a whole, so nothing below it can be reused
}

// listing is what a folder holds.
type listing struct {
	entries    []textfile.Entry // only folders, links and possible skills
	size       int              // of all entries
	ignoreFile []byte
	// isCheckout is set for a repository inside the project, which has ignore rules and an index of its own.
	isCheckout  bool
	mayBePlugin bool
	// mayHoldDocuments is set if the folder has an entry such as AGENTS.md or .claude.
	mayHoldDocuments bool
	err              error
}

type scanner struct {
	view     tree.Tree
	old      *scan
	oldFiles map[string]*file // by real path
	changed  map[string]bool  // real paths
	relist   map[string]bool  // their folders
	// verify compares every folder and stamp, for when no events say what changed.
	verify   bool
	progress func(int)
	read     atomic.Int64
	// goal is nil if the whole tree must be read.
	goal *goal

	roots          []root
	home, realHome string
	readAll        bool
	tree           *scan
	rootRanks      map[string]int
	seenFiles      map[string]bool
	// links and marked wait until the real folders of a layer are read. Marked are those that may be plugins.
	links     []link
	marked    []spot
	textLinks []string
	fixtures  []spot
	// ignoreSources are the files outside the tree that decide what git ignores.
	ignoreSources []string
	// shipments holds the plugins that ship each real path, and pointers the target of each link in text.
	shipments map[string][]shipment
	pointers  map[string]string
}

func newScanner(view tree.Tree, old *scan, changed []string) *scanner {
	s := &scanner{view: view, old: old, changed: map[string]bool{}, relist: map[string]bool{}}
	if old == nil {
		s.old = &scan{}
	}
	s.oldFiles = make(map[string]*file, len(s.old.files))
	for _, f := range s.old.files {
		s.oldFiles[f.real] = f
	}
	for _, path := range changed {
		s.changed[path], s.relist[filepath.Dir(path)] = true, true
	}
	return s
}

func (s *scanner) scan(plan *layout) *scan {
	s.roots, s.home, s.readAll = plan.roots, plan.options.Home, plan.options.All
	if s.home != "" {
		s.realHome = s.view.Real(s.home)
	}
	s.tree = &scan{folders: make(map[string]*folder, len(s.old.folders)), aliases: slices.Clone(plan.aliases)}
	s.rootRanks, s.seenFiles = map[string]int{}, make(map[string]bool, len(s.old.files))
	s.shipments, s.pointers = map[string][]shipment{}, map[string]string{}
	for rank, r := range s.roots {
		if r.File == "" && r.Kind != CommandFolder {
			s.rootRanks[r.real] = rank
		}
	}
	for _, layer := range []Layer{Project, Pack} {
		if s.goal == nil || !s.goal.reached {
			s.scanLayer(layer)
		}
	}
	s.labelShipped()
	s.labelSoleSkills()
	if len(s.tree.ignored) > 0 {
		s.tree.targets = append(s.tree.targets, s.ignoreSources...) // "git add --force" brings a skill in
	}
	s.reportTextLinks()
	for _, fixture := range s.fixtures {
		if !s.seenFiles[fixture.real] {
			s.tree.setAside = append(s.tree.setAside, fixture.path)
		}
	}
	return s.tree
}

// scanLayer follows links only when no real folder of the layer is left, so that a skill is shown where it really is.
func (s *scanner) scanLayer(layer Layer) {
	for rank, r := range s.roots {
		if r.Layer == layer {
			s.scanRoot(r, spot{path: r.Path, real: r.real, rank: rank})
		}
	}
	s.readPlugins()
	for len(s.links) > 0 {
		waiting := s.links
		s.links = nil
		s.walk(s.follow(waiting), false)
		s.readPlugins()
	}
	s.readPluginsAbove(layer)
}

func (s *scanner) scanRoot(r root, start spot) {
	switch {
	case r.File != "":
		only := start.child(r.File)
		only.depth++ // opened as one skill, it owns its folder
		s.follow([]link{{spot: only, named: true}})
		s.tree.targets = append(s.tree.targets, only.real)
	case r.Missing:
	case r.Kind == CommandFolder:
		s.readCommands(start)
	case r.Kind == InstalledPlugin:
		s.addPlugin(r.installed, start.rank)
	default:
		s.walk(s.claim(nil, &folder{spot: start, zone: s.zoneOf(r)}), s.goal != nil)
	}
}

func (s *scanner) report(problem model.Diagnostic) {
	s.tree.problems = append(s.tree.problems, problem)
}

func unreadable(what, path string, cause error) model.Diagnostic {
	message := "the " + what + " cannot be read: " + textfile.Cause(cause).Error()
	return model.Range{Path: path}.Finding(rule.FileUnreadable, message)
}
