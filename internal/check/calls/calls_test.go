package calls_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/calls"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// kit loads a plugin named kit, with a few skills and a subagent.
func kit(t *testing.T) *layers.Snapshot {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{
		".git/HEAD":                  "ref: refs/heads/main\n",
		".claude-plugin/plugin.json": `{"name": "kit"}`,
		"agents/log-reader.md":       "Reads logs.\n",
	}
	for _, name := range []string{"caller", "fix-failing-checks", "pricing", "ship", "kt-plan", "write-notes"} {
		files["skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\ndescription: Does it.\n---\nBody.\n"
	}
	for name, text := range files {
		testkit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	s, err := layers.Load(layers.Options{Dir: dir, Home: t.TempDir(), NoBundled: true})
	testkit.Must(t, err)
	return s
}

// referencesIn writes each reference as "form name", with "?meant" after a stale one.
func referencesIn(s *layers.Snapshot, text string) string {
	from := s.Entry("caller").Skill
	var written []string
	for _, r := range calls.NewResolver(s).In(from, calls.File{Path: from.Path, Text: text}) {
		one := fmt.Sprintf("%s %s", r.Form, r.Name)
		if r.To == nil {
			one += "?"
		}
		if r.To == nil && r.Meant != nil {
			one += r.Spelling()
		}
		written = append(written, one)
	}
	return strings.Join(written, ", ")
}

func TestEachFormOfCallIsFound(t *testing.T) {
	s := kit(t)
	for text, want := range map[string]string{
		"Then run /ship.":                                  "slash ship",
		"`/kit:ship now` or /skill:ship":                   "slash kit:ship, slash ship",
		"**REQUIRED:** Use kit:write-notes":                "prefixed kit:write-notes",
		"the `ship` and **`pricing`** skills":              "worded ship, worded pricing",
		"Skills: `ship`, `pricing`":                        "worded ship, worded pricing",
		"**Skills used**: `ship`, `pricing`":               "worded ship, worded pricing",
		"invoke the write-notes skill":                     "worded write-notes",
		`Skill(ship), Skill({skill: "kit:pricing"})`:       "tool ship, tool kit:pricing",
		`Call the Skill tool with "ship"`:                  "worded ship",
		"[a](../ship/SKILL.md#x) [b](../pricing/ref/a.md)": "link ship, link pricing",
		"Read skills/ship/SKILL.md.":                       "link ship",
		"## Related skills\n\n- **ship**: ships\n":         "listed ship",
		"---\nrelated-skills: ship, pricing\n---\n":        "key ship, key pricing",
		"For prices, see pricing.":                         "mention pricing",
		"`kt-plan` hands over to `ship`, or $write-notes":  "mention kt-plan, mention ship, mention write-notes",
		"```\n/ship --fast\n```\n":                         "slash ship",
		"请运行/ship命令":                                       "slash ship",
	} {
		if got := referencesIn(s, text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestStaleCallsNameTheLikelySkill(t *testing.T) {
	s := kit(t)
	for text, want := range map[string]string{
		"use the `fix-flaky-checks` skill":                 "worded fix-flaky-checks?fix-failing-checks",
		"use the `deploy` skill":                           "worded deploy?",
		"Run /write-note first.":                           "slash write-note?write-notes",
		"Afterwards, /fix-flaky-checks.":                   "slash fix-flaky-checks?fix-failing-checks",
		"Skill(shpi)":                                      "tool shpi?ship",
		"See old:write-notes":                              "prefixed old:write-notes?kit:write-notes",
		"Use `old:ship`":                                   "prefixed old:ship?kit:ship",
		"Run /kt:plan":                                     "slash kt:plan?kt-plan",
		"See kit:gone-away":                                "prefixed kit:gone-away?",
		"## Related skills\n- **ship**: a\n- **ads**: b\n": "listed ship, listed ads?",
	} {
		if got := referencesIn(s, text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLookalikesAreNoCalls(t *testing.T) {
	s := kit(t)
	for _, text := range []string{
		"Look in /tmp, /usr/bin, ./ship, a/ship, ~/ship, /ship/it and /ship.html.",
		"GET /ship, `POST /write-note`, the /pricing page, https://example.com/ship, [prices](/pricing)",
		"The site has /about-us, /pricing, /contact and /blog.",
		"Run /clear, use /compact, then run `/security-review`.",
		"Run `git push`, `npm-run-all`, `npm run test:ship` and `cd /ship`.",
		"```sh\nls /ship\ncurl /write-note\n```\n",
		"Pass mode:ship at 10:30, with `og:title` and other:unknown-name.",
		"Dispatch kit:log-reader, and watch `kit:requests_total` and `kit:state:phases`.",
		"It is `false` and the skill was not used.",
		"Use the `pdf-tools` skill if it is installed. Name it as in /my-skill, or run /skill-name.",
		"We ship it. Set `pricing` to zero. Skill(s) help. This is a **new** skill.",
	} {
		if got := referencesIn(s, text); got != "" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("é /ship\n```\nSkill(a:b)\n```\n## Related skills\n- `a-b` skill: [x](../a/SKILL.md) /skill:a")
	f.Add("Skill(skill")
	f.Fuzz(func(t *testing.T, text string) {
		found := calls.Find(text)
		for _, call := range found {
			if text[call.Start:call.End] != call.Name || call.Line != 1+strings.Count(text[:call.Start], "\n") {
				t.Fatalf("%+v is not at its place", call)
			}
		}
		if !slices.IsSortedFunc(found, func(a, b calls.Call) int { return a.Start - b.Start }) {
			t.Fatalf("%+v are out of order", found)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	paragraph := "## Check the build\n\nRead `docs/build.md` and look for a broken link: see https://example.com/a.\n" +
		"Keep the steps in order, and write down what each of them has changed in the working tree.\n\n"
	text := strings.Repeat(strings.Repeat(paragraph, 10)+"Then run /ship, or use the `write-notes` skill.\n", 5)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		calls.Find(text)
	}
}
