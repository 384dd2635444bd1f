package cli

import (
	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/preview"
	"skillbench/themes"
)

type gridReport struct {
	Skills []gridRow `json:"skills"`
}

type profilesReport struct {
	Profiles []*agents.Profile `json:"profiles"`
}

type gridRow struct {
	Name   string                    `json:"name"`
	Path   string                    `json:"path"`
	Agents map[string]agents.Verdict `json:"agents"`
}

func (a *invocation) agentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "agents",
		Short:   "Show how every skill fares in each of five agents",
		Long:    "Show how every skill fares in each of five agents: it loads, or is altered, cut, ambiguous, masked, dropped, or lies in a folder that is unread.",
		Example: "  skillbench agents\n  skillbench agents --agent-option descriptions=on --json",
		Args:    takes(),
	}
	asJSON := jsonFlag(cmd)
	listProfiles := cmd.Flags().Bool("profiles", false, "list the agents, the versions that were measured, and their options")
	a.agentOptionFlag(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, _ []string) error {
		if *listProfiles {
			return a.printProfiles(*asJSON)
		}
		survey, err := a.survey(query.Skills(s))
		if err != nil {
			return err
		}
		header := []span{muted("NAME")}
		for _, id := range agents.IDs() {
			header = append(header, muted(id))
		}
		table, grid := [][]span{append(header, muted("FILE"))}, []gridRow{}
		for _, row := range survey.Rows {
			cells, verdicts := []span{plain(row.Name)}, map[string]agents.Verdict{}
			for i, view := range survey.Views {
				cells, verdicts[view.Profile.ID] = append(cells, label(row.State(i))), survey.Verdict(row, i)
			}
			table, grid = append(table, append(cells, plain(a.out.place.Short(row.Path)))), append(grid, gridRow{row.Name, row.Path, verdicts})
		}
		if *asJSON {
			return printJSON(a.out, gridReport{grid})
		}
		a.out.table(table)
		return nil
	})
	return cmd
}

func (a *invocation) printProfiles(asJSON bool) error {
	if asJSON {
		return printJSON(a.out, profilesReport{agents.Profiles()})
	}
	for _, p := range agents.Profiles() {
		a.out.line(in(themes.Accent, p.ID), plain(": "+p.Name+", measured on "+p.Version))
		var rows [][]span
		for _, option := range p.Options {
			rows = append(rows, []span{plain("  " + option.Key + "=" + option.Default), plain(option.Help)})
		}
		a.out.table(rows)
	}
	return nil
}

type shortened struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type catalogReport struct {
	Text     string       `json:"text"`
	Cost     int          `json:"cost"`
	Budget   int          `json:"budget"`
	Unit     string       `json:"unit"`
	Cut      []shortened  `json:"cut"`
	Segments preview.Text `json:"segments"`
}

func (a *invocation) catalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalog",
		Short: "Print the listing of skills that the model gets at the start",
		Long: `Print the listing of skills that the model gets at the start. Its cost against the budget, and the descriptions
that were cut or lost, go to standard error. Without --agent it is the Agent Skills reference format.`,
		Example: "  skillbench catalog --agent claude-code --agent-option model=claude-haiku-4-5",
		Args:    takes(),
	}
	asJSON := jsonFlag(cmd)
	a.agentFlags(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, _ []string) error {
		if err := a.checkNoAgentOptions(); err != nil {
			return err
		}
		catalog, cut := agents.ReferenceCatalog(query.Invocable(s)), []shortened{}
		if a.agent != "" {
			view, err := a.view()
			if err != nil {
				return err
			}
			catalog = view.Catalog
			for _, c := range view.Skills {
				for _, n := range c.Notes {
					if n.InCatalog {
						cut = append(cut, shortened{c.Name, c.Path, view.Profile.Name + " " + n.Text})
					}
				}
			}
		}
		if *asJSON {
			return printJSON(a.out, catalogReport{catalog.Text.String(), catalog.Cost, catalog.Budget, catalog.Unit, cut, catalog.Text})
		}
		a.out.exact(catalog.Text.String())
		err := a.out.flush()
		a.err.line()
		a.err.line(muted("The catalog costs " + catalog.String() + "."))
		for _, c := range cut {
			a.err.line(in(themes.Warn, c.Name), plain(": "+c.Reason))
		}
		return err
	})
	return cmd
}
