package layers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

const subagent = "---\nname: rater\ndescription: Rates risks.\n---\nRate it.\n"

func documents(s *layers.Snapshot) string {
	var found []string
	for _, c := range s.Documents() {
		found = append(found, c.Skill.FileKind().Name+" "+c.Skill.FullName())
	}
	return strings.Join(found, ", ")
}

func wantDocuments(t *testing.T, s *layers.Snapshot, want string) {
	t.Helper()
	if got := documents(s); got != want {
		t.Errorf("the documents are\n%s\nwant\n%s", got, want)
	}
}

func loadBesideHome(t *testing.T, tree files) (s *layers.Snapshot, project string) {
	t.Helper()
	tree["project/.git/HEAD"] = "ref: refs/heads/main\n"
	dir := testkit.Dir(t, tree)
	project = filepath.Join(dir, "project")
	return load(t, layers.Options{Dir: project, Home: filepath.Join(dir, "home"), NoBundled: true}), project
}

func TestDocumentsAreFoundAndClaimNoName(t *testing.T) {
	s, _ := loadBesideHome(t, files{
		"outside.md":                             "A stranger's checkout must not bring this in.\n",
		"home/.claude/CLAUDE.md":                 "Be brief.\n",
		"home/.codex/agents/a.toml":              "name = \"scout\"\n",
		"project/.gitignore":                     "CLAUDE.local.md\n.claude\n",
		"project/CLAUDE.local.md":                "See @docs/a.md, `@docs/code.md` and @../outside.md.\n",
		"project/docs/a.md":                      "@b.md\n",
		"project/docs/b.md":                      "@a.md\n",
		"project/docs/code.md":                   "Not imported.\n",
		"project/pkg/AGENTS.md":                  "Inner.\n",
		"project/testdata/x/AGENTS.md":           "A fixture.\n",
		"project/.claude/rules/go/r.md":          "A rule.\n",
		"project/.claude/agents/file.md":         subagent,
		"project/kit/.claude-plugin/plugin.json": plugin("kit"),
		"project/kit/agents/reader.md":           "Read.\n",
		"project/skills/own/SKILL.md":            testkit.Skill("own", "Work."),
		"project/skills/own/AGENTS.md":           "A resource.\n",
	})
	wantDocuments(t, s, "instructions .claude/rules/go/r.md, instructions CLAUDE.local.md, instructions docs/a.md, "+
		"instructions docs/b.md, instructions pkg/AGENTS.md, instructions ~/.claude/CLAUDE.md, "+
		"subagent rater, subagent kit:reader, subagent scout")
	if got := strings.Join(names(s), " "); got != "own" {
		t.Errorf("the names are %s", got)
	}
}

func TestALinkedDocumentCountsOnceAndNeverLeadsOut(t *testing.T) {
	testkit.NeedLinks(t)
	s, project := loadBesideHome(t, files{"project/CLAUDE.md": "Rules.\n", "secret": "Private.\n"})
	testkit.Symlink(t, "CLAUDE.md", filepath.Join(project, "AGENTS.md"))
	testkit.Symlink(t, "../secret", filepath.Join(project, "GEMINI.md"))
	s = s.Reload()
	wantDocuments(t, s, "instructions CLAUDE.md")
	if _, isDocument := s.Document(filepath.Join(project, "AGENTS.md")); !isDocument {
		t.Error("the link leads to no document")
	}
}

func TestDocumentsFollowFilesBuffersAndRevisions(t *testing.T) {
	s, project := loadBesideHome(t, files{"project/AGENTS.md": "Rules.\n", "project/more.md": "More.\n"})
	saved := s.Documents()[0].Skill

	edited := s.With(model.Parse(saved.Source, []byte("@more.md\n")))
	wantDocuments(t, edited, "instructions AGENTS.md, instructions more.md")
	wantDocuments(t, s, "instructions AGENTS.md")

	past := fstest.MapFS{"GEMINI.md": {Data: []byte("Old.\n")}}
	then := s.At(layers.Revision{Dir: project, Files: past}, saved.Path, filepath.Join(project, "GEMINI.md"))
	wantDocuments(t, then, "instructions GEMINI.md")

	testkit.Write(t, project, files{".claude/agents/a.md": subagent})
	next := s.Reload(filepath.Join(project, ".claude"))
	wantDocuments(t, next, "instructions AGENTS.md, subagent rater")
	if changes := next.ChangesSince(s); len(changes) != 1 || next.Documents()[0].Skill != saved {
		t.Errorf("the changes are %v, or the unchanged document has a new value", changes)
	}
	testkit.Must(t, os.Remove(saved.Path))
	wantDocuments(t, next.Reload(saved.Path), "subagent rater")
}

func TestTheWatchSeesDocuments(t *testing.T) {
	s, project := loadBesideHome(t, files{"project/pkg/main.go": "package main\n", "project/CLAUDE.md": "@later.md\n"})
	updates := layers.Watch(t.Context(), s, 0).Updates()
	<-updates
	for _, file := range []string{"later.md", "pkg/AGENTS.md", ".claude/rules/a.md", ".claude/rules/.b.md"} {
		testkit.Write(t, project, files{file: "Rules.\n"})
		testkit.Eventually(t, func() string {
			select {
			case update := <-updates:
				s = update.Snapshot
			default:
			}
			if !strings.Contains(documents(s), file) {
				return "there is no " + file + " among " + documents(s)
			}
			return ""
		})
	}
}
