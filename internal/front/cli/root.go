package cli

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"skillbench/internal/base/paths"
	"skillbench/themes"
	"skillbench/tui"
)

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

func (a *invocation) rootCommand() *cobra.Command {
	var screen tui.Options
	root := &cobra.Command{
		Use:   "skillbench [PATH]",
		Short: "A workbench for agent skills: layers, compositions and the exact text",
		Long: `skillbench shows which copy of a skill wins, what a composition of skills decides,
and the exact text that the model gets.

With no command it opens the workbench. PATH is a manifest, a folder or one skill.`,
		Example: `  skillbench                              open the skills of this project
  skillbench ~/my-skills                  open a folder
  skillbench why caveman                  see which layer won
  skillbench compose '/blog | /caveman'   dry-run a pipeline`,
		Version:                    currentVersion(),
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		RunE:                       a.start(func(cmd *cobra.Command, args []string) error { return a.openWorkbench(cmd, args, screen) }),
	}
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && !paths.Exists(args[0]) {
			return unknownWord(cmd, args[0])
		}
		return takesUpTo(1)(cmd, args)
	}
	root.Flags().Bool("version", false, "print the version") // cobra's own would take -v, which reads as --verbose
	root.SetVersionTemplate("skillbench {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.StringVar(&a.layers.Manifest, "manifest", "", "read the layers from this manifest `FILE`")
	flags.StringArrayVar(&a.layers.Projects, "project", nil, "use `DIR` as the project layer, and search for no folders (repeatable)")
	flags.StringArrayVar(&a.layers.Packs, "pack", nil, "use `DIR` as a pack, and search for no folders; the first wins (repeatable)")
	flags.BoolVar(&a.layers.NoBundled, "no-bundled", false, "leave out the bundled skills")
	flags.StringVar(&a.layers.Archetype, "archetype", "", "show only the skills that the role with this `ID` may see")
	flags.BoolVar(&a.verbose, "verbose", false, "log each masking to standard error")
	flags.DurationVar(&a.poll, "poll", 0, "poll the files at this `INTERVAL`, such as 2s, instead of watching them")
	root.Flags().StringVar(&screen.Theme, "theme", "", "use the theme `NAME`: "+strings.Join(themes.Names(), ", ")+" (default: dark or light, as the terminal is)")
	root.Flags().BoolVar(&screen.NoMouse, "no-mouse", false, "leave the mouse to the terminal")
	a.agentFlags(root)
	completeFlag(root, "theme", themes.Names()...)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Look:", []*cobra.Command{a.listCommand(), a.whyCommand(), a.diffCommand(), a.showCommand(), a.renderCommand(), a.composeCommand(), a.catalogCommand(), a.agentsCommand()}},
		{"Check:", []*cobra.Command{a.lintCommand(), a.matrixCommand(), a.checkCommand(), a.issuesCommand()}},
		{"Write:", []*cobra.Command{a.initCommand(), a.newCommand(), a.overrideCommand(), a.moveCommand(), a.domainCommand(), a.deleteCommand(), a.restoreCommand()}},
		{"Run:", []*cobra.Command{a.runCommand(), a.triggersCommand(), a.serveCommand(), a.mcpCommand()}},
		{"Ship:", []*cobra.Command{a.irCommand(), a.exportCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

func unknownWord(cmd *cobra.Command, word string) error {
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return usagef("%q is neither a command nor a path that exists; did you mean %s?", word, near[0])
	}
	return usagef("%q is neither a command nor a path that exists", word)
}

func (a *invocation) openWorkbench(cmd *cobra.Command, args []string, screen tui.Options) error {
	if screen.Theme != "" {
		if _, err := themes.Named(screen.Theme); err != nil {
			return usageError{err}
		}
	}
	if _, err := a.agentEnv(); err != nil {
		return err
	}
	screen.Agent, screen.AgentOptions = a.agent, a.agentOptions
	if !a.out.terminal || !term.IsTerminal(os.Stdin.Fd()) {
		return usageError{errors.New(`the workbench needs a terminal. In a script or a pipe, run one of these instead:
  skillbench list [PATH]
  skillbench why NAME
  skillbench render NAME
  skillbench compose '/blog | /caveman'`)}
	}
	if len(args) == 1 {
		a.layers.Path = args[0]
	}
	screen.Layers, screen.Poll, screen.Logger = a.layers, a.poll, a.logger()
	if a.verbose && a.err.terminal {
		// The log waits until the screen is given back.
		var held bytes.Buffer
		screen.Logger = slog.New(slog.NewTextHandler(&held, nil))
		defer func() { a.err.exact(held.String()) }()
	}
	return tui.Run(cmd.Context(), screen)
}
