package layers

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// scan is what a scanner saw. The next one reuses whatever has not changed.
type scan struct {
	folders  map[string]*folder // by real path
	files    []*file            // each real path once
	problems []model.Diagnostic
	// targets are where links lead or should, outside the folders that were read.
	targets []string
	// partial is set if the scan had a goal, and so left files out.
	partial bool
}

// spot is a path as the user knows it, and as it really is.
type spot struct {
	path, real  string
	rank, depth int
}

func (s spot) child(name string) spot {
	child := spot{path: join(s.path, name), rank: s.rank, depth: s.depth + 1}
	child.real = child.path
	if s.real != s.path {
		child.real = join(s.real, name)
	}
	return child
}

// join spares the cleaning that filepath.Join would do on every entry.
func join(dir, name string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

type folder struct {
	spot
	entries []textfile.Entry // only folders, links and possible skills
	files   []*file
	err     error
	stale   bool // replaced as a whole, so nothing below it can be reused
}

type file struct {
	spot
	stamp textfile.Stamp
	skill *model.Skill // nil if the scan's goal rules it out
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

	tree      *scan
	rootRanks map[string]int
	seenFiles map[string]bool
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

func (s *scanner) scan(roots []Root) *scan {
	s.tree = &scan{folders: make(map[string]*folder, len(s.old.folders))}
	s.rootRanks, s.seenFiles = map[string]int{}, make(map[string]bool, len(s.old.files))
	starts := make([]spot, len(roots))
	for rank, root := range roots {
		starts[rank] = spot{path: root.Path, real: s.view.Real(root.Path), rank: rank}
		if root.File == "" {
			s.rootRanks[starts[rank].real] = rank
		}
	}
	for rank, root := range roots {
		switch start := starts[rank]; {
		case s.done():
		case root.File != "":
			only := start.child(root.File)
			only.depth++ // opened as one skill, it owns its folder
			s.walk(s.follow([]spot{only}, true), true)
			s.tree.targets = append(s.tree.targets, only.real)
		case !root.Missing:
			s.walk(s.claim(nil, start, false), false)
		}
	}
	return s.tree
}

func (s *scanner) done() bool { return s.goal != nil && s.goal.reached }

// claim queues a folder unless it was visited, or is another layer's own.
func (s *scanner) claim(queue []*folder, at spot, stale bool) []*folder {
	if rank, isRoot := s.rootRanks[at.real]; isRoot && rank != at.rank || s.tree.folders[at.real] != nil {
		return queue
	}
	if at.depth > paths.MaxDepth {
		const message = "the folder lies deeper than the limit of 32 folders and was not read"
		s.report(model.Range{Path: at.path}.Finding(rule.Limit, message).WithRemedy("move its skills higher up"))
		return queue
	}
	f := &folder{spot: at, stale: stale || s.changed[at.real]}
	s.tree.folders[at.real] = f
	return append(queue, f)
}

// walk goes level by level, which is parallel and yet always in one order.
// Links wait until no real folder is left, so a real path is preferred.
func (s *scanner) walk(level []*folder, metLink bool) {
	var links []spot
	for len(level) > 0 && !s.done() {
		if s.goal != nil && !s.goal.claimed && !metLink {
			s.listUntilGoal(level)
		} else {
			work.Each(len(level), func(disk *textfile.Scanner, i int) { s.list(disk, level[i]) })
		}
		var next []*folder
		for _, f := range level {
			if f.err != nil {
				problem := unreadable("folder", f.path, f.err)
				s.report(problem.WithSeverity(model.Warning).WithRemedy("check its permissions"))
			}
			for _, found := range f.files {
				s.keep(found)
			}
			f.files = nil
			for _, entry := range f.entries {
				switch entry.Type {
				case fs.ModeDir:
					next = s.claim(next, f.child(entry.Name), f.stale)
				case fs.ModeSymlink:
					links, metLink = append(links, f.child(entry.Name)), true
				}
			}
		}
		level = next
		if len(level) == 0 {
			level, links = s.follow(links, false), nil
		}
	}
}

func (s *scanner) keep(f *file) {
	if s.seenFiles[f.real] {
		return
	}
	s.seenFiles[f.real] = true
	if f.skill != nil {
		s.tree.files = append(s.tree.files, f)
	}
	if s.goal != nil && s.goal.isNameOf(f) {
		s.goal.claimed = true
	}
}

func mayBeSkill(name string, depth int) bool {
	dialect := model.DialectOf(name)
	return dialect != "" && (dialect != model.Flat || depth == 1)
}

// mattersToScan is true for folders, links and files that may be skills, at a depth below their root.
func mattersToScan(name string, kind fs.FileMode, depth int) bool {
	isFolderOrLink := kind&(fs.ModeDir|fs.ModeSymlink) != 0
	return isFolderOrLink && !paths.IsSkipped(name) || mayBeSkill(name, depth)
}

func (s *scanner) list(disk *textfile.Scanner, f *folder) {
	old := s.old.folders[f.real]
	mayHaveChanged := f.stale || s.verify || s.relist[f.real]
	if old != nil && old.err == nil && old.depth == f.depth && !mayHaveChanged {
		f.entries = old.entries
	} else {
		var all []textfile.Entry
		all, f.err = s.view.List(disk, f.real)
		for _, entry := range all {
			if mattersToScan(entry.Name, entry.Type, f.depth+1) {
				f.entries = append(f.entries, entry)
			}
		}
	}
	for _, entry := range f.entries {
		if entry.Type&(fs.ModeDir|fs.ModeSymlink) == 0 {
			f.files = append(f.files, s.load(disk, f.child(entry.Name), entry.Type.IsRegular(), f.stale))
		}
	}
}

func (s *scanner) load(disk *textfile.Scanner, at spot, regular, stale bool) *file {
	old := s.oldFiles[at.real]
	if old != nil && old.spot == at && !stale && !s.changed[at.real] && (!s.verify || old.unchanged()) {
		return old
	}
	if s.progress != nil {
		s.progress(int(s.read.Add(1)))
	}
	fresh := s.readFile(disk, at, regular)
	if old != nil && old.spot == at && fresh.skill.SameText(old.skill) {
		fresh.skill = old.skill
	}
	return fresh
}

func (f *file) unchanged() bool {
	stamp, err := textfile.StampOf(f.real)
	return err == nil && stamp == f.stamp
}

// sourceAt says where the skill at a spot comes from.
func (s *scanner) sourceAt(at spot) model.Source {
	source := model.Source{Kind: model.FromDisk, Path: at.path, AtRoot: at.depth == 1}
	if name, replaced := s.view.Name(at.real); replaced {
		source.Kind, source.File = model.FromRevision, name
	}
	// A file on disk may be reached through a link in the revision, so it too is read through the view.
	source.FS, source.Replaces = s.view.Files, s.view.Dir
	return source
}

func (s *scanner) readFile(disk *textfile.Scanner, at spot, regular bool) *file {
	source := s.sourceAt(at)
	if !regular {
		return &file{spot: at, skill: model.Unreadable(source, textfile.ErrNotRegular)}
	}
	data, stamp, err := s.view.Scan(disk, at.real)
	if err != nil {
		return &file{spot: at, stamp: stamp, skill: model.Unreadable(source, err)}
	}
	if s.goal.ruledOut(source, data) {
		return &file{spot: at}
	}
	return &file{spot: at, stamp: stamp, skill: model.ParseHeader(source, data)}
}

func (s *scanner) report(problem model.Diagnostic) {
	s.tree.problems = append(s.tree.problems, problem)
}

func unreadable(what, path string, cause error) model.Diagnostic {
	message := "the " + what + " cannot be read: " + textfile.Cause(cause).Error()
	return model.Range{Path: path}.Finding(rule.FileUnreadable, message)
}
