package tui

import (
	"fmt"
	"image/color"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/dev/testkit"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/pane"
)

var skill = testkit.Skill

func example(t testing.TB, width, height int) *driver {
	dir := testkit.Dir(t, nil)
	testkit.Must(t, os.CopyFS(dir, os.DirFS("../examples")))
	return startIn(t, dir, width, height)
}

func TestGoldenFrames(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {140, 40}} {
		name := func(screen string) string { return fmt.Sprintf("%s-%dx%d", screen, size[0], size[1]) }
		d := example(t, size[0], size[1])
		d.golden(name("skills"))
		d.press("w").golden(name("layers"))
		d.press("f f f").golden(name("rendered"))
		d.press("2").typed("/blog technical + /compress | /caveman lite").golden(name("compose"))
		d.typed(" + /nope x").golden(name("compose-error"))
		d.press("ctrl+p").typed("go").golden(name("palette"))
	}
	start(t, nil).golden("empty-80x24")
}

func TestTheFirstFrameDoesNotWaitAndKeysAreKept(t *testing.T) {
	d := &driver{t: t}
	d.m, _ = newWorkbench(example(t, 80, 24).m.options, system{getenv: func(string) string { return "" }})
	scan := d.m.Init()
	d.resize(80, 24).shows("Reading skills").press("2").typed("/cave")
	d.drain(scan)
	d.shows("/cave is caveman")
}

func TestFilter(t *testing.T) {
	d := example(t, 80, 24).press("/").typed("pmrt").shows("postmortem", "1 of 1").hides("blogger")
	d.press("esc").shows("› postmortem", "blogger")
	d.press("/").typed("density").shows("caveman", "compress", "1 of 2").press("down enter").shows("[Skill: compress]")
	d.press("esc /").typed("CAVE").shows("Nothing matches")
	d.press("esc /").typed("zzz").shows("Nothing matches").press("enter y").shows("no text to copy")
}

func TestCopyAndSearch(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": skill("a", strings.Repeat("line\n", 90)+"the Needle\tx")})
	d.press("f y")
	if !strings.HasPrefix(d.copied, "[Skill: a]\nline\n") || !strings.HasSuffix(d.copied, "Needle\tx") {
		t.Errorf("copied %q", d.copied)
	}
	d.hides("Needle").press("tab /").typed("needle").shows("the Needle→", "1 of 1")
	if got := d.press("enter").m.skills.Place(); got.Line != 96 {
		t.Errorf("the editor would open at %+v", got)
	}
}

func TestResources(t *testing.T) {
	start(t, map[string]string{"skills/a/SKILL.md": skill("a", ""), "skills/a/n.md": "the note", "skills/a/out": "-> ../../secret", "secret": "hush"}).
		press("o").typed("out").press("enter").shows("links out").hides("hush").
		press("esc o enter").shows("the note").press("esc").shows("[Skill: a]")
}

func TestMarkedSkillsGoToCompose(t *testing.T) {
	example(t, 80, 24).press("space G l j space").shows("2 marked").press("|").shows("› /caveman | /blogger", "before blogger")
}

func TestCompletionAndSettling(t *testing.T) {
	d := example(t, 80, 24).press("2").typed("/p").shows("painter·craft", "plain-english·voice").press("tab tab").shows("› /plain-english ")
	d.typed(" + /bl").press("tab").shows("› /plain-english + /blogger", "Who should have voice")
	d.press("enter s").shows("› /plain-english + /blogger!").hides("Who should").press("s").shows("› /plain-english! + /blogger")
}

func TestTheLastGoodPlanStaysUnderAnError(t *testing.T) {
	d := example(t, 100, 30).press("2").typed("/blog | /caveman | x").shows("Last good plan", "caveman density", "^ this stage has no /name")
	d.press("ctrl+u").hides("Last good plan")
}

func TestInputAndStages(t *testing.T) {
	d := example(t, 100, 30).press("2").typed("/blog | /caveman").press("enter t").typed("my notes").shows("> my notes")
	d.press("enter ] G").shows("{{stage.1.output}}").press("{ y")
	if !strings.Contains(d.copied, "[Skill: ") {
		t.Errorf("copied %q", d.copied)
	}
}

func TestAChangeOnDiskKeepsSelectionAndScroll(t *testing.T) {
	var lines []string
	for i := range 100 {
		lines = append(lines, fmt.Sprint("row ", i))
	}
	body := strings.Join(lines, "\n")
	d := start(t, map[string]string{"skills/m/SKILL.md": skill("m", body)}).press("tab pgdown pgdown").shows("› m ", "row 40")
	d.write(map[string]string{"skills/a/SKILL.md": skill("a", ""), "skills/m/SKILL.md": skill("m", strings.Replace(body, "row 40", "row forty", 1))})
	d.shows("› m ", "row forty", "a was added to project; m changed")
	d.press("2").typed("/caveman").write(map[string]string{"skills/caveman/SKILL.md": skill("caveman", "Ugh.")}).shows("caveman now comes from project", "Ugh.")
}

func TestMouse(t *testing.T) {
	d := example(t, 120, 30).click("▶ bundled").click("painter").shows("[Skill: painter]").click("Orders").shows("from the wording")
	d.click("2 Compose").shows("Composition").click("1 Skills").click("Text").click("rendered").shows("[rendered]").press("F").shows("Folders").click("skillbench").hides("Folders")
	d.send(tea.MouseWheelMsg{X: 5, Y: 5, Button: tea.MouseWheelDown})
	d.shows("› sip")
	d.send(tea.MouseClickMsg{X: 60, Y: 9, Button: tea.MouseLeft})
	d.send(tea.MouseMotionMsg{X: 70, Y: 9, Button: tea.MouseLeft})
	if top := []rune(strings.Split(d.screen(), "\n")[1]); top[70] != '╭' && top[70] != '┏' {
		t.Errorf("the divider did not move:\n%s", d.screen())
	}
}

func TestThemes(t *testing.T) {
	d := example(t, 80, 24)
	dark := d.m.View().Content
	d.send(tea.BackgroundColorMsg{Color: color.White})
	if d.m.theme.Name != "light" || d.m.View().Content == dark || d.m.View().BackgroundColor != nil {
		t.Errorf("a white terminal got %s", d.m.theme.Name)
	}
	d.press("T").shows("the theme is now ember").press("ctrl+p").typed("next theme").press("enter").shows("the theme is now paper")
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

func TestAStrangersTextStaysText(t *testing.T) {
	const evil = "\x1b]52;c;eA==\x07 \x1b[8m &#27;[5m &#x1b;[5m \u009b2J \u202e <secret>tag</secret>"
	d := start(t, map[string]string{
		"skills/a\x1b[2J/SKILL.md": "---\nname: \"a\\e[2J\"\ndescription: \"\\e[2J\"\n---\n" + evil + "\n\n<!-- a comment -->\n\n[note]: <#> (unseen)\n\n```\n" + evil + "\n```\n[x](http://h/\x1b[2J)",
		"skills/a\x1b[2J/\x1b[2J":  evil,
	}).resize(160, 50)
	check := func() {
		t.Helper()
		raw := d.m.View().Content
		if rest := colourCode.ReplaceAllString(raw, ""); strings.ContainsAny(rest, "\x1b\x07\u009b\u202e") || strings.Contains(raw, "\x1b[5m") || strings.Contains(raw, "\x1b[8m") {
			t.Fatalf("an escape reached the screen: %q", rest)
		}
	}
	for _, key := range strings.Fields("f ] ] ] ] ] ] ] ] o enter c esc 1 f f") {
		check()
		d.press(key)
	}
	d.shows("[rendered]", "<secret>tag</secret>", "<!-- a comment -->", "(unseen)", "&#27;")
}

func TestTheOutsideEditorGetsThePathAsOneArgument(t *testing.T) {
	testkit.Program(t, "sh")
	out, err := editorCommand("printf '[%s]'", pane.Place{Path: "/a b/$(x);.md", Line: 7}).Output()
	if string(out) != "[/a b/$(x);.md]" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
	if args := editorCommand("/bin/vim -n", pane.Place{Path: "/f", Line: 7}).Args; !slices.Equal(args[len(args)-2:], []string{"+7", "/f"}) {
		t.Errorf("got %q", args)
	}
}

func TestRandomKeysClicksAndSizes(t *testing.T) {
	var keys []string
	for _, a := range action.All() {
		keys = append(keys, a.Keys...)
	}
	keys = append(keys, strings.Fields("backspace delete b c l o g 界 é / / space enter enter esc esc")...)
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		d := example(t, 80, 24).write(map[string]string{
			"skillbench.skills/宽/SKILL.md":   skill("宽宽宽宽宽宽宽宽宽宽宽宽", "⚠️ 👩‍💻 "+strings.Repeat("文字", 80)),
			"skillbench.skills/bad/SKILL.md": "---\nname: [\n",
		})
		d.m.painter.Clusters = true
		// Random keys can start a run, which must find a model on loopback. The last seeds start among its results.
		maps.Copy(d.env, testkit.Env(testkit.NewModel(t, testkit.Said{Text: "宽宽 words"}).URL))
		if seed >= 6 {
			d.onModel(scripted)
			d.press("R y tab G")
		}
		for step := range 700 {
			mouse := tea.Mouse{X: random.IntN(d.m.size.W), Y: random.IntN(d.m.size.H), Button: tea.MouseLeft}
			switch n := random.IntN(40); {
			case n == 0:
				d.resize(1+random.IntN(40), 1+random.IntN(14))
			case n < 4:
				d.resize(32+random.IntN(130), 11+random.IntN(40))
			case n < 8:
				d.send(tea.MouseClickMsg(mouse))
			case n == 8:
				d.send(tea.MouseMotionMsg(mouse))
			case n == 9:
				mouse.Button = tea.MouseWheelDown
				d.send(tea.MouseWheelMsg(mouse))
			case n == 10:
				d.send(tea.PasteMsg{Content: "/blog + /plain-english | /宽 \"x\r\ty"})
			default:
				d.press(keys[random.IntN(len(keys))])
			}
			lines := strings.Split(d.screen(), "\n")
			if len(lines) != d.m.size.H || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != d.m.size.W }) {
				t.Fatalf("seed %d, step %d: the frame is not %v:\n%s", seed, step, d.m.size, d.screen())
			}
		}
	}
}

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	var out strings.Builder
	out.WriteString("# Keys\n\n<!-- Generated from the action table: go test ./tui -update -->\n\n")
	out.WriteString("While a text field has the focus, single characters are text and the other keys still work.\nWhere two actions share a key, the one listed first wins: in the editor, `ctrl+z` undoes.\n")
	var scope action.Scope
	for _, a := range action.All() {
		if a.Scope != scope {
			scope = a.Scope
			fmt.Fprintf(&out, "\n## %s\n\n| Keys | Action |\n|---|---|\n", scope)
		}
		fmt.Fprintf(&out, "| `%s` | %s |\n", strings.ReplaceAll(strings.Join(a.Keys, "` `"), "|", `\|`), a.Label)
	}
	testkit.Current(t, "../docs/keys.md", out.String())
}

func TestAFieldShowsThatItsTextGoesOn(t *testing.T) {
	example(t, 80, 24).press("2").typed("/blog "+strings.Repeat("word ", 20)+"end").shows("› …", "word end").press("home").shows("› /blog word", "… ┃")
}

func TestEveryTabAtTheSmallestUsualSize(t *testing.T) {
	d := example(t, 80, 24).write(map[string]string{".claude/skills/a-skill-with-a-long-name/SKILL.md": skill("other", "[x](gone.md)"),
		"skillbench.skills/a-skill-with-a-long-name/SKILL.md": skill("a-skill-with-a-long-name", "[x](gone.md)")})
	d.golden("long-name-80x24")
	d.press("3").golden("agent-grid-80x24")
	d.press("4").golden("findings-80x24")
	d.press("2").typed("/caveman").press("alt+6 d").golden("dry-run-80x24")
}
