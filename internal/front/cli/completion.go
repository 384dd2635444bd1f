package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/base/safetext"
	"skillbench/layers"
)

func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	// Fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// completeName completes the first argument with the names of skills.
func (a *invocation) completeName(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.namesFrom("", typed), cobra.ShellCompDirectiveNoFileComp
}

// completeExpression completes the last /name of an expression.
func (a *invocation) completeExpression(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if typed == "" {
		typed = "/"
	}
	slash := strings.LastIndexByte(typed, '/')
	if slash < 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.namesFrom(typed[:slash+1], typed[slash+1:]), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (a *invocation) namesFrom(before, prefix string) []cobra.Completion {
	s, err := layers.Load(a.layers)
	if err != nil {
		return nil
	}
	var names []cobra.Completion
	for _, entry := range s.Entries() {
		// Shells expand what is offered to them, so only tame names are.
		name := entry.Skill.Name
		if strings.HasPrefix(name, prefix) && safetext.Line(name) == name && !strings.ContainsAny(name, "$`\\\"';&|<>(){}") && (before == "" || !entry.Skill.IsProtocol()) {
			names = append(names, cobra.CompletionWithDesc(before+name, string(entry.Layer)))
		}
	}
	return names
}
