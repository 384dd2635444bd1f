package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/words"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/model"
)

// BenchmarkCollection takes turns between 10 skills and 10,000, and reports the ratio of their costs:
// of a key and the frame after it, and of that with all the jobs that it started and their frame.
func BenchmarkCollection(b *testing.B) {
	var dirs [2]string
	for i, count := range []int{10, 10000} {
		dirs[i] = testkit.Dir(b, map[string]string{
			// Both show the same skills first, so that only the size of the collection differs.
			"skills/0a/SKILL.md":                 skill("0a", treegen.Files(1)["SKILL.md"], "colour: red"),
			"skills/0b/SKILL.md":                 skill("0b", treegen.Files(2)["SKILL.md"], "colour: red"),
			"skills/0b/evals/trigger_evals.json": testRequests(),
		})
		testkit.Must(b, treegen.Write(dirs[i]+"/skills", count))
	}
	compare := func(name, setup string, begin func(d *driver, round int) tea.Cmd) {
		b.Run(name, func(b *testing.B) {
			drivers := [2]*driver{startIn(b, dirs[0], 120, 24).press(setup), startIn(b, dirs[1], 120, 24).press(setup)}
			if strings.HasSuffix(name, "-ranked") {
				drivers[1].shows("Word match")
			}
			var first, settled [2]time.Duration
			for round := 0; b.Loop(); round++ {
				for i, d := range drivers {
					began := b.Elapsed()
					jobs := begin(d, round)
					d.m.View()
					first[i] += b.Elapsed() - began
					d.drain(jobs)
					d.m.View()
					settled[i] += b.Elapsed() - began
				}
			}
			b.ReportMetric(first[1].Seconds()/first[0].Seconds(), "×-next-frame")
			b.ReportMetric(settled[1].Seconds()/settled[0].Seconds(), "×-settled")
		})
		for _, dir := range dirs {
			testkit.Must(b, os.RemoveAll(dir+"/home")) // the editor's draft
		}
	}
	for _, c := range keystrokes {
		compare(c.name, c.setup, func(d *driver, round int) tea.Cmd {
			_, jobs := d.m.Update(keyOf(c.keys[round%2]))
			return jobs
		})
	}
	body := treegen.Files(1)["SKILL.md"]
	compare("save", "", func(d *driver, round int) tea.Cmd {
		const path = "skills/0a/SKILL.md"
		testkit.Write(b, d.dir, map[string]string{path: skill("0a", fmt.Sprint(round, body), "colour: red")})
		d.m.adopt(d.m.session.Reload(path))
		return d.m.takeCommands()
	})
}

// testRequests returns 20 trigger cases in the words of the generated skills, so that each has many rivals.
func testRequests() string {
	var cases []string
	for i := range 20 {
		description := model.Parse(model.Source{Path: "SKILL.md"}, []byte(treegen.Files(i)["SKILL.md"])).Description
		cases = append(cases, fmt.Sprintf(`{"query": %q, "should_trigger": true}`, words.Shorten(description, 120)))
	}
	return "[" + strings.Join(cases, ",\n") + "]"
}

var keystrokes = []struct {
	name, setup string
	keys        [2]string
}{
	{"skills", "", [2]string{"j", "k"}},
	{"skills-in-agent", "V", [2]string{"j", "k"}},
	{"editor-in-agent", "V e down down down down down down down", [2]string{"x", "backspace"}},
	{"filter", "/ 0", [2]string{"a", "backspace"}},
	{"filter-words", "/ b u d g e", [2]string{"t", "backspace"}},
	{"search-text", "ctrl+f b u d g e", [2]string{"t", "backspace"}},
	{"fold", "", [2]string{"h", "l"}},
	{"sort", "", [2]string{"s", "s"}},
	{"editor", "e down down down down down down down", [2]string{"x", "backspace"}},
	{"description-ranked", "j e down down end space b u d g e", [2]string{"t", "backspace"}},
	{"request-ranked", "7 / b u d g e", [2]string{"t", "backspace"}},
	{"evals", "7 j tab", [2]string{"j", "k"}},
	{"run", "2 / b l o g | / c a v e alt+6 d", [2]string{"j", "k"}},
	{"sentence", "2 b l o g space i", [2]string{"t", "backspace"}},
	{"agents", "3", [2]string{"j", "k"}},
	{"problems", "4 i", [2]string{"j", "k"}},
	{"protocol", "5", [2]string{"j", "k"}},
	{"compose", "2 / b l o g | / c a v", [2]string{"e", "backspace"}},
}

// BenchmarkEditor sets a keystroke with its frame, at 5,000 lines, against the stock textarea.
func BenchmarkEditor(b *testing.B) {
	text := skill("a", strings.Repeat("- Run the `check` step, and **then** read what it says about the file.\n", 5000))
	keys := [2]tea.KeyPressMsg{keyOf("x"), keyOf("backspace")}
	b.Run("skillbench", func(b *testing.B) {
		d := editing(b, text).press("ctrl+end up")
		for i := 0; b.Loop(); i++ {
			d.m.Update(keys[i%2])
			d.m.View()
		}
	})
	b.Run("skillbench-with-preview-lint-and-draft", func(b *testing.B) {
		d := editing(b, text).press("ctrl+end up")
		for i := 0; b.Loop(); i++ {
			d.send(keys[i%2])
			d.m.View()
		}
	})
	b.Run("textarea", func(b *testing.B) {
		area := textarea.New()
		area.MaxHeight = 0
		area.SetWidth(66)
		area.SetHeight(23)
		area.SetValue(text)
		area.Focus()
		for i := 0; b.Loop(); i++ {
			area, _ = area.Update(keys[i%2])
			area.View()
		}
	})
}
