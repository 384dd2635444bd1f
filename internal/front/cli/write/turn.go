package write

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/switches"
	"skillbench/layers"
)

var turnScopes = map[string]survey.Scope{"": "", "project": survey.Project, "user": survey.Home}

func turnCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "turn on|manual|off NAME… --agent AGENT",
		Short: "Turn skills on, to manual-only, or off in an agent's own settings",
		Long: `Turn skills on, to manual-only, or off in an agent's own settings. Only that setting changes, and no
SKILL.md does. A NAME may be a pattern, or the folder of one copy. If the agent has no such switch for one of them,
nothing is written.`,
		Example: `  skillbench turn off tdd caveman --agent claude-code
  skillbench turn manual 'git-*' --agent claude-code --scope project
  skillbench turn off superpowers --whole-plugin --agent claude-code`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"on", "manual", "off"}, cobra.ShellCompDirectiveNoFileComp
			}
			return c.CompleteName(cmd, nil, typed)
		},
	}
	request := switches.Request{SinglesOut: true}
	flags := cmd.Flags()
	c.OneAgentFlag(cmd, "change the settings of this `AGENT`")
	scope := flags.String("scope", "",
		"write the settings of this `SCOPE`: project or user (default: where the skill lies, and where it has a switch)")
	flags.BoolVar(&request.ArePlugins, "whole-plugin", false, "take each NAME for a plugin that Claude Code installed")
	isDryRun := flags.Bool("dry-run", false, "show the change, and write nothing")
	command.CompleteFlag(cmd, "scope", "project", "user")
	c.JSONFlag(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		var isKnown bool
		request.Scope, isKnown = turnScopes[*scope]
		switch {
		case len(args) < 2 || !slices.Contains(survey.Positions(), survey.Position(args[0])):
			return errors.New("turn takes on, manual or off, and then the names of skills")
		case !isKnown:
			return fmt.Errorf("--scope takes project or user, not %q", *scope)
		case c.Agent.ID == "" || c.Agent.ID == app.AllAgents:
			return errors.New("turn changes the settings of one agent; pass --agent " + words.Or(agents.IDs()))
		}
		request.To, request.Names = survey.Position(args[0]), args[1:]
		return nil
	}
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, _ []string) error {
		plan, err := planTurn(c, s, request)
		if err == nil && !*isDryRun {
			err = plan.Apply()
		}
		if err != nil {
			return err
		}
		report := switches.Report{Plan: *plan, Diff: plan.Diff()}
		report.Written = !*isDryRun && len(plan.Files) > 0
		if report.Written {
			report.Notes = append(report.Notes, undoHint)
		}
		command.Print(c, report, func(c *command.Call, report switches.Report) { printTurn(c, report, *isDryRun) })
		return nil
	})
	return cmd
}

func planTurn(c *command.Call, s *layers.Snapshot, request switches.Request) (*switches.Plan, error) {
	if err := c.PlaceAgent(); err != nil {
		return nil, err
	}
	profiles, err := c.Agent.Profiles()
	if err != nil {
		return nil, err
	}
	plan, err := app.PlanTurn(s, profiles[0], c.Agent.Env, request)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, refusal := range plan.Refusals {
		lines = append(lines, refusal.String()+nearestCommand(refusal, plan.Agent))
	}
	for _, result := range plan.Skills {
		if result.Overruled != "" && len(plan.Files) == 0 {
			lines = append(lines, result.Name+" is not "+request.To.Words()+": "+result.Overruled)
		}
	}
	if lines != nil {
		return nil, errors.New(strings.Join(lines, "\n") + "\nnothing was changed")
	}
	return plan, nil
}

func nearestCommand(refusal switches.Refusal, agent string) string {
	if refusal.Nearest.To == "" {
		return ""
	}
	args := slices.Concat([]string{"skillbench", "turn", string(refusal.Nearest.To)}, refusal.Names)
	if refusal.Plugin != "" {
		args = append(args[:3], refusal.Plugin, "--whole-plugin")
	}
	args = append(args, "--agent", agent)
	for name, scope := range turnScopes {
		if name != "" && scope == refusal.Nearest.Scope {
			args = append(args, "--scope", name)
		}
	}
	for i, arg := range args {
		args[i] = words.ShellWord(arg)
	}
	return "; the nearest thing is: " + strings.Join(args, " ")
}

func printTurn(c *command.Call, report switches.Report, isDryRun bool) {
	if isDryRun {
		c.Out.Diff(report.Diff)
		c.Out.Aside("This was a dry run, and nothing was written.")
	} else {
		c.Out.Line(console.Plain(report.Message))
	}
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
}
