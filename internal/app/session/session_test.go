package session

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"skillbench/internal/base/rule"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

const (
	notesFile    = "notes/SKILL.md"
	withoutFront = "This file has no frontmatter.\n"
)

// notesSession returns a loaded session on a folder that holds one skill, notes.
func notesSession(t *testing.T) (session *Session, dir string) {
	dir = testkit.Dir(t, map[string]string{notesFile: testkit.Skill("notes", "Saved.")})
	session = New(Options{
		Layers: layers.Options{Dir: dir, Home: t.TempDir(), Projects: []string{dir}},
		Getenv: func(string) string { return "" },
	})
	_, err := session.Load()
	testkit.Must(t, err)
	return session, dir
}

func notesBody(t *testing.T, s *layers.Snapshot) string {
	contents, err := s.Entry("notes").Skill.Contents()
	testkit.Must(t, err)
	return contents.Body
}

func lacksFrontmatter(found []model.Diagnostic) bool {
	isMissing := func(d model.Diagnostic) bool { return rule.ID(d.Rule) == rule.FrontmatterMissing }
	return slices.ContainsFunc(found, isMissing)
}

func TestAnUnsavedBufferLiesOverTheFilesUntilItIsDropped(t *testing.T) {
	session, dir := notesSession(t)
	expect := func(when string, s *layers.Snapshot, want string) {
		t.Helper()
		if got := notesBody(t, s); got != want {
			t.Errorf("%s, the body is %q, want %q", when, got, want)
		}
	}
	buffer, err := session.Open(filepath.Join(dir, notesFile))
	testkit.Must(t, err)
	buffer.Data = []byte(testkit.Skill("notes", "Typed."))

	report := session.CheckBuffer(buffer, nil)
	expect("in the report", report.Snapshot, "Typed.")
	expect("after a check alone", session.Snapshot(), "Saved.")

	session.SetUnsaved(buffer.Path, report.Skill)
	session.Reload()
	expect("with the buffer", session.Snapshot(), "Typed.")
	expect("in the saved files", session.Saved(), "Saved.")

	session.SetUnsaved(buffer.Path, nil)
	expect("without the buffer", session.Snapshot(), "Saved.")
}

func TestEachKindOfBufferIsCheckedBeforeItIsSaved(t *testing.T) {
	session, dir := notesSession(t)
	for path, typed := range map[string]struct {
		text string
		rule rule.ID
	}{
		notesFile:                    {testkit.Skill("notes", "Use the `plan-week` skill."), rule.CallMissing},
		"notes/references/style.md":  {"See [more](references/gone.md).", rule.LinkDead},
		"notes/evals/evals.json":     {"{", rule.EvalFile},
		".claude-plugin/plugin.json": {`{"name": "kit", "skills": "./gone"}`, rule.PluginPath},
	} {
		buffer, _ := session.Open(filepath.Join(dir, path)) // Only the skill's own file exists yet.
		buffer.Data = []byte(typed.text)
		found := session.CheckBuffer(buffer, nil).Findings
		if !slices.ContainsFunc(found, func(d model.Diagnostic) bool { return typed.rule.Is(d.Rule) }) {
			t.Errorf("%s has the findings %v, want %s", path, found, typed.rule)
		}
	}
}

func TestLintCatchesUpWithEveryReloadSinceItsLastCall(t *testing.T) {
	session, dir := notesSession(t)
	if lacksFrontmatter(session.Lint()) {
		t.Fatal("the sound skill is reported")
	}
	testkit.Write(t, dir, map[string]string{notesFile: withoutFront})
	session.Reload(filepath.Join(dir, notesFile))
	testkit.Write(t, dir, map[string]string{"other/SKILL.md": testkit.Skill("other", "Other.")})
	session.Reload(filepath.Join(dir, "other", "SKILL.md"))
	if !lacksFrontmatter(session.Lint()) {
		t.Error("the first of two changes is not linted")
	}
}

func TestASurveyIsSharedUntilTheFilesAreReadAgain(t *testing.T) {
	session, dir := notesSession(t)
	first := session.Survey()()
	if session.Survey()() != first {
		t.Error("the survey is taken twice")
	}
	session.Reload(filepath.Join(dir, notesFile))
	if session.Survey()() == first {
		t.Error("the survey outlives a reload")
	}
}

func TestTheWatchFeedsTheSessionAndEndsWithItsContext(t *testing.T) {
	session, dir := notesSession(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	updates := session.Watch(ctx)
	<-updates
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for range updates {
		}
	}()

	testkit.Write(t, dir, map[string]string{notesFile: withoutFront})
	testkit.Eventually(t, func() string {
		if !lacksFrontmatter(session.Lint()) {
			return "the saved file is not linted"
		}
		return ""
	})
	cancel()
	<-ended
}
