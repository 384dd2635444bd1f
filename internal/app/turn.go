package app

import (
	"skillbench/internal/agents/survey"
	"skillbench/internal/format/origin"
	"skillbench/internal/format/query"
	"skillbench/internal/write/switches"
	"skillbench/layers"
)

// PlanTurn plans a turn on the files as they are now. Only what is really installed has a switch.
func PlanTurn(
	s *layers.Snapshot, agent *survey.Profile, env survey.Env, request switches.Request,
) (*switches.Plan, error) {
	env.Installation = nil
	origins := origin.NewFinder(s)
	request.IsOurs = func(skillFile string) bool {
		_, held, isListed := query.CopyAt(s, skillFile)
		isInstalled := isListed && origins.Of(held.Skill).Record != ""
		return query.InProject(s, skillFile) && !isInstalled
	}
	return switches.PlanTurn(agent.Load(env), request)
}

// PositionOf says where the switch of the copy at a path stands in the agent, or returns "". It reads no file.
func (v *View) PositionOf(path string) survey.Position { return v.positions[path] }
