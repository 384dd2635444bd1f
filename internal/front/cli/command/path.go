package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
)

// TakesAndPath is Takes for a command that reads a collection. One more argument, which must exist, is the manifest,
// folder or skill to read.
func (c *Call) TakesAndPath(required ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != len(required)+1 {
			return TakesUpTo(len(required)+1, required...)(cmd, args)
		}
		path := args[len(required)]
		if !paths.Exists(path) {
			const format = "%s takes its last argument, %q, for a PATH, but there is no such file or folder; " +
				"put text with spaces in quotes"
			return fmt.Errorf(format, cmd.Name(), path)
		}
		c.Layers.Path = path
		return nil
	}
}

// TakesNameOrPath accepts an optional name and an optional path. Alone, an argument is a path if it is written as one.
func (c *Call) TakesNameOrPath(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 1 && isWrittenAsPath(args[0]):
		return c.TakesAndPath()(cmd, args)
	case len(args) > 1:
		return c.TakesAndPath(SkillName)(cmd, args)
	}
	return nil
}

func isWrittenAsPath(word string) bool {
	return (word == "." || word == ".." || strings.ContainsAny(word, `/\`)) && paths.Exists(word)
}

// Name returns the name among the arguments that TakesNameOrPath accepted, or "".
func (c *Call) Name(args []string) string {
	if len(args) == 0 || len(args) == 1 && args[0] == c.Layers.Path {
		return ""
	}
	return args[0]
}

// Expression joins the arguments that TakesExpression accepted. A second and last argument is taken as the path to
// read if the expression calls skills that lie there, and is otherwise an argument of the last skill.
func (c *Call) Expression(args []string) string {
	if len(args) == 2 && c.Layers.Path == "" && app.CallsSkillsAt(args[0], args[1], c.Layers) {
		c.Layers.Path = args[1]
		args = slices.Delete(args, 1, 2)
	}
	return strings.Join(args, " ")
}
