package tui

import (
	"maps"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func rivals(t *testing.T) *driver {
	return start(t, map[string]string{
		".git/HEAD":             "ref: refs/heads/main\n",
		"skills/asker/SKILL.md": testkit.Skill("asker", "Always ask clarifying questions.\nBe terse.\nIndent with tabs."),
		"skills/loner/SKILL.md": testkit.Skill("loner", "Indent with spaces.\nNever ask the user questions.\nBe verbose."),
	}).press("2").typed("/asker + /loner").press("enter")
}

func TestTensionsAreComparedAndJumpedTo(t *testing.T) {
	d := rivals(t)
	d.golden("tensions-80x24")
	d.press("c").golden("tension-80x24")
	d.press("n").press("n").shows("Tension 3 of 3", "asker:7 Be «terse».", "loner:8 Be «verbose».")
	d.press("n 2").typed("X").shows("XIndent with spaces.")

	d = rivals(t).resize(160, 45)
	d.golden("tensions-160x45")
	d.click("whether to be short or long").shows("Tension 3 of 3")
}

func TestATensionBecomesAnIssue(t *testing.T) {
	d := rivals(t).write(map[string]string{"skills/sip/SKILL.md": testkit.Skill("sip", "# Protocol", "domain: protocol")})
	d.press("c R").shows("New issue").press("ctrl+s")
	written := testkit.Read(t, d.dir, "skills/sip/SKILL.md")
	for _, want := range []string{"asker, loner", "Indent with tabs.", "Indent with spaces."} {
		if !strings.Contains(written, want) {
			t.Errorf("the protocol lacks %q:\n%s", want, written)
		}
	}
}

func TestAModelJudgesOnlyAfterTheCostIsAccepted(t *testing.T) {
	server := testkit.NewModel(t, testkit.Said{Text: `{"tensions": [{"topic": "indentation", "lines": [
		{"skill": "asker", "text": "Indent with tabs."}, {"skill": "loner", "text": "Be verbose."}]}]}`})
	d := rivals(t).resize(160, 45)
	d.press("J").shows("no runtime is set up")
	maps.Copy(d.env, testkit.Env(server.URL))
	d.write(map[string]string{"home/.config/skillbench/settings.yaml": "runtime: ollama\nmodel: tiny\n"})
	d.press("J").shows("One request to tiny").press("enter")
	if len(server.Bodies()) > 0 {
		t.Fatal("the skills were sent without a yes")
	}
	d.press("J y").shows("indentation · stage 1 · by model").hides("stale")
	d.press("J").shows("nothing was sent")
	d.write(map[string]string{"skills/asker/SKILL.md": testkit.Skill("asker", "Indent with tabs.")})
	d.shows("by model · stale")
	if sent := len(server.Bodies()); sent != 1 {
		t.Errorf("%d requests were sent", sent)
	}
}

func TestInstructionFilesAreALayerThatIsAlwaysOn(t *testing.T) {
	d := start(t, map[string]string{
		".git/HEAD":                     "ref: refs/heads/main\n",
		"CLAUDE.md":                     "Indent with spaces.\n",
		".claude/skills/asker/SKILL.md": testkit.Skill("asker", "Indent with tabs."),
	}).resize(120, 40).press("2").typed("/asker").press("enter")
	d.shows("+ always on CLAUDE.md", "CLAUDE.md:1 «Indent» with", "Read 1 order in asker and 1 order in CLAUDE.md.")
}

func TestAKeyWithNothingToDoSaysWhy(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Be terse.")}).resize(120, 40).press("2").typed("/a").press("enter")
	d.shows("Read 1 order in a.")
	d.press("s").shows("no domain is contested")
	d.press("c").shows("the plan has no pair of lines").hides("no domain is contested")
	d.press("R").shows("no domain is contested")
}

func TestTheOrdersPageLeadsToTheLine(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Never add emoji.")}).resize(160, 40).click("Orders")
	d.shows("Read 1 order", "don't add emoji")
	d.click("add emoji").typed("Use tabs. ").shows("Use tabs. Never add emoji.")
	d.press("esc s").shows("Read 2 orders", "do    use tabs")
}

func TestOneKeyRulesOnAPair(t *testing.T) {
	for keys, want := range map[string]string{
		"<":   "the line of asker wins over that of loner",
		">":   "the line of loner wins over that of asker",
		"c >": "the line of loner wins over that of asker",
		"s X": "the lines of asker and loner do not conflict",
	} {
		d := rivals(t).resize(160, 45).press(keys).shows("Rulings", "› "+want).hides("indentation ·")
		d.press("d enter").shows("› " + want)
		d.press("d y").shows("indentation ·").hides("Rulings")
	}
}

func TestARulingSaysWhatToDoAndBecomesAnIssue(t *testing.T) {
	d := rivals(t).press("w enter").shows("write what the model should do").typed("Ask once.").press("enter")
	d.golden("ruling-80x24")
	d.resize(160, 45).press("R").shows("New issue", "Ask once.")
}

func TestAnyTwoLinesCanBeRuledOn(t *testing.T) {
	d := rivals(t).resize(160, 45).press("L").typed("verbose").press("enter").shows("set against loner:8")
	d.typed("tabs").press("enter").shows("Rule on two lines").press(">")
	d.shows("› the line of asker wins over that of loner", "asker:8 Indent with tabs.", "loner:8 Be verbose.")
}
