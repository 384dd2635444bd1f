//go:build unix

// Command bench times whole runs of skillbench against a floor and against the
// peers that are installed, on generated collections, and prints the ratios.
// It then runs the screen's benchmarks.
//
//	go run ./internal/dev/bench [-sizes 10,1000,10000] [-runs 9] [-screen=false] [-logs]
//	go run ./internal/dev/bench [-real DIR] [-bare DIR] [-beside PROJECT] [-tabs PROJECT]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/dev/treegen"
)

const skills = ".claude/skills"

func main() {
	sizes := flag.String("sizes", "10,1000,10000", "numbers of skills")
	runs := flag.Int("runs", 9, "runs of each command; the median counts")
	screen := flag.Bool("screen", true, "run the screen's benchmarks too")
	var given material
	flag.Func("real", "time 10,000 copies of the skills below this `folder`, with their files", absolute(&given.whole))
	flag.Func("bare", "time 10,000 copies of the SKILL.md files below this `folder`", absolute(&given.bare))
	flag.Func("beside", "also time the copies beside this `project`'s CLAUDE.md and subagents", absolute(&given.beside))
	flag.Func("tabs", "time how long each tab of the screen takes to fill in this `project`", absolute(&given.tabs))
	onlyLogs := flag.Bool("logs", false, "time only usage, on generated logs")
	flag.Parse()
	dir, err := os.MkdirTemp("", "skillbench-bench")
	if err == nil {
		err = build(dir)
		switch {
		case err != nil:
		case *onlyLogs:
			err = measureUsage(dir, *runs)
		case given != material{}:
			err = given.bench(dir, *runs)
		default:
			err = bench(dir, strings.Split(*sizes, ","), *runs)
		}
		_ = os.RemoveAll(dir)
	}
	if err == nil && *screen {
		cmd := exec.Command("go", "test", "skillbench/tui", "-run", "^$", "-bench", ".", "-benchtime", "2s",
			"-timeout", "1h", "-real", given.whole, "-tabs", given.tabs)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		err = cmd.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func build(dir string) error {
	cmd := exec.Command("go", "build", "-o", dir,
		"skillbench/cmd/skillbench", "skillbench/internal/dev/bench/glamouronly")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func floor() *command {
	return &command{name: "floor", args: []string{"sh", "-c", "find " + skills + " -name SKILL.md -print0 | xargs -0 cat"}}
}

func bench(dir string, sizes []string, runs int) error {
	var collections, files []trial
	for _, size := range sizes {
		count, err := strconv.Atoi(size)
		if err != nil || count < 1 {
			return fmt.Errorf("-sizes takes numbers above zero, not %q", size)
		}
		project := filepath.Join(dir, size)
		if err := treegen.Write(filepath.Join(project, skills), count); err != nil {
			return err
		}
		if err := commit(project); err != nil {
			return err
		}
		collections = append(collections, trial{
			title:    size + " skills",
			project:  project,
			commands: onCollection(dir, middleName(count)),
		})
	}
	for _, kilobytes := range []int{40, 400, 4000} {
		project := filepath.Join(dir, fmt.Sprint("file", kilobytes))
		if err := treegen.WriteLarge(filepath.Join(project, skills), "large", kilobytes*1000); err != nil {
			return err
		}
		files = append(files, trial{
			title:    fmt.Sprint(kilobytes, " KB skill"),
			project:  project,
			commands: onFile(dir, "large"),
		})
	}
	if err := measureSeries(collections, runs); err != nil {
		return err
	}
	if err := measureSeries(files, runs); err != nil {
		return err
	}
	if err := measureFights(dir, runs); err != nil {
		return err
	}
	if err := measureUsage(dir, runs); err != nil {
		return err
	}
	return measureDiscovery(dir, runs)
}

// measureFights times the list of fights where it costs most: beside an instruction file, every skill's orders are read.
func measureFights(bin string, runs int) error {
	project, ours := filepath.Join(bin, "fights"), filepath.Join(bin, "skillbench")
	if err := treegen.Write(filepath.Join(project, skills), 2000); err != nil {
		return err
	}
	const rules = "Never commit changes.\nUse pnpm.\nDo not update the index.\nKeep each summary under 100 words.\n"
	if err := os.WriteFile(filepath.Join(project, "CLAUDE.md"), []byte(rules), 0o644); err != nil {
		return err
	}
	commands := []*command{
		{name: "lint", args: []string{ours, "lint"}, mayFind: true},
		{name: "matrix", args: []string{ours, "matrix", "--fights"}, against: []string{"lint"}},
	}
	return measureSeries([]trial{{title: "2,000 skills and CLAUDE.md", project: project, commands: commands}}, runs)
}

// commit makes a project a repository, as most collections are.
func commit(project string) error {
	const script = "git init --quiet && git add --all && " +
		"git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit --quiet --message Start"
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = project, []string{"PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// measureDiscovery times the search of a large repository against find over what git does not ignore.
func measureDiscovery(bin string, runs int) error {
	project := filepath.Join(bin, "repository")
	if err := treegen.WriteRepository(project, 200_000); err != nil {
		return err
	}
	commands := []*command{
		{name: "find", args: strings.Fields("find . ( -name .git -o -path ./build ) -prune -o -name SKILL.md -print")},
		{name: "list", args: []string{filepath.Join(bin, "skillbench"), "list"}, against: []string{"find"}},
	}
	return measureSeries([]trial{{title: "200,000 other files", project: project, commands: commands}}, runs)
}

// middleName returns a fair name to time render with, since render reads the files that come before the name.
func middleName(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = treegen.Name(i)
	}
	slices.Sort(names)
	return names[count/2]
}

func onCollection(bin, name string) []*command {
	ours := filepath.Join(bin, "skillbench")
	all := []*command{
		floor(),
		{name: "list", args: []string{ours, "list"}, against: []string{"floor", "gh", "openskills"}},
		{name: "list --json", args: []string{ours, "list", "--json"}, against: []string{"floor"}},
		{name: "context", args: []string{ours, "context", "--agent", "claude-code"}, against: []string{"list"}},
		{name: "lint", args: []string{ours, "lint", "--json"}, against: []string{"floor", "skill-check"}},
		{name: "matrix", args: []string{ours, "matrix", "--fights"}, against: []string{"lint"}},
		{name: "render", args: []string{ours, "render", name}, against: []string{"glamour"}},
		{name: "glamour", args: []string{filepath.Join(bin, "glamouronly")}},
	}
	return withPeers(all)
}

// withPeers adds the other tools that are installed.
func withPeers(all []*command) []*command {
	for _, peer := range [][]string{
		{"gh", "skill", "list", "--dir", skills},
		{"openskills", "list"},
		{"skill-check", "check", skills, "--no-security-scan", "--no-installs", "--format", "json"},
	} {
		if _, err := exec.LookPath(peer[0]); err == nil {
			all = append(all, &command{name: peer[0], args: peer, peer: true, mayFind: peer[0] == "skill-check"})
		}
	}
	return all
}

func onFile(bin, name string) []*command {
	ours := filepath.Join(bin, "skillbench")
	return []*command{
		{name: "list", args: []string{ours, "list"}},
		{name: "lint", args: []string{ours, "lint", "--json"}},
		{name: "render", args: []string{ours, "render", name}},
		{name: "compose", args: []string{ours, "compose", "/" + name, "--json"}},
	}
}
