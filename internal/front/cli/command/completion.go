package command

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/base/safetext"
	"skillbench/layers"
)

const noFiles = cobra.ShellCompDirectiveNoFileComp

// CompleteFlag completes a flag with fixed values.
func CompleteFlag(cmd *cobra.Command, flag string, values ...string) {
	// This fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, noFiles)))
}

// CompleteName completes the first argument with the names of skills.
func (c *Call) CompleteName(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, noFiles
	}
	return c.namesFrom("", typed), noFiles
}

// CompleteExpression completes the last /name of an expression.
func (c *Call) CompleteExpression(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	typed = cmp.Or(typed, "/")
	slash := strings.LastIndexByte(typed, '/')
	if slash < 0 {
		return nil, noFiles
	}
	return c.namesFrom(typed[:slash+1], typed[slash+1:]), noFiles | cobra.ShellCompDirectiveNoSpace
}

// namesFrom returns the names that start with a prefix, each after the part of an expression that stands before it.
func (c *Call) namesFrom(before, prefix string) []string {
	s, err := layers.Load(c.Layers)
	if err != nil {
		return nil
	}
	var names []string
	for _, entry := range s.Entries() {
		name := entry.Skill.Name
		fits := strings.HasPrefix(name, prefix) && (before == "" || !entry.Skill.IsProtocol())
		if fits && isTame(name) {
			names = append(names, cobra.CompletionWithDesc(before+name, string(entry.Layer)))
		}
	}
	return names
}

// isTame reports whether a name can be offered to a shell, which expands what it is offered.
func isTame(name string) bool {
	return safetext.Line(name) == name && !strings.ContainsAny(name, "$`\\\"';&|<>(){}")
}
