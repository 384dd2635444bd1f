package look

import (
	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

const installedHint = "With --installed, the skills are shown as their users get them."

func agentsCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agents [PATH]",
		Short: "Show how every skill fares in each of six agents",
		Long: "Show how every skill fares in each of six agents: " +
			"it loads, or is altered, cut, ambiguous, masked, dropped, or lies in a folder that is unread.",
		Example: "  skillbench agents\n  skillbench agents --installed\n" +
			"  skillbench agents --agent-option descriptions=on --json",
		Args: c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	c.AgentOptionFlag(cmd)
	profiles := cmd.Flags().Bool("profiles", false,
		"list the agents, the versions that were measured, and their options")
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		if *profiles {
			command.Print(c, app.ProfilesReport{Profiles: agents.Profiles()}, printProfiles)
			return nil
		}
		if err := c.PlaceAgent(); err != nil {
			return err
		}
		report, err := app.Agents(s, c.Agent)
		if err != nil {
			return err
		}
		c.Err.Warnings(report.Warnings...)
		command.Print(c, report, printGrid)
		c.Out.Flush()
		c.Asides(report.Assumptions)
		if report.NothingRead && c.Err.Terminal && !c.Agent.AsIfInstalled() {
			c.Err.Aside("No agent reads these skills where they lie. " + installedHint)
		}
		return nil
	})
	return cmd
}

func printGrid(c *command.Call, report app.GridReport) {
	ids := agents.IDs()
	header := []console.Span{console.Muted("NAME")}
	for _, id := range ids {
		header = append(header, console.Muted(id))
	}
	table := console.Table{append(header, console.Muted("FILE"))}
	for _, skill := range report.Skills {
		row := []console.Span{console.Plain(skill.Name)}
		for _, id := range ids {
			row = append(row, console.Label(skill.Agents[id].State))
		}
		table.Add(append(row, c.Out.Path(skill.Path))...)
	}
	c.Out.Table(table)
}

func printProfiles(c *command.Call, report app.ProfilesReport) {
	for _, profile := range report.Profiles {
		c.Out.Line(console.Accent(profile.ID), console.Plain(": "+profile.Name+", measured on "+profile.Version))
		var table console.Table
		for _, option := range profile.Options {
			table.Add(console.Plain("  "+option.Key+"="+option.Default), console.Plain(option.Help))
		}
		c.Out.Table(table)
	}
}
