// Package tension finds the lines in which the texts of a plan give opposite or related orders, and says what SIP's
// rules make of them.
package tension

import (
	"slices"

	"skillbench/internal/check/orders"
	"skillbench/internal/core/ruling"
	"skillbench/model"
	"skillbench/sip"
)

// Finder says what found a tension.
type Finder string

// The finders.
const (
	ByWords Finder = "words"
	ByModel Finder = "model"
)

// Line is a quotation from the file of a skill, or from an instruction file.
type Line struct {
	Skill string `json:"skill"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Text  string `json:"text"`
	// IsInstructions is set for a line of an instruction file, whose words skillbench never sends.
	IsInstructions bool `json:"instructions"`
	// IsPrivate is set if the words must stay out of the files that the project shares.
	IsPrivate bool `json:"-"`
}

// Pair is two lines of two texts that speak of the same thing. It is a tension if they give opposite orders. Both are
// advice, never an error.
type Pair struct {
	Topic Topic  `json:"topic"`
	By    Finder `json:"by"`
	// Lines are two, in the order of their skills in the composition. That of an instruction file comes first.
	Lines []Line `json:"lines"`
	// Shared are the words that the lines have in common, or that are alternatives, in lower case.
	Shared []string `json:"shared"`
	// Stage counts from 1. It is 0 if the skills are in different stages, and so meet only in the final output.
	Stage int `json:"stage"`
	// Why says why both lines cannot be obeyed. It is empty if they are merely related.
	Why string `json:"why,omitempty"`
	// Stale is set if a model found the tension in texts that have changed since.
	Stale bool `json:"stale"`
	// Outcome says which line wins if the two do conflict.
	Outcome Outcome `json:"ruling"`
}

// Found is what comparing the orders of a plan gives, each list best first.
type Found struct {
	Tensions []Pair `json:"tensions"`
	Related  []Pair `json:"related"`
}

const (
	// mostRelated is how many pairs a person can judge at a glance.
	mostRelated = 10
	// MostMeetings is the number of meetings beyond which only tensions are looked for.
	MostMeetings = 100
)

// Find compares the texts of each meeting of a plan, with the standing instruction files among them.
func Find(plan *sip.Plan, standing []*model.Skill, library *Library) Found {
	meetings := Meetings(plan, standing...)
	var candidates []orders.Pair
	for i, meeting := range meetings {
		compare := library.Compare
		if i >= MostMeetings {
			compare = library.Clashes
		}
		for _, pair := range compare(meeting.First.Skill, meeting.Second.Skill) {
			r, isRuled := PairOf(meeting.First.Skill, meeting.Second.Skill, pair).RulingIn(plan.Rulings)
			if isRuled && r.Verdict == ruling.NoConflict {
				continue
			}
			pair.Group = i
			if meeting.Stage == 0 && !subjectOf(pair).InOutput {
				// Each stage works in its own way, so that such orders hardly meet.
				pair.Clash, pair.Score = "", pair.Score/2
			}
			candidates = append(candidates, pair)
		}
	}
	var found Found
	referee := NewReferee(plan)
	for _, best := range orders.Best(candidates, mostRelated) {
		meeting := meetings[best.Group]
		pair := PairOf(meeting.First.Skill, meeting.Second.Skill, best)
		pair.Stage, pair.Outcome = meeting.Stage, referee.Rule(meeting, subjectOf(best).Domain)
		if best.Clash != "" {
			found.Tensions = append(found.Tensions, pair)
		} else {
			found.Related = append(found.Related, pair)
		}
	}
	// The user has asked about the skills, so their tensions with each other come before those with instruction files.
	slices.SortStableFunc(found.Tensions, func(a, b Pair) int { return a.instructionLines() - b.instructionLines() })
	return Found{Tensions: Ruled(found.Tensions, plan.Rulings), Related: Ruled(found.Related, plan.Rulings)}
}

func (p Pair) instructionLines() int {
	if p.Lines[0].IsInstructions {
		return 1
	}
	return 0
}

func subjectOf(pair orders.Pair) Subject { return Topic(pair.Topic).in(pair.Domain) }

// PairOf quotes two orders of two texts. The pair has no stage and no outcome, which only a plan gives.
func PairOf(first, second *model.Skill, pair orders.Pair) Pair {
	return Pair{
		Topic:  Topic(pair.Topic),
		By:     ByWords,
		Lines:  []Line{quote(first, pair.First), quote(second, pair.Second)},
		Shared: pair.Shared,
		Why:    string(pair.Clash),
	}
}

func quote(skill *model.Skill, order *orders.Order) Line {
	return Line{
		Skill:          skill.Name,
		Path:           skill.Path,
		Line:           order.Line,
		Text:           order.Text,
		IsInstructions: skill.FileKind().Counted == model.ItsText,
	}
}

// Repeats reports whether two pairs quote the same two lines.
func (p Pair) Repeats(other Pair) bool {
	return slices.EqualFunc(p.Lines, other.Lines, func(a, b Line) bool { return a.Path == b.Path && a.Line == b.Line })
}
