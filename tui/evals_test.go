package tui

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

const (
	notesFile    = "skills/notes/SKILL.md"
	triggersFile = "skills/notes/evals/trigger_evals.json"
	outputsFile  = "skills/notes/evals/evals.json"
	notesCases   = `[
  {"query": "Write the release notes", "should_trigger": true, "by": "me"},
  {"query": "Draft a post on the changelog", "should_trigger": true},
  {"query": "Write a blog post", "should_trigger": false}
]
`
	notesOutputs = `{"skill_name": "notes", "evals": [
  {"id": 1, "prompt": "Sum up this release:\nfix login", "assertions": ["Names the fix", {"contains": "Fixed"}]}
]}
`
)

func described(name, description string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s BODY\n", name, description, strings.ToUpper(name))
}

func withEvals(t *testing.T) *driver {
	return startWithHome(t, testkit.Repository(t, map[string]string{
		notesFile:              described("notes", "Writes release notes."),
		"skills/blog/SKILL.md": described("blog", "Drafts blog posts. Not for release notes."),
		triggersFile:           notesCases,
		outputsFile:            notesOutputs,
	}), t.TempDir(), 80, 24)
}

// scripted loads notes for a release and blog for all else, writes better with the skill, and judges by that.
func scripted(body string) testkit.Said {
	has := func(text string) bool { return strings.Contains(body, text) }
	switch {
	case has("Assertion:") && has("Fixed the login"):
		return testkit.Said{Text: `{"passed": true, "evidence": "It says that the login is fixed."}`}
	case has("Assertion:"):
		return testkit.Said{Text: `{"passed": false, "evidence": "No fix is named."}`}
	case has("load_skill") && has("BLOG BODY"):
		return testkit.Said{Text: "Done."}
	case has("load_skill") && (has("the release") || has("this release")):
		return testkit.Said{Tool: "load_skill", Arguments: `{"name":"notes"}`}
	case has("load_skill"):
		return testkit.Said{Tool: "load_skill", Arguments: `{"name":"blog"}`}
	case has("NOTES BODY"):
		return testkit.Said{Text: "## Fixed\n\nFixed the login, which failed for long names."}
	}
	return testkit.Said{Text: "Some things \x1b[2J changed."}
}

// onModel opens the Evals tab with a model chosen.
func (d *driver) onModel(answer func(body string) testkit.Said) *testkit.Model {
	server := testkit.NewModelThat(d.t, func(_ int, body string) testkit.Said { return answer(body) })
	maps.Copy(d.env, testkit.Env(server.URL))
	d.press("7 m space tab").typed("m").press("ctrl+s")
	return server
}

func (d *driver) wrote(name, want string) {
	d.t.Helper()
	if got := testkit.Read(d.t, filepath.Join(d.dir, name)); got != want {
		d.t.Fatalf("%s holds\n%s\nwant\n%s", name, got, want)
	}
}

func TestEvalsShowsTheWordMatchAtOnce(t *testing.T) {
	d := withEvals(t).press("7 j tab j")
	d.golden("evals-80x24")
	d.press("]").shows("blog takes 1 from notes", "Draft a post on the changelog")
	d.write(map[string]string{notesFile: described("notes", "Writes release notes, or drafts a changelog post.")})
	d.shows("No skill takes a test request of notes")
	d.press("[").write(map[string]string{triggersFile: "[\n{\"query\": \"x\"\n"}).shows("! trigger_evals.json:", "Sum up this")
	d.write(map[string]string{triggersFile: "[]"}).write(map[string]string{triggersFile: "["}).shows("! trigger_evals.json:")
	d.press("g").shows("broken eval file", "line ").press("enter").shows("7 Evals✎", "1 [")
	start(t, map[string]string{file: skill("a", "")}).press("7").golden("evals-empty-80x24")
}

func TestEvalsRanksARequestOnEachKeyAndSavesIt(t *testing.T) {
	d := withEvals(t).press("7 /").typed("drafting").shows("› 1  blog").hides("notes  ")
	d.typed(" release notes").golden("evals-try-80x24")
	d.shows("› 1  notes").press("enter").shows("New case").press("ctrl+s").shows("saved the case in", "› ✓ #1    drafting release")
	const added = "false},\n  {\"query\": \"drafting release notes\", \"should_trigger\": true}\n]"
	d.wrote(triggersFile, strings.Replace(notesCases, "false}\n]", added, 1))
	d.press("/ ctrl+u").typed("zzz").shows("No skill's name or description has a word")
}

func TestATriedRequestBelongsToTheSelectedSkill(t *testing.T) {
	d := withEvals(t).press("7 j /").typed("drafting").shows("1  blog", "› -  notes", "does not match this request")
	d.typed(" blog release").shows("› 2  notes").press("up enter").shows("New case").press("ctrl+s")
	const added = "false},\n  {\"query\": \"drafting blog release\", \"should_trigger\": true}\n]"
	d.wrote(triggersFile, strings.Replace(notesCases, "false}\n]", added, 1))
}

func TestEvalsFollowsTheChosenAgentsCatalog(t *testing.T) {
	d := withEvals(t).write(map[string]string{
		"skills/hand/SKILL.md": skill("hand", "", "disable-model-invocation: true"),
	})
	d.press("7 /").typed("hand").shows("› 1  hand", "among 3 skills")
	d.press("f4").shows("of Claude Code", "as if installed", "No skill's name").press("esc").shows("✓ #1")
}

func TestEvalsEditsAndRemovesCasesInPlace(t *testing.T) {
	d := withEvals(t).press("7 j tab e").typed(" now").press("tab space ctrl+s").shows("not: Write the release notes now")
	edited := strings.Replace(notesCases, `notes", "should_trigger": true`, `notes now", "should_trigger": false`, 1)
	d.wrote(triggersFile, edited)
	d.press("j d enter").wrote(triggersFile, edited)
	d.press("d y").hides("Draft a post").wrote(triggersFile,
		strings.Replace(edited, "  {\"query\": \"Draft a post on the changelog\", \"should_trigger\": true},\n", "", 1))

	d.press("G e").shows("release:↵fix login", "contains: Fixed").typed("!").press("tab tab tab tab tab").typed("regex: (")
	d.press("ctrl+s").shows("not a regular expression").typed("a)").press("ctrl+s").hides("Edit a case")
	want := strings.NewReplacer("login", "login!", `"Fixed"}`, `"Fixed"}, {"type": "regex", "value": "(a)"}`)
	d.wrote(outputsFile, want.Replace(notesOutputs))

	d.press("f").typed("blog").press("enter").shows("blog has no test cases").press("a o").typed("Post it").press("ctrl+s")
	d.shows("blog · output case 1", "Post it")
}

func TestEvalsKeepsWhatWasTypedIfTheCaseCannotBeSaved(t *testing.T) {
	d := withEvals(t).press("7 j tab e").typed(" today")
	testkit.Write(t, d.dir, map[string]string{triggersFile: "[]"})
	d.press("ctrl+s").shows("has changed on disk", "Write the release notes today").wrote(triggersFile, "[]")
}

func TestEvalsRunsOnlyOnAKeyAndMarksStaleResults(t *testing.T) {
	d := withEvals(t)
	server := d.onModel(scripted)
	d.shows("5 not run").press("j R").golden("evals-offer-80x24")
	if d.press("enter"); len(server.Bodies()) > 0 {
		t.Fatal("the model was called before the user agreed")
	}
	d.press("R y").shows("4 passed · 1 failed", "✓ 3/3", "✗ 0/3")
	calls := len(server.Bodies())
	d.press("tab G enter").golden("evals-outputs-80x24")
	d.press("G").shows("[2J changed", "Fixed the login").press("esc").resize(160, 45).golden("evals-160x45")
	d.resize(80, 24).press("]").shows("On ", "blog takes 1 from notes").press("]").shows("outputs · too few runs to tell")
	d.press("R").hides("Everything that has no result yet").shows("Everything afresh").press("esc")

	later := startWithHome(t, d.dir, d.env["HOME"], 80, 24)
	maps.Copy(later.env, d.env)
	later.press("7 m space tab").typed("m").press("ctrl+s").shows("4 passed · 1 failed")
	later.write(map[string]string{notesFile: described("notes", "Writes the notes of a release.")})
	later.shows("5 stale", "stale, from before a change: passed").hides("4 passed")
	if len(server.Bodies()) != calls {
		t.Error("looking at the results called the model")
	}
	later.press("tab R c").shows("1 passed · 4 stale")
}

func TestEvalsShowsAFailedCallAsAnError(t *testing.T) {
	d := withEvals(t)
	d.onModel(func(string) testkit.Said { return testkit.Said{Status: 400, Text: "no such model"} })
	d.press("R t").shows("! error", "4 errors", "answered 400").hides("✗ 0/3")
}

func TestEvalsShowsProgressAndCancels(t *testing.T) {
	d := withEvals(t)
	d.onModel(func(body string) testkit.Said {
		if strings.Contains(body, "the release") {
			return scripted(body)
		}
		return testkit.Said{Hang: true}
	})
	// The driver would wait for the end of the run, so its commands are run one by one.
	_, next := d.press("R").m.Update(keyOf("t"))
	for !strings.Contains(d.screen(), "3 of 12 steps") {
		_, next = d.m.Update(next())
	}
	d.shows("esc cancels", "✓ 3/3").press("R").shows("a run is under way").press("esc")
	d.drain(next)
	d.shows("interrupted", "✓ 3/3", "1 passed").press("R").shows("3 steps, not paid for again")
}

func TestEvalsComparesWithTheSavedFileAndWithARevision(t *testing.T) {
	d := withEvals(t).press("j e down down end").typed(" Drafts a changelog post.").press("alt+7 j").shows("✓ #1▲")
	d.press("[").shows("The unsaved edit", "3/4, 75% (30–95%)", "4/4, 100%", "too few runs to tell", "▲ Draft a post")
	d.golden("evals-compare-80x24")
	d.press("1 ctrl+s alt+7").shows("Did a change help?")
	d.press("b ctrl+u").typed("nope").press("enter").shows("nope", "Did a change help?")
	d.press("b enter").shows("Now against", "3/4, 75%", "▲ Draft a post")
}

func TestTheEditorRanksTestRequestsOnEachKey(t *testing.T) {
	d := withEvals(t).press("j e down down end").shows("3 of 4 pass", "✗ none", "blog", "Draft, post")
	d.golden("editor-requests-80x24")
	d.typed(" Drafts a changelog pos").shows("✗ #2").typed("t").shows("4 of 4 pass, 3 as saved", "✓ #1 ▲")
	d.press("ctrl+end").hides("Word match").shows("word match 4/4")
	d.write(map[string]string{triggersFile: "[]"}).shows("word match 1/1")
}

func TestEvalsWithTheMouse(t *testing.T) {
	d := withEvals(t).click("7 Evals").click("Write a blog").shows("notes · should not trigger")
	d.click("Rivals").shows("blog takes 1").click("Cases").click("blog  ").shows("blog has no test cases")
	d.click("Press /").typed("blog").shows("› 1  blog")
}
