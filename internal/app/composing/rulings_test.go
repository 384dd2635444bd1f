package composing_test

import (
	"reflect"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/check/tension"
	"skillbench/internal/core/ruling"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

func TestTheFirstRulingChangesNothingElse(t *testing.T) {
	type seen struct {
		roots            []layers.Root
		files            []string
		agent, workspace string
	}
	for _, folder := range []string{"", "/docs"} {
		dir := testkit.Dir(t, map[string]string{
			".git/HEAD":                      "",
			"CLAUDE.md":                      "Be kind.\n",
			"docs/page.md":                   "",
			".claude/skills/flat/SKILL.md":   testkit.Skill("flat", "Never use gradients."),
			".claude/skills/glossy/SKILL.md": testkit.Skill("glossy", "Use gradients for every background."),
		})
		home := testkit.Dir(t, map[string]string{
			".claude/CLAUDE.md":            "Be brief.\n",
			".claude/skills/mine/SKILL.md": testkit.Skill("mine", "Sign each page."),
		})
		look := func() (*layers.Snapshot, seen) {
			s, err := layers.Load(layers.Options{Dir: dir + folder, Home: home})
			testkit.Must(t, err)
			now := seen{roots: s.Roots(), workspace: query.Root(s)}
			for _, entry := range s.Entries() {
				now.files = append(now.files, entry.Skill.Path)
			}
			for _, document := range s.Documents() {
				now.files = append(now.files, document.Skill.Path)
			}
			if agent := app.FittingAgent(s); agent != nil {
				now.agent = agent.ID
			}
			return s, now
		}
		s, before := look()
		change, err := composing.PlanRuling(s, composing.RulingRequest{
			Line:    tension.Line{Path: "flat", Text: "Never use gradients."},
			Over:    tension.Line{Path: "glossy", Text: "Use gradients"},
			Verdict: ruling.Wins,
		})
		testkit.Must(t, err)
		_, err = change.Apply(func(name string) string { return map[string]string{"HOME": home}[name] })
		testkit.Must(t, err)
		s, after := look()
		if len(s.Rulings()) != 1 || before.agent == "" || !reflect.DeepEqual(before, after) {
			t.Errorf("with %d rulings in %q, %+v became %+v", len(s.Rulings()), folder, before, after)
		}
	}
}
