package preview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

func smallCatalog(t *testing.T) *layers.Snapshot {
	dir := testkit.Dir(t, map[string]string{
		"PROTOCOL.md":     testkit.Skill("sip", "Share the work.", "domain: protocol"),
		"writer/SKILL.md": testkit.Skill("writer", "Write warmly. $1 {{kept}}", "domain: voice", "yields_to: [process]"),
		"steps/SKILL.md":  testkit.Skill("steps", "Use three sections.", "domain: process"),
		"looks/SKILL.md":  testkit.Skill("looks", "Mind the contrast.", "domain: craft", "yields_to: [voice]"),
		"short/SKILL.md":  testkit.Skill("short", "Be brief.", "domain: density"),
	})
	snapshot, err := layers.Load(layers.Options{Path: dir, NoBundled: true})
	testkit.Must(t, err)
	return snapshot
}

func requests(catalog sip.Catalog, text string, options preview.Options) []preview.Request {
	plan, err := sip.Compose(text, catalog)
	if err != nil {
		panic(err)
	}
	all, err := preview.Requests(plan, options)
	if err != nil {
		panic(err)
	}
	return all
}

func TestTheBytesOfATwoStageComposition(t *testing.T) {
	var out strings.Builder
	for i, r := range requests(smallCatalog(t), "/writer casual + /steps + /looks | /short lite", preview.Options{Input: "The notes."}) {
		for _, block := range r.SystemBlocks() {
			fmt.Fprintf(&out, "<stage %d system>%s</>\n", i+1, block)
		}
		fmt.Fprintf(&out, "<stage %d user>%s</>\n", i+1, r.UserMessage())
	}
	testkit.Golden(t, "two-stages.txt", out.String())
}

func TestOneSkillHasNoProtocolAndNoDirective(t *testing.T) {
	r := requests(smallCatalog(t), "/sho", preview.Options{})[0]
	if !slices.Equal(r.SystemBlocks(), []string{"[Skill: short]\nDoes short work. Use when asked.\n\nBe brief."}) || r.UserMessage() != "/short" {
		t.Errorf("got %q and %q", r.SystemBlocks(), r.UserMessage())
	}
}

func TestArgumentsNeverChangeTheSystemBlocks(t *testing.T) {
	catalog := smallCatalog(t)
	bare := requests(catalog, "/writer + /looks? | /short", preview.Options{})
	rapid.Check(t, func(t *rapid.T) {
		arg := func() string { return rapid.StringMatching(`[\w ${}.é]{0,12}`).Draw(t, "argument") }
		text := fmt.Sprintf("/writer %s + /looks? %s | /short %s", arg(), arg(), arg())
		for i, r := range requests(catalog, text, preview.Options{Input: rapid.String().Draw(t, "input")}) {
			if !slices.Equal(r.SystemBlocks(), bare[i].SystemBlocks()) {
				t.Fatalf("%q changed stage %d", text, i+1)
			}
		}
	})
}

func TestSegmentsKnowTheirLines(t *testing.T) {
	text, err := preview.Skill(smallCatalog(t).Entry("short").Skill, preview.SystemForm, nil)
	testkit.Must(t, err)
	var got []string
	for _, segment := range text {
		got = append(got, fmt.Sprint(segment.Origin, segment.Line))
	}
	if want := "generated0 file3 generated0 file7"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func Example() {
	skill := model.Parse(model.Source{Path: "/skills/hello/SKILL.md"}, []byte("---\nname: hello\ndescription: Greets.\n---\n\nSay hello.\n"))
	for _, form := range []preview.Form{preview.SystemForm, preview.BodyForm} {
		text, err := preview.Skill(skill, form, nil)
		if err != nil {
			panic(err)
		}
		fmt.Printf("%q\n", text)
	}
	// Output:
	// "[Skill: hello]\nGreets.\n\nSay hello."
	// "[Skill: hello]\nSay hello."
}
