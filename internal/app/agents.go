package app

import (
	"skillbench/internal/agents"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// AllAgents is the ID that stands for every agent.
const AllAgents = "all"

// AgentRequest names an agent, and the machine that it looks at.
type AgentRequest struct {
	ID  string
	Env agents.Env
}

// Profiles returns the profile that was asked for, or else all. It fails for an unknown agent or option.
func (r AgentRequest) Profiles() ([]*agents.Profile, error) {
	profiles := agents.Profiles()
	if r.ID != "" && r.ID != AllAgents {
		profile, err := agents.ProfileOf(r.ID)
		if err != nil {
			return nil, RequestError{Cause: err}
		}
		profiles = []*agents.Profile{profile}
	}
	if err := r.Env.Check(agents.Profiles()...); err != nil {
		return nil, RequestError{Cause: err}
	}
	return profiles, nil
}

// View returns what the one agent that was asked for makes of its folders.
func (r AgentRequest) View() (*agents.View, error) {
	if r.ID == "" || r.ID == AllAgents {
		return nil, BadRequest("this command takes one agent: %s", words.Or(agents.IDs()))
	}
	profiles, err := r.Profiles()
	if err != nil {
		return nil, err
	}
	return agents.TakeSurvey(r.Env, nil, profiles...).Views[0], nil
}

// AgentWarnings returns the warnings of views, each after the name of its agent.
func AgentWarnings(views ...*agents.View) []string {
	var warnings []string
	for _, view := range views {
		for _, warning := range view.Warnings {
			warnings = append(warnings, view.Profile.Name+": "+warning)
		}
	}
	return warnings
}

// SeenBy opens every report of one agent's view.
type SeenBy struct {
	Agent   string `json:"agent"`
	Version string `json:"agent_version"`
}

func seenBy(profile *agents.Profile) SeenBy {
	return SeenBy{Agent: profile.ID, Version: profile.Version}
}

// ProfilesReport lists the agents.
type ProfilesReport struct {
	Profiles []*agents.Profile `json:"profiles"`
}

// GridReport says how every skill fares in each agent.
type GridReport struct {
	Skills   []GridRow `json:"skills"`
	Warnings []string  `json:"-"`
}

// GridRow is one skill's file, with each agent's verdict under the agent's ID.
type GridRow struct {
	Name   string                    `json:"name"`
	Path   string                    `json:"path"`
	Agents map[string]agents.Verdict `json:"agents"`
}

// Agents judges the skills of a snapshot, and those in the agents' own folders.
func Agents(s *layers.Snapshot, request AgentRequest) (GridReport, error) {
	profiles, err := request.Profiles()
	if err != nil {
		return GridReport{}, err
	}
	survey := agents.TakeSurvey(request.Env, query.Skills(s), profiles...)
	report := GridReport{Warnings: AgentWarnings(survey.Views...)}
	for _, row := range survey.Rows {
		verdicts := map[string]agents.Verdict{}
		for i, view := range survey.Views {
			verdicts[view.Profile.ID] = survey.Verdict(row, i)
		}
		report.Skills = append(report.Skills, GridRow{Name: row.Name, Path: row.Path, Agents: verdicts})
	}
	return report, nil
}
