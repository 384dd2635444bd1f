package evals

import (
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/check/rank"
	"skillbench/model"
	"skillbench/preview"
)

// Catalog is the skills among which a request is to find its own.
type Catalog struct {
	// Text is the listing that a model gets.
	Text   string
	Skills []Offered
	// Absence says why a skill is not in the catalog, and what to do about it.
	Absence func(skill *model.Skill) string

	hash  func() string
	index func() *rank.Index
	// byPath has the position of each of Skills.
	byPath map[string]int
}

// Offered is one skill of a catalog. Its Entry has the name and as much of the description as the listing has.
type Offered struct {
	rank.Entry
	// Skill is nil for a skill that is built into an agent.
	Skill *model.Skill
}

// NewCatalog returns the catalog with a listing.
func NewCatalog(text string, skills []Offered, absence func(*model.Skill) string) *Catalog {
	byPath := make(map[string]int, len(skills))
	for i, offered := range slices.Backward(skills) {
		byPath[offered.Path] = i
	}
	return &Catalog{
		byPath:  byPath,
		Text:    text,
		Skills:  skills,
		Absence: absence,
		hash:    sync.OnceValue(func() string { return keyOf(text) }),
		index: sync.OnceValue(func() *rank.Index {
			entries := make([]rank.Entry, len(skills))
			for i, offered := range skills {
				entries[i] = offered.Entry
			}
			return rank.NewIndex(entries)
		}),
	}
}

// offerOf finds a skill by its file, or else a copy of it that a model could not tell from it.
func (c *Catalog) offerOf(skill *model.Skill) *Offered {
	if at, isOffered := c.byPath[skill.Path]; isOffered {
		return &c.Skills[at]
	}
	real := paths.Real(skill.Path)
	return c.first(
		func(o Offered) bool { return o.Path == real },
		func(o Offered) bool {
			return o.Skill != nil && o.Skill.OwnName() == skill.OwnName() && o.Skill.Description == skill.Description
		},
	)
}

// named finds a skill as a model may ask for it: by name, with a slash, in other letter case, or by its file.
func (c *Catalog) named(asked string) *Offered {
	asked = strings.TrimSpace(asked)
	name := strings.TrimLeft(asked, "/$")
	found := c.first(
		func(o Offered) bool { return o.Name == name || o.Path == asked },
		func(o Offered) bool { return strings.EqualFold(o.Name, name) },
	)
	if found != nil {
		return found
	}
	inPlugin := func(o Offered) bool { return strings.HasSuffix(o.Name, ":"+name) }
	if at := slices.IndexFunc(c.Skills, inPlugin); at >= 0 && !slices.ContainsFunc(c.Skills[at+1:], inPlugin) {
		return &c.Skills[at]
	}
	return nil
}

// first returns the first skill that passes the earliest test that any passes.
func (c *Catalog) first(tests ...func(Offered) bool) *Offered {
	for _, test := range tests {
		if at := slices.IndexFunc(c.Skills, test); at >= 0 {
			return &c.Skills[at]
		}
	}
	return nil
}

// instructions returns what a model gets when it loads the skill.
func (o *Offered) instructions() string {
	if o.Skill != nil {
		if text, err := preview.Skill(o.Skill, preview.BodyForm, nil); err == nil {
			return text.String()
		}
	}
	return "The skill " + o.Name + " is loaded."
}
