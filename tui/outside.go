package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/mattn/go-shellwords"

	"skillbench/tui/internal/pane"
)

// EditOutside opens a place in the user's own editor.
func (m *workbench) EditOutside(at pane.Place) {
	editor := strings.TrimSpace(cmp.Or(m.system.getenv("VISUAL"), m.system.getenv("EDITOR")))
	if editor == "" {
		m.Fail(errors.New("set $VISUAL or $EDITOR to the editor that you want, or press e to edit here"))
		return
	}
	m.editable(at, func(at pane.Place) {
		oldName := m.nameAt(at.Path)
		m.Start(tea.ExecProcess(editorCommand(editor, at), func(err error) tea.Msg {
			return pane.Done(func() {
				m.Refresh(at.Path, "")
				if oldName != "" {
					m.NameSaved(at.Path, oldName)
				}
				if err != nil {
					m.Fail(fmt.Errorf("%s failed: %w", editor, err))
				}
			})
		}))
	})
}

// editorCommand opens a place in the editor that the user's setting names.
func editorCommand(editor string, at pane.Place) *exec.Cmd {
	argv := editorArguments(runtime.GOOS, editor, at, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
	return exec.Command(argv[0], argv[1:]...)
}

// editorArguments returns the command line for a system. Where there is a shell, it reads
// the setting, as it does for git. The file's path always stays one argument.
func editorArguments(system, editor string, at pane.Place, isProgram func(string) bool) []string {
	editor = quoteProgram(editor, isProgram)
	words := editorWords(system, editor)
	place := placeArguments(words[0], at)
	if system == "windows" {
		return append(words, place...)
	}
	return append([]string{"/bin/sh", "-c", editor + ` "$@"`, "sh"}, place...)
}

// quoteProgram quotes the longest start of a setting that is the path of a program, which may hold spaces.
func quoteProgram(editor string, isProgram func(string) bool) string {
	for end := len(editor); end > 0; end = strings.LastIndexByte(editor[:end], ' ') {
		if program := editor[:end]; strings.ContainsAny(program, `/\`) && isProgram(program) {
			return "'" + strings.ReplaceAll(program, "'", `'"'"'`) + "'" + editor[end:]
		}
	}
	return editor
}

// editorWords splits a setting into at least one word. What cannot be split is taken for a program's name.
func editorWords(system, editor string) []string {
	// On Windows a backslash escapes nothing, so it is hidden as NUL, which no variable can hold.
	const hiddenBackslash = "\x00"
	line := editor
	if system == "windows" {
		line = strings.ReplaceAll(line, `\`, hiddenBackslash)
	}
	_, words, err := shellwords.ParseWithEnvs(line)
	if err != nil || len(words) == 0 {
		return []string{editor}
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, hiddenBackslash, `\`)
	}
	return words
}

// placeArguments names the file, and its line too for the editors whose way of taking one is known.
func placeArguments(program string, at pane.Place) []string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	line := max(1, at.Line)
	switch strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd") {
	case "vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe":
		return []string{fmt.Sprintf("+%d", line), at.Path}
	case "code", "codium", "cursor":
		return []string{"--goto", fmt.Sprintf("%s:%d", at.Path, line)}
	case "hx", "subl", "zed":
		return []string{fmt.Sprintf("%s:%d", at.Path, line)}
	}
	return []string{at.Path}
}
