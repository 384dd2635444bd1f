//go:build unix

package main

import (
	"os"
	"path/filepath"

	"skillbench/internal/dev/treegen"
)

// material holds the folders with text that people wrote, since the generated trees are plainer than that.
type material struct{ whole, bare, beside, tabs string }

func absolute(path *string) func(string) error {
	return func(given string) (err error) {
		*path, err = filepath.Abs(given)
		return err
	}
}

func (m material) bench(bin string, runs int) error {
	for _, from := range []treegen.Real{{Dir: m.bare, IsBare: true}, {Dir: m.whole}} {
		if from.Dir == "" {
			continue
		}
		if err := m.measureCopies(bin, from, runs); err != nil {
			return err
		}
	}
	return nil
}

func (m material) measureCopies(bin string, from treegen.Real, runs int) error {
	project := filepath.Join(bin, "copies")
	defer os.RemoveAll(project)
	if err := from.Copy(filepath.Join(project, skills), 10_000); err != nil {
		return err
	}
	alone := trial{title: "10,000 from " + filepath.Base(from.Dir), project: project, commands: withPeers(onCopies(bin))}
	if err := measureSeries([]trial{alone}, runs); err != nil || m.beside == "" {
		return err
	}
	if err := os.Link(filepath.Join(m.beside, "CLAUDE.md"), filepath.Join(project, "CLAUDE.md")); err != nil {
		return err
	}
	const subagents = ".claude/agents"
	if err := os.CopyFS(filepath.Join(project, subagents), os.DirFS(filepath.Join(m.beside, subagents))); err != nil {
		return err
	}
	beside := trial{title: "with CLAUDE.md and subagents", project: project, commands: onCopies(bin)}
	return measureSeries([]trial{beside}, runs)
}

func onCopies(bin string) []*command {
	ours := filepath.Join(bin, "skillbench")
	return []*command{
		floor(),
		{name: "all files", args: []string{"sh", "-c", "find " + skills + " -type f -print0 | xargs -0 cat"}},
		{name: "list", args: []string{ours, "list"}, against: []string{"floor", "gh", "openskills"}},
		{name: "lint", args: []string{ours, "lint"}, against: []string{"floor", "all files", "skill-check"}, mayFind: true},
		{name: "matrix", args: []string{ours, "matrix", "--fights"}, against: []string{"lint"}},
		{name: "agents", args: []string{ours, "agents"}, against: []string{"list"}},
		{name: "context", args: []string{ours, "context", "--agent", "claude-code"}, against: []string{"list"}},
		{name: "rank", args: []string{ours, "rank", "review the tests of my pull request"}, against: []string{"list"}},
	}
}
