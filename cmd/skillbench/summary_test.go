package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/app/inspect"
	"skillbench/internal/app/linting"
	"skillbench/internal/app/summary"
	"skillbench/internal/dev/testkit"
)

// outputIn runs a command in a folder that holds its home folder too. Lint's exit code tells only of findings.
func outputIn(dir string, args ...string) []byte {
	cmd := exec.Command("skillbench", args...)
	cmd.Dir = dir + "/project"
	cmd.Env = []string{"HOME=" + dir + "/home", "USERPROFILE=" + dir + "/home"}
	out, _ := cmd.Output()
	return out
}

func reportIn[Report any](t *testing.T, dir string, args ...string) (report Report) {
	t.Helper()
	testkit.Must(t, json.Unmarshal(outputIn(dir, append(args, "--json")...), &report))
	return report
}

func TestTheSummaryHasTheFiguresOfListCostAndLint(t *testing.T) {
	files := map[string]string{
		"project/.git/HEAD":                  "",
		"project/AGENTS.md":                  "Read [the guide](gone.md).\n",
		"home/.claude/skills/notes/SKILL.md": "---\nname: notes\ndescription: Take notes.\n---\nSee [this](gone.md).\n",
	}
	for i := range 40 {
		const text = "---\nname: s%d\ndescription: %s\n---\nBody.\n"
		description := strings.Repeat(fmt.Sprint("word", i, " "), 140)
		files[fmt.Sprintf("project/skills/s%d/SKILL.md", i)] = fmt.Sprintf(text, i, description)
	}
	dir := testkit.Dir(t, files)
	for asked, view := range map[string]string{
		"":                    "--agent codex --installed",
		"--agent claude-code": "--agent claude-code --installed",
		"--agent skillbench":  "",
	} {
		flags := strings.Fields(view)
		got := reportIn[summary.Report](t, dir, strings.Fields(asked)...)
		cost := reportIn[inspect.CostReport](t, dir, append([]string{"cost"}, flags...)...)
		linted := reportIn[struct {
			linting.Report
			Diagnostics []struct{} `json:"diagnostics"`
		}](t, dir, append([]string{"lint"}, flags...)...)
		listed := reportIn[struct{ Skills []struct{} }](t, dir, append([]string{"list", "--no-bundled"}, flags...)...)

		tokens := cost.Total.Catalog
		if view != "" {
			tokens = cost.Always.Tokens
			budget := cost.Budget
			catalog := got.Cost.Catalog
			if catalog.Needed != budget.Needed || catalog.Budget != budget.Budget || catalog.Over != budget.Over {
				t.Errorf("%q: the catalog is %+v, and %+v in cost", asked, catalog, budget)
			}
			if isOver := got.View == "claude-code"; isOver != strings.HasPrefix(got.Next.Command, "skillbench cost ") {
				t.Errorf("%q: the catalog is %+v, and the next command is %s", asked, catalog, got.Next.Command)
			}
		}
		if got.Cost.AlwaysTokens != tokens || tokens == 0 {
			t.Errorf("%q: %d tokens are always paid, and %d in cost", asked, got.Cost.AlwaysTokens, tokens)
		}
		problems := got.Problems
		total := problems.Errors + problems.Warnings + problems.Hints
		if !reflect.DeepEqual(problems.ByRule, linted.ByRule) || total != len(linted.Diagnostics) || total == 0 {
			t.Errorf("%q: the problems are %+v, and %+v in lint", asked, problems, linted.ByRule)
		}
		if got.Cost.Skills != len(listed.Skills) || got.Project.Skills != 40 || got.Home.Skills != 1 {
			t.Errorf("%q: the summary is %+v, and list has %d skills", asked, got, len(listed.Skills))
		}
	}
}

func TestTheSummaryKeepsANameFromTheTerminal(t *testing.T) {
	const header = "---\nname: \"a\\e[2J; b\"\ndescription: Clear.\n---\n"
	dir := testkit.Dir(t, map[string]string{
		"project/.git/HEAD":                 "",
		"project/.agents/skills/a/SKILL.md": header + "One.\n",
		"home/.claude/skills/a/SKILL.md":    header + "Two.\n",
	})
	if out := string(outputIn(dir)); strings.Contains(out, "\x1b") || !strings.Contains(out, "[2J") {
		t.Errorf("the name is not shown with a mark:\n%q", out)
	}
}

func TestADumbTerminalGetsTheSummary(t *testing.T) {
	term := openTerminal(t)
	term.tmux("new-window", "-c", term.dir,
		"env", "-i", "TERM=dumb", "HOME="+term.dir+"/home", "PATH="+os.Getenv("PATH"),
		"sh", "-c", "skillbench; echo dumb $?; TERM=xterm skillbench </dev/null; echo no input $?; cat")
	term.sees("no input 0").sees("dumb 0").sees("Next, to ")
}
