package look

import (
	"errors"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app/inspect"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/live"
	"skillbench/layers"
)

const installedHint = "With --installed, the skills are shown as their users get them."

func agentsCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agents [--verify [AGENT]] [PATH]",
		Short: "Show whether each of six real agents loads, cuts or drops each skill",
		Long: "Show how every skill fares in each of six agents: " +
			"it loads, or is altered, cut, ambiguous, masked, dropped, or lies in a folder that is unread. " +
			"With --verify, the installed agents are started on a copy of their skills, against a recorder on " +
			"this machine, and their catalogs are compared with skillbench's. It exits 1 if one differs or fails.",
		Example: "  skillbench agents\n  skillbench agents --installed\n" +
			"  skillbench agents --agent-option descriptions=on --json\n  skillbench agents --verify codex",
	}
	c.JSONFlag(cmd)
	c.AgentOptionFlag(cmd)
	profiles := cmd.Flags().Bool("profiles", false,
		"list the agents, the versions that were measured, and their options")
	verifies := cmd.Flags().Bool("verify", false, "compare with the real catalog of each installed agent, or of AGENT")
	timeout := cmd.Flags().Duration("timeout", live.DefaultTimeout, "with --verify, how long an agent may take")
	cmd.MarkFlagsMutuallyExclusive("verify", "profiles")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case *timeout <= 0:
			return errors.New("--timeout takes a time above zero, such as 30s")
		case *verifies:
			return takesAgentAndPath(c, cmd, args)
		case cmd.Flags().Changed("timeout"):
			return errors.New("--timeout needs --verify")
		}
		return c.TakesAndPath()(cmd, args)
	}
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		if *profiles {
			report := inspect.ProfilesReport{Profiles: agents.Profiles(), Verified: inspect.LastVerified(os.Getenv)}
			command.Print(c, report, printProfiles)
			return nil
		}
		if err := c.PlaceAgent(); err != nil {
			return err
		}
		if *verifies {
			return verify(c, s, *timeout)
		}
		// Each agent builds a whole catalog, and by default the heap would double before that is collected.
		debug.SetGCPercent(40)
		report, err := inspect.Agents(s, c.Agent)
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

func printGrid(c *command.Call, report inspect.GridReport) {
	ids := agents.IDs()
	header := []console.Span{console.Muted("NAME")}
	for _, id := range ids {
		header = append(header, console.Muted(id))
	}
	const widestName = 120
	c.Out.LongTable(func(yield func([]console.Span) bool) {
		if !yield(append(header, console.Muted("FILE"))) {
			return
		}
		var row []console.Span
		for _, skill := range report.Skills {
			row = append(row[:0], console.Plain(skill.Name))
			for _, id := range ids {
				row = append(row, console.Label(skill.Agents[id].State))
			}
			if !yield(append(row, c.Out.Path(skill.Path))) {
				return
			}
		}
	}, widestName)
}

func printProfiles(c *command.Call, report inspect.ProfilesReport) {
	for _, profile := range report.Profiles {
		about := ": " + profile.Name + ", measured on " + profile.Version
		if last, isKnown := report.Verified[profile.ID]; isKnown {
			about += "; " + inspect.VerifiedInWords(last)
		}
		c.Out.Line(console.Accent(profile.ID), console.Plain(about))
		var table console.Table
		for _, option := range profile.Options {
			table.Add(console.Plain("  "+option.Key+"="+option.Default), console.Plain(option.Help))
		}
		c.Out.Table(table)
	}
}
