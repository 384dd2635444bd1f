package agents_test

import (
	"slices"
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func TestALostImportIsFoundWithAnyLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		project := testkit.Dir(t, map[string]string{
			".git/HEAD": "ref: refs/heads/main\n",
			"AGENTS.md": strings.Join([]string{"Rules.", "@more.md", "The end."}, end),
			"more.md":   "More rules.\n",
		})
		s, err := layers.Load(layers.Options{Dir: project, Home: t.TempDir()})
		testkit.Must(t, err)
		request, err := agents.Skim(s, codex.Profile)[0].FirstRequest(survey.Ask{})
		testkit.Must(t, err)
		isLost := func(d model.Diagnostic) bool { return rule.ImportLost.Is(d.Rule) && d.Line == 2 }
		if !slices.ContainsFunc(request.Surprises, isLost) {
			t.Errorf("with the line end %q, the findings are %v", end, request.Surprises)
		}
	}
}
