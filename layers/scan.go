package layers

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// tree is what a scan saw. The next scan reuses whatever has not changed.
type tree struct {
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
	child := spot{join(s.path, name), "", s.rank, s.depth + 1}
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
	old      *tree
	oldFiles map[string]*file // by real path
	changed  map[string]bool  // real paths
	relist   map[string]bool  // their folders
	// verify compares every folder and stamp, for when no events say what changed.
	verify   bool
	progress func(int)
	read     atomic.Int64
	// goal is nil if the whole tree must be read.
	goal *goal

	tree      *tree
	rootRanks map[string]int
	seenFiles map[string]bool
}

func newScanner(old *tree, changed []string) *scanner {
	s := &scanner{old: old, changed: map[string]bool{}, relist: map[string]bool{}}
	if old == nil {
		s.old = &tree{}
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

func (s *scanner) scan(roots []Root) *tree {
	s.tree = &tree{folders: make(map[string]*folder, len(s.old.folders))}
	s.rootRanks, s.seenFiles = map[string]int{}, make(map[string]bool, len(s.old.files))
	starts := make([]spot, len(roots))
	for rank, root := range roots {
		starts[rank] = spot{path: root.Path, real: paths.Real(root.Path), rank: rank}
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
		s.complain(model.Error, "limit", at.path, "the folder lies deeper than the limit of 32 folders and was not read", "move its skills higher up")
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
				s.complain(model.Warning, "file-unreadable", f.path, "the folder cannot be read: "+textfile.Cause(f.err).Error(), "check its permissions")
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

func (s *scanner) list(disk *textfile.Scanner, f *folder) {
	if old := s.old.folders[f.real]; old != nil && old.err == nil && old.depth == f.depth && !f.stale && !s.verify && !s.relist[f.real] {
		f.entries = old.entries
	} else {
		var all []textfile.Entry
		all, f.err = disk.List(f.real)
		for _, entry := range all {
			if isFolderOrLink := entry.Type&(fs.ModeDir|fs.ModeSymlink) != 0; isFolderOrLink && !paths.IsSkipped(entry.Name) || mayBeSkill(entry.Name, f.depth+1) {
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
	fresh := readFile(disk, at, regular, s.goal)
	if old != nil && old.spot == at && fresh.skill.SameText(old.skill) {
		fresh.skill = old.skill
	}
	return fresh
}

func (f *file) unchanged() bool {
	stamp, err := textfile.StampOf(f.real)
	return err == nil && stamp == f.stamp
}

func readFile(disk *textfile.Scanner, at spot, regular bool, wanted *goal) *file {
	source := model.Source{Path: at.path, AtRoot: at.depth == 1}
	if !regular {
		return &file{spot: at, skill: model.Unreadable(source, textfile.ErrNotRegular)}
	}
	data, stamp, err := disk.Read(at.real)
	if err != nil {
		return &file{at, stamp, model.Unreadable(source, err)}
	}
	if wanted.ruledOut(source, data) {
		return &file{spot: at}
	}
	return &file{at, stamp, model.ParseHeader(source, data)}
}

func (s *scanner) complain(severity model.Severity, rule, path, message, remedy string) {
	s.tree.problems = append(s.tree.problems, model.Diagnostic{Path: path, Severity: severity, Rule: rule, Message: message, Remedy: remedy})
}
