// Package standing compares skills with the instruction files that an agent starts with, for lint and for the fights.
package standing

import (
	"skillbench/internal/check/orders"
	"skillbench/internal/check/tension"
	"skillbench/model"
)

// Orders holds the orders of some instruction files. Any goroutine may use it.
type Orders []*orders.Text

// Read reads each file once.
func Read(files []*model.Skill) Orders {
	texts := make(Orders, len(files))
	for i, file := range files {
		texts[i] = tension.Read(file)
	}
	return texts
}

// Comparison is what a skill's orders and those of one instruction file gave.
type Comparison struct {
	// Clashes have the file's order first.
	Clashes []orders.Pair
	// IsForeign is set if one of the two texts does not seem to be in English.
	IsForeign bool
}

// Clasher finds the clashes of two texts. The text that it walks lends its spelling to their topics.
type Clasher func(file, skill *orders.Text) []orders.Pair

// Compare returns a comparison for each file. Known is the skill's orders if the caller has them, and otherwise nil.
func (o Orders) Compare(skill *model.Skill, known *orders.Text, clashes Clasher) []Comparison {
	if known == nil && len(o) > 0 {
		known = tension.ReadAgainst(skill, o)
	}
	compared := make([]Comparison, len(o))
	for i, file := range o {
		compared[i] = Comparison{Clashes: clashes(file, known), IsForeign: file.IsForeign || known.IsForeign}
	}
	return compared
}
