package inspect

import (
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/tokens"
	"skillbench/layers"
	"skillbench/model"
)

// mostRivals bounds the rivals of a row when each of them has a row too, and so names all the others.
const mostRivals = 50

// AgentListing is every skill that one agent loads, and every file that it drops.
type AgentListing struct {
	app.SeenBy
	Skills      []AgentSkill       `json:"skills"`
	Dropped     []DroppedFile      `json:"dropped"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

// AgentSkill is a row of an AgentListing.
type AgentSkill struct {
	Summary
	Entry string        `json:"entry"`
	State survey.State  `json:"state"`
	Notes []survey.Note `json:"notes"`
	// TypedOnly is set if the model cannot invoke the skill. BarredBy names the setting, if one is the cause.
	TypedOnly bool   `json:"typed_only"`
	BarredBy  string `json:"barred_by,omitempty"`
	// Rivals are copies that are kept beside this one, or may load instead.
	Rivals []Copy `json:"rivals"`
	// MoreRivals counts the copies that Rivals leaves out, as they have rows of their own.
	MoreRivals int `json:"more_rivals,omitempty"`
}

// DroppedFile is a skill's file that an agent reads and rejects.
type DroppedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// ListForAgent describes one agent's view.
func ListForAgent(view *survey.View) AgentListing {
	listing := AgentListing{SeenBy: app.SeenIn(view)}
	rowsNamed := map[string]int{}
	for _, c := range view.Skills {
		rowsNamed[c.Name]++
	}
	for _, c := range view.Skills {
		listing.Skills = append(listing.Skills, describeForAgent(c, rowsNamed[c.Name] > 1))
	}
	for _, c := range view.Files {
		listing.Diagnostics = append(listing.Diagnostics, view.Profile.Findings(c, c.Path)...)
		if c.State() == survey.Dropped {
			reason := view.Profile.Name + " " + c.Reason()
			listing.Dropped = append(listing.Dropped, DroppedFile{Path: c.Path, Reason: reason})
		}
	}
	return listing
}

func describeForAgent(c *survey.Copy, rivalsHaveRows bool) AgentSkill {
	skill := AgentSkill{
		Summary: Summary{
			Name:        c.Name,
			FullName:    c.Name,
			Kind:        model.SkillKind.Name,
			Description: c.Description,
			Domain:      c.Domain,
			Copy:        agentCopy(c),
			Tokens:      tokens.Estimate(c.Size),
		},
		Entry:     c.Entry.String(),
		State:     c.State(),
		Notes:     c.Notes,
		TypedOnly: c.Manual || c.BarredBy != "",
		BarredBy:  c.BarredBy,
	}
	if c.Plugin != nil {
		skill.Plugin = c.Plugin.Name
	}
	if c.Origin.Kind == survey.Command {
		skill.Kind = model.CommandKind.Name
	}
	for rival := range c.Rivals() {
		if rivalsHaveRows && len(skill.Rivals) == mostRivals {
			skill.MoreRivals = c.RivalCount() - len(skill.Rivals) - len(skill.Masked)
			break
		}
		if rival.State() == survey.Masked {
			skill.Masked = append(skill.Masked, Masked{Copy: agentCopy(rival), Reason: rival.Reason()})
		} else {
			skill.Rivals = append(skill.Rivals, agentCopy(rival))
		}
	}
	return skill
}

func agentCopy(c *survey.Copy) Copy { return Copy{Layer: c.Scope, Root: c.Root, Path: c.Path} }

// ProfilesReport lists the agents.
type ProfilesReport struct {
	Profiles []*survey.Profile `json:"profiles"`
	// Verified has the last check of each agent that has had one, by the agent's ID.
	Verified map[string]Verified `json:"verified"`
}

// GridReport says how every skill fares in each agent.
type GridReport struct {
	Skills []GridRow `json:"skills"`
	// Assumptions say what was put where, if the agents are shown as if the skills were installed.
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"-"`
	// NothingRead is set if the project has skills, and no agent comes across any of them.
	NothingRead bool `json:"-"`
}

// GridRow is one skill's file, with each agent's verdict under the agent's ID.
type GridRow struct {
	Name   string                    `json:"name"`
	Path   string                    `json:"path"`
	Agents map[string]survey.Verdict `json:"agents"`
}

// Agents judges the skills of a snapshot, and those in the agents' own folders.
func Agents(s *layers.Snapshot, request app.AgentRequest) (GridReport, error) {
	profiles, err := request.Profiles()
	if err != nil {
		return GridReport{}, err
	}
	if request, err = request.On(s); err != nil {
		return GridReport{}, err
	}
	taken := survey.TakeVerdicts(request.Env, app.Surveyed(s), profiles...)
	report := GridReport{
		Assumptions: app.Assumptions(taken.Views...),
		Warnings:    app.AgentWarnings(taken.Views...),
		NothingRead: taken.ReadsNothingOf(s),
	}
	for _, row := range taken.Rows {
		verdicts := map[string]survey.Verdict{}
		for i, view := range taken.Views {
			verdicts[view.Profile.ID] = taken.Verdict(row, i)
		}
		report.Skills = append(report.Skills, GridRow{Name: row.Name, Path: row.Path, Agents: verdicts})
	}
	return report, nil
}
