package layers

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// file is what the scan read at one spot. It never changes once the scan has ended.
type file struct {
	spot
	stamp textfile.Stamp
	// skill is nil for a link that Git wrote as text, which has pointsTo, and if the scan's goal ruled the file out.
	skill    *model.Skill
	pointsTo string
	ruledOut bool
	// shipments are the plugins that ship the file, the one that names it first.
	shipments []shipment
	// likeness reads the skill's text at its first use.
	likeness func() likeness
}

func newFile(at spot, stamp textfile.Stamp, skill *model.Skill) *file {
	lazily := sync.OnceValue(func() likeness { return likenessOf(skill) })
	return &file{spot: at, stamp: stamp, skill: skill, likeness: lazily}
}

// holding returns the file with another version of its skill, which keeps the file's plugin.
func (f *file) holding(skill *model.Skill) *file {
	next := newFile(f.spot, f.stamp, skill)
	return next.shippedBy(f.shipments)
}

func (f *file) unchanged() bool {
	stamp, err := textfile.StampOf(f.real)
	return err == nil && stamp == f.stamp
}

// load returns the file at a spot, and reads it only if it may have changed.
func (s *scanner) load(disk *textfile.Scanner, at spot, source model.Source, regular, stale bool) *file {
	old := s.oldFiles[at.real]
	isKnown := old != nil && old.spot == at && old.skill.Command == source.Command
	isSame := isKnown && old.skill.Kind == source.Kind && old.skill.Replaces == source.Replaces
	if isKnown && !stale && !s.changed[at.real] && (!s.verify || old.unchanged()) {
		if isSame {
			return old
		}
		return old.readFrom(source)
	}
	if s.progress != nil {
		s.progress(int(s.read.Add(1)))
	}
	if !regular {
		return newFile(at, textfile.Stamp{}, model.Unreadable(source, textfile.ErrNotRegular))
	}
	fresh := s.readFile(disk, at, source)
	if isSame && fresh.skill != nil && fresh.skill.SameText(old.skill) {
		return newFile(at, fresh.stamp, old.skill)
	}
	return fresh
}

// sourceAt says where the skill at a spot comes from.
func (s *scanner) sourceAt(at spot) model.Source {
	source := model.Source{Kind: model.FromDisk, Path: at.path, Real: at.real, AtRoot: at.depth == 1}
	if name, replaced := s.view.Name(at.real); replaced {
		source.Kind, source.File = model.FromRevision, name
	}
	if s.roots[at.rank].Kind == InstalledPlugin {
		source.Kind = model.FromPlugin
	}
	// A file on disk may be reached through a link in the revision, so it too is read through the view.
	source.FS, source.Replaces = s.view.Files, s.view.Dir
	return source
}

func (s *scanner) readFile(disk *textfile.Scanner, at spot, source model.Source) *file {
	data, stamp, err := s.view.Scan(disk, at.real)
	if err != nil {
		return newFile(at, stamp, model.Unreadable(source, err))
	}
	if !bytes.HasPrefix(data, []byte("---")) {
		if target, isPointer := s.view.Pointer(at.real, data); isPointer {
			return &file{spot: at, pointsTo: target}
		}
	}
	if s.goal.ruledOut(source, data) {
		return &file{spot: at, ruledOut: true}
	}
	return newFile(at, stamp, model.ParseHeader(source, data))
}

// mayOwnRoot reports whether the file is a SKILL.md that lies directly in its root.
func (f *file) mayOwnRoot() bool {
	return f.depth == 1 && f.skill.Command == "" && strings.EqualFold(f.skill.FileName(), "SKILL.md")
}

// labelSoleSkills gives its folder to the SKILL.md at the top of a repository that is one skill, and to one at the top
// of a root that bears its name. A folder such as Downloads, where a SKILL.md merely landed, is neither.
func (s *scanner) labelSoleSkills() {
	for i, f := range s.tree.files {
		if !f.mayOwnRoot() {
			continue
		}
		r := s.roots[f.rank]
		isItsFolder := s.view.Exists(filepath.Join(r.Path, ".git")) || f.skill.Folder() == f.skill.OwnName()
		isOther := func(other *file) bool {
			relative, inside := paths.Within(r.Path, other.path)
			isForUsers := inside && !hasHiddenFolder(relative) && other.skill.FileKind().Specified
			return other != f && isForUsers && s.roots[other.rank].admits(other.skill) &&
				other.skill.OwnName() != f.skill.OwnName()
		}
		ownsRoot := isItsFolder && r.levels == 0 && !slices.ContainsFunc(s.tree.files, isOther)
		if f.skill.AtRoot == ownsRoot {
			source := f.skill.Source
			source.AtRoot = !ownsRoot
			s.tree.files[i] = f.readFrom(source)
		}
	}
}
