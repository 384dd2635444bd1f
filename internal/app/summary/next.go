package summary

import (
	"slices"

	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Job is a use case, under the name of its command.
type Job string

// These are the jobs that a summary can suggest.
const (
	Lint    Job = "lint"
	New     Job = "new"
	Why     Job = "why"
	Rank    Job = "cost"
	Matrix  Job = "matrix"
	Render  Job = "render"
	Context Job = "context"
)

// Next is the one job that is most worth doing.
type Next struct {
	Job   Job    `json:"job"`
	Skill string `json:"skill,omitempty"`
	// Purpose goes on from "to".
	Purpose string `json:"purpose"`
	// Command is for the front to spell, since it knows the flags.
	Command string `json:"command"`
}

// chooseNext puts what breaks a skill first, then what changes which text the model gets, and then what is doubtful.
func (r Report) chooseNext(s *layers.Snapshot) Next {
	skills := slices.DeleteFunc(query.Invocable(s), (*model.Skill).Bundled)
	switch {
	case r.Problems.Failure != "":
		return Next{Job: Lint, Purpose: "check the files once that is corrected"}
	case r.Problems.Errors > 0:
		return Next{Job: Lint, Purpose: "see each error and its remedy"}
	case len(r.Copies.Disputed) > 0:
		return Next{Job: Why, Skill: r.Copies.Disputed[0], Purpose: "see which copy each agent loads"}
	case r.Cost.Catalog != nil && r.Cost.Catalog.Over > 0:
		return Next{Job: Rank, Purpose: "see which descriptions are cut, and what would fit"}
	case r.Problems.Warnings > 0:
		return Next{Job: Lint, Purpose: "see each warning and its remedy"}
	case len(skills) > 1:
		return Next{Job: Matrix, Purpose: "look for skills that conflict"}
	case len(skills) == 1:
		return Next{Job: Render, Skill: skills[0].Name, Purpose: "read the text that the model gets"}
	case len(s.Documents()) > 0 && r.Cost.Catalog != nil:
		return Next{Job: Context, Purpose: "see what the model gets before your first prompt"}
	}
	return Next{Job: New, Skill: "my-skill", Purpose: "write your first skill"}
}
