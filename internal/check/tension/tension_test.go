package tension_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/tension"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

var collection = map[string]string{
	"asker/SKILL.md":   testkit.Skill("asker", "Always ask clarifying questions.\nUse pnpm.\nAnswer in French."),
	"twin/SKILL.md":    testkit.Skill("twin", "Ask the user questions first.\nUse pnpm, never npm.\nReply in French."),
	"loner/SKILL.md":   testkit.Skill("loner", "Never ask questions.\nUse npm.\nAlways respond in English."),
	"hasty/SKILL.md":   testkit.Skill("hasty", "Never ask for confirmation.\nUse uv."),
	"terse/SKILL.md":   testkit.Skill("terse", "Be terse.", "domain: density", "yields_to: [process]"),
	"wordy/SKILL.md":   testkit.Skill("wordy", "Be verbose.", "domain: density"),
	"filer/SKILL.md":   testkit.Skill("filer", "Be terse.", "domain: density", "scope: files"),
	"steps/SKILL.md":   testkit.Skill("steps", "Be thorough.", "domain: process"),
	"essay/SKILL.md":   testkit.Skill("essay", "Write long answers."),
	"laconic/SKILL.md": "---\nname: laconic\ndescription: Terse, concise replies that use fewer tokens.\n---\nBe brief.\n",
}

func TestTensionsAndTheirRulings(t *testing.T) {
	s, err := layers.Load(layers.Options{Projects: []string{testkit.Dir(t, collection)}})
	testkit.Must(t, err)
	// Each tension is "topic stage winner rule", and ends in "?" if it rests on a guess.
	for expression, want := range map[string]string{
		"/asker + /loner":          "asking 1  0; language 1  0; package-manager 1  0",
		"/asker | /loner":          "language 0  0",
		"/asker + /twin":           "",
		"/asker + /asker":          "",
		"/essay + /terse":          "length 1 terse 3",
		"/essay + /caveman":        "length 1 caveman 3",
		"/terse + /steps":          "length 1 terse 3",
		"/terse + /wordy":          "length 1 wordy 4",
		"/terse! + /wordy":         "length 1 terse 2",
		"/asker + /hasty!":         "asking 1 hasty 2",
		"/terse? + /essay":         "length 1 essay 2",
		"/filer + /wordy":          "length 1 filer 5",
		"/wordy | /terse":          "length 0 terse 4",
		"/laconic + /essay":        "length 1 laconic 3?",
		"/laconic | /essay":        "length 0 laconic 3?",
		"/essay + /terse | /essay": "length 1 terse 3",
	} {
		plan, err := sip.Compose(expression, s)
		testkit.Must(t, err)
		var got []string
		for _, found := range tension.Find(plan, nil, new(tension.Library)).Tensions {
			mark := map[bool]string{true: "?"}[found.Outcome.Guessed]
			got = append(got, fmt.Sprintf("%s %d %s %d%s", found.Topic, found.Stage, found.Outcome.Winner, found.Outcome.Rule, mark))
			yields := strings.Contains(found.Outcome.String(), "yields where the process of steps")
			if yields != (expression == "/terse + /steps") {
				t.Errorf("%s: %s", expression, found.Outcome)
			}
		}
		slices.Sort(got)
		if got = slices.Compact(got); strings.Join(got, "; ") != want {
			t.Errorf("%s has %q, want %q", expression, got, want)
		}
	}
}

func TestRealSkills(t *testing.T) {
	packs := []string{testkit.Fixture(t, "corpus/superpowers"), testkit.Fixture(t, "corpus/sip")}
	s, err := layers.Load(layers.Options{Projects: []string{testkit.Dir(t, collection)}, Packs: packs})
	testkit.Must(t, err)
	for expression, want := range map[string][]tension.Topic{
		"/test-driven-development + /brainstorming": nil,
		"/blog | /caveman":                          {"length"},
		"/caveman + /essay":                         {"length"},
	} {
		plan, err := sip.Compose(expression, s)
		testkit.Must(t, err)
		var got []tension.Topic
		for _, found := range tension.Find(plan, nil, new(tension.Library)).Tensions {
			got = append(got, found.Topic)
		}
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s has tensions on %v, want %v", expression, got, want)
		}
	}
}

func TestInstructionFilesMeetEverySkillAndWin(t *testing.T) {
	s, err := layers.Load(layers.Options{Projects: []string{testkit.Dir(t, collection)}})
	testkit.Must(t, err)
	plan, err := sip.Compose("/terse | /asker!", s)
	testkit.Must(t, err)
	house := s.Entry("hasty").Skill
	found := tension.Find(plan, []*model.Skill{house}, new(tension.Library)).Tensions
	if len(found) != 1 || found[0].Stage != 2 || found[0].Outcome.Winner != "hasty" || found[0].Outcome.Rule != sip.ExplicitRule {
		t.Errorf("got %+v", found)
	}
}
