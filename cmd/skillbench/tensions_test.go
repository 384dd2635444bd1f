package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skillbench/internal/dev/testkit"
)

// TestJudgeScript runs a script against a model that answers once, and refuses every later request.
func TestJudgeScript(t *testing.T) {
	server := testkit.NewModel(t, testkit.Said{Text: `{"tensions": [
		{"topic": "indentation", "domain": "craft", "why": "One \u001b[31mindent.", "lines": [
			{"skill": "tabs", "text": "Line code up with the tab key."}, {"skill": "spaces", "text": "Only blanks may start a row."}]},
		{"topic": "emoji", "lines": [
			{"skill": "tabs", "text": "Use emoji."}, {"skill": "spaces", "text": "Never use emoji."}]},
		{"topic": "length", "lines": [
			{"skill": "tabs", "text": "Be terse."}, {"skill": "spaces", "text": "Nobody wrote this."}]}]}`},
		testkit.Said{Status: 400, Text: "asked again"})
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/judge.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("OLLAMA_HOST", server.URL)
			// The first folder has skillbench. Another could have an agent, which would be offered.
			env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0])
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "json": jsonAt},
	})
}
