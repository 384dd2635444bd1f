// Package command holds what the commands share: the common flags, the loading of the layers, and the exit code.
package command

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/safetext"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

// Maker makes one command, whose body works with the given call.
type Maker func(*Call) *cobra.Command

// Body is what cobra runs for a command.
type Body = func(cmd *cobra.Command, args []string) error

// Call is one run of the program.
type Call struct {
	Out, Err *console.Printer
	Version  string

	// The next fields hold the flags that several commands have.
	Layers  layers.Options
	Verbose bool
	Poll    time.Duration
	JSON    bool
	Watch   bool
	Agent   app.AgentRequest

	// Session follows the files that Load has read.
	Session *session.Session
	// started is set once cobra has accepted the flags and arguments.
	started bool
}

// Start returns a command's body. From its start on, only an app.RequestError counts as wrong usage.
func (c *Call) Start(body func(args []string) error) Body {
	return func(_ *cobra.Command, args []string) error {
		c.started = true
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(200) // Most of what a command reads stays in use, so frequent collections find little.
		}
		if c.Poll < 0 {
			return app.BadRequest("--poll takes a time above zero, such as 2s")
		}
		defer func() { c.Err.Warnings(changeset.Pending(os.Getenv, c.namedPlaces()...)...) }()
		return body(args)
	}
}

// namedPlaces returns the files and folders that the user has named as the project.
func (c *Call) namedPlaces() []string {
	return append([]string{c.Layers.Path, filepath.Dir(c.Layers.Manifest)}, c.Layers.Projects...)
}

// WithSnapshot is Start for a command that needs the layers, whose faults it reports.
func (c *Call) WithSnapshot(body func(s *layers.Snapshot, args []string) error) Body {
	return c.Start(func(args []string) error {
		s, err := c.Load()
		if err != nil {
			return err
		}
		c.ReportLayerErrors(s)
		return body(s, args)
	})
}

// WithEntry is WithSnapshot for a command whose one argument names a skill.
func (c *Call) WithEntry(body func(s *layers.Snapshot, entry *layers.Entry) error) Body {
	return c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		match, err := app.Find(s, args[0])
		if err != nil {
			return err
		}
		c.Err.Aside(match.Note())
		return body(s, match.Entry)
	})
}

// UsePath takes a command's optional argument as the manifest, folder or skill to read.
func (c *Call) UsePath(args []string) {
	if len(args) == 1 {
		c.Layers.Path = args[0]
	}
}

// Logger returns the log of --verbose, or nil.
func (c *Call) Logger() *slog.Logger {
	if !c.Verbose {
		return nil
	}
	return slog.New(slog.NewTextHandler(os.Stderr, nil))
}

// Load reads the layers that the flags name.
func (c *Call) Load() (*layers.Snapshot, error) {
	return c.LoadSession(session.Options{Logger: c.Logger()})
}

// LoadSession is Load with further options for the session.
func (c *Call) LoadSession(options session.Options) (*layers.Snapshot, error) {
	options.Layers = c.Layers
	options.Poll = c.Poll
	c.Session = session.New(options)
	s, err := c.Session.Load()
	if err == nil {
		c.SetPlace(query.Place(s))
	}
	return s, err
}

// SetPlace has both printers shorten paths from a place.
func (c *Call) SetPlace(place paths.Place) {
	c.Out.Place = place
	c.Err.Place = place
}

// ReportLayerErrors tells of a missing pack and the like, which may change any answer.
// The faults of plugins' manifests change none, so they are left to plugins, list and lint.
func (c *Call) ReportLayerErrors(s *layers.Snapshot) {
	c.Err.Findings(lint.Unread(s), model.Error)
}

// JSONFlag adds --json, which Print obeys.
func (c *Call) JSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.JSON, "json", false, "print JSON")
}

// Print prints a report as JSON if that was asked for, and otherwise for people.
func Print[Report any](c *Call, report Report, forPeople func(*Call, Report)) {
	if c.JSON {
		console.JSON(c.Out, report)
	} else {
		forPeople(c, report)
	}
}

// AlwaysJSONFlag accepts --json from a script that passes it to every command.
func AlwaysJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "has no effect, since this command always prints JSON")
}

const noFiles = cobra.ShellCompDirectiveNoFileComp

// CompleteFlag completes a flag with fixed values.
func CompleteFlag(cmd *cobra.Command, flag string, values ...string) {
	// This fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, noFiles)))
}

// CompleteName completes the first argument with the names of skills.
func (c *Call) CompleteName(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, noFiles
	}
	return c.namesFrom("", typed), noFiles
}

// CompleteExpression completes the last /name of an expression.
func (c *Call) CompleteExpression(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	typed = cmp.Or(typed, "/")
	slash := strings.LastIndexByte(typed, '/')
	if slash < 0 {
		return nil, noFiles
	}
	return c.namesFrom(typed[:slash+1], typed[slash+1:]), noFiles | cobra.ShellCompDirectiveNoSpace
}

// namesFrom returns the names that start with a prefix, each after the part of an expression that stands before it.
func (c *Call) namesFrom(before, prefix string) []string {
	s, err := layers.Load(c.Layers)
	if err != nil {
		return nil
	}
	var names []string
	for _, entry := range s.Entries() {
		name := entry.Skill.Name
		fits := strings.HasPrefix(name, prefix) && (before == "" || !entry.Skill.IsProtocol())
		if fits && isTame(name) {
			names = append(names, cobra.CompletionWithDesc(before+name, query.OriginOf(s, entry.Copy)))
		}
	}
	return names
}

// isTame reports whether a name can be offered to a shell, which expands what it is offered.
func isTame(name string) bool {
	return safetext.Line(name) == name && !strings.ContainsAny(name, "$`\\\"';&|<>(){}")
}
