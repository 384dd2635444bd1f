package bake

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/baked"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

func bakeIn(t *testing.T, dir, expression string) Skill {
	t.Helper()
	s, err := layers.Load(layers.Options{Dir: dir, Home: t.TempDir()})
	testkit.Must(t, err)
	plan, err := sip.Compose(expression, s)
	testkit.Must(t, err)
	skill, err := Make(s, Recipe{Name: "whole", Plan: plan})
	testkit.Must(t, err)
	return skill
}

func (s Skill) text(file string) string {
	for _, f := range s.Files {
		if f.Path == file {
			return string(f.Data)
		}
	}
	return ""
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func collection() map[string]string {
	return map[string]string{
		".git/HEAD": "",
		"LICENSE":   "The repository's terms.\n",
		"skills/a/SKILL.md": testkit.Skill("a", "[own](refs/x.md#top) [peer](../b/SKILL.md) [peer's](../b/refs/x.md)\n"+
			"[dead](refs/no.md) [out](../../LICENSE) [web](https://example.com/skills/a/run.sh) [form](url)\n\n"+
			"[label]: ../c/SKILL.md\n\nRun `${CLAUDE_SKILL_DIR}/run.sh $ARGUMENTS`, `.claude/skills/a/run.sh`,\n"+
			"`${CLAUDE_PLUGIN_ROOT}/skills/b/refs/x.md` and `${CLAUDE_PLUGIN_ROOT}/tool.sh`."),
		"skills/a/refs/x.md":                  "Of a. [back](../SKILL.md) [from the top](refs/x.md)\n",
		"skills/a/assets/page.md":             "[kept](docs/page.md)\n",
		"skills/a/instructions.md":            "A file of its own.\n",
		"skills/a/run.sh":                     "#!/bin/sh\necho\n",
		"skills/a/run.bat":                    "echo\n",
		"skills/a/.env":                       "KEY=1\n",
		"skills/a/refs/secrets.md":            "How to keep them.\n",
		"skills/a/inner/SKILL.md":             testkit.Skill("inner", "Inner."),
		"skills/b/SKILL.md":                   testkit.Skill("b", "Greet {{who}}.", "inputs: [{name: who, required: true}]"),
		"skills/b/refs/x.md":                  "Of b.\n",
		"skills/b/.plugin/plugin.json":        `{"name":"kit"}`,
		"skills/b/LICENSE.txt":                "Its own terms.\n",
		"skills/b/.claude-plugin/plugin.json": `{"name":"kit"}`,
	}
}

func TestSourcesKeepTheirFilesLinksAndLicences(t *testing.T) {
	dir := testkit.Dir(t, collection())
	testkit.Must(t, os.Chmod(filepath.Join(dir, "skills/a/run.sh"), 0o700))
	skill := bakeIn(t, dir, "/a | /b")
	var paths []string
	for _, f := range skill.Files {
		paths = append(paths, fmt.Sprint(modeOf(f), " ", f.Path))
	}
	if testkit.HasModes { // The golden file lists run.sh as executable.
		testkit.Golden(t, "files", strings.Join(paths, "\n")+"\n\n"+strings.Join(skill.Limits, "\n")+"\n")
	}
	contains(t, skill.text("sources/a/instructions-2.md"),
		"[own](refs/x.md#top) [peer](../b/instructions.md) [peer's](../b/refs/x.md)",
		"[dead] (not included: refs/no.md) [out] (not included: ../../LICENSE)",
		"[web](https://example.com/skills/a/run.sh) [form](url)",
		"[label]: not included: ../c/SKILL.md",
		"Run `${CLAUDE_SKILL_DIR}/run.sh $ARGUMENTS`, `run.sh`,\n`../b/refs/x.md` and",
		"in place of `${CLAUDE_SKILL_DIR}`", "`$ARGUMENTS` stands for")
	contains(t, skill.text("sources/a/refs/x.md"), "Of a. [back](../instructions-2.md) [from the top](x.md)")
	contains(t, skill.text("sources/a/assets/page.md"), "[kept](docs/page.md)")
	contains(t, skill.text("sources/b/instructions.md"), "Input who (string; required)", "Greet {{who}}.")
	contains(t, skill.text("LICENSES.md"), "(licenses/a/LICENSE)", "(sources/b/LICENSE.txt)")
}

func TestBytesDependOnNeitherThePlaceNorTheLineEnds(t *testing.T) {
	converted := collection()
	for path, text := range converted {
		converted[path] = strings.ReplaceAll(text, "\n", "\r\n")
	}
	first := bakeIn(t, testkit.Dir(t, collection()), "/a | /b")
	if second := bakeIn(t, testkit.Dir(t, converted), "/a  ->  /b"); !reflect.DeepEqual(first.Files, second.Files) {
		t.Errorf("the records are\n%s\nand\n%s", first.text(baked.RecordFile), second.text(baked.RecordFile))
	}
}

func TestACheckoutThatConvertsLineEndsIsNoEdit(t *testing.T) {
	skill := bakeIn(t, testkit.Dir(t, collection()), "/a | /b")
	dir := t.TempDir()
	for _, f := range skill.Files {
		testkit.Write(t, dir, map[string]string{f.Path: strings.ReplaceAll(string(f.Data), "\n", "\r\n")})
	}
	record, err := RecordIn(dir)
	testkit.Must(t, err)
	writing, err := skill.Into(dir, record)
	testkit.Must(t, err)
	if writing.IsNeeded() {
		t.Errorf("it would write %+v", writing.Files)
	}
	testkit.Must(t, os.Remove(filepath.Join(dir, "LICENSES.md")))
	writing, err = skill.Into(dir, record)
	testkit.Must(t, err)
	if edited := writing.Edited(); !reflect.DeepEqual(edited, []string{"LICENSES.md"}) {
		t.Errorf("the edited files are %v", edited)
	}
}

func TestTheFrontPageHasEveryKindOfDecision(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"skills/lead/SKILL.md": testkit.Skill("lead", "Lead.", "domain: process", "consults: [painter]",
			"handoff: [{to: postmortem, when: it costs $1}]"),
	})
	skill := bakeIn(t, dir, "/lead $1 !`date` + /blog casual + /compress + /caveman | /caveman ultra")
	testkit.Golden(t, "front", skill.text(skillFile))
	contains(t, skill.text("arguments/1-1.txt"), "$1 !`date`")
}

func TestNamesakesOfTwoPluginsStayApart(t *testing.T) {
	files := map[string]string{".git/HEAD": ""}
	for _, plugin := range []string{"one", "two"} {
		files[plugin+"/.claude-plugin/plugin.json"] = `{"name":"` + plugin + `"}`
		files[plugin+"/LICENSE"] = "Terms of " + plugin
		files[plugin+"/skills/review/SKILL.md"] = testkit.Skill("review", "Review as "+plugin)
	}
	skill := bakeIn(t, testkit.Dir(t, files), "/one:review + /two:review")
	for _, plugin := range []string{"one", "two"} {
		contains(t, skill.text("sources/"+plugin+"-review/instructions.md"), "Review as "+plugin)
		contains(t, skill.text("licenses/"+plugin+"-review/LICENSE"), "Terms of "+plugin)
	}
}

func TestThePluginFilesThatASourceNamesGoAlong(t *testing.T) {
	const body = "Run ${CLAUDE_PLUGIN_ROOT}/bin/go.sh. Read ${CLAUDE_PLUGIN_ROOT}/../outside.txt " +
		"and ${CLAUDE_PLUGIN_ROOT}/skills/b/SKILL.md"
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD":                      "",
		"outside.txt":                    "Not the plugin's.",
		"kit/.claude-plugin/plugin.json": `{"name":"kit"}`,
		"kit/bin/go.sh":                  ". lib.sh",
		"kit/bin/lib.sh":                 "true",
		"kit/bin/key.pem":                "Private.",
		"kit/other/unused.sh":            "false",
		"kit/skills/a/SKILL.md":          testkit.Skill("a", body),
		"kit/skills/b/SKILL.md":          testkit.Skill("b", "B."),
	})
	testkit.Write(t, dir, testkit.OptionalLinks(map[string]string{"kit/bin/link": "-> ../../outside.txt"}))
	skill := bakeIn(t, dir, "/a")
	var copied []string
	for _, f := range skill.Files {
		if file, isCopy := strings.CutPrefix(f.Path, "plugin-files/"); isCopy {
			copied = append(copied, file)
		}
	}
	if !reflect.DeepEqual(copied, []string{"a/bin/go.sh", "a/bin/lib.sh"}) {
		t.Errorf("it copied %v", copied)
	}
	contains(t, skill.text("sources/a/instructions.md"), "`../../plugin-files/a`")
	contains(t, strings.Join(skill.Limits, "\n"), "not copied: ${CLAUDE_PLUGIN_ROOT}/../outside.txt and")
}

func TestALicenceThatLinksElsewhereIsNotRead(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "skills/a/SKILL.md": testkit.Skill("a", "A.")})
	elsewhere := testkit.Dir(t, map[string]string{"LICENSE": "Private."})
	testkit.Symlink(t, filepath.Join(elsewhere, "LICENSE"), filepath.Join(dir, "LICENSE"))
	contains(t, bakeIn(t, dir, "/a").text("LICENSES.md"), "No licence was found.")
}

func TestAnyDescriptionsGiveAValidSkillThatClaimsNoCommand(t *testing.T) {
	for _, count := range []int{1, 5, 60} {
		files := map[string]string{}
		var calls []string
		for i := range count {
			name := fmt.Sprint("a-skill-with-a-long-name-", i)
			description := `Runs /go --- "at once" <b>: ` + strings.Repeat("é日 ", 300)
			files["skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\ndescription: '" + description + "'\n---\nBody."
			calls = append(calls, "/"+name+" --- #x")
		}
		text := bakeIn(t, testkit.Dir(t, files), strings.Join(calls, " | ")).text(skillFile)
		skill := model.Parse(model.Source{Path: "/whole/SKILL.md"}, []byte(text))
		if found := lint.Spec([]*model.Skill{skill}); len(found) > 0 || len(skill.Commands()) > 0 {
			t.Errorf("%d sources give %v and the commands %v", count, found, skill.Commands())
		}
	}
}
