package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skillbench/internal/base/words"
)

const (
	helpWidth = 80
	// everything is the topic under which help lists every command and flag.
	everything = "all"
)

// firstPage is the help for a newcomer. A test checks that it names only real commands and flags.
const firstPage = `skillbench shows which agent skills you have, which copy wins, what the model
gets, and what conflicts.

Usage:
  skillbench [PATH]    open the workbench; with no terminal, print a summary
  skillbench COMMAND   do one job, in the current folder or at a last PATH

See what you have        list      every skill, and where it comes from
                         cost      what each one costs in tokens
Find which copy wins     why       the copy that loads, and those that lose
See what the model gets  context   all that goes into an agent's first request
                         render    the exact text of one skill
Settle conflicts         matrix    the skills whose orders contradict
                         compose   how skills work together, and their text
                         settle    decide which of two lines wins
Keep only what you use   turn      turn skills off, or to manual-only
Check and review         lint      find faults, and repair them with --fix
                         changes   what a branch changes for the model
Write and test           new       start a skill from a template
                         eval      run a skill's test cases

Examples:
  skillbench why caveman
  skillbench compose '/blog | /caveman'
  skillbench context --agent claude-code
  skillbench lint ~/src/team-skills

Flags of most commands:
  --agent AGENT   see the skills as this agent does, such as codex
  --installed     with --agent: as if a user had installed this project
  --json          print JSON

More:
  skillbench undo           take back the last write
  skillbench help COMMAND   one command, with its flags and examples
  skillbench help all       every command and flag
`

// addHelp gives the root its short first page, and the command help. Every other command keeps cobra's page.
func addHelp(root *cobra.Command) {
	cobrasPage := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root {
			fmt.Fprint(cmd.OutOrStdout(), firstPage)
		} else {
			cobrasPage(cmd, args)
		}
	})
	root.SetHelpCommand(&cobra.Command{
		Use:               "help [COMMAND|all]",
		Short:             "Explain one command, or list every command and flag",
		Example:           "  skillbench help lint\n  skillbench help all",
		ValidArgsFunction: completeTopic,
		RunE:              showHelp,
	})
}

func showHelp(help *cobra.Command, args []string) error {
	root := help.Root()
	if slices.Equal(args, []string{everything}) {
		_, err := fmt.Fprint(help.OutOrStdout(), fullHelp(root))
		return err
	}
	topic, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	if topic == root && len(rest) > 0 {
		return fmt.Errorf("there is no command %q%s", rest[0], commandHint(root, rest[0]))
	}
	topic.InitDefaultHelpFlag()
	return topic.Help()
}

// commandHint suggests the command for which a word may be a slip, or else says where all are listed.
func commandHint(root *cobra.Command, word string) string {
	suggested := root.SuggestionsFor(word)
	if near := append(words.Near(word, suggested), suggested...); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return "; skillbench help all lists the commands"
}

func completeTopic(help *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var topics []string
	if len(args) == 0 {
		topics = append(topics, cobra.CompletionWithDesc(everything, "List every command and flag"))
	}
	if parent, rest, err := help.Root().Find(args); err == nil && len(rest) == 0 {
		for _, cmd := range parent.Commands() {
			if !cmd.Hidden {
				topics = append(topics, cobra.CompletionWithDesc(cmd.Name(), cmd.Short))
			}
		}
	}
	isOther := func(topic string) bool { return !strings.HasPrefix(topic, typed) }
	return slices.DeleteFunc(topics, isOther), cobra.ShellCompDirectiveNoFileComp
}

// fullHelp lists every command by its group, with the names of its flags, and then explains the root's flags.
func fullHelp(root *cobra.Command) string {
	var page strings.Builder
	for _, group := range slices.Concat(root.Groups(), []*cobra.Group{{Title: "Set up your shell, and get help:"}}) {
		page.WriteString(group.Title + "\n")
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				listCommand(&page, cmd)
			}
		}
		page.WriteString("\n")
	}
	page.WriteString("Flags of skillbench [PATH], which opens the workbench or prints a summary:\n")
	listFlags(&page, root.LocalNonPersistentFlags())
	page.WriteString("\nFlags of every command:\n")
	listFlags(&page, root.PersistentFlags())
	page.WriteString("\nskillbench help COMMAND explains a command and its flags.\n")
	return page.String()
}

func listCommand(page *strings.Builder, cmd *cobra.Command) {
	const column = 25
	if cmd.Hidden {
		return
	}
	page.WriteString(hanging(strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" "), cmd.Short, column))
	var flags []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" && !flag.Hidden {
			flags = append(flags, "--"+flag.Name)
		}
	})
	if flags != nil {
		page.WriteString(hanging("", strings.Join(flags, " "), column))
	}
	for _, sub := range cmd.Commands() {
		listCommand(page, sub)
	}
}

func listFlags(page *strings.Builder, flags *pflag.FlagSet) {
	const column = 28
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		page.WriteString(hanging("--"+flag.Name+" "+value, usage, column))
	})
}

// hanging sets a text beside a name, from a column on. It breaks lines only at spaces, so that a flag stays whole.
func hanging(name, text string, column int) string {
	var lines strings.Builder
	line := fmt.Sprintf("  %-*s", column-3, name)
	for word := range strings.FieldsSeq(text) {
		if ansi.StringWidth(line+" "+word) > helpWidth {
			lines.WriteString(line + "\n")
			line = strings.Repeat(" ", column-1)
		}
		line += " " + word
	}
	return lines.String() + line + "\n"
}
