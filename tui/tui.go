// Package tui is the workbench: the root of an Elm-architecture program whose
// tabs and dialogs live in its internal packages.
package tui

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"skillbench/internal/app/session"
	"skillbench/internal/run/live"
	"skillbench/layers"
)

// Options configure the workbench.
type Options struct {
	Layers layers.Options
	// Theme is a name from package themes. If empty, it follows the terminal.
	Theme   string
	NoMouse bool
	// Agent, if set, is the id of the agent whose view the workbench starts in, or "skillbench" for its own.
	// Otherwise it starts in the view that was last chosen for the project, or in the one that fits the project.
	Agent string
	// AgentOptions are the agents' KEY=VALUE options.
	AgentOptions []string
	// Installed shows the agents as if the project's skills were installed. Plugins narrows that, and implies it.
	Installed bool
	Plugins   []string
	// Poll, if above zero, polls the files instead of watching them.
	Poll time.Duration
	// Logger, if set, is told of each masking once.
	Logger *slog.Logger
}

// Run shows the workbench on the terminal until the user quits.
func Run(ctx context.Context, options Options) error {
	ctx, cancel := live.UntilHangup(ctx)
	defer cancel()
	m, err := newWorkbench(options, system{
		getenv: os.Getenv,
		copy:   copyNatively,
		now:    time.Now,
		watch:  func(session *session.Session) <-chan session.Update { return session.Watch(ctx) },
	})
	if err != nil {
		return err
	}
	defer m.runs.Stop()
	defer m.evals.Stop()
	defer m.grid.Stop()
	defer m.compose.Stop()
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(120)}
	if os.Getenv("NO_COLOR") != "" { // Bubble Tea only honours values that read as true
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	_, err = tea.NewProgram(m, settings...).Run()
	if err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return m.fatal
}

// system is what the model needs from outside, which tests replace.
type system struct {
	getenv func(string) string
	copy   func(text string)
	now    func() time.Time
	// watch is nil if the files are not followed.
	watch func(session *session.Session) <-chan session.Update
}
