// Package cost estimates what skills cost a model in tokens: always, when they are invoked, and on demand.
// It also finds the passages that many skills repeat. Every figure is an estimate from bytes.
package cost

import (
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/work"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// Tokens is what one skill costs, or several together.
type Tokens struct {
	// Catalog is paid in every conversation, for the name and the description. It is 0 if only the user may invoke it.
	Catalog int `json:"catalog_tokens"`
	// Body is paid when the skill is invoked.
	Body int `json:"body_tokens"`
	// Resources is paid if the model reads every text file that the skill owns, apart from its evals.
	Resources int `json:"resource_tokens"`
	// Repeated is the part of Body that lies in passages which many skills repeat.
	Repeated int `json:"repeated_tokens"`
}

// Add adds another skill's cost.
func (t *Tokens) Add(other Tokens) {
	t.Catalog += other.Catalog
	t.Body += other.Body
	t.Resources += other.Resources
	t.Repeated += other.Repeated
}

// Skill is the cost of one skill.
type Skill struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Tokens
	Files []File `json:"files"`
	// Error says why the skill's text or folder could not be read. The figures then count only what was read.
	Error string `json:"error,omitempty"`
}

// File is the cost of a text file that a skill owns.
type File struct {
	// Path is relative to the skill's folder.
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
}

// Collection is the cost of skills that are judged together.
type Collection struct {
	// Skills are in the order in which they were given, and Passages have the costliest first.
	Skills   []Skill
	Passages []Passage
}

// Measure reads skills and their files.
func Measure(skills []*model.Skill) Collection {
	measured := make([]Skill, len(skills))
	outlines := make([]outline, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) {
		measured[i], outlines[i] = measure(skills[i])
	})
	passages, repeatedBytes := findPassages(skills, outlines)
	for i := range measured {
		measured[i].Repeated = tokens.Estimate(repeatedBytes[i])
	}
	return Collection{Skills: measured, Passages: passages}
}

func measure(skill *model.Skill) (Skill, outline) {
	measured := Skill{Name: skill.Name, Path: skill.Path, Tokens: Tokens{Catalog: catalogTokens(skill)}}
	contents, err := skill.Contents()
	if err != nil {
		measured.Error = err.Error()
		return measured, nil
	}
	measured.Body = tokens.Estimate(len(contents.Body))
	resources, err := skill.Resources()
	if err != nil {
		measured.Error = err.Error()
	}
	for _, resource := range resources {
		if evalfile.IsForTesting(resource.Path) {
			continue
		}
		if text, isText := resource.Text(); isText {
			file := File{Path: resource.Path, Tokens: tokens.Estimate(len(text))}
			measured.Files = append(measured.Files, file)
			measured.Resources += file.Tokens
		}
	}
	return measured, outlineOf(contents.Body, contents.BodyLine)
}

// catalogTokens counts a plain line of a catalog. Agents frame that line in ways of their own.
func catalogTokens(skill *model.Skill) int {
	// Claude Code does not list a plugin's command that has no description key.
	isUnlisted := skill.FileKind().Counted == model.ItsOwnDescription && skill.Plugin != "" && skill.Field("description") == nil
	if query.IsManual(skill) || isUnlisted {
		return 0
	}
	const frame = len("- : \n")
	whenToUse := skill.Fields.Get("when_to_use").String()
	return tokens.Estimate(frame + len(skill.FullName()) + len(skill.Description) + len(whenToUse))
}
