// Package bake makes one ordinary Agent Skill of a composition. Its SKILL.md holds the stages and the decisions,
// and each source has a folder of its own, which an agent reads when it reaches that stage. The same sources give
// the same bytes on every machine.
package bake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/ir"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

const skillFile = "SKILL.md"

// Recipe is what a skill is baked from.
type Recipe struct {
	Name string
	// Description may be empty. One is then made from those of the sources.
	Description string
	Plan        *sip.Plan
}

// Skill is a baked skill that is not written yet.
type Skill struct {
	Name    string
	Sources []baked.Source
	// Files have paths from the skill's folder. SKILL.md is the first, and the record the last.
	Files []baked.File
	// Limits say what an agent does otherwise than the plan, and what was not carried over.
	Limits []string
}

// part is a source with its place in the baked skill.
type part struct {
	baked.Source
	// label names the source in generated text, and its folder. It has only letters, digits and hyphens.
	label string
	// textFile holds the source's body. Like the paths of its Files, it is relative to the source's folder.
	textFile string
}

// at returns the path in the baked skill of one of the source's files.
func (p *part) at(file string) string { return path.Join("sources", p.label, file) }

// inPlugin returns the path in the baked skill of a file of the source's plugin.
func (p *part) inPlugin(file string) string { return path.Join("plugin-files", p.label, file) }

// oven holds a bake while it is made.
type oven struct {
	Recipe
	snapshot *layers.Snapshot
	parts    []*part
	files    []baked.File
	limits   []string
	// restrictions are the keys of the frontmatter that the baked skill takes over from its sources.
	restrictions *model.Value
}

// Make bakes a plan, or says what stands in the way.
func Make(s *layers.Snapshot, recipe Recipe) (Skill, error) {
	if err := checkSettled(recipe.Plan); err != nil {
		return Skill{}, err
	}
	sources, err := baked.Sources(s, recipe.Plan)
	if err != nil {
		return Skill{}, err
	}
	o := &oven{Recipe: recipe, snapshot: s}
	for _, source := range sources {
		if err := checkNotSource(recipe.Name, source); err != nil {
			return Skill{}, err
		}
		o.parts = append(o.parts, &part{Source: source, label: o.labelFor(source, sources), textFile: textFileOf(source)})
	}
	o.notePlanLimits()
	if err := o.restrict(); err != nil {
		return Skill{}, err
	}
	for _, p := range o.parts {
		o.addSource(p)
		o.noteSourceLimits(p)
	}
	o.addLicenses()
	front, err := o.frontPage()
	if err != nil {
		return Skill{}, err
	}
	o.files = slices.Insert(o.files, 0, baked.File{Path: skillFile, Data: []byte(front)})
	o.noteSecrets()
	o.add(baked.RecordFile, string(o.record().Bytes()))
	return Skill{Name: recipe.Name, Sources: sources, Files: o.files, Limits: o.limits}, nil
}

func checkSettled(plan *sip.Plan) error {
	contests := plan.Contested()
	if len(contests) == 0 {
		return nil
	}
	contest := contests[0]
	var choices []string
	for _, rival := range contest.Rivals {
		choices = append(choices, "'"+plan.Settle(contest, rival)+"'")
	}
	return fmt.Errorf("%s is contested in stage %d, and must be settled first; mark the winner with !, as in %s",
		contest.Domain, contest.Stage, strings.Join(choices, " or "))
}

// checkNotSource refuses a name under which the baked skill would take the place of what it is made from.
func checkNotSource(name string, source baked.Source) error {
	taken := append([]string{source.Skill.OwnName()}, source.Fingerprint.CalledAs...)
	if slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
		return fmt.Errorf("%s names one of the composition's own sources; give the baked skill another name", name)
	}
	return nil
}

// labelFor names a source by its own name if no other source shares that, and else with its plugin's.
func (o *oven) labelFor(source baked.Source, all []baked.Source) string {
	stem := ir.Kebab(source.Skill.OwnName())
	isNamesake := func(other baked.Source) bool {
		return other.Skill != source.Skill && ir.Kebab(other.Skill.OwnName()) == stem
	}
	if slices.ContainsFunc(all, isNamesake) {
		stem = ir.Kebab(source.Skill.FullName())
	}
	label := stem
	isTaken := func(p *part) bool { return p.label == label }
	for n := 2; paths.IsSkipped(label) || slices.ContainsFunc(o.parts, isTaken); n++ {
		label = fmt.Sprint(stem, "-", n)
	}
	return label
}

// textFileOf chooses a name that no agent takes for a skill, and that none of the source's files has.
func textFileOf(source baked.Source) string {
	name := "instructions.md"
	isTaken := func(f baked.File) bool { return strings.EqualFold(f.Path, name) }
	for n := 2; slices.ContainsFunc(source.Files, isTaken); n++ {
		name = fmt.Sprintf("instructions-%d.md", n)
	}
	return name
}

// partNamed takes a name as the plan spells it.
func (o *oven) partNamed(name string) *part {
	return o.parts[slices.IndexFunc(o.parts, func(p *part) bool { return p.Skill.Name == name })]
}

func (o *oven) includes(skill *model.Skill) bool {
	return slices.ContainsFunc(o.parts, func(p *part) bool { return p.Skill.Path == skill.Path })
}

func (o *oven) add(file, text string) {
	o.files = append(o.files, baked.File{Path: file, Data: []byte(text)})
}

func (o *oven) record() baked.Record {
	record := baked.Record{
		Version:     baked.Version,
		Expression:  o.Plan.Expression.String(),
		Description: o.Description,
		Files:       map[string]string{},
	}
	for _, p := range o.parts {
		record.Sources = append(record.Sources, p.Fingerprint)
	}
	for _, f := range o.files {
		record.Files[f.Path] = baked.Hash(f.Data)
	}
	return record
}
