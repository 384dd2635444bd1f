package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/check/changes"
	"skillbench/internal/front/cli/console"
)

// TakesRevisionOrPath is TakesNameOrPath for the name of a git revision.
func (c *Call) TakesRevisionOrPath(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && strings.TrimSpace(args[0]) == "" {
		return app.BadRequest("the revision is empty; leave it out to compare with the main branch")
	}
	return c.TakesNameOrPath(cmd, args)
}

// PrintChange prints what has happened to a skill, without the diff.
func PrintChange(p *console.Printer, skill changes.Skill) {
	kind := console.Plain
	switch skill.Change {
	case changes.Added:
		kind = console.Good
	case changes.Removed:
		kind = console.Bad
	}
	tokens := "  " + app.Signed(skill.TokenDelta) + " tokens"
	p.Line(kind(string(skill.Change)+" "), console.Accent(skill.Name), console.Muted(tokens))
	for _, note := range skill.Notes {
		if slices.Contains(skill.Grants, note) {
			p.Line(console.Warn("  ! " + note))
		} else {
			p.Line(console.Plain("  " + note))
		}
	}
}
