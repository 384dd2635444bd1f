package wins

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

func overrideCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "override NAME [PATH]",
		Short: "Copy a skill from outside into the project, or update such a copy",
		Long: "Copy a skill from the home folder, a plugin, a shared folder or the bundled ones into the project,\n" +
			"or update such a copy. A copy that would leave an agent with none to load needs your yes.",
		Example: "  skillbench override caveman\n  skillbench override tdd --agent claude-code --as team-tdd\n" +
			"  skillbench override tdd --update --take 1=yours --take 2=theirs",
		Args: c.TakesAndPath(command.SkillName),
	}
	c.OneAgentFlag(cmd, "write the copy where this `AGENT` prefers it")
	name := cmd.Flags().String("as", "", "with --agent, give the copy another `NAME`")
	yes := cmd.Flags().BoolP("yes", "y", false, "make the copy even if an agent then loads another, or none")
	c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		plan, err := planOverride(c, s, entry, *name)
		if err != nil {
			return authoring.Outcome{}, err
		}
		c.Err.Warnings(plan.Warnings...)
		c.Err.Flush()
		if plan.MissesUsers && !*yes {
			if err := agreeToMisses(c, s, entry.Skill, plan); err != nil {
				return authoring.Outcome{}, err
			}
		}
		return plan.Apply(c.Getenv)
	})
	addUpdating(c, cmd)
	return cmd
}

// agreeToMisses asks about a copy that some agent will not load. With no terminal, it refuses one that does harm.
func agreeToMisses(c *command.Call, s *layers.Snapshot, skill *model.Skill, plan authoring.Overriding) error {
	if c.Err.CanAsk() {
		if !c.Err.Agrees("Make the copy all the same?") {
			return errors.New("nothing was written")
		}
		return nil
	}
	silenced, err := app.SilencedBy(plan.Path, skill, survey.Env{Place: query.Place(s), Getenv: os.Getenv})
	if len(silenced) == 0 {
		return err
	}
	const format = "%s loads %s today, and would load no copy of it afterwards; nothing was written; give the copy " +
		"another name with --agent %s --as NAME, place it for another agent with --agent, or agree with --yes"
	return fmt.Errorf(format, silenced[0].Name, skill.Name, silenced[0].ID)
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
		Use:     "move NAME [PATH] --to FOLDER",
		Short:   "Move a skill into a folder that several projects share, such as one in your home folder",
		Example: "  skillbench move release-notes --to ~/.agents/skills",
		Args:    c.TakesAndPath(command.SkillName),
	}
	to := cmd.Flags().String("to", "", "the `FOLDER` or plugin to move it to, by its name or its path; or project")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		root, err := authoring.FindFolder(s, *to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return command.Author(s).Move(entry, root)
	})
}
