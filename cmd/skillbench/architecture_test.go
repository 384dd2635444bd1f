package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/testkit"
)

// leaves import only each other.
var leaves = []string{"diff", "encode", "frontmatter", "lazy", "markdown", "parallel", "paths", "safetext", "spelling", "textfile", "tokens"}

// core gives what each core package may import besides leaves.
var core = map[string][]string{"model": {}, "themes": {}, "layers": {"model"}, "sip": {"model"}, "internal/toolset": {"model"}, "preview": {"model", "sip", "internal/toolset"}}

func TestDataFlowsOneWay(t *testing.T) {
	out, err := exec.Command(testkit.Program(t, "go"), "list", "-f", `{{.ImportPath}} {{len .Doc}} {{join .Imports " "}}`, "skillbench/...").Output()
	testkit.Must(t, err)
	isLeaf := func(name string) bool { return slices.Contains(leaves, strings.TrimPrefix(name, "internal/")) }
	isTerminal := func(name string) bool {
		return name == "themes" || name == "internal/cli" || name == "cmd/skillbench" || name == "internal/bench/glamouronly" || strings.HasPrefix(name, "tui")
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		name := strings.TrimPrefix(words[0], "skillbench/")
		if words[1] == "0" {
			t.Errorf("%s has no doc comment", name)
		}
		for _, path := range words[2:] {
			imported, ours := strings.CutPrefix(path, "skillbench/")
			allowed, isCore := core[name]
			switch {
			case ours && isLeaf(name) && !isLeaf(imported), ours && isCore && !isLeaf(imported) && !slices.Contains(allowed, imported):
				t.Errorf("%s may not import %s", name, imported)
			case !isTerminal(name) && (ours && isTerminal(imported) || strings.Contains(path, "charm.land") || strings.Contains(path, "charmbracelet")):
				t.Errorf("%s knows of a terminal through %s", name, path)
			case strings.Contains(path, "yaml") && name != "internal/frontmatter":
				t.Errorf("%s imports %s; only frontmatter may", name, path)
			}
		}
	}
}
