// Package cli is skillbench's command line. Each group of its help is a package below it, with a file for each
// command. A command parses its flags, calls a use case, and prints the report for people or as JSON.
package cli

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"skillbench/internal/front/cli/check"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/compose"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/front/cli/look"
	"skillbench/internal/front/cli/run"
	"skillbench/internal/front/cli/ship"
	"skillbench/internal/front/cli/trial"
	"skillbench/internal/front/cli/wins"
	"skillbench/internal/front/cli/write"
)

// groups are the sections of the help, one for each job of docs/guide.md.
var groups = []struct {
	title    string
	commands []command.Maker
}{
	{title: "See what you have:", commands: look.Commands},
	{title: "Find which copy wins:", commands: wins.Commands},
	{title: "Write:", commands: write.Commands},
	{title: "Compose:", commands: compose.Commands},
	{title: "Test:", commands: trial.Commands},
	{title: "Review a change, and set up CI:", commands: check.Commands},
	{title: "Run and serve:", commands: run.Commands},
	{title: "Export:", commands: ship.Commands},
}

// Main runs the program and returns its exit code.
func Main(args []string) int {
	c := &command.Call{Out: console.New(os.Stdout), Err: console.New(os.Stderr), Version: currentVersion()}
	c.Layers.Getenv = os.Getenv
	c.Layers.Dir, _ = os.Getwd()        // Loading reports a current folder that is gone.
	c.Layers.Home, _ = os.UserHomeDir() // Without a home folder, there are no home packs.
	root := rootCommand(c)
	root.SetArgs(args)
	return c.Finish(root.ExecuteC())
}

// version is set by the release build.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "development build"
	}
	if strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("development build of %.12s", setting.Value)
		}
	}
	return "development build"
}
