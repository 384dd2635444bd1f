//go:build unix

// Command bench times whole runs of skillbench against a floor and against the
// peers that are installed, on generated collections, and prints the ratios.
//
//	go run ./internal/bench [-sizes 10,1000,10000] [-runs 9]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"skillbench/internal/treegen"
)

const skills = ".claude/skills"

func main() {
	sizes := flag.String("sizes", "10,1000,10000", "numbers of skills")
	runs := flag.Int("runs", 9, "runs of each command; the median counts")
	flag.Parse()
	dir, err := os.MkdirTemp("", "skillbench-bench")
	if err == nil {
		err = bench(dir, strings.Split(*sizes, ","), *runs)
		_ = os.RemoveAll(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func bench(dir string, sizes []string, runs int) error {
	build := exec.Command("go", "build", "-o", dir, "skillbench/cmd/skillbench", "skillbench/internal/bench/glamouronly")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	for _, size := range sizes {
		count, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		project := filepath.Join(dir, size)
		if err := treegen.Write(filepath.Join(project, skills), count); err != nil {
			return err
		}
		all := commands(dir)
		if err := measure(all, project, runs); err != nil {
			return err
		}
		if err := report(count, all); err != nil {
			return err
		}
	}
	return nil
}

func commands(bin string) []*command {
	ours := filepath.Join(bin, "skillbench")
	all := []*command{
		{name: "floor", args: []string{"sh", "-c", "find " + skills + " -name SKILL.md -print0 | xargs -0 cat"}},
		{name: "list", args: []string{ours, "list"}, against: []string{"floor", "gh", "openskills"}},
		{name: "list --json", args: []string{ours, "list", "--json"}, against: []string{"floor"}},
		{name: "lint", args: []string{ours, "lint", "--json"}, against: []string{"floor", "skill-check"}},
		{name: "render", args: []string{ours, "render", treegen.Name(1)}, against: []string{"glamour"}},
		{name: "glamour", args: []string{filepath.Join(bin, "glamouronly")}},
	}
	for _, peer := range [][]string{
		{"gh", "skill", "list", "--dir", skills},
		{"openskills", "list"},
		{"skill-check", "check", skills, "--no-security-scan", "--no-installs", "--format", "json"},
	} {
		if _, err := exec.LookPath(peer[0]); err == nil {
			all = append(all, &command{name: peer[0], args: peer, peer: true})
		}
	}
	return all
}

func report(count int, all []*command) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d skills\twall\tpeak\ttime against\n", count)
	for _, c := range all {
		var ratios []string
		for _, name := range c.against {
			for _, other := range all {
				if other.name == name {
					ratios = append(ratios, fmt.Sprintf("%.2f× %s", c.median().Seconds()/other.median().Seconds(), name))
				}
			}
		}
		fmt.Fprintf(table, "%s\t%.0f ms\t%d MiB\t%s\n", c.name, 1000*c.median().Seconds(), c.peak>>20, strings.Join(ratios, ", "))
	}
	fmt.Fprintln(table)
	return table.Flush()
}
