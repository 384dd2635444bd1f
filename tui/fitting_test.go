package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *driver) fileHolds(path, want string) *driver {
	d.t.Helper()
	if data, err := os.ReadFile(filepath.Join(d.dir, path)); err != nil || string(data) != want {
		d.t.Fatalf("%s holds %q (%v), want %q\n%s", path, data, err, want, d.screen())
	}
	return d
}

func TestASectionIsMovedAndMovedBack(t *testing.T) {
	const path, head = "skills/pdf/SKILL.md", "\ufeff---\r\nname: pdf\r\ndescription: Use for PDFs.\r\n---\r\n## Small\r\nA.\r\n"
	const large = "## Large\r\nMany more words stand here.\r\n"
	d := start(t, map[string]string{".git/HEAD": "", path: head + large})
	d.press("X enter").fileHolds("skills/pdf/references/large.md", large)
	d.fileHolds(path, head+"## Large\r\n\r\n"+
		"Read [references/large.md](references/large.md) when the task comes to \"Large\".\r\n")
	d.press("u enter").fileHolds(path, head+large)
}

func TestTheBudgetIsFittedInOneSave(t *testing.T) {
	described := func(name, description string) string {
		return "---\r\nname: " + name + " # kept\r\ndescription: " + description + "\r\n---\r\nBody.\r\n"
	}
	const long, short, theirs = ".claude/skills/long/SKILL.md", ".claude/skills/short/SKILL.md", ".claude/skills/x/SKILL.md"
	files := map[string]string{
		".git/HEAD":      "",
		long:             described("long", strings.Repeat("word ", 200)+"end"),
		short:            described("short", "Use when it is a little one."),
		"home/" + theirs: described("x", "Theirs."),
	}
	d := start(t, files).resize(140, 30).press("3 b").shows("long, 1,003 characters")
	d.press("enter ctrl+u").typed("Use when: asked").shows("long, 15 characters").press("enter j m")
	d.press("esc").shows("Save before leaving?").press("c")
	d.write(map[string]string{long: files[long] + "More.\r\n"})
	d.press("ctrl+s").shows("has changed on disk meanwhile").fileHolds(short, files[short]).press("n")
	_, figure, _ := strings.Cut(d.screen(), "%  ")
	figure, _, _ = strings.Cut(figure, " to spare")
	d.shows("Use when: asked").press("ctrl+s y").shows("saved 2 skills", figure+" to spare")
	d.fileHolds(long, described("long", `"Use when: asked"`)+"More.\r\n")
	d.fileHolds(short, described("short", "Use when it is a little one.\r\ndisable-model-invocation: true"))
	d.press("j m ctrl+s").shows("lies outside the project").press("n").fileHolds("home/"+theirs, files["home/"+theirs])
}

func TestCodexGetsAPolicyForAManualSkill(t *testing.T) {
	files := map[string]string{".git/HEAD": "", ".agents/skills/a/SKILL.md": skill("a", "Body.")}
	files[".agents/skills/b/SKILL.md"] = skill("b", "Body.")
	files[".agents/skills/b/agents/openai.yaml"] = "# Kept.\npolicy:\n  allow_implicit_invocation: true\n"
	d := start(t, files).resize(140, 30).press("3 h h h h h l b").shows("that Codex").press("m j m ctrl+s")
	d.fileHolds(".agents/skills/b/agents/openai.yaml", "# Kept.\npolicy:\n  allow_implicit_invocation: false\n")
	d.fileHolds(".agents/skills/a/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
	d.fileHolds(".agents/skills/a/SKILL.md", files[".agents/skills/a/SKILL.md"]).shows("none of your descriptions")
}
