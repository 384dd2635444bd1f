package layers

import (
	"io/fs"
	"path/filepath"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// follow reads the files that links lead to, and returns the folders.
func (s *scanner) follow(links []spot, named bool) []*folder {
	type target struct {
		real  string
		isDir bool
		file  *file
		err   error
	}
	targets := make([]target, len(links))
	work.Each(len(links), func(disk *textfile.Scanner, i int) {
		t, at := &targets[i], links[i]
		var info fs.FileInfo
		t.real, t.err = s.view.Resolve(at.real)
		if t.err == nil {
			info, t.err = s.view.Stat(t.real)
		}
		t.isDir = t.err == nil && info.IsDir()
		if t.err == nil && !t.isDir && (named || mayBeSkill(filepath.Base(at.path), at.depth)) {
			at.real = t.real
			t.file = s.load(disk, at, info.Mode().IsRegular(), s.changed[filepath.Dir(t.real)])
		}
	})
	var folders []*folder
	for i, t := range targets {
		switch at := links[i]; {
		case t.err != nil:
			s.dangling(at)
		case t.file != nil:
			s.keep(t.file)
			s.tree.targets = append(s.tree.targets, t.real)
		case t.isDir && !s.enclosesRoot(t.real, at.rank):
			at.real = t.real
			folders = s.claim(folders, at, false)
			s.tree.targets = append(s.tree.targets, t.real)
		}
	}
	return folders
}

// enclosesRoot recognises a link such as ".." or "/", which would pull in all that lies around the layer.
func (s *scanner) enclosesRoot(real string, rank int) bool {
	for root, r := range s.rootRanks {
		if _, inside := paths.Within(real, root); inside && r == rank {
			return true
		}
	}
	return false
}

func (s *scanner) dangling(at spot) {
	target, err := s.view.ReadLink(at.real)
	if err != nil {
		s.report(unreadable("file", at.path, err).WithRemedy("restore it, or open its folder"))
		return
	}
	s.tree.targets = append(s.tree.targets, paths.Place{Dir: filepath.Dir(at.real)}.Abs(target))
	message := "the symbolic link is broken: " + target + " leads to nothing"
	s.report(model.Range{Path: at.path}.Finding(rule.DanglingLink, message))
}
