package tui

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// ledger is the oracle of the random sessions. Each piece of text is a word of its own, which is owed to the user
// until a step that may take it away has done so.
type ledger struct {
	d    *driver
	last int
	owed map[string]bool
}

var markedWord = regexp.MustCompile(`w\d+w`)

func (l *ledger) word() string {
	l.last++
	word := fmt.Sprintf("w%dw", l.last)
	l.owed[word] = true
	return word
}

func (l *ledger) onDisk() (text string) {
	testkit.Must(l.d.t, filepath.WalkDir(filepath.Join(l.d.dir, "skills"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			text += string(data)
		}
		return err
	}))
	return text
}

// lost returns the words that are owed, and are in no file and no open text.
func (l *ledger) lost() (words []string) {
	text := l.onDisk()
	for _, open := range l.d.m.desk.Files() {
		text += open.Text()
	}
	for word := range l.owed {
		if !strings.Contains(text, word) {
			words = append(words, word)
		}
	}
	return words
}

// merge answers a change on disk as a careful user does: it keeps its own text, and adds the words of the file's.
func (l *ledger) merge() {
	for len(l.d.m.dialogs) > 0 && strings.Contains(l.d.screen(), "changed on disk") {
		theirs, _ := os.ReadFile(l.d.m.editor.Path())
		l.d.press("esc ctrl+end enter").typed(strings.Join(markedWord.FindAllString(string(theirs), -1), " "))
		l.d.press("enter ctrl+s").shows("changed on disk").press("ctrl+o")
	}
}

func (l *ledger) step(random *rand.Rand) string {
	d := l.d
	somewhere := func() {
		d.press("ctrl+o").typed(fmt.Sprint(6 + random.IntN(20))).press("enter end")
	}
	switchFile := func() {
		d.press("ctrl+b" + strings.Repeat(" down", random.IntN(3)) + " enter")
		l.merge()
	}
	switch random.IntN(9) {
	case 0, 1:
		somewhere()
		d.press("enter").typed(l.word())
		return "type"
	case 2:
		somewhere()
		if d.press("shift+home ctrl+x"); strings.Contains(d.screen(), "copied") {
			switchFile()
			d.press("ctrl+end enter ctrl+v")
		}
		return "cut and paste"
	case 3:
		switchFile()
		return "switch"
	case 4:
		d.press("ctrl+s")
		return "save"
	case 5:
		somewhere()
		texts, disk := d.m.editor.Text(), l.onDisk()
		if d.press("alt+x"); d.m.editor.Text() != texts && random.IntN(2) == 0 {
			if d.press("ctrl+z"); d.m.editor.Text() != texts || l.onDisk() != disk {
				d.t.Fatalf("undo did not take the move back whole:\n%s", d.screen())
			}
		}
		return "move"
	case 6:
		before, steps := d.m.editor.Text(), 0
		for range 1 + random.IntN(8) {
			if d.press("ctrl+z"); !strings.Contains(d.screen(), "nothing to undo") {
				steps++
			}
		}
		if d.press(strings.Repeat("ctrl+y ", steps)); d.m.editor.Text() != before {
			d.t.Fatalf("redo did not bring back %q:\n%s", before, d.screen())
		}
		return "undo and redo"
	case 7:
		name := []string{file, "skills/a/more.md"}[random.IntN(2)]
		changed := map[string]string{name: testkit.Read(d.t, d.dir, name) + "\n" + l.word() + "\n"}
		if random.IntN(2) == 0 {
			d.write(changed)
		} else {
			testkit.Write(d.t, d.dir, changed) // The watch has not seen this one yet.
		}
		return "change on disk"
	}
	d.press("ctrl+end enter enter").typed("## Part " + l.word()).press("enter enter").typed(l.word())
	return "add a section"
}

func newLedger(t *testing.T) *ledger {
	l := &ledger{owed: map[string]bool{}}
	body := fmt.Sprintf("# A\n\n## One\n\n%s\n\n## Two\n\n%s\n\n### Deep\n\n%s", l.word(), l.word(), l.word())
	l.d = start(t, map[string]string{
		file:               skill("a", body),
		"skills/a/more.md": "# More\n\nSee [two](SKILL.md#two).\n\n" + l.word() + "\n",
	}).resize(120, 30).press("e")
	return l
}

func TestNoPathThroughTheEditorLosesText(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l, random := newLedger(t), rand.New(rand.NewPCG(seed, 1))
			var steps []string
			for range 40 {
				steps = append(steps, l.step(random))
				if l.merge(); l.lost() != nil {
					t.Fatalf("%v are lost after %q:\n%s", l.lost(), steps, l.d.screen())
				}
			}
			for tries := 0; !l.d.quitted; tries++ {
				if tries == 50 {
					t.Fatalf("the workbench does not quit:\n%s", l.d.screen())
				}
				if l.merge(); len(l.d.m.dialogs) == 0 {
					l.d.press("right ctrl+c")
				} else {
					l.d.press("s")
				}
			}
			if len(l.d.m.desk.Files()) > 0 || l.lost() != nil {
				t.Fatalf("%v are not on disk after %q", l.lost(), steps)
			}
		})
	}
}

func TestTheLedgerNoticesALoss(t *testing.T) {
	l := newLedger(t)
	l.d.press("ctrl+end").typed(l.word()).press("esc d")
	if lost := l.lost(); len(lost) != 1 {
		t.Errorf("discarding one word lost %v", lost)
	}
}
