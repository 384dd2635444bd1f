package evals

import (
	"skillbench/internal/check/rank"
	"skillbench/model"
)

// Catalog returns what the run offers now.
func (r *Run) Catalog() *Catalog { return r.order.Catalog }

// Index returns the catalog as the word match reads it.
func (c *Catalog) Index() *rank.Index { return c.index() }

// PathOf returns the path under which the Index has a skill, or "" if the skill is not offered.
func (c *Catalog) PathOf(skill *model.Skill) string {
	if offered := c.offerOf(skill); offered != nil {
		return offered.Path
	}
	return ""
}
