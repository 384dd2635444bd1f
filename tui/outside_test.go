package tui

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/tui/internal/pane"
)

func TestTheEditorSettingOnWindows(t *testing.T) {
	const code, notepad = `C:\Program Files (x86)\VS Code\Code.exe`, `C:\Users\O'Neil\new tools\npp.exe`
	installed := func(program string) bool { return program == code || program == notepad }
	for setting, want := range map[string][]string{
		`notepad`:                    {"notepad", "f"},
		`code.cmd -w`:                {"code.cmd", "-w", "--goto", "f:7"},
		`C:\tools\nvim.exe -u "a b"`: {`C:\tools\nvim.exe`, "-u", "a b", "+7", "f"},
		`\\server\tools\vim.exe`:     {`\\server\tools\vim.exe`, "+7", "f"},
		code:                         {code, "--goto", "f:7"},
		code + " --wait":             {code, "--wait", "--goto", "f:7"},
		`"` + code + `" --wait`:      {code, "--wait", "--goto", "f:7"},
		`'` + code + `'`:             {code, "--goto", "f:7"},
		notepad + " -multiInst":      {notepad, "-multiInst", "f"},
		`"unclosed`:                  {`"unclosed`, "f"},
	} {
		if got := editorArguments("windows", setting, pane.Place{Path: "f", Line: 7}, installed); !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", setting, got, want)
		}
	}
}

func TestAnEditorWhosePathHasSpacesRuns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor is a shell script")
	}
	dir := testkit.Dir(t, map[string]string{"My Editor (new)/vim": "#!/bin/sh\nprintf '[%s]' \"$@\"\n"})
	program := filepath.Join(dir, "My Editor (new)/vim")
	testkit.Must(t, os.Chmod(program, 0o755))
	for setting, want := range map[string]string{
		program:                             "[+7][/a b]",
		program + " -c 'set nu'":            "[-c][set nu][+7][/a b]",
		`"` + program + `" -n`:              "[-n][+7][/a b]",
		"LANG=C '" + program + "'":          "[+7][/a b]",
		dir + `/My\ Editor\ \(new\)/vim -n`: "[-n][+7][/a b]",
	} {
		out, err := editorCommand(setting, pane.Place{Path: "/a b", Line: 7}).CombinedOutput()
		if string(out) != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", setting, out, err, want)
		}
	}
}
