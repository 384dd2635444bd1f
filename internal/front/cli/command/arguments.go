package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// SkillName describes the argument that most commands take.
const SkillName = "the NAME of a skill"

// Takes checks the number of arguments, and names the first that is missing.
func Takes(required ...string) cobra.PositionalArgs { return TakesUpTo(len(required), required...) }

// TakesUpTo is Takes for a command with optional arguments.
func TakesUpTo(most int, required ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(required) {
			return fmt.Errorf("%s needs %s", cmd.Name(), required[len(args)])
		}
		if len(args) <= most {
			return nil
		}
		hint := ""
		if most > 0 {
			hint = "; put text with spaces in quotes"
		}
		return fmt.Errorf("%s does not expect the argument %q%s", cmd.Name(), args[most], hint)
	}
}

// TakesExpression accepts an expression or a sentence, which the shell may have split into words.
func TakesExpression(cmd *cobra.Command, args []string) error {
	if strings.TrimSpace(strings.Join(args, "")) == "" {
		return fmt.Errorf("%s needs an EXPR such as '/blog | /caveman'", cmd.Name())
	}
	return nil
}
