package wins

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func overrideCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "override NAME [PATH]",
		Short: "Copy a skill from a pack or a plugin into the project, or update such a copy",
		Example: "  skillbench override caveman\n  skillbench override tdd --agent claude-code --as team-tdd\n" +
			"  skillbench override tdd --update --take 1=yours --take 2=theirs",
		Args: c.TakesAndPath(command.SkillName),
	}
	cmd.Flags().StringVar(&c.Agent.ID, "agent", "",
		"write the copy where this `AGENT` prefers it: "+words.Or(agents.IDs()))
	command.CompleteFlag(cmd, "agent", agents.IDs()...)
	name := cmd.Flags().String("as", "", "with --agent, give the copy another `NAME`")
	c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		plan, err := planOverride(c, s, entry, *name)
		if err != nil {
			return authoring.Outcome{}, err
		}
		c.Err.Warnings(plan.Warnings...)
		c.Err.Flush()
		if plan.MissesUsers && c.Err.CanAsk() && !c.Err.Agrees("Make the copy all the same?") {
			return authoring.Outcome{}, errors.New("nothing was written")
		}
		return plan.Apply(c.Getenv)
	})
	addUpdating(c, cmd)
	return cmd
}

func planOverride(c *command.Call, s *layers.Snapshot, entry *layers.Entry, name string) (authoring.Overriding, error) {
	switch {
	case c.Agent.ID == "" && name != "":
		return authoring.Overriding{}, app.BadRequest("--as needs --agent, such as --agent claude-code")
	case c.Agent.ID == "":
		return authoring.PlanOverride(s, entry.Skill, os.Getenv)
	}
	if err := c.PlaceAgent(); err != nil {
		return authoring.Overriding{}, err
	}
	view, err := c.Agent.ViewOf(s)
	if err != nil {
		return authoring.Overriding{}, err
	}
	s = view.Arrange(s)
	plan, err := authoring.PlanOverrideFor(s, s.Entry(entry.Skill.Name).Skill, name, view.Seen)
	if noPlace, isNoPlace := errors.AsType[authoring.NoPlaceError](err); isNoPlace {
		remedy := "give the copy another name with --as NAME"
		if noPlace.CanEdit {
			remedy = "edit that copy, or " + remedy
		}
		err = fmt.Errorf("%w; nothing was written; %s", err, remedy)
	}
	return plan, err
}

func moveCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "move NAME [PATH] --to PACK",
		Short:   "Move a skill into a pack, which is a folder that several projects share",
		Example: "  skillbench move release-notes --to ~/.agents/skills",
		Args:    c.TakesAndPath(command.SkillName),
	}
	to := cmd.Flags().String("to", "", "the `PACK` or plugin to move it to, by its name or its folder's path; or project")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		root, err := authoring.FindFolder(s, *to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return command.Author(s).Move(entry, root)
	})
}
