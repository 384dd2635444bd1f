package override

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// ErrNoOverride says that a skill has no base, and no original either.
var ErrNoOverride = errors.New("it is not the project's copy of a skill from elsewhere")

// Sides are the three versions of an override. All of them carry the override's name, which is thus never a change.
type Sides struct {
	Skill    *model.Skill
	Original layers.Copy
	// Base is nil for an override that was made without one.
	Base, Yours, Theirs Files
	// Stored holds the bytes of the base's file, and Next is the base that a merge leaves.
	Stored []byte
	Next   Base
}

// Changed returns the paths of the files that the original has changed since the base.
func (s *Sides) Changed() []string {
	if s.Base == nil {
		return nil
	}
	return slices.DeleteFunc(Paths(s.Base, s.Theirs), func(path string) bool { return s.Base[path].Same(s.Theirs[path]) })
}

// Read compares an override with its base and its original.
func Read(s *layers.Snapshot, skill *model.Skill) (*Sides, error) {
	if !skill.Writable() || skill.Document != "" {
		return nil, ErrNoOverride
	}
	sides, path := &Sides{Skill: skill}, BasePath(skill.Path)
	var base Base
	stored, err := textfile.ReadLimit(path, largestBase)
	if err == nil {
		base, err = ParseBase(stored)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		const format = "the base of %s, %s, cannot be read: %w; restore that file, or delete it and set a new base"
		return nil, fmt.Errorf(format, skill.Name, query.Place(s).Short(path), textfile.Cause(err))
	}
	sides.Base, sides.Stored = base.Files, stored
	if sides.Original, err = findOriginal(s, skill, base); err != nil {
		return nil, err
	}
	if err := sides.readFiles(); err != nil {
		return nil, err
	}
	sides.Next = Base{Original: originalOf(s, sides.Original), Files: sides.Theirs}
	return sides, nil
}

func findOriginal(s *layers.Snapshot, skill *model.Skill, base Base) (layers.Copy, error) {
	wanted := base.Original
	if base.Files == nil {
		_, own, _ := query.CopyAt(s, skill.Path)
		others := slices.DeleteFunc(copiesNamed(s, skill.OwnName(), skill), func(c layers.Copy) bool {
			return c.Layer == layers.Project
		})
		if own.Layer != layers.Project || len(others) == 0 {
			return layers.Copy{}, ErrNoOverride
		}
		return others[0], nil
	}
	named := copiesNamed(s, wanted.Name, skill)
	isOfPlugin := func(c layers.Copy) bool { return c.Skill.Plugin == wanted.Plugin }
	if wanted.Plugin != "" && !slices.ContainsFunc(named, isOfPlugin) {
		// People turn a plugin off so that only their copy loads, and it still gets its updates.
		named = copiesNamed(s.OfInstalled(wanted.Plugin), wanted.Name, skill)
	}
	// An original may move between folders, but a bundled skill or another plugin's only shares its name.
	others := slices.DeleteFunc(named, func(c layers.Copy) bool {
		return !isOfPlugin(c) || (c.Layer == layers.Bundled) != (wanted.Layer == layers.Bundled)
	})
	if at := slices.IndexFunc(others, func(c layers.Copy) bool { return originalOf(s, c) == wanted }); at >= 0 {
		return others[at], nil
	}
	if at := slices.IndexFunc(others, func(c layers.Copy) bool { return c.Layer == wanted.Layer }); at >= 0 {
		return others[at], nil
	}
	const format = "the original of %s, the skill %s, is in none of the layers; " +
		"add its folder or install its plugin, or delete %s if it is gone for good"
	return layers.Copy{}, fmt.Errorf(format, skill.Name, wanted, query.Place(s).Short(BasePath(skill.Path)))
}

func copiesNamed(s *layers.Snapshot, name string, except *model.Skill) (copies []layers.Copy) {
	for _, entry := range s.Namesakes(name) {
		copies = append(copies, entry.EveryCopy()...)
	}
	own := paths.Real(except.Path)
	return slices.DeleteFunc(copies, func(c layers.Copy) bool { return paths.Real(c.Skill.Path) == own })
}

func (s *Sides) readFiles() error {
	name := s.Skill.OwnName()
	theirs, leftOut, err := FilesOf(s.Original.Skill, name, s.Skill.Path)
	if err != nil {
		return err
	}
	s.Theirs = theirs
	if s.Base != nil && name != s.Original.Skill.OwnName() {
		if renamed, err := withName(s.Base[OwnFile].Data, name); err == nil {
			s.Base[OwnFile] = &File{Data: renamed}
		}
	}
	contents, err := s.Skill.Contents()
	if err != nil {
		return err
	}
	kept, private, err := s.Skill.Shareable()
	if err != nil {
		return err
	}
	// A file that the project ignores still takes part if it came from the original.
	isOnlyYours := func(r model.Resource) bool { return s.Base[r.Path] == nil && theirs[r.Path] == nil }
	private = slices.DeleteFunc(private, isOnlyYours)
	s.Yours = Files{OwnFile: {Data: contents.Data}}
	for _, resource := range slices.Concat(kept, private) {
		if resource.Refused != "" {
			continue
		}
		if err := s.Yours.add(resource); err != nil {
			return err
		}
	}
	isLeftOut := func(path string, _ *File) bool {
		return slices.ContainsFunc(leftOut, func(left string) bool { return strings.HasPrefix(path+"/", left+"/") })
	}
	maps.DeleteFunc(s.Base, isLeftOut)
	maps.DeleteFunc(s.Yours, isLeftOut)
	return nil
}

// Behind returns the overrides of a snapshot whose originals have changed since their bases.
func Behind(s *layers.Snapshot) (behind []*Sides) {
	for _, skill := range WithBases(s) {
		if sides, err := Read(s, skill); err == nil && len(sides.Changed()) > 0 {
			behind = append(behind, sides)
		}
	}
	return behind
}

// WithBases returns the skills of a snapshot that have a base.
func WithBases(s *layers.Snapshot) (found []*model.Skill) {
	hasBases := map[string]bool{} // Most folders have none, which spares a look for each skill.
	for _, skill := range query.EverySkill(s) {
		real := skill.Real
		if real == "" {
			real = paths.Real(skill.Path)
		}
		path := basePathOfReal(real)
		folder := filepath.Dir(path)
		if _, isKnown := hasBases[folder]; !isKnown {
			hasBases[folder] = paths.IsDir(folder)
		}
		if hasBases[folder] && paths.Exists(path) {
			found = append(found, skill)
		}
	}
	return found
}
