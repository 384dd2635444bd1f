package rename_test

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/rename"
	"skillbench/layers"
)

func skill(name, body string) string {
	return "---\nname: " + name + "\ndescription: Does it.\n---\n" + body
}

func utf16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

// filesIn reads a folder in the form that testkit.Dir takes.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testkit.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		relative, _ := paths.Within(dir, path)
		if target, err := os.Readlink(path); err == nil {
			files[filepath.ToSlash(relative)] = "-> " + target
		} else if !entry.IsDir() {
			files[filepath.ToSlash(relative)] = testkit.Read(t, path)
		}
		return err
	}))
	return files
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := filesIn(t, dir)
	for name, text := range want {
		if got[name] != text {
			t.Errorf("%s holds %q, want %q", name, got[name], text)
		}
	}
	if len(got) != len(want) {
		t.Errorf("there are %d files, want %d", len(got), len(want))
	}
}

func historyIn(t *testing.T, home string) rename.History {
	t.Helper()
	history := rename.UsersHistory(func(name string) string { return map[string]string{"HOME": home}[name] })
	return history
}

func plan(t *testing.T, dir, name string, request rename.Request) *rename.Plan {
	t.Helper()
	s, err := layers.Load(layers.Options{Dir: dir, Home: t.TempDir(), NoBundled: true})
	testkit.Must(t, err)
	found, _, err := s.Find(name)
	testkit.Must(t, err)
	request.Entry = s.Entry(found.Name)
	made, err := rename.Make(s, request)
	testkit.Must(t, err)
	return made
}

// roundTrip renames review to audit and back.
func roundTrip(t *testing.T, name string, tree func(name string) map[string]string) {
	t.Helper()
	dir, history := testkit.Dir(t, tree("review")), historyIn(t, t.TempDir())
	testkit.Must(t, history.Apply(plan(t, dir, name, rename.Request{New: "audit"}), time.Now()))
	expectFiles(t, dir, tree("audit"))
	_, err := history.Undo([]string{dir})
	testkit.Must(t, err)
	expectFiles(t, dir, tree("review"))
}

// template makes trees in which § stands for the name, wherever that has to change.
func template(files map[string]string) func(name string) map[string]string {
	return func(name string) map[string]string {
		tree := map[string]string{".git/HEAD": "ref: refs/heads/main\n"}
		for path, text := range files {
			tree[strings.ReplaceAll(path, "§", name)] = strings.ReplaceAll(text, "§", name)
		}
		return tree
	}
}

func TestOnlyTheMeantNamesChange(t *testing.T) {
	roundTrip(t, "review", template(map[string]string{
		".claude-plugin/plugin.json": `{"name": "kit", "keywords": ["review"], "skills": ["./skills/§"]}`,
		"skills/§/SKILL.md":          skill(`"§"  # the name`, "Type /§ to review the code.\n"),
		"skills/§/SKILL.md.tmpl":     skill("§", ""),
		"skills/§/run.sh":            "git review; cat \"$ROOT/skills/§/notes.md\"\n",
		"skills/§/evals/evals.json":  `{"skill_name":"§","evals":[{"prompt":"/§ it\n/kit:§, then review it"}]}`,
		"skills/ship/SKILL.md": skill("ship", "Use the `§` skill, Skill(kit:§) or [§](../§/SKILL.md).\n"+
			"After a review, GET /review, see review-notes, docs/review/a.md and https://example.com/skills/review/a.\n"),
		"skills/review-notes/SKILL.md": skill("review-notes", ""),
		"docs/review/a.md":             "The site has /review.\n",
		"agents/checker.md":            "---\nskills: [ship, §]\n---\n",
		"README.md":                    "- [§](skills/§/)\n",
		"CHANGELOG.md":                 "Added the `review` skill in skills/review/.\n",
	}))
}

func TestLinksAndMirrorsFollow(t *testing.T) {
	roundTrip(t, "review", template(map[string]string{
		".gitignore":                ".claude\n",
		"skills/§/SKILL.md":         skill("§", "Body.\n"),
		"skills/§/notes.md":         "Notes.\n",
		".claude/skills/§":          "-> ../../skills/§",
		".gemini/skills/§/SKILL.md": "-> ../../../skills/§/SKILL.md",
		".codex/skills/§/SKILL.md":  skill("§", "Body.\n"),
		".cursor/skills":            "-> ../skills",
		"docs/notes.md":             "-> ../skills/§/notes.md",
	}))
}

func TestANamesakeInAnotherPluginKeepsItsCalls(t *testing.T) {
	roundTrip(t, "one:review", template(map[string]string{
		"one/.claude-plugin/plugin.json": `{"name": "one"}`,
		"one/skills/§/SKILL.md":          skill("§", ""),
		"one/skills/a/SKILL.md":          skill("a", "Run /§, then run /two:review.\n"),
		"two/.claude-plugin/plugin.json": `{"name": "two", "skills": ["./skills/review"]}`,
		"two/skills/review/SKILL.md":     skill("review", "Other.\n"),
		"two/skills/b/SKILL.md":          skill("b", "Run /review, then run /one:§.\n"),
	}))
}

func TestFlatSkillsCommandsAndTheManifest(t *testing.T) {
	roundTrip(t, "review", template(map[string]string{
		"skillbench.yaml":           "extensions:\n  skillbench:\n    domains:\n      §: analysis\n",
		"skillbench.skills/§.md":    skill("§", ""),
		"skillbench.skills/ship.md": skill("ship\nhandoff:\n  - to: §", "See [it](§.md).\n"),
	}))
	roundTrip(t, "git:review", template(map[string]string{
		".claude/commands/git/§.md":    "Look it over.\n",
		".claude/skills/ship/SKILL.md": skill("ship", "Run /git:§.\n"),
	}))
}

func TestEncodingsAndLineEndsStay(t *testing.T) {
	roundTrip(t, "review", func(name string) map[string]string {
		return map[string]string{
			"skills/" + name + "/SKILL.md": "\ufeff" + strings.ReplaceAll(skill(name, "Body."), "\n", "\r\n"),
			"skills/a/SKILL.md":            utf16(skill("a", "Run /"+name+".\r\nMixed.\n")),
			"skills/b/SKILL.md":            skill("b", "Caf\xe9: run /"+name+".\r"),
		}
	})
}

func TestTheRestFollowsANameThatWasEditedByHand(t *testing.T) {
	tree := template(map[string]string{
		"skills/§/SKILL.md":    skill("audit", ""),
		"skills/ship/SKILL.md": skill("ship", "Run /§.\n"),
	})
	for _, old := range []string{"", "review"} {
		dir := testkit.Dir(t, tree("review"))
		made := plan(t, dir, "audit", rename.Request{Old: old, New: "audit"})
		testkit.Must(t, historyIn(t, t.TempDir()).Apply(made, time.Now()))
		expectFiles(t, dir, tree("audit"))
	}
}

func TestACopyThatGetsItsOwnNameLeavesTheOriginalsCalls(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"skills/review/SKILL.md": skill("review", ""),
		"skills/copy/SKILL.md":   skill("audit", ""),
		"skills/ship/SKILL.md":   skill("ship", "Run /review.\n"),
	})
	made := plan(t, dir, "audit", rename.Request{Old: "review", New: "audit"})
	if len(made.Edits) != 0 || len(made.Moves) != 1 || filepath.Base(made.Moves[0].From) != "copy" {
		t.Errorf("got %+v", made)
	}
}

func TestABareMentionChangesOnlyWhenAsked(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"skills/cold-email/SKILL.md": skill("cold-email", ""),
		"skills/ads/SKILL.md":        skill("ads", "Plan a cold-email campaign.\n"),
	})
	made := plan(t, dir, "cold-email", rename.Request{New: "outreach"})
	if len(made.Edits) != 1 || len(made.Left) != 1 || !made.Left[0].IsMention || made.Left[0].Line != 5 {
		t.Errorf("got %s, and left %+v", made.Summary(), made.Left)
	}
	if made := plan(t, dir, "cold-email", rename.Request{New: "outreach", Mentions: true}); len(made.Edits) != 2 {
		t.Errorf("got %s", made.Summary())
	}
}

func TestAFileThatChangedMeanwhileStopsTheWholeStep(t *testing.T) {
	tree := template(map[string]string{"skills/§/SKILL.md": skill("§", ""), "skills/z/SKILL.md": skill("z", "Run /§.\n")})
	edited := func(dir string, files map[string]string) map[string]string {
		files = maps.Clone(files)
		files["skills/z/SKILL.md"] = skill("z", "Edited.\n")
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "skills/z/SKILL.md"), []byte(files["skills/z/SKILL.md"]), 0o644))
		return files
	}
	dir, history := testkit.Dir(t, tree("review")), historyIn(t, t.TempDir())
	made := plan(t, dir, "review", rename.Request{New: "audit"})
	want := edited(dir, tree("review"))
	if history.Apply(made, time.Now()) == nil {
		t.Error("the rename overwrote an edit")
	}
	expectFiles(t, dir, want)

	dir = testkit.Dir(t, tree("review"))
	testkit.Must(t, history.Apply(plan(t, dir, "review", rename.Request{New: "audit"}), time.Now()))
	want = edited(dir, tree("audit"))
	if _, err := history.Undo([]string{dir}); err == nil || !strings.Contains(err.Error(), "rename audit to review") {
		t.Errorf("got %v", err)
	}
	expectFiles(t, dir, want)
}

func TestARecordOfTheFirstVersionIsUndone(t *testing.T) {
	dir := paths.Real(testkit.Dir(t, map[string]string{"b/SKILL.md": "name: b", "link": "-> b"}))
	record := strings.ReplaceAll(testkit.Read(t, "testdata/record-v1.json"), "TOP", filepath.ToSlash(dir))
	home := testkit.Dir(t, map[string]string{".local/state/skillbench/renames/1.json": record})
	_, err := historyIn(t, home).Undo([]string{dir})
	testkit.Must(t, err)
	expectFiles(t, dir, map[string]string{"a/SKILL.md": "name: a", "link": "-> a"})
}

func TestARecordKeepsNothingElseOfTheSettings(t *testing.T) {
	const settings = `{"skillOverrides": {"§": "off"}, "env": {"A": "hunter2"}, "permissions": {"deny": ["Skill(§)"]}}`
	tree := template(map[string]string{"skills/§/SKILL.md": skill("§", "Look.\n"), ".claude/settings.json": settings})
	dir, home := testkit.Dir(t, tree("review")), t.TempDir()
	testkit.Must(t, historyIn(t, home).Apply(plan(t, dir, "review", rename.Request{New: "audit"}), time.Now()))
	expectFiles(t, dir, tree("audit"))
	records, _ := filepath.Glob(filepath.Join(home, ".local/state/skillbench/*/*.json"))
	if len(records) != 2 {
		t.Fatalf("the records are %v", records)
	}
	for _, record := range records {
		for _, quoted := range strings.Split(testkit.Read(t, record), `"`) {
			if kept, _ := base64.StdEncoding.DecodeString(quoted); strings.Contains(string(kept), "hunter2") {
				t.Errorf("%s keeps %s", record, kept)
			}
		}
	}
}
