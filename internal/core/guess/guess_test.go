package guess_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/core/guess"
	"skillbench/internal/dev/testkit"
	"skillbench/model"
)

func TestGuesses(t *testing.T) {
	for description, want := range map[string]model.Domain{
		"Rewrites drafts in the author's own voice.":                                     model.Voice,
		"Answers in as few words as possible.":                                           model.Density,
		"Keeps every reply TERSE.":                                                       model.Density,
		"Reviews the visual design of a page.":                                           model.Craft,
		"A step-by-step process for shipping a release.":                                 model.Process,
		"Writes user guides and tutorials.":                                              model.Content,
		"Use this skill when the user asks to audit a contract.":                         model.Analysis,
		"Writes unit tests with the project's test library and CLI.":                     model.Testing,
		"Queries a warehouse through its CLI.":                                           "",
		"Plans A/B tests for a landing page.":                                            "",
		"Builds voice agents. Tone of voice is configurable.":                            "",
		"Create, migrate, review, or deploy a cluster.":                                  "",
		"Converts spreadsheets. Not for code review, security audits or a gap analysis.": "",
		"Scan and empty the bins. The first script is read-only.":                        "",
		"Use when inspecting or rotating certificates.":                                  "",
		"Builds pipelines with approval gates and checkpoints.":                          "",
		"Posts messages, with sentiment analysis and audits.":                            "",
		"Audits and reviews contracts.":                                                  model.Analysis,
		"数据库查询工具":                                                                        "",
	} {
		if got := guess.From("helper", description); got.Domain != want {
			t.Errorf("%q is guessed to be %+v, want %q", description, got, want)
		}
	}
}

func TestOneWordOfTheNameIsNotEnough(t *testing.T) {
	if got := guess.From("lecture-qa", "Makes flash cards. Use when asked for QA."); got.Domain != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTheWordsAreTheSkillsOwn(t *testing.T) {
	got := guess.From("helper", "Applies Typography and a colour palette to slides.")
	if want := []string{"Typography", "colour palette"}; !slices.Equal(got.Words, want) {
		t.Errorf("the words are %q, want %q", got.Words, want)
	}
}

func TestADeclaredDomainIsNotGuessedAgain(t *testing.T) {
	skill := model.Parse(model.Source{Path: "/unit-tests/SKILL.md"}, []byte(testkit.Skill("unit-tests", "", "domain: voice")))
	if got := guess.Of(skill); got.Domain != "" {
		t.Errorf("got %+v", got)
	}
}

func TestModelLabelledExamples(t *testing.T) {
	var examples struct {
		Skills []struct {
			Name, Description string
			Clear             model.Domain
			Defensible        []model.Domain
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, testkit.Fixture(t, "corpus/domains.json"))), &examples))
	var guesses, wrong, clearCases, found int
	for _, example := range examples.Skills {
		got := guess.From(example.Name, example.Description).Domain
		if got != "" {
			guesses++
			if !slices.Contains(example.Defensible, got) {
				wrong++
			}
		}
		if example.Clear != "" {
			clearCases++
			if got == example.Clear {
				found++
			}
		}
	}
	t.Logf("%d of %d guesses are indefensible, and %d of %d clear cases are found", wrong, guesses, found, clearCases)
	if clearCases == 0 || 10*wrong > guesses || 3*found < 2*clearCases {
		t.Error("at most one guess in ten may be indefensible, and two clear cases in three must be found")
	}
}

func FuzzFrom(f *testing.F) {
	f.Add("a-b", "Use when unit\ntests fail. Not for UI, UX.")
	f.Fuzz(func(t *testing.T, name, description string) {
		said := strings.Join(strings.Fields(name+" "+description), " ")
		for _, word := range guess.From(name, description).Words {
			if !strings.Contains(said, word) {
				t.Errorf("the skill never says %q", word)
			}
		}
	})
}
