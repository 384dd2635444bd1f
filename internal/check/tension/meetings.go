package tension

import (
	"skillbench/model"
	"skillbench/sip"
)

// Meeting is two texts of a plan whose orders can collide.
type Meeting struct {
	First, Second sip.Member
	// Stage is the one that both are in, or 0.
	Stage int
	// IsStanding is set if First is no member of the plan, but an instruction file, which is on in every stage.
	IsStanding bool
}

// Meetings returns each pair of a plan's skills once, and then each of the standing instruction files with each skill.
// Skills that share a stage meet there.
func Meetings(plan *sip.Plan, standing ...*model.Skill) []Meeting {
	var meetings []Meeting
	met := map[[2]string]bool{}
	meet := func(meeting Meeting) {
		a, b := meeting.First.Skill.Path, meeting.Second.Skill.Path
		if pair := [2]string{min(a, b), max(a, b)}; a != b && !met[pair] {
			met[pair] = true
			meetings = append(meetings, meeting)
		}
	}
	for number, stage := range plan.Stages {
		for i, first := range stage.Members {
			for _, second := range stage.Members[i+1:] {
				meet(Meeting{First: first, Second: second, Stage: number + 1})
			}
		}
	}
	for number, stage := range plan.Stages {
		for _, later := range plan.Stages[number+1:] {
			for _, first := range stage.Members {
				for _, second := range later.Members {
					meet(Meeting{First: first, Second: second})
				}
			}
		}
	}
	for _, file := range standing {
		for number, stage := range plan.Stages {
			for _, member := range stage.Members {
				meet(Meeting{First: sip.Member{Skill: file}, Second: member, Stage: number + 1, IsStanding: true})
			}
		}
	}
	return meetings
}
