package cost_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/check/cost"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

const (
	preamble = "Before you begin, check that the working tree is clean and that the tests pass on it."
	closing  = "When you are done, write down what you changed and what is left for the next person."
)

func skillsWith(bodies ...string) []*model.Skill {
	var skills []*model.Skill
	for i, body := range bodies {
		name := fmt.Sprint("s", i)
		skills = append(skills, model.Parse(model.Source{Path: "/none/" + name + ".md", AtRoot: true},
			[]byte(testkit.Skill(name, body))))
	}
	return skills
}

func TestEachKindOfCost(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"aa/SKILL.md":         "---\nname: aa\ndescription: " + strings.Repeat("d", 33) + "\n---\n\n" + strings.Repeat("b", 400),
		"aa/references/x.md":  strings.Repeat("abc\r\n", 20),
		"aa/assets/logo.png":  "\x89PNG\x00\x00\x00" + strings.Repeat("x", 4000),
		"aa/evals/evals.json": strings.Repeat(" ", 400),
		"nested/SKILL.md":     testkit.Skill("nested", "Deploy.", "metadata: {disable-model-invocation: true}"),
		"manual/SKILL.md":     testkit.Skill("manual", "Deploy.", "disable-model-invocation: true"),
	})
	snapshot, err := layers.Load(layers.Options{Path: dir, NoBundled: true, Home: t.TempDir()})
	testkit.Must(t, err)
	got := cost.Measure(query.Invocable(snapshot)).Skills
	if want := (cost.Tokens{Catalog: 10, Body: 100, Resources: 20}); got[0].Tokens != want {
		t.Errorf("aa costs %+v, want %+v", got[0].Tokens, want)
	}
	if got[1].Catalog != 0 {
		t.Errorf("a skill that only the user invokes costs %d tokens in the catalog", got[1].Catalog)
	}
	if got[2].Catalog == 0 {
		t.Error("a key below metadata, which no agent reads, takes the skill out of the catalog")
	}
}

func TestParagraphsThatGoTogetherAreOnePassage(t *testing.T) {
	shared := "## Start\n\n" + preamble
	rewrapped := strings.Replace(shared, " and ", "\n  and ", 1)
	measured := cost.Measure(skillsWith(
		shared+"\n\nOne.\n\n## Notes\n\n"+closing,
		"Two.\n\n"+rewrapped+"\n\n## Notes\n\nMine.\n\n"+closing,
		shared+"\n\n## Notes",
	))
	if len(measured.Passages) != 1 {
		t.Fatalf("got %+v, want one passage: a heading is too short, and two skills are not many", measured.Passages)
	}
	got := measured.Passages[0]
	if got.Text != shared || !slices.Equal(got.Skills, []string{"s0", "s1", "s2"}) {
		t.Errorf("got %+v", got)
	}
	if got.Places[1].Line != got.Places[0].Line+2 {
		t.Errorf("the places are %+v", got.Places)
	}
	if measured.Skills[0].Repeated != got.Tokens {
		t.Errorf("s0 repeats %d tokens, want %d", measured.Skills[0].Repeated, got.Tokens)
	}
}

func TestEveryPassageIsInEachOfItsSkills(t *testing.T) {
	paragraphs := []string{preamble, closing, preamble + " Twice.", "## Notes"}
	rapid.Check(t, func(t *rapid.T) {
		var bodies []string
		for range rapid.IntRange(1, 6).Draw(t, "skills") {
			order := rapid.Permutation(paragraphs).Draw(t, "order")
			bodies = append(bodies, strings.Join(order[:rapid.IntRange(1, 4).Draw(t, "length")], "\n\n"))
		}
		measured := cost.Measure(skillsWith(bodies...))
		for _, passage := range measured.Passages {
			for _, name := range passage.Skills {
				if !strings.Contains(bodies[name[1]-'0'], passage.Text) || len(passage.Skills) < cost.FewestSkills {
					t.Fatalf("%+v is wrong for %s", passage, name)
				}
			}
		}
		holders := slices.DeleteFunc(slices.Clone(bodies), func(body string) bool { return !strings.Contains(body, closing) })
		isFound := slices.ContainsFunc(measured.Passages, func(p cost.Passage) bool { return strings.Contains(p.Text, closing) })
		if isFound != (len(holders) >= cost.FewestSkills) {
			t.Fatalf("%d skills have the closing paragraph, and found is %v", len(holders), isFound)
		}
	})
}
