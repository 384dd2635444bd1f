package tui

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/words"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/layers"
	"skillbench/model"
)

var (
	realSkills = flag.String("real", "", "fill the collections of BenchmarkCollection from the skills below this folder")
	tabsIn     = flag.String("tabs", "", "run BenchmarkTabs in this project")
)

// BenchmarkTabs opens each tab at the start. Against the time of the command list, it reports the time until the tab
// looks as it will stay, and until all work has ended, which includes that for the header and the other tabs.
func BenchmarkTabs(b *testing.B) {
	if *tabsIn == "" {
		b.Skip("-tabs names no project")
	}
	home := testkit.Dir(b, nil)
	program := filepath.Join(b.TempDir(), "skillbench")
	testkit.Must(b, exec.Command("go", "build", "-o", program, "skillbench/cmd/skillbench").Run())
	run := func(argument string) time.Duration {
		cmd := exec.Command(program, argument)
		cmd.Dir, cmd.Env = *tabsIn, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		began := time.Now()
		testkit.Must(b, cmd.Run())
		return time.Since(began)
	}
	for i, name := range []string{"skills", "compose", "agents", "problems", "protocol", "run", "evals"} {
		b.Run(name, func(b *testing.B) {
			var listed, filled, idle time.Duration
			for b.Loop() {
				listed += run("list")
				startUp := run("--version") // The test has paid for that already.
				lastChange, end := openTab(b, home, keyOf("alt+"+strconv.Itoa(i+1)))
				filled += startUp + lastChange
				idle += startUp + end
			}
			b.ReportMetric(filled.Seconds()/listed.Seconds(), "×-list-filled")
			b.ReportMetric(idle.Seconds()/listed.Seconds(), "×-list-idle")
		})
	}
}

// openTab runs the jobs side by side, as the program does and the driver does not.
func openTab(b *testing.B, home string, key tea.KeyPressMsg) (lastChange, end time.Duration) {
	began := time.Now()
	getenv := func(name string) string { return map[string]string{"HOME": home}[name] }
	m, err := newWorkbench(Options{Layers: layers.Options{Dir: *tabsIn, Home: home}}, system{getenv: getenv, now: time.Now})
	testkit.Must(b, err)
	results, running := make(chan tea.Msg), 0
	begin := func(jobs ...tea.Cmd) {
		for _, job := range jobs {
			if job != nil {
				running++
				go func() { results <- job() }()
			}
		}
	}
	shown := ""
	update := func(msg tea.Msg) {
		_, jobs := m.Update(msg)
		begin(jobs)
		_, belowHeader, _ := strings.Cut(m.View().Content, "\n")
		if tab := belowHeader[:strings.LastIndex(belowHeader, "\n")]; tab != shown {
			shown, lastChange = tab, time.Since(began)
		}
	}
	update(tea.WindowSizeMsg{Width: 160, Height: 45})
	begin(m.Init())
	for update(key); running > 0; running-- {
		switch msg := (<-results).(type) {
		case nil:
		case tea.BatchMsg:
			begin(msg...)
		default:
			update(msg)
		}
	}
	return lastChange, time.Since(began)
}

// collectionOf returns a repository with so many skills, and two more that are not committed.
func collectionOf(b *testing.B, count int) string {
	dir := testkit.Dir(b, nil)
	skills := filepath.Join(dir, "skills")
	if *realSkills == "" {
		testkit.Must(b, treegen.Write(skills, count))
	} else {
		testkit.Must(b, treegen.Real{Dir: *realSkills, IsBare: true}.Copy(skills, count))
	}
	// Every collection shows the same skills first, so that only its size differs.
	folders, err := os.ReadDir(skills)
	testkit.Must(b, err)
	for _, folder := range folders {
		if folder.Name() < "0c" {
			testkit.Must(b, os.RemoveAll(filepath.Join(skills, folder.Name())))
		}
	}
	testkit.Git(b, dir, "init", "--quiet")
	testkit.Git(b, dir, "config", "gc.auto", "0")
	testkit.Commit(b, dir)
	testkit.Write(b, dir, map[string]string{
		"skills/0a/SKILL.md":                 skill("0a", treegen.Files(1)["SKILL.md"], "colour: red"),
		"skills/0b/SKILL.md":                 skill("0b", treegen.Files(2)["SKILL.md"], "colour: red"),
		"skills/0b/evals/trigger_evals.json": testRequests(),
	})
	return dir
}

// BenchmarkCollection takes turns between 10 skills and 10,000, and reports the ratio of their costs:
// of a key and the frame after it, and of that with all the jobs that it started and their frame.
func BenchmarkCollection(b *testing.B) {
	dirs := [2]string{collectionOf(b, 10), collectionOf(b, 10_000)}
	compare := func(name, setup, shown string, begin func(d *driver, round int) tea.Cmd) {
		b.Run(name, func(b *testing.B) {
			drivers := [2]*driver{startIn(b, dirs[0], 120, 24).press(setup), startIn(b, dirs[1], 120, 24).press(setup)}
			drivers[1].shows(shown)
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
		compare(c.name, c.setup, c.shown, func(d *driver, round int) tea.Cmd {
			_, jobs := d.m.Update(keyOf(c.keys[round%2]))
			return jobs
		})
	}
	body := treegen.Files(1)["SKILL.md"]
	compare("save", "", "", func(d *driver, round int) tea.Cmd {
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

// keyPair is two keys that are pressed in turn.
type keyPair [2]string

var keystrokes = []struct {
	name, setup string
	keys        keyPair
	// shown is on the screen once the setup has reached its place.
	shown string
}{
	{name: "skills", keys: keyPair{"j", "k"}},
	{name: "skills-in-agent", setup: "V", keys: keyPair{"j", "k"}},
	{name: "editor-in-agent", setup: "V e down down down down down down down", keys: keyPair{"x", "backspace"}},
	{name: "filter", setup: "/ 0", keys: keyPair{"a", "backspace"}},
	{name: "filter-words", setup: "/ b u d g e", keys: keyPair{"t", "backspace"}},
	{name: "search-text", setup: "ctrl+f b u d g e", keys: keyPair{"t", "backspace"}},
	{name: "fold", keys: keyPair{"h", "l"}},
	{name: "sort", keys: keyPair{"s", "s"}},
	{name: "editor", setup: "e down down down down down down down", keys: keyPair{"x", "backspace"}},
	{
		name: "description-ranked", setup: "j e down down end space b u d g e",
		keys: keyPair{"t", "backspace"}, shown: "Word match",
	},
	{name: "request-ranked", setup: "7 / b u d g e", keys: keyPair{"t", "backspace"}, shown: "Word match"},
	{name: "evals", setup: "7 j tab", keys: keyPair{"j", "k"}},
	{name: "run", setup: "2 / b l o g | / c a v e alt+6 d", keys: keyPair{"j", "k"}},
	{name: "sentence", setup: "2 b l o g space i", keys: keyPair{"t", "backspace"}},
	{name: "agents", setup: "3", keys: keyPair{"j", "k"}},
	{name: "problems", setup: "4 i", keys: keyPair{"j", "k"}},
	{name: "triage", setup: "4 i b", keys: keyPair{"j", "k"}, shown: "by rule"},
	{name: "triage-filter", setup: "4 i / c o l o u", keys: keyPair{"r", "backspace"}, shown: "colou"},
	{name: "triage-group", setup: "4 i", keys: keyPair{"b", "b"}},
	{name: "budget", setup: "3 b", keys: keyPair{"j", "k"}, shown: "characters"},
	{name: "budget-manual", setup: "3 b", keys: keyPair{"m", "m"}, shown: "characters"},
	{name: "budget-description", setup: "3 b enter", keys: keyPair{"x", "backspace"}, shown: "characters"},
	{name: "review", setup: "B down enter", keys: keyPair{"j", "k"}, shown: "Review"},
	{name: "protocol", setup: "5", keys: keyPair{"j", "k"}},
	{name: "compose", setup: "2 / b l o g | / c a v", keys: keyPair{"e", "backspace"}},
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
