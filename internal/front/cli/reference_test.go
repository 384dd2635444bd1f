package cli

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/front/cli/command"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			eachCommand(sub, visit)
		}
	}
}

const introduction = "# Commands\n\n" +
	"<!-- Generated from the commands themselves: go test ./internal/front/cli -update -->\n\n" +
	"The exit code is 0 for success, 1 for findings or a failed job, and 2 for wrong usage. Results go to\n" +
	"standard output and the rest to standard error. Flags go before or after the arguments. " +
	"[JSON](json.md) has the keys of `--json`.\n" +
	"Commands that only look report a missing pack or a broken skill and still exit 0; `lint` exits 1.\n" +
	"`skillbench help` shows the first commands, `help all` lists every one, and `help COMMAND` explains one.\n" +
	"`skillbench completion bash|zsh|fish|powershell` prints a completion script that knows your skills' names.\n"

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	var out strings.Builder
	out.WriteString(introduction)
	eachCommand(rootCommand(&command.Call{}), func(cmd *cobra.Command) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		text := cmd.Long
		if text == "" {
			text = cmd.Short + "."
		}
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n```sh\n%s\n```\n", strings.TrimSuffix(cmd.UseLine(), " [flags]"),
			strings.ReplaceAll(text, "\n  ", "\n    "), strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")[1:])
		heading := "\n| Flag | Meaning |\n|---|---|\n"
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(flag)
			if flag.DefValue != "" && !strings.Contains("false [] 0 0s", flag.DefValue) {
				usage += " (default: " + flag.DefValue + ")"
			}
			if cmd.PersistentFlags().Lookup(flag.Name) != nil && !cmd.HasParent() {
				usage += "; for every command"
			}
			name := strings.TrimSpace("--" + flag.Name + " " + value)
			fmt.Fprintf(&out, "%s| `%s` | %s |\n", heading, name, strings.ReplaceAll(usage, "|", `\|`))
			heading = ""
		})
	})
	testkit.Current(t, "../../../docs/commands.md", out.String())
}

const manHeader = `.\" -*- coding: UTF-8 -*-
.\" Generated: go test ./internal/front/cli -update
.TH SKILLBENCH 1
.SH NAME
skillbench \- %s
.nh
.ad l
.SH SYNOPSIS
.B skillbench
[PATH] [flags]
.br
.B skillbench
COMMAND [ARGUMENTS] [flags]
.SH COMMANDS
`

func TestTheManPageIsCurrent(t *testing.T) {
	roff := func(text string) string {
		return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n"+`\&`).Replace(text)
	}
	var out strings.Builder
	root := rootCommand(&command.Call{})
	fmt.Fprintf(&out, manHeader, root.Short)
	eachCommand(root, func(cmd *cobra.Command) {
		fmt.Fprintf(&out, ".SS %s\n", roff(cmd.UseLine()))
		for paragraph := range strings.SplitSeq(cmp.Or(cmd.Long, cmd.Short+".")+"\n\n"+cmd.Example, "\n\n") {
			if isLaidOut := paragraph[0] == ' '; isLaidOut {
				fmt.Fprintf(&out, ".PP\n.nf\n%s\n.fi\n", roff(paragraph))
			} else {
				fmt.Fprintf(&out, ".PP\n%s\n", roff(paragraph))
			}
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(flag)
			fmt.Fprintf(&out, ".TP\n.B %s\n%s\n", roff(strings.TrimSpace("--"+flag.Name+" "+value)), roff(usage))
		})
	})
	out.WriteString(".SH FILES\n")
	for _, file := range [][2]string{
		{"skillbench.yaml", "The manifest, which names the layers. The nearest one up to the git root is read."},
		{"~/.config/skillbench/settings.yaml", "Your settings for runs. XDG_CONFIG_HOME moves it."},
		{"~/.local/state/skillbench", "Drafts, deleted skills, records of runs and the outbox. XDG_STATE_HOME moves it."},
	} {
		fmt.Fprintf(&out, ".TP\n.I %s\n%s\n", roff(file[0]), roff(file[1]))
	}
	out.WriteString(".SH EXIT STATUS\n0 for success, 1 for findings or a failed job, 2 for wrong usage.\n")
	testkit.Current(t, "../../../docs/skillbench.1", out.String())
}
