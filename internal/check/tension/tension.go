package tension

import (
	"slices"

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

// Line is a quotation from a skill's file.
type Line struct {
	Skill string `json:"skill"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Text  string `json:"text"`
}

// Tension is a pair of lines in two skills that give opposite orders. It is advice, never an error.
type Tension struct {
	Topic Topic  `json:"topic"`
	By    Finder `json:"by"`
	// Lines are two, in the order of their skills in the composition.
	Lines []Line `json:"lines"`
	// Stage counts from 1. It is 0 if the skills are in different stages, and so meet only in the final output.
	Stage int `json:"stage"`
	// Why is a model's own explanation.
	Why string `json:"why,omitempty"`
	// Stale is set if a model found the tension in texts that have changed since.
	Stale  bool   `json:"stale"`
	Ruling Ruling `json:"ruling"`
}

// Meeting is two skills of a plan whose orders can collide.
type Meeting struct {
	First, Second sip.Member
	// Stage is the one that both are in, or 0.
	Stage int
}

// Meetings returns each pair of a plan's skills once. Skills that share a stage meet there.
func Meetings(plan *sip.Plan) []Meeting {
	var meetings []Meeting
	met := map[[2]string]bool{}
	meet := func(first, second sip.Member, stage int) {
		a, b := first.Skill.Name, second.Skill.Name
		if pair := [2]string{min(a, b), max(a, b)}; a != b && !met[pair] {
			met[pair] = true
			meetings = append(meetings, Meeting{First: first, Second: second, Stage: stage})
		}
	}
	for number, stage := range plan.Stages {
		for i, first := range stage.Members {
			for _, second := range stage.Members[i+1:] {
				meet(first, second, number+1)
			}
		}
	}
	for number, stage := range plan.Stages {
		for _, later := range plan.Stages[number+1:] {
			for _, first := range stage.Members {
				for _, second := range later.Members {
					meet(first, second, 0)
				}
			}
		}
	}
	return meetings
}

// OrdersOf reads a skill's orders. A skill that cannot be read has none, and its plan reports why.
func OrdersOf(skill *model.Skill) []Order {
	contents, err := skill.Contents()
	if err != nil {
		return nil
	}
	return Orders(contents.Body, contents.BodyLine)
}

// Find returns at most one tension for each topic and pair of a plan's skills. It gets the orders of a skill from
// ordersOf, which is OrdersOf or a cache of it.
func Find(plan *sip.Plan, ordersOf func(*model.Skill) []Order) []Tension {
	var found []Tension
	referee := NewReferee(plan)
	for _, meeting := range Meetings(plan) {
		first, second := meeting.First.Skill, meeting.Second.Skill
		ours, theirs := ordersOf(first), ordersOf(second)
		for _, subject := range Subjects() {
			if meeting.Stage == 0 && !subject.InOutput {
				continue
			}
			if a, b, clashes := clash(subject.Topic, ours, theirs); clashes {
				found = append(found, Tension{
					Topic:  subject.Topic,
					By:     ByWords,
					Lines:  []Line{quote(first, a), quote(second, b)},
					Stage:  meeting.Stage,
					Ruling: referee.Rule(meeting, subject.Domain),
				})
			}
		}
	}
	return found
}

func quote(skill *model.Skill, order Order) Line {
	return Line{Skill: skill.Name, Path: skill.Path, Line: order.Line, Text: order.Text}
}

// Repeats reports whether two tensions quote the same two lines.
func (t Tension) Repeats(other Tension) bool {
	return slices.EqualFunc(t.Lines, other.Lines, func(a, b Line) bool { return a.Path == b.Path && a.Line == b.Line })
}
