package layers

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/core/plugin"
	"skillbench/model"
)

// isTaken reports whether a folder was visited, or is another root's own.
func (s *scanner) isTaken(f *folder) bool {
	rank, isRoot := s.rootRanks[f.real]
	visited := s.tree.folders[f.real]
	return isRoot && rank != f.rank || visited != nil && (!visited.fixture || f.fixture)
}

// claim queues a folder unless it is taken or lies too deep.
func (s *scanner) claim(queue []*folder, f *folder) []*folder {
	r := s.roots[f.rank]
	switch {
	case s.isTaken(f), r.levels > 0 && f.depth > r.levels, r.Kind == Searched && f.depth > paths.MaxDepth:
		return queue
	case f.depth > 0 && f.real == s.realHome && r.top != "":
		return queue // What the user has installed is no part of a project that lies around the home folder.
	case f.depth > paths.MaxDepth:
		const message = "the folder lies deeper than the limit of 32 folders and was not read"
		s.report(model.Range{Path: f.path}.Finding(rule.Limit, message).WithRemedy("move the skills in this folder " +
			"to a folder higher up"))
		return queue
	}
	f.stale = f.stale || s.changed[f.real]
	s.tree.folders[f.real] = f
	return append(queue, f)
}

// walk goes level by level, which is parallel and yet always in one order. If mayStop is set, it ends at the goal.
func (s *scanner) walk(level []*folder, mayStop bool) {
	listed := 0
	for len(level) > 0 {
		seeksGoal := mayStop && !s.goal.claimed && len(s.links) == 0
		if seeksGoal {
			s.listUntilGoal(level)
		} else {
			work.Each(len(level), func(disk *textfile.Scanner, i int) { s.list(disk, level[i]) })
		}
		listed += len(level)
		for _, f := range level {
			s.collect(f)
		}
		if seeksGoal && s.goal.reached {
			return
		}
		isExhausted := listed > barrenFolders+foldersPerSkill*len(s.tree.files)
		if first := level[0]; isExhausted && s.roots[first.rank].givesUp {
			s.reportGivingUp(first.spot, listed)
			return
		}
		var next []*folder
		for _, f := range level {
			next = s.descend(next, f)
		}
		level = next
	}
}

func (s *scanner) reportGivingUp(at spot, listed int) {
	const format = "this folder is not in a git repository, so the search stopped %s down, " +
		"after it had read %s and found few skills"
	message := fmt.Sprintf(format, words.Count(at.depth, "level"), words.Count(listed, "folder"))
	stopped := model.Range{Path: s.roots[at.rank].Path}.Finding(rule.Limit, message).WithSeverity(model.Warning)
	s.report(stopped.WithRemedy("start in the folder that holds the skills, or name it with --project"))
}

// collect keeps what the listing of a folder found.
func (s *scanner) collect(f *folder) {
	if f.err != nil {
		severity := model.Warning
		if s.roots[f.rank].Kind == Searched {
			severity = model.Info
		}
		s.report(unreadable("folder", f.path, f.err).WithSeverity(severity).WithRemedy("check the " +
			"folder's permissions"))
	}
	for _, found := range f.files {
		if f.fixture || s.isSkeleton(found) {
			s.fixtures = append(s.fixtures, found.spot)
		} else {
			s.keep(found)
		}
	}
	f.files = nil
	if !f.spared && !f.fixture {
		s.tree.ignored = append(s.tree.ignored, f.ignored...)
	}
	if f.mayBePlugin && !f.fixture {
		s.marked = append(s.marked, f.spot)
	}
}

// descend queues the folders in f, and puts its links aside.
func (s *scanner) descend(queue []*folder, f *folder) []*folder {
	setsAside := !s.readAll && s.roots[f.rank].top != "" && f.depth > 0
	name, parent := filepath.Base(f.path), filepath.Dir(f.path)
	// Further down, backups may be the subject of a group of skills.
	holdsBackups := parent == s.roots[f.rank].top && (name == "backup" || name == "backups")
	holdsFixtures := setsAside && (holdsBackups || namesFixtures(name, filepath.Base(parent)))
	for _, entry := range f.entries {
		if entry.Type != fs.ModeDir && entry.Type != fs.ModeSymlink {
			continue
		}
		inner, isRead := s.enter(f.zone, f.path, entry.Name, entry.Type.IsDir())
		inner.fixture = f.fixture || holdsFixtures
		if isRead && !inner.fixture && strings.HasSuffix(entry.Name, projectFolderEnding) {
			s.tree.manifests = append(s.tree.manifests, manifestsBeside(s.view, f.child(entry.Name).path)...)
		}
		switch {
		case isRead && entry.Type.IsDir():
			queue = s.claim(queue, &folder{spot: f.child(entry.Name), zone: inner, stale: f.stale})
		case isRead && !inner.fixture:
			s.links = append(s.links, link{spot: f.child(entry.Name), zone: inner})
		case !isRead && !f.spared && !inner.fixture:
			s.tree.ignored = append(s.tree.ignored, f.child(entry.Name).path)
		}
	}
	return queue
}

func (s *scanner) keep(f *file) {
	switch {
	case s.seenFiles[f.real]:
	case f.pointsTo != "":
		s.seenFiles[f.real] = true
		s.addTextLink(f)
	case f.ruledOut:
		s.seenFiles[f.real] = true
	case f.skill != nil:
		// A file that is no skill is kept too, since an edit can make it one.
		s.seenFiles[f.real] = true
		s.tree.files = append(s.tree.files, f)
		if s.goal != nil && s.goal.isNameOf(f) {
			s.goal.claimed = true
		}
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

// list fills in a folder's entries and reads its files.
func (s *scanner) list(disk *textfile.Scanner, f *folder) {
	old := s.old.folders[f.real]
	mayHaveChanged := f.stale || s.verify || s.relist[f.real]
	if old != nil && old.err == nil && old.spot == f.spot && !mayHaveChanged {
		f.listing = old.listing
	} else {
		f.listing = s.readFolder(f.spot)
	}
	if f.isCheckout && f.ignores.Heeded() {
		f.ignores = gitignore.Top(f.path, s.home)
	}
	f.ignores = f.ignores.With(f.path, f.ignoreFile)
	for _, entry := range f.entries {
		if entry.Type&(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		at := f.child(entry.Name)
		switch _, isRead := s.enter(f.zone, f.path, entry.Name, false); {
		case !isRead:
			f.ignored = append(f.ignored, at.path)
		case !mayBeSkill(entry.Name, at.depth):
			if pointer := s.readFolderPointer(at); pointer != nil && !f.fixture {
				f.files = append(f.files, pointer)
			}
		case f.fixture:
			f.files = append(f.files, &file{spot: at})
		default:
			f.files = append(f.files, s.load(disk, at, s.sourceAt(at), entry.Type.IsRegular(), f.stale))
		}
	}
}

func (s *scanner) readFolder(at spot) listing {
	r := s.roots[at.rank]
	all, err := s.view.List(at.real)
	found := listing{size: len(all), err: err}
	for _, entry := range all {
		switch {
		case entry.Name == gitignore.FileName && r.top != "":
			found.ignoreFile, _ = s.view.Read(paths.Child(at.real, entry.Name)) // An unreadable one ignores nothing.
		case entry.Name == ".git" && r.top != "" && at.depth > 0:
			if s.isWorktree(at.real) {
				return listing{}
			}
			found.isCheckout = true
		case r.looksAt(at, entry.Name, entry.Type):
			found.entries = append(found.entries, entry)
		}
		found.mayBePlugin = found.mayBePlugin || plugin.IsMarker(entry.Name)
		found.mayHoldDocuments = found.mayHoldDocuments || documentMarkers[entry.Name]
	}
	return found
}
