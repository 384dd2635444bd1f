package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/base/paths"
)

// takes checks the number of arguments, and names those that are missing.
func takes(required ...string) cobra.PositionalArgs { return takesUpTo(len(required), required...) }

func takesUpTo(most int, required ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(required):
			return fmt.Errorf("%s needs %s", cmd.Name(), required[len(args)])
		case len(args) > most && !cmd.HasParent():
			return errors.New("the workbench takes one PATH, and a command comes first, as in: skillbench why NAME --project DIR")
		case len(args) > most && paths.IsDir(args[most]):
			return fmt.Errorf("%s does not expect the argument %q; to read the skills in a folder, pass --project DIR", cmd.Name(), args[most])
		case len(args) > most && most > 0:
			return fmt.Errorf("%s does not expect the argument %q; put text with spaces in quotes", cmd.Name(), args[most])
		case len(args) > most:
			return fmt.Errorf("%s does not expect the argument %q", cmd.Name(), args[most])
		}
		return nil
	}
}

// takesText accepts text that the shell may have split into words.
func takesText(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(strings.Join(args, "")) == "" {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}
