package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
)

// helpFor returns what the arguments print, whose lines must fit a small terminal.
func helpFor(t *testing.T, args ...string) (*cobra.Command, string) {
	var page strings.Builder
	root := rootCommand(&command.Call{Out: console.New(os.Stdout)})
	root.SetOut(&page)
	root.SetArgs(args)
	testkit.Must(t, root.Execute())
	for line := range strings.SplitSeq(page.String(), "\n") {
		if len([]rune(line)) > 80 {
			t.Errorf("%v prints a line of more than 80 columns: %s", args, line)
		}
	}
	return root, page.String()
}

func TestTheFirstPageIsShortAndNamesWhatExists(t *testing.T) {
	root, page := helpFor(t, "--help")
	for _, word := range []string{"-h", "help"} {
		if _, other := helpFor(t, word); other != page {
			t.Errorf("%s prints another page than --help:\n%s", word, other)
		}
	}
	if lines := strings.Count(page, "\n"); lines > 36 {
		t.Errorf("the page has %d lines", lines)
	}
	rows := regexp.MustCompile(`(?m)^.{23}  ([a-z]+)   +\S`).FindAllStringSubmatch(page, -1)
	if len(rows) < 10 || len(rows) > 14 {
		t.Errorf("the page has %d commands, and should have about a dozen", len(rows))
	}
	for _, row := range rows {
		if cmd, _, _ := root.Find(row[1:]); cmd == root {
			t.Errorf("there is no command %s", row[1])
		}
	}
	lint, _, _ := root.Find([]string{"lint"})
	for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(page, -1) {
		if lint.Flag(flag[1]) == nil {
			t.Errorf("there is no flag %s", flag[0])
		}
	}
}

func TestTheFullHelpHasEveryCommandAndFlag(t *testing.T) {
	root, page := helpFor(t, "help", "all")
	eachCommand(root, func(cmd *cobra.Command) {
		entry := page[strings.Index(page, "Flags of skillbench"):]
		if cmd != root {
			name := strings.TrimPrefix(cmd.CommandPath(), "skillbench ")
			entry = regexp.MustCompile(`(?m)^  ` + name + `  .*\n(   .*\n)*`).FindString(page)
		}
		if entry == "" {
			t.Errorf("%s is missing", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Name != "help" && !regexp.MustCompile(`--`+flag.Name+`\s`).MatchString(entry) {
				t.Errorf("--%s of %s is missing", flag.Name, cmd.CommandPath())
			}
		})
	})
}
