// Package query answers the small questions about a snapshot that several floors ask. They are not methods of
// layers.Snapshot, because whatever that exports is a promise to other programs.
package query

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Place returns where the user stood when the snapshot was loaded.
func Place(s *layers.Snapshot) paths.Place {
	return paths.Place{Dir: s.Options().Dir, Home: s.Options().Home}
}

// CopyAt finds the copy whose file is at path.
func CopyAt(s *layers.Snapshot, path string) (*layers.Entry, layers.Copy, bool) {
	for _, entry := range s.Entries() {
		if entry.Skill.Path == path {
			return entry, entry.Copy, true
		}
		for _, c := range entry.Masked {
			if c.Skill.Path == path {
				return entry, c, true
			}
		}
	}
	return nil, layers.Copy{}, false
}

// Holds reports whether path is the manifest or lies in a layer's folder.
func Holds(s *layers.Snapshot, path string) bool {
	if m := s.Manifest(); m != nil && m.Path == path {
		return true
	}
	return slices.ContainsFunc(s.Roots(), func(root layers.Root) bool {
		_, inside := paths.Within(root.Path, path)
		return inside
	})
}

// Root returns the folder that runs call the workspace: the manifest's, or else the current one.
func Root(s *layers.Snapshot) string {
	if manifest := s.Manifest(); manifest.NamesLayers() {
		return paths.Real(filepath.Dir(manifest.Path))
	}
	return paths.Real(s.Options().Dir)
}

// Invocable returns the winning skills, less the protocol.
func Invocable(s *layers.Snapshot) []*model.Skill {
	skills := make([]*model.Skill, 0, len(s.Entries()))
	for _, entry := range s.Entries() {
		if !entry.Skill.IsProtocol() {
			skills = append(skills, entry.Skill)
		}
	}
	return skills
}

const manualKey = "disable-model-invocation"

// IsManual reports whether an agent lets only the user invoke a skill. No agent reads this key below "metadata".
func IsManual(skill *model.Skill) bool {
	isManual, _ := skill.Fields.Get(manualKey).Bool()
	return isManual
}

// IsMeantManual also counts the key where no agent reads it. Whatever hands a skill on to a model asks this, so that
// it never lifts a restriction that the author has written.
func IsMeantManual(skill *model.Skill) bool {
	isMeant, _ := skill.Lookup(manualKey).Bool()
	return isMeant || IsManual(skill)
}

// AsExpression turns the exact name of a skill into a call of it, and leaves other text alone.
func AsExpression(s *layers.Snapshot, text string) string {
	if s.Entry(text) != nil {
		return sip.Call{Name: text}.String()
	}
	return text
}

// Skills returns every winning and masked copy in the snapshots, less the bundled ones, each file once.
func Skills(snapshots ...*layers.Snapshot) []*model.Skill {
	return skillsOf(snapshots, (*layers.Entry).Copies)
}

// EverySkill is Skills, with the copies that are folded for display. Whatever examines files asks this.
func EverySkill(snapshots ...*layers.Snapshot) []*model.Skill {
	return skillsOf(snapshots, (*layers.Entry).EveryCopy)
}

func skillsOf(snapshots []*layers.Snapshot, copiesOf func(*layers.Entry) []layers.Copy) []*model.Skill {
	var skills []*model.Skill
	seen := map[string]bool{}
	for _, s := range snapshots {
		for _, entry := range s.Entries() {
			for _, c := range copiesOf(entry) {
				if c.Layer != layers.Bundled && !seen[c.Skill.Path] {
					seen[c.Skill.Path], skills = true, append(skills, c.Skill)
				}
			}
		}
	}
	return skills
}
