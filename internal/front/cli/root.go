package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/front/cli/command"
	"skillbench/themes"
	"skillbench/tui"
)

func rootCommand(c *command.Call) *cobra.Command {
	var screen tui.Options
	root := &cobra.Command{
		Use:   "skillbench [PATH]",
		Short: "A workbench for people who write agent skills",
		Long: `skillbench finds every agent skill in a repository. It shows what each one costs and calls,
which copy wins, what real agents load, and the exact text that the model gets.

With no command it opens the workbench. PATH is a repository, a folder, a manifest or one skill.

With no terminal, with TERM=dumb or with --json, it prints a summary and exits 0: what is there, what it costs,
what is wrong, and the next command to try. The summary is of the view in which the workbench would open.`,
		Example: `  skillbench                              open the skills of this repository
  skillbench | cat                        print a summary of them
  skillbench lint                         find faults in them
  skillbench why caveman                  see which copy of a skill wins
  skillbench rank 'fix my flaky test'     see which skills share words with a request
  skillbench compose '/blog | /caveman'   see what two skills decide together`,
		Version:                    c.Version,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       takesPath,
	}
	root.RunE = c.Start(func(args []string) error { return open(c, args, screen, root.Flags()) })
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		c.Out.Verbatim = slices.Contains(verbatimCommands, strings.TrimPrefix(cmd.CommandPath(), root.Name()+" "))
	}
	root.SetVersionTemplate("skillbench {{.Version}}\n")
	flags := root.Flags()
	flags.Bool("version", false, "print the version") // Cobra's own flag would take -v, which reads as --verbose.
	flags.StringVar(&screen.Theme, "theme", "",
		"use the theme `NAME`: "+strings.Join(themes.Names(), ", ")+" (default: dark or light, as the terminal is)")
	flags.BoolVar(&screen.NoMouse, "no-mouse", false, "do not use the mouse, so that the terminal can select text")
	flags.BoolVar(&c.JSON, "json", false, "print the summary as JSON, and open no workbench")
	command.CompleteFlag(root, "theme", themes.Names()...)
	c.AgentFlags(root, app.OwnView)
	flagsForEveryCommand(c, root)
	addHelp(root)
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, makeCommand := range group.commands {
			cmd := makeCommand(c)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

// verbatimCommands print what a model gets or answers, or a document that stands for a skill.
// Every other command prints a report, in which credentials are hidden.
var verbatimCommands = []string{"render", "catalog", "context", "compose", "bake", "run", "ir build"}

func flagsForEveryCommand(c *command.Call, root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&c.Layers.Manifest, "manifest", "", "read the folders that this manifest `FILE` names")
	flags.StringVar(&c.Layers.Path, "in", "", "read the manifest, folder or skill at `PATH`; the same as giving PATH last")
	flags.BoolVar(&c.Layers.All, "all", false, "read test fixtures, skeletons and the skills that git ignores too")
	flags.StringArrayVar(&c.Layers.Projects, "project", nil,
		"read the project's skills from `DIR`, and search for no folders (repeatable)")
	flags.StringArrayVar(&c.Layers.Packs, "pack", nil,
		"read shared skills from `DIR`, and search for no folders; the first wins (repeatable)")
	flags.BoolVar(&c.Layers.NoBundled, "no-bundled", false, "leave out the skills that come with skillbench")
	flags.StringVar(&c.Layers.Archetype, "archetype", "", "show only the skills that the role with this `ID` may see")
	flags.BoolVar(&c.Verbose, "verbose", false, "report on standard error each copy of a skill that loses to another")
	flags.DurationVar(&c.Poll, "poll", 0, "poll the files at this `INTERVAL`, such as 2s, instead of watching them")
}

// takesPath accepts one path that exists. Any other word may be a slip for a command.
func takesPath(root *cobra.Command, args []string) error {
	if len(args) > 0 && !paths.Exists(args[0]) {
		return fmt.Errorf("%q is neither a command nor a path that exists%s", args[0], commandHint(root, args[0]))
	}
	if len(args) > 1 {
		return errors.New("the workbench takes one PATH, and a command comes first, " +
			"as in: skillbench why NAME --project DIR")
	}
	return nil
}

// open starts the workbench, or prints the summary where no screen can be drawn.
func open(c *command.Call, args []string, screen tui.Options, flags *pflag.FlagSet) error {
	if _, err := themes.Named(screen.Theme); err != nil && screen.Theme != "" {
		return app.RequestError{Cause: err}
	}
	c.UsePath(args)
	if err := c.PlaceAgent(); err != nil {
		return err
	}
	screen.Agent = c.Agent.ID
	if c.Agent.ID == app.OwnView {
		c.Agent.ID = ""
	}
	if _, err := c.Agent.Profiles(); err != nil {
		return err
	}
	if c.JSON || !c.Out.CanAsk() || os.Getenv("TERM") == "dumb" {
		return summarize(c, screen.Agent, flags)
	}
	return openWorkbench(c, screen)
}

func openWorkbench(c *command.Call, screen tui.Options) error {
	if len(c.Agent.Plugins) > 0 {
		if _, err := c.InstalledAgent(); err != nil {
			return err
		}
	}
	screen.Installed = c.Agent.Installed
	screen.Plugins = c.Agent.Plugins
	screen.Layers = c.Layers
	screen.Poll = c.Poll
	screen.AgentOptions = c.Agent.Env.Options
	screen.Logger = c.Logger()
	if c.Verbose && c.Err.Terminal {
		// The log waits until the screen is given back.
		var held bytes.Buffer
		screen.Logger = slog.New(slog.NewTextHandler(&held, nil))
		defer func() { c.Err.Exact(held.String()) }()
	}
	return tui.Run(context.Background(), screen)
}
