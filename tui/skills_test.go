package tui

import (
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// marketplace is a repository with two plugins that share a name, a command, a loose skill with two other places,
// and a fixture.
func marketplace() map[string]string {
	loose := skill("notes", "Take notes.")
	return map[string]string{
		".git/HEAD":                              "",
		"plugins/kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
		"plugins/kit/skills/review/SKILL.md":     skill("review", "Read the diff.\n\nLook for a Zebra crossing."),
		"plugins/kit/skills/ship/SKILL.md": skill("ship", strings.Repeat("Tag the release.\n", 300),
			"disable-model-invocation: true"),
		"plugins/kit/commands/commit.md":         "---\ndescription: Commits what is staged.\n---\nCommit.\n",
		"plugins/ops/.claude-plugin/plugin.json": `{"name": "ops"}`,
		"plugins/ops/skills/review/SKILL.md":     skill("review", "Review the alerts."),
		"plugins/ops/skills/triage/SKILL.md":     skill("triage", "See [a](gone.md) and [b](lost.md)."),
		"writing/notes/SKILL.md":                 loose,
		".cursor/skills/notes/SKILL.md":          loose,
		".claude/skills/notes":                   "-> ../../writing/notes",
		"tests/fixtures/sample/SKILL.md":         skill("sample", ""),
	}
}

// openRepository starts the workbench in a folder of files that lies beside the home folder.
func openRepository(t *testing.T, files, home map[string]string) *driver {
	dir := testkit.Dir(t, nil)
	testkit.Write(t, filepath.Join(dir, "repo"), files)
	for path, text := range home {
		text = strings.ReplaceAll(text, "HOME/", filepath.ToSlash(dir)+"/home/")
		testkit.Write(t, filepath.Join(dir, "home"), map[string]string{path: text})
	}
	return startWithHome(t, filepath.Join(dir, "repo"), filepath.Join(dir, "home"), 80, 24)
}

func TestFramesOfAMarketplace(t *testing.T) {
	d := openRepository(t, marketplace(), nil)
	d.press("j").golden("groups-80x24")
	d.resize(160, 45).golden("groups-160x45")
	d.resize(80, 24).press("-").golden("groups-folded-80x24")
	d.press("s").golden("by-cost-80x24")
	d.press("ctrl+f").typed("zebra").golden("text-search-80x24")
	d.press("esc s s /").typed("writing/").press("enter w").golden("places-80x24")
}

func TestFolding(t *testing.T) {
	d := openRepository(t, marketplace(), nil).shows("▼ kit 3", "› review", "▶ bundled 9").hides("blogger")
	d.press("h").shows("▶ kit 3", "2 skills and 1 command").hides("┃   ship")
	d.write(map[string]string{"plugins/kit/skills/more/SKILL.md": skill("more", "")}).shows("▶ kit 4")
	d.press("/").typed("ship").shows("› ship").press("esc").shows("▼ kit 4", "› ship")
	d.press("-").shows("▶ kit", "▶ ops", "▶ writing/").press("-").shows("▼ kit", "▼ ops", "▶ bundled")
	d.click("▼ ops").shows("▶ ops").press("enter").shows("▼ ops").press("space").shows("▶ ops").press("l").shows("▼ ops")
}

func TestBundledSkillsFoldAwayOnceThereIsAnother(t *testing.T) {
	d := start(t, nil).shows("▼ bundled", "› blogger")
	d.write(map[string]string{"skills/a/SKILL.md": skill("a", "")}).shows("▶ bundled", "▼ skills/ 1").hides("┃   caveman")
}

func TestSorting(t *testing.T) {
	d := openRepository(t, marketplace(), nil)
	d.press("s").shows("by cost", "› ship", "1 of 15").hides("▼ kit").press("b").shows("▼ kit", "› ship")
	d.press("s").shows("by problems", "› triage !2", "1 of 15")
	d.write(map[string]string{"writing/bad/SKILL.md": "No frontmatter."}).shows("› triage", "2 of 16").press("g").shows("› bad ✗")
	d.press("s").shows("by name", "› review")
}

func TestAnUngroupedFilterHasNoHeading(t *testing.T) {
	openRepository(t, marketplace(), nil).press("s /").typed("notes").shows("blogger", "┃   notes").hides("▼")
}

func TestTheFilterKnowsPluginsFoldersAndLabels(t *testing.T) {
	for query, want := range map[string][]string{
		"ops":        {"▼ ops 2", "1 of 2"},
		"writing/":   {"› notes", "1 of 1"},
		"kit:rev":    {"› kit:review", "1 of 1"},
		"kit review": {"› review", "▼ kit 1", "1 of 1"},
		"manual":     {"› ship", "only you invoke it", "1 of 1"},
		"command":    {"› /commit", "1 of 1"},
		"/commit":    {"› /commit"},
		"zebra":      {"Nothing matches", "ctrl+f searches the text"},
	} {
		openRepository(t, marketplace(), nil).press("/").typed(query).shows(want...)
	}
}

func TestASearchOfTheTextOpensAtItsLine(t *testing.T) {
	d := openRepository(t, marketplace(), nil).press("/").typed("a zebra").press("ctrl+f").shows("1 of 1", "8: Look for a Zebra")
	d.press("enter e").shows("kit/skills/review/SKILL.md", " 8:1 ")
	d.press("esc esc ctrl+f").typed("ZEBRA").shows("Nothing matches")
}

func TestKeysDoNotWaitForASearchOfTheText(t *testing.T) {
	d := openRepository(t, marketplace(), nil).press("ctrl+f")
	_, search := d.m.Update(keyOf("z"))
	d.shows("text / z").press("esc j").shows("› ship")
	d.drain(search)
	d.shows("› ship", "2 of 15")
}

func TestLinksOfAPage(t *testing.T) {
	d := openRepository(t, marketplace(), nil).press("w").shows("Other skills with this name", "→ ops:review")
	d.press("tab").shows("› ops:review").press("enter").shows("› kit:review", "╭ ops:review")
	d.click("kit:review").shows("╭ kit:review")
	d.press("h k tab j j").shows("› ship").press("k k enter").shows(`{"name": "kit"}`, "ctrl+s save")
}

func TestAPluginsNameWorksWhereverANameDoes(t *testing.T) {
	d := openRepository(t, marketplace(), nil)
	d.press("ctrl+p").typed("ops:tri").shows("Go to /ops:triage").press("enter").shows("› triage")
	d.press("k space g j space c").shows("› /ops:review + /kit:review", "[Skill: ops:review]")
	d.press("ctrl+u").typed("/kit:sh").shows("kit:ship").press("tab").shows("› /kit:ship ", "[Skill: ship]")
}

func TestAMarkFollowsASkillThatGainsANamesake(t *testing.T) {
	d := openRepository(t, marketplace(), nil).press("j space")
	d.write(map[string]string{"plugins/ops/skills/ship/SKILL.md": skill("ship", "")}).press("c").shows("› /kit:ship ")
}

func TestANamesakeIsNotMaskedInTheEditor(t *testing.T) {
	files := marketplace()
	files["writing/review/SKILL.md"] = skill("review", "The plain one.")
	d := openRepository(t, files, nil).resize(120, 30).press("e").typed(" ").press("backspace")
	d.shows("kit/skills/review/SKILL.md").hides("does not win")
}

func TestTheScreenNamesWhatItReads(t *testing.T) {
	d := openRepository(t, marketplace(), installedPlugin).resize(120, 30).shows("Read this project", "1 installed plugin", "set 1 fixture aside")
	d.press("j").hides("Read this project")
	d.resize(200, 40).press("F").shows("read-only", "Pass --all", "tests/fixtures/sample/SKILL.md")
}

const installedDir = ".claude/plugins/cache/shop/tools/1.0.0"

var installedPlugin = map[string]string{
	".claude/settings.json": `{"enabledPlugins": {"tools@shop": true}}`,
	".claude/plugins/installed_plugins.json": `{"version": 2, "plugins": {"tools@shop": ` +
		`[{"scope": "user", "version": "1.0.0", "installPath": "HOME/` + installedDir + `"}]}}`,
	installedDir + "/.claude-plugin/plugin.json": `{"name": "tools"}`,
	installedDir + "/skills/grind/SKILL.md":      skill("grind", "Grind."),
	installedDir + "/skills/grind/tips.md":       "A tip.",
}

func TestAnInstalledPluginIsReadOnly(t *testing.T) {
	d := openRepository(t, marketplace(), installedPlugin).press("/").typed("grind").press("enter").shows("installed", "read-only")
	d.press("e").golden("read-only-80x24")
	d.press("n m").shows("tools:grind is read-only").press("n d").shows("tools:grind is read-only")
	d.press("n k tab enter").shows("it belongs to an installed plugin").hides("ctrl+s save")
	d.press("tab j o enter e y").typed("Mine. ").press("ctrl+s esc").holds(".claude/skills/grind/tips.md", "Mine. A tip.")
	d.holds("../home/"+installedDir+"/skills/grind/tips.md", "A tip.")
}

func TestAGeneratedFileOffersItsTemplate(t *testing.T) {
	const notice = "<!-- AUTO-GENERATED from SKILL.md.tmpl; do not edit -->\n"
	d := openRepository(t, map[string]string{
		".git/HEAD":       "",
		"a/SKILL.md":      skill("a", notice+"Preamble.\n\nThe rule."),
		"a/SKILL.md.tmpl": skill("a", "{{PREAMBLE}}\nThe rule."),
		"b/SKILL.md":      skill("b", "<!-- Generated from ../../home/secret.md -->"),
	}, map[string]string{"secret.md": ""})
	d.press("e").golden("generated-80x24")
	d.press("a").shows(" a/SKILL.md ", "ctrl+s save")
	d.press("esc ctrl+f").typed("the rule").press("enter e enter").shows("a/SKILL.md.tmpl", " 7:1 ")
	d.press("esc esc j e").shows("is not in this repository").hides("Edit its template").press("enter").hides("ctrl+s save")
	d.env["EDITOR"] = "true"
	d.press("E").shows("This file is generated")
}

func TestAManifestsErrorOpensAtItsLine(t *testing.T) {
	const manifest = "plugins/kit/.claude-plugin/plugin.json"
	d := openRepository(t, marketplace(), nil).resize(120, 30)
	d.write(map[string]string{manifest: "{\n  \"name\": \"kit\",\n  \"skills\": \"./gone\"\n}\n"})
	d.press("4 g").shows("plugin.json:3").press("enter").shows(manifest, " 3:1 ").hides("no findings")
	d.press("end backspace backspace backspace backspace backspace").typed(`skills"`).press("ctrl+s").shows("no findings")
	d.press("esc").hides("plugin.json")
}
