package layers

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// link is a link that waits to be followed.
type link struct {
	spot
	zone zone
	// pointsTo is set if Git wrote the link as text.
	pointsTo string
	// named is set for a file that the user asked for, which is a skill whatever it is called.
	named bool
}

// alias is a second path to a file or folder that is read under another. Its real path is the target's.
type alias struct {
	spot
	kind PlaceKind
}

// target is where a link leads.
type target struct {
	spot
	isDir bool
	// file is set for a skill's file that was not seen before.
	file *file
	err  error
	// isForeign is set if the link leads to where the scan may not go.
	isForeign bool
}

// follow reads the files that links lead to, and returns the folders.
func (s *scanner) follow(links []link) []*folder {
	targets := make([]target, len(links))
	work.Each(len(links), func(disk *textfile.Scanner, i int) { targets[i] = s.resolve(disk, links[i]) })
	var folders []*folder
	for i, t := range targets {
		l := links[i]
		if t.err != nil {
			s.dangling(l)
			continue
		}
		inner := &folder{spot: t.spot, zone: l.zone}
		isKnown := s.seenFiles[t.real] || t.isDir && s.isTaken(inner)
		if t.isDir && s.enclosesRoot(t.real, l.rank) || !isKnown && (t.isForeign || !t.isDir && t.file == nil) {
			continue
		}
		s.tree.targets = append(s.tree.targets, t.real)
		if isKnown || l.pointsTo != "" {
			s.addAlias(l, t.real)
		}
		if t.isDir {
			folders = s.claim(folders, inner)
		} else if t.file != nil {
			s.keep(t.file)
		}
	}
	return folders
}

func (s *scanner) resolve(disk *textfile.Scanner, l link) target {
	t := target{spot: l.spot}
	if t.real, t.err = s.view.Resolve(cmp.Or(l.pointsTo, l.real)); t.err != nil {
		return t
	}
	var info fs.FileInfo
	if info, t.err = s.view.Stat(t.real); t.err != nil {
		return t
	}
	r := s.roots[l.rank]
	if l.pointsTo != "" {
		t.path = t.real // the pointer's own path leads only to its text
	}
	if l.pointsTo != "" || r.Kind == Searched {
		_, inside := paths.Within(s.boundsOf(r), t.real)
		t.isForeign = !inside
	}
	t.isDir = info.IsDir()
	isSkill := l.named || mayBeSkill(filepath.Base(l.path), l.depth)
	if isSkill && !t.isDir && !t.isForeign && !s.seenFiles[t.real] {
		t.file = s.load(disk, t.spot, s.sourceAt(t.spot), info.Mode().IsRegular(), s.changed[filepath.Dir(t.real)])
	}
	return t
}

// boundsOf returns the real folder out of which no manifest or pointer in a root may lead.
func (s *scanner) boundsOf(r root) string {
	if r.top != "" {
		return s.view.Real(r.top)
	}
	if root, inRepository := paths.GitRoot(r.real); inRepository {
		return root
	}
	return r.real
}

func (s *scanner) addAlias(l link, real string) {
	other := alias{spot: l.spot, kind: Link}
	other.real = real
	if l.pointsTo != "" {
		other.kind = TextLink
	}
	s.tree.aliases = append(s.tree.aliases, other)
}

// enclosesRoot recognises a link such as ".." or "/", which would pull in all that lies around the layer.
func (s *scanner) enclosesRoot(real string, rank int) bool {
	_, encloses := paths.Within(real, s.roots[rank].real)
	return encloses
}

func (s *scanner) dangling(l link) {
	if l.pointsTo != "" {
		s.tree.targets = append(s.tree.targets, l.pointsTo)
		return
	}
	mayLeadToSkill := mayBeSkill(filepath.Base(l.path), 0) || strings.Contains(filepath.ToSlash(l.path)+"/", "/skills/")
	if s.roots[l.rank].Kind == Searched && !mayLeadToSkill {
		return
	}
	target, err := s.view.ReadLink(l.real)
	if err != nil {
		s.report(unreadable("file", l.path, err).WithRemedy("restore the link's target, or open the folder that " +
			"holds the link"))
		return
	}
	s.tree.targets = append(s.tree.targets, paths.Place{Dir: filepath.Dir(l.real)}.Abs(target))
	message := "the symbolic link is broken: " + target + " leads to nothing"
	s.report(model.Range{Path: l.path}.Finding(rule.DanglingLink, message))
}

// readFolderPointer returns the file at a spot if it is a link to a folder that Git wrote as text, and else nil.
func (s *scanner) readFolderPointer(at spot) *file {
	data, _ := s.view.ReadLimit(at.real, tree.LongestPointer) // a longer file is no link
	target, isPointer := s.view.Pointer(at.real, data)
	if !isPointer || s.view.Exists(target) && !s.view.IsDir(target) {
		return nil
	}
	return &file{spot: at, pointsTo: target}
}

func (s *scanner) addTextLink(f *file) {
	s.links = append(s.links, link{spot: f.spot, pointsTo: f.pointsTo, named: s.roots[f.rank].File != ""})
	s.textLinks = append(s.textLinks, f.path)
	s.pointers[f.real] = f.pointsTo
}

// reportTextLinks says it once if there are many, since one setting of Git is the cause of all.
func (s *scanner) reportTextLinks() {
	const mostListed = 3
	const cause = "a symbolic link that Git wrote as text; skillbench follows it, but no agent does"
	if len(s.textLinks) > mostListed {
		var others []model.Range
		for _, path := range s.textLinks[1:] {
			others = append(others, model.Range{Path: path})
		}
		message := fmt.Sprintf("this file, like %s, is %s", words.Count(len(others), "other"), cause)
		first := model.Range{Path: s.textLinks[0], Line: 1, Column: 1}
		s.report(first.Finding(rule.TextLink, message).WithRelated(others...))
		return
	}
	for _, path := range s.textLinks {
		s.report(model.Range{Path: path, Line: 1, Column: 1}.Finding(rule.TextLink, "this file is "+cause))
	}
}
