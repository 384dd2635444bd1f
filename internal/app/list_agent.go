package app

import (
	"skillbench/internal/agents"
	"skillbench/internal/base/tokens"
	"skillbench/model"
)

// mostRivals bounds the rivals of a row when each of them has a row too, and so names all the others.
const mostRivals = 50

// AgentListing is every skill that one agent loads, and every file that it drops.
type AgentListing struct {
	SeenBy
	Skills      []AgentSkill       `json:"skills"`
	Dropped     []DroppedFile      `json:"dropped"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

// AgentSkill is a row of an AgentListing.
type AgentSkill struct {
	Summary
	Entry string        `json:"entry"`
	State agents.State  `json:"state"`
	Notes []agents.Note `json:"notes"`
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
func ListForAgent(view *agents.View) AgentListing {
	listing := AgentListing{SeenBy: seenBy(view)}
	rowsNamed := map[string]int{}
	for _, c := range view.Skills {
		rowsNamed[c.Name]++
	}
	for _, c := range view.Skills {
		listing.Skills = append(listing.Skills, describeForAgent(c, rowsNamed[c.Name] > 1))
	}
	for _, c := range view.Files {
		listing.Diagnostics = append(listing.Diagnostics, view.Profile.Findings(c, c.Path)...)
		if c.State() == agents.Dropped {
			reason := view.Profile.Name + " " + c.Reason()
			listing.Dropped = append(listing.Dropped, DroppedFile{Path: c.Path, Reason: reason})
		}
	}
	return listing
}

func describeForAgent(c *agents.Copy, rivalsHaveRows bool) AgentSkill {
	skill := AgentSkill{
		Summary: Summary{
			Name:        c.Name,
			FullName:    c.Name,
			Kind:        SkillKind,
			Description: c.Description,
			Domain:      c.Domain,
			Copy:        agentCopy(c),
			Tokens:      tokens.Estimate(c.Size),
		},
		Entry: c.Entry.String(),
		State: c.State(),
		Notes: c.Notes,
	}
	if c.Plugin != nil {
		skill.Plugin = c.Plugin.Name
	}
	if c.Origin.Kind == agents.Command {
		skill.Kind = CommandKind
	}
	for rival := range c.Rivals() {
		if rivalsHaveRows && len(skill.Rivals) == mostRivals {
			skill.MoreRivals = c.RivalCount() - len(skill.Rivals) - len(skill.Masked)
			break
		}
		if rival.State() == agents.Masked {
			skill.Masked = append(skill.Masked, Masked{Copy: agentCopy(rival), Reason: rival.Reason()})
		} else {
			skill.Rivals = append(skill.Rivals, agentCopy(rival))
		}
	}
	return skill
}

func agentCopy(c *agents.Copy) Copy { return Copy{Layer: c.Scope, Root: c.Root, Path: c.Path} }
