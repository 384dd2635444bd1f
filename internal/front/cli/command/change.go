package command

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/changeset"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

// RecoverWrites takes back what a killed command left half done, so that the next snapshot shows whole skills.
func (c *Call) RecoverWrites() { c.Err.Warnings(changeset.Recover(os.Getenv, c.namedPlaces()...)...) }

// WithRecovery is WithSnapshot for a command that changes files.
func (c *Call) WithRecovery(body func(s *layers.Snapshot, args []string) error) Body {
	return func(cmd *cobra.Command, args []string) error {
		// A command without the flag makes no dry run.
		if isDryRun, _ := cmd.Flags().GetBool("dry-run"); !isDryRun {
			c.RecoverWrites()
		}
		return c.WithSnapshot(body)(cmd, args)
	}
}

// Getenv reads the environment, and puts writes into the history of the project that the user has named.
func (c *Call) Getenv(name string) string { return app.InProject(os.Getenv, c.Layers)(name) }

// Author returns what changes the skills of a snapshot.
func Author(s *layers.Snapshot) app.Author {
	return app.Author{Snapshot: s, Getenv: app.InProject(os.Getenv, s.Options()), Now: time.Now}
}

// Change writes files, and says what it did.
type Change func(s *layers.Snapshot, args []string) (authoring.Outcome, error)

// Writes completes a command that makes a change and prints its outcome.
func (c *Call) Writes(cmd *cobra.Command, change Change) *cobra.Command {
	c.JSONFlag(cmd)
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		outcome, err := change(s, args)
		if err == nil {
			Print(c, outcome, printOutcome)
		}
		return err
	})
	return cmd
}

func printOutcome(c *Call, outcome authoring.Outcome) {
	c.Out.Line(console.Plain(outcome.Message))
	for _, note := range outcome.Notes {
		c.Out.Aside(note)
	}
}

// SkillChange changes the skill that a command's first argument names.
type SkillChange func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error)

// WritesSkill is Writes for a command whose first argument names a skill.
func (c *Call) WritesSkill(cmd *cobra.Command, change SkillChange) *cobra.Command {
	cmd.ValidArgsFunction = c.CompleteName
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		match, err := app.FindToChange(s, args[0], cmd.Name())
		if err != nil {
			return authoring.Outcome{}, err
		}
		c.Err.Aside(match.Note())
		return change(s, match.Entry, args)
	})
}
