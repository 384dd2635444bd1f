// Package cli is skillbench's command line. Each command prints what a screen
// of the workbench shows, for people or as JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

// The exit codes.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// errReported ends a command whose findings are already printed.
var errReported = errors.New("findings")

// reportedError is an errReported that keeps its cause, for the JSON.
type reportedError struct{ error }

func (reportedError) Is(target error) bool { return target == errReported }

// usageError is a wrong use of a command, found after its flags were parsed.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// invocation is one run of the program.
type invocation struct {
	out, err *printer
	layers   layers.Options
	verbose  bool
	poll     time.Duration
	maskings *app.MaskingLog
	// agent is the id of the profile that was asked for, if any.
	agent        string
	agentOptions []string
	// started is set once cobra has accepted the flags and arguments.
	started bool
}

// Main runs the program and returns its exit code.
func Main(args []string) int {
	a := &invocation{out: newPrinter(os.Stdout), err: newPrinter(os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(context.Background())
	if err != nil && !a.out.used && wantsJSON(command) {
		_ = printJSON(a.out, failureReport{err.Error()}) // flush reports a failed write
	}
	if flushErr := a.out.flush(); err == nil {
		err = flushErr
	}
	defer a.err.flush() //nolint:errcheck // nowhere is left to report it
	if err == nil {
		return exitOK
	}
	if errors.Is(err, errReported) {
		return exitFailed
	}
	a.err.paragraph(in(themes.Bad, "skillbench: "), err.Error())
	if _, wrong := errors.AsType[usageError](err); wrong || !a.started {
		a.err.line(in(themes.Muted, fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath())))
		return exitUsage
	}
	return exitFailed
}

// start marks the point from which an error is no longer one of usage.
func (a *invocation) start(body func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		// Cobra checks required and exclusive flags just before this.
		a.started = true
		if a.poll < 0 {
			return usagef("--poll takes a time above zero, such as 2s")
		}
		a.maskings = app.NewMaskingLog(a.logger())
		return body(cmd, args)
	}
}

// withSnapshot is start for a command that needs the layers, whose faults it reports.
func (a *invocation) withSnapshot(body func(s *layers.Snapshot, args []string) error) func(*cobra.Command, []string) error {
	return a.start(func(_ *cobra.Command, args []string) error {
		s, err := a.load()
		if err != nil {
			return err
		}
		a.reportLayerErrors(s)
		return body(s, args)
	})
}

// withEntry is withSnapshot for a command whose one argument names a skill.
func (a *invocation) withEntry(body func(s *layers.Snapshot, entry *layers.Entry) error) func(*cobra.Command, []string) error {
	return a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		entry, err := a.find(s, args[0])
		if err != nil {
			return err
		}
		return body(s, entry)
	})
}

func (a *invocation) logger() *slog.Logger {
	if !a.verbose {
		return nil
	}
	return slog.New(slog.NewTextHandler(os.Stderr, nil))
}

func (a *invocation) load() (*layers.Snapshot, error) {
	s, err := layers.Load(a.layers)
	if err != nil {
		return nil, err
	}
	a.out.place, a.err.place = query.Place(s), query.Place(s)
	a.maskings.Note(s)
	return s, nil
}

// reportLayerErrors tells of a missing pack and the like, which may change any answer.
func (a *invocation) reportLayerErrors(s *layers.Snapshot) {
	a.err.diagnostics(s.LayerDiagnostics(), model.Error)
}

// find resolves a name, and says so if it was not exact.
func (a *invocation) find(s *layers.Snapshot, name string) (*layers.Entry, error) {
	if name == model.ProtocolName && s.Entry(name) == nil { // it serves without being listed
		return &layers.Entry{Copy: layers.Copy{Skill: s.Protocol(), Layer: layers.Bundled, Root: string(layers.Bundled)}}, nil
	}
	skill, by, err := s.Find(name)
	if err != nil && len(name) > 1 && name[0] == '/' {
		skill, by, err = s.Find(name[1:])
	}
	if err != nil {
		return nil, err
	}
	if by != model.ByName {
		a.err.line(in(themes.Muted, fmt.Sprintf("%s is %s, found by %s", name, skill.Name, by)))
	}
	return s.Entry(skill.Name), nil
}
