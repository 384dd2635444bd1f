package cli

import (
	"context"
	"fmt"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/themes"
)

// agentSkill is a row of list --agent.
type agentSkill struct {
	app.Summary
	Entry string        `json:"entry"`
	State agents.State  `json:"state"`
	Notes []agents.Note `json:"notes"`
	// Rivals are copies that are kept beside this one, or may load instead.
	Rivals []app.Copy `json:"rivals"`
	// MoreRivals counts those that Rivals leaves out, as they have rows of their own.
	MoreRivals int `json:"more_rivals,omitempty"`
}

// mostRivals bounds the rivals of a row when each of them has a row too, and so names all the others.
const mostRivals = 50

type droppedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// seenBy opens every report of one agent's view.
type seenBy struct {
	Agent   string `json:"agent"`
	Version string `json:"agent_version"`
}

func seenAs(profile *agents.Profile) seenBy { return seenBy{profile.ID, profile.Version} }

type agentWhyReport struct {
	seenBy
	Name   string           `json:"name"`
	Copies []agents.Verdict `json:"copies"`
}

type invocationReport struct {
	seenBy
	Parts []sentPart `json:"parts"`
	Notes []string   `json:"notes"`
}

type agentListing struct {
	seenBy
	Skills      []agentSkill       `json:"skills"`
	Dropped     []droppedFile      `json:"dropped"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

func describeForAgent(c *agents.Copy, rivalsHaveRows bool) agentSkill {
	place := func(c *agents.Copy) app.Copy { return app.Copy{Layer: c.Scope, Root: c.Root, Path: c.Path} }
	skill := agentSkill{Summary: app.Summary{Name: c.Name, Description: c.Description, Domain: c.Domain, Copy: place(c)},
		Entry: c.Entry.String(), State: c.State(), Notes: c.Notes}
	for rival := range c.Rivals() {
		if rivalsHaveRows && len(skill.Rivals) == mostRivals {
			skill.MoreRivals = c.RivalCount() - len(skill.Rivals) - len(skill.Masked)
			break
		}
		if rival.State() == agents.Masked {
			skill.Masked = append(skill.Masked, app.Masked{Copy: place(rival), Reason: rival.Reason()})
		} else {
			skill.Rivals = append(skill.Rivals, place(rival))
		}
	}
	return skill
}

func (a *invocation) listForAgent(args []string, asJSON bool) error {
	if len(args) > 0 {
		return usagef("an agent reads its own folders, from the current one; run this in %s instead", args[0])
	}
	view, err := a.view()
	if err != nil {
		return err
	}
	listing := agentListing{seenBy: seenAs(view.Profile)}
	var rows [][]span
	rowsNamed := map[string]int{}
	for _, c := range view.Skills {
		rowsNamed[c.Name]++
	}
	for _, c := range view.Skills {
		listing.Skills = append(listing.Skills, describeForAgent(c, rowsNamed[c.Name] > 1))
		rows = append(rows, []span{plain(c.Name), label(c.Scope), label(c.State()), plain(a.out.place.Short(c.Path))})
	}
	for _, c := range view.Files {
		listing.Diagnostics = append(listing.Diagnostics, view.Profile.Findings(c, c.Path)...)
		if c.State() == agents.Dropped {
			listing.Dropped = append(listing.Dropped, droppedFile{c.Path, view.Profile.Name + " " + c.Reason()})
		}
	}
	if asJSON {
		return printJSON(a.out, listing)
	}
	a.out.table(rows)
	err = a.out.flush()
	a.err.diagnostics(listing.Diagnostics, model.Warning)
	return err
}

// verdictsOn explains each file that a name may mean to the agent that was asked for.
func (a *invocation) verdictsOn(s *layers.Snapshot, name string) ([]agents.Verdict, error) {
	env, err := a.agentEnv()
	if err != nil {
		return nil, err
	}
	i := slices.Index(agents.IDs(), a.agent)
	if i < 0 {
		return nil, usagef("this command takes one agent")
	}
	// The skill may lie in a folder that only another agent reads, or that none does.
	survey := agents.TakeSurvey(env, query.Skills(s), agents.Profiles()...)
	rows := survey.Named(name)
	if len(rows) == 0 {
		if below, err := layers.Load(layers.Options{Projects: []string{env.Dir}, NoBundled: true}); err == nil && env.Dir != env.Home {
			survey = agents.TakeSurvey(env, query.Skills(below), agents.Profiles()...)
			rows = survey.Named(name)
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no file of a skill named %q was found in any agent's folders, or below this one", name)
	}
	verdicts := make([]agents.Verdict, len(rows))
	for n, row := range rows {
		verdicts[n] = survey.Verdict(row, i)
	}
	slices.SortStableFunc(verdicts, func(x, y agents.Verdict) int {
		return slices.Index(agents.States(), x.State) - slices.Index(agents.States(), y.State)
	})
	return verdicts, nil
}

func (a *invocation) whyForAgent(s *layers.Snapshot, name string, asJSON bool) error {
	verdicts, err := a.verdictsOn(s, name)
	if err != nil {
		return err
	}
	if asJSON {
		profile, _ := agents.ProfileOf(a.agent) // verdictsOn has checked the id
		return printJSON(a.out, agentWhyReport{seenAs(profile), name, verdicts})
	}
	for _, verdict := range verdicts {
		a.out.verdict(verdict)
	}
	return nil
}

type sentPart struct {
	Role     string       `json:"role"`
	Text     string       `json:"text"`
	Segments preview.Text `json:"segments"`
}

func (a *invocation) renderForAgent(ctx context.Context, name string, flags renderFlags) error {
	if flags.watch {
		view, err := a.view()
		if err != nil {
			return err
		}
		a.layers = agents.Followed(view)
	}
	return a.present(ctx, flags.watch, func(a *invocation, s *layers.Snapshot) error {
		view, err := a.view()
		if err != nil {
			return err
		}
		c := view.Find(name)
		if c == nil {
			verdicts, _ := a.verdictsOn(s, name) // if there are none, the error below says enough
			for _, verdict := range verdicts {
				a.err.verdict(verdict)
			}
			return fmt.Errorf("%s loads no skill named %q, and so sends none", view.Profile.Name, name)
		}
		invocation, err := view.Invoke(c, name, flags.call)
		if err != nil {
			return err
		}
		if c.State() == agents.Ambiguous {
			invocation.Notes = append(invocation.Notes, view.Profile.Name+" "+c.Reason())
		}
		return a.printInvocation(view.Profile, invocation, flags.json)
	})
}

func (a *invocation) printInvocation(profile *agents.Profile, invocation agents.Invocation, asJSON bool) error {
	if asJSON {
		parts := make([]sentPart, len(invocation.Parts))
		for i, part := range invocation.Parts {
			parts[i] = sentPart{part.Role, part.Text.String(), part.Text}
		}
		return printJSON(a.out, invocationReport{seenAs(profile), parts, invocation.Notes})
	}
	for _, note := range invocation.Notes {
		a.err.line(in(themes.Warn, "note: "), plain(note))
	}
	if len(invocation.Parts) == 1 {
		a.out.exact(invocation.Parts[0].Text.String())
		return nil
	}
	for _, part := range invocation.Parts {
		a.out.line(muted("── " + part.Role + " ──"))
		a.out.exact(part.Text.String() + "\n")
	}
	return nil
}
