package inspect

import (
	"errors"
	"fmt"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/format/origin"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Provenance says where a skill came from: an installer, or another skill of which it is a copy.
type Provenance struct {
	Origin   origin.Origin `json:"origin,omitzero"`
	Override Overridden    `json:"override,omitzero"`
	// Remarks say the same in sentences.
	Remarks []Remark `json:"-"`
}

// Overridden is how an override stands to its original.
type Overridden struct {
	// Name is the one under which the copy is updated.
	Name     string `json:"-"`
	Original string `json:"original,omitempty"`
	HasBase  bool   `json:"has_base"`
	// Changed are the files that the original has changed since the base.
	Changed []string `json:"changed"`
	// Failure says why the override could not be compared.
	Failure string `json:"failure,omitempty"`
}

// Remark is a sentence about a skill's provenance.
type Remark struct {
	Text      string
	IsWarning bool
}

// ProvenanceOf reads the installers' records and the base of a skill.
func ProvenanceOf(s *layers.Snapshot, skill *model.Skill) Provenance {
	p := Provenance{Origin: originOf(s, skill)}
	if p.Origin.Record != "" {
		p.remark(describeOrigin(p.Origin, query.Place(s).Short(p.Origin.Record)), false)
	}
	if p.Origin.Edited != "" {
		p.remark("it "+p.Origin.Edited, true)
	}
	p.remark(p.Origin.Outdated, true)
	p.remark(p.Origin.Unexamined, false)
	sides, err := override.Read(s, skill)
	switch {
	case errors.Is(err, override.ErrNoOverride):
	case err != nil:
		p.Override.Failure = err.Error()
		p.remark(err.Error(), true)
	default:
		p.Override = Overridden{Original: sides.Original.Skill.Path, HasBase: sides.Base != nil, Changed: sides.Changed()}
		p.Override.Name = skill.Name
		original := query.Place(s).Short(p.Override.Original)
		if changed := p.Override.Changed; len(changed) > 0 {
			p.remark("its original, "+original+", has since changed "+words.Some(changed, 3, "other file"), true)
		} else if p.Override.HasBase {
			p.remark("it is an override of "+original+", and has all of that skill's changes", false)
		}
	}
	return p
}

// originOf also asks about the skill's mirrors and identical copies, of which any may be the one that was installed.
func originOf(s *layers.Snapshot, skill *model.Skill) origin.Origin {
	finder := origin.NewFinder(s)
	found := finder.Of(skill)
	if entry := s.Entry(skill.Name); entry != nil {
		for _, c := range entry.EveryCopy() {
			if found.Record == "" && entry.Shown(c).Skill.Path == skill.Path {
				found = finder.Of(c.Skill)
			}
		}
	}
	return found
}

func (p *Provenance) remark(text string, isWarning bool) {
	if text != "" {
		p.Remarks = append(p.Remarks, Remark{Text: strings.ToUpper(text[:1]) + text[1:] + ".", IsWarning: isWarning})
	}
}

func describeOrigin(o origin.Origin, record string) string {
	text := "installed from " + o.Source
	if o.Version != "" {
		text += ", version " + o.Version
	}
	if o.Revision != "" {
		text += fmt.Sprintf(", revision %.12s", o.Revision)
	}
	if day, _, _ := strings.Cut(o.Updated, "T"); day != "" {
		text += ", on " + day
	}
	return text + ", as " + record + " records"
}
