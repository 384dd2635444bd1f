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

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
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

With no command it opens the workbench. PATH is a repository, a folder, a manifest or one skill.`,
		Example: `  skillbench                              open the skills of this repository
  skillbench lint                         find faults in them
  skillbench why caveman                  see which copy of a skill wins
  skillbench rank 'fix my flaky test'     see which skills share words with a request
  skillbench compose '/blog | /caveman'   see what two skills decide together`,
		Version:                    c.Version,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       takesPath,
		RunE:                       c.Start(func(args []string) error { return openWorkbench(c, args, screen) }),
	}
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		c.Out.Verbatim = slices.Contains(verbatimCommands, strings.TrimPrefix(cmd.CommandPath(), root.Name()+" "))
	}
	root.SetVersionTemplate("skillbench {{.Version}}\n")
	flags := root.Flags()
	flags.Bool("version", false, "print the version") // Cobra's own flag would take -v, which reads as --verbose.
	flags.StringVar(&screen.Theme, "theme", "",
		"use the theme `NAME`: "+strings.Join(themes.Names(), ", ")+" (default: dark or light, as the terminal is)")
	flags.BoolVar(&screen.NoMouse, "no-mouse", false, "do not use the mouse, so that the terminal can select text")
	command.CompleteFlag(root, "theme", themes.Names()...)
	c.AgentFlags(root, app.OwnView)
	flagsForEveryCommand(c, root)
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
	flags.StringVar(&c.Layers.Manifest, "manifest", "", "read the layers from this manifest `FILE`")
	flags.StringVar(&c.Layers.Path, "in", "", "read the manifest, folder or skill at `PATH`; the same as giving PATH last")
	flags.BoolVar(&c.Layers.All, "all", false, "read test fixtures, skeletons and the skills that git ignores too")
	flags.StringArrayVar(&c.Layers.Projects, "project", nil,
		"use `DIR` as the project layer, and search for no folders (repeatable)")
	flags.StringArrayVar(&c.Layers.Packs, "pack", nil,
		"use `DIR` as a pack, and search for no folders; the first wins (repeatable)")
	flags.BoolVar(&c.Layers.NoBundled, "no-bundled", false, "leave out the bundled skills")
	flags.StringVar(&c.Layers.Archetype, "archetype", "", "show only the skills that the role with this `ID` may see")
	flags.BoolVar(&c.Verbose, "verbose", false, "report on standard error each copy of a skill that another copy masks")
	flags.DurationVar(&c.Poll, "poll", 0, "poll the files at this `INTERVAL`, such as 2s, instead of watching them")
}

// takesPath accepts one path that exists. Any other word may be a slip for a command.
func takesPath(root *cobra.Command, args []string) error {
	if len(args) > 0 && !paths.Exists(args[0]) {
		hint := ""
		suggested := root.SuggestionsFor(args[0])
		if near := append(words.Near(args[0], suggested), suggested...); len(near) > 0 {
			hint = "; did you mean " + near[0] + "?"
		}
		return fmt.Errorf("%q is neither a command nor a path that exists%s", args[0], hint)
	}
	if len(args) > 1 {
		return errors.New("the workbench takes one PATH, and a command comes first, " +
			"as in: skillbench why NAME --project DIR")
	}
	return nil
}

func openWorkbench(c *command.Call, args []string, screen tui.Options) error {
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
	if !c.Out.Terminal || !term.IsTerminal(os.Stdin.Fd()) {
		return app.BadRequest(`the workbench needs a terminal. In a script or a pipe, run one of these instead:
  skillbench list [PATH]
  skillbench why NAME
  skillbench render NAME
  skillbench compose '/blog | /caveman'`)
	}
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
