package compose

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

func domainCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "domain NAME DOMAIN [PATH]",
		Short: "Declare which aspect of the output a skill decides, such as voice",
		Long: "Declare which aspect of the output a skill decides, such as voice.\n\n" +
			"With --guess and no DOMAIN, accept the domain that skillbench guesses from the skill's name and " +
			"description; with no NAME either, accept every guess. The change is shown first, and accepting them " +
			"all needs your answer or --yes. The domain of a skill that is not yours to edit goes into the manifest, " +
			"which is created if there is none.",
		Example: "  skillbench domain release-notes process\n  skillbench domain brand-guidelines craft --in-manifest\n" +
			"  skillbench domain brainstorming --guess\n  skillbench domain --guess --dry-run",
	}
	var flags domainFlags
	cmd.Flags().BoolVar(&flags.inManifest, "in-manifest", false,
		"declare it in the manifest, and leave the skill's file alone")
	cmd.Flags().BoolVar(&flags.guess, "guess", false, "accept the guessed domain of NAME, or of every skill")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "with --guess: show the change, and write nothing")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "with --guess: do not ask")
	cmd.Args = func(cmd *cobra.Command, args []string) error { return flags.checkArguments(c, cmd, args) }
	c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error) {
		change, err := app.PlanDomain(s, entry, model.Domain(args[1]), flags.inManifest)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return change.Apply(c.Getenv)
	})
	declare := cmd.RunE
	accept := c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		return acceptGuesses(c, s, c.Name(args), flags)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.guess {
			return accept(cmd, args)
		}
		return declare(cmd, args)
	}
	return cmd
}

type domainFlags struct{ inManifest, guess, dryRun, yes bool }

func (f domainFlags) checkArguments(c *command.Call, cmd *cobra.Command, args []string) error {
	switch {
	case f.guess && len(args) > 1 && model.Domain(args[1]).Known():
		return errors.New("give either a DOMAIN or --guess, not both")
	case f.guess:
		return c.TakesNameOrPath(cmd, args)
	case f.dryRun:
		return errors.New("--dry-run goes with --guess")
	}
	return c.TakesAndPath(command.SkillName, "a DOMAIN: "+strings.Join(model.DomainNames(), ", "))(cmd, args)
}

// acceptGuesses accepts the guess for a name, or every guess if the name is empty.
func acceptGuesses(c *command.Call, s *layers.Snapshot, name string, flags domainFlags) error {
	request := app.AcceptRequest{InManifest: flags.inManifest}
	if name != "" {
		match, err := app.FindToChange(s, name, "domain")
		if err != nil {
			return err
		}
		c.Err.Aside(match.Note())
		request.Names = []string{match.Skill.Name}
	}
	acceptance, err := app.PlanAcceptance(s, request)
	if err != nil {
		return err
	}
	if !c.JSON {
		printAcceptance(c.Out, acceptance)
	}
	if !flags.dryRun && len(acceptance.Guesses) > 0 {
		if name == "" && !flags.yes {
			if err := c.Err.Confirm("Write " + words.Count(len(acceptance.Files()), "file") + "?"); err != nil {
				return err
			}
		}
		if err := acceptance.Apply(c.Getenv); err != nil {
			return err
		}
	}
	command.Print(c, acceptance, func(c *command.Call, a *app.GuessAcceptance) { c.Out.Line(console.Plain(a.Message)) })
	return nil
}

// printAcceptance prints the diff first, so that the list of guesses stays in view above the question.
func printAcceptance(out *console.Printer, acceptance *app.GuessAcceptance) {
	out.Diff(acceptance.Diff)
	var table console.Table
	for _, g := range acceptance.Guesses {
		evidence := "guessed from " + g.Evidence()
		if g.InManifest != "" {
			evidence += "; in the manifest, as " + g.InManifest
		}
		table.Add(console.Plain(g.Skill), console.Label(g.Domain), console.Muted(evidence))
	}
	if len(table) > 0 {
		out.Line()
	}
	out.Table(table)
	for _, note := range acceptance.Notes {
		out.Aside(note)
	}
	out.Flush()
}
