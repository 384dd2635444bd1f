package tui

import (
	"fmt"
	"strings"
	"testing"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/testkit"
	"skillbench/internal/treegen"
)

// BenchmarkKeystroke times a key, the frame after it, and then the jobs that it
// started with their frame. The share before the first frame is reported as first-frame-ns.
func BenchmarkKeystroke(b *testing.B) {
	for _, count := range []int{10, 10000} {
		dir := testkit.Dir(b, nil)
		testkit.Must(b, treegen.Write(dir+"/skills", count))
		// Both sizes show the same skills, so that only the size of the collection differs.
		testkit.Write(b, dir, map[string]string{
			"skills/0a/SKILL.md": skill("0a", treegen.Files(1)["SKILL.md"], "colour: red"),
			"skills/0b/SKILL.md": skill("0b", treegen.Files(2)["SKILL.md"], "colour: red"),
		})
		for _, c := range keystrokes {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				d := startIn(b, dir, 120, 24).press(c.setup)
				var first int64
				for i := 0; b.Loop(); i++ {
					before := b.Elapsed()
					_, cmd := d.m.Update(keyOf(c.keys[i%2]))
					d.m.View()
					first += int64(b.Elapsed() - before)
					d.drain(cmd)
					d.m.View()
				}
				b.ReportMetric(float64(first)/float64(b.N), "first-frame-ns")
			})
		}
		b.Run(fmt.Sprint("save/", count), func(b *testing.B) {
			d := startIn(b, dir, 120, 24).write(map[string]string{"skills/0a/SKILL.md": skill("0a", "")})
			for i := 0; b.Loop(); i++ {
				d.write(map[string]string{"skills/0a/SKILL.md": skill("0a", fmt.Sprint(i, treegen.Files(1)["SKILL.md"]))}).m.View()
			}
		})
	}
}

var keystrokes = []struct {
	name, setup string
	keys        [2]string
}{
	{"skills", "", [2]string{"j", "k"}},
	{"filter", "/ 0", [2]string{"a", "backspace"}},
	{"filter-words", "/ b u d g e", [2]string{"t", "backspace"}},
	{"editor", "e down down down down down down down", [2]string{"x", "backspace"}},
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
