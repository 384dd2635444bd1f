package tui

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/app"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// driver runs the workbench without a terminal. It runs every command to its
// end before it returns, so no test waits.
type driver struct {
	t       testing.TB
	m       *workbench
	dir     string
	env     map[string]string
	copied  string
	quitted bool
}

func start(t testing.TB, files map[string]string) *driver {
	return startIn(t, testkit.Dir(t, files), 80, 24)
}

func startIn(t testing.TB, dir string, width, height int) *driver {
	return startWithHome(t, dir, filepath.Join(dir, "home"), width, height)
}

func startWithHome(t testing.TB, dir, home string, width, height int) *driver {
	return startInView(t, dir, home, app.OwnView, width, height)
}

// startInView starts in the view with an ID, or for "" in the one that the workbench chooses.
func startInView(t testing.TB, dir, home, view string, width, height int) *driver {
	d := &driver{t: t, dir: dir, env: map[string]string{"HOME": home}}
	var err error
	d.m, err = newWorkbench(Options{Agent: view, Layers: layers.Options{Dir: dir, Home: d.env["HOME"]}}, system{
		getenv: func(name string) string { return d.env[name] },
		copy:   func(text string) { d.copied = text },
		now:    time.Now,
	})
	testkit.Must(t, err)
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	d.drain(d.m.Init())
	return d
}

func (d *driver) send(msg tea.Msg) {
	_, cmd := d.m.Update(msg)
	d.drain(cmd)
}

func (d *driver) drain(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.QuitMsg:
		d.quitted = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.drain(cmd)
		}
	default:
		d.send(msg)
	}
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace, "delete": tea.KeyDelete,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "end": tea.KeyEnd,
	"pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "f1": tea.KeyF1, "f2": tea.KeyF2, "f3": tea.KeyF3, "f4": tea.KeyF4, "f8": tea.KeyF8,
}

func keyOf(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for _, m := range []struct {
		prefix string
		mod    tea.KeyMod
	}{{"ctrl+", tea.ModCtrl}, {"alt+", tea.ModAlt}, {"shift+", tea.ModShift}} {
		if rest, ok := strings.CutPrefix(name, m.prefix); ok {
			name, key.Mod = rest, key.Mod|m.mod
		}
	}
	code, named := namedKeys[name]
	key.Code = code
	if !named {
		key.Code = []rune(name)[0]
	}
	if key.Mod == 0 && (!named || name == "space") {
		key.Text = string(key.Code)
	}
	return key
}

// press sends keys, named as in the action table and separated by spaces.
func (d *driver) press(keys string) *driver {
	for name := range strings.FieldsSeq(keys) {
		d.send(keyOf(name))
	}
	return d
}

func (d *driver) typed(text string) *driver {
	for _, r := range text {
		d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	return d
}

// click clicks on the first place where text is shown.
func (d *driver) click(text string) *driver {
	d.t.Helper()
	for y, line := range strings.Split(d.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			d.send(tea.MouseClickMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft})
			return d
		}
	}
	d.t.Fatalf("%q is not on the screen:\n%s", text, d.screen())
	return d
}

func (d *driver) resize(width, height int) *driver {
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d
}

// write changes files, and lets the workbench see that as its watcher would.
func (d *driver) write(files map[string]string) *driver {
	testkit.Write(d.t, d.dir, files)
	var changed []string
	for name := range files {
		changed = append(changed, name)
	}
	d.m.adopt(d.m.session.Reload(changed...))
	d.drain(d.m.takeCommands())
	return d
}

func (d *driver) screen() string { return ansi.Strip(d.m.View().Content) }

func (d *driver) shows(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.t.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
	return d
}

func (d *driver) hides(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.screen(), text) {
		d.t.Fatalf("%q is on the screen:\n%s", text, d.screen())
	}
	return d
}

func (d *driver) golden(name string) {
	d.t.Helper()
	testkit.Golden(d.t, name+".txt", d.screen()+"\n")
}
