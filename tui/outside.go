package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/tui/internal/pane"
)

// EditOutside implements pane.Host.
func (m *workbench) EditOutside(at pane.Place) {
	editor := strings.TrimSpace(cmp.Or(m.system.getenv("VISUAL"), m.system.getenv("EDITOR")))
	if editor == "" {
		m.Fail(errors.New("set $VISUAL or $EDITOR to the editor that you want, or press e to edit here"))
		return
	}
	m.editable(at, func(at pane.Place) {
		m.Start(tea.ExecProcess(editorCommand(editor, at), func(err error) tea.Msg {
			return pane.Done(func() {
				m.Refresh(at.Path, "")
				if err != nil {
					m.Fail(fmt.Errorf("%s failed: %w", editor, err))
				}
			})
		}))
	})
}

// editorCommand lets the shell read the user's setting, as git does. The path stays one argument.
func editorCommand(editor string, at pane.Place) *exec.Cmd {
	words := strings.Fields(editor)
	line := max(1, at.Line)
	args := []string{at.Path}
	switch strings.TrimSuffix(filepath.Base(words[0]), ".exe") {
	case "vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe":
		args = []string{fmt.Sprintf("+%d", line), at.Path}
	case "code", "codium", "cursor":
		args = []string{"--goto", fmt.Sprintf("%s:%d", at.Path, line)}
	case "hx", "subl", "zed":
		args = []string{fmt.Sprintf("%s:%d", at.Path, line)}
	}
	if runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], args...)...)
	}
	return exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, "sh"}, args...)...)
}
