package command

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

// UntilSignal returns a context that an interrupt or a termination ends.
func UntilSignal() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// WatchFlag adds --watch, which Present obeys.
func (c *Call) WatchFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.Watch, "watch", false, "print again whenever a change to the files changes the result")
}

// View prints something about a snapshot, through the call that it is given.
type View func(c *Call, s *layers.Snapshot) error

// Present prints a view once, or with --watch until it is interrupted.
func (c *Call) Present(view View) error {
	s, err := c.Load()
	if err != nil {
		return err
	}
	if c.Watch {
		return c.follow(view)
	}
	c.ReportLayerErrors(s)
	return view(c, s)
}

func (c *Call) follow(view View) error {
	ctx, stop := UntilSignal()
	defer stop()
	var shown *frame
	polling := ""
	for update := range c.Session.Watch(ctx) {
		if next := c.capture(view, update.Snapshot); shown == nil || next != *shown {
			c.replace(shown, next)
			for _, change := range update.Changes {
				c.Err.Aside(change.Text)
			}
			shown = &next
		}
		if update.Polling != polling {
			polling = update.Polling
			c.Err.Line(console.Warn("polling the files: " + polling))
		}
		if err := cmp.Or(c.Out.Failure(), c.Err.Failure()); err != nil {
			return err
		}
	}
	return nil
}

// frame is what a view prints to standard output and error.
type frame struct{ result, notes string }

// capture makes a failure part of the frame, since the next save may mend it.
func (c *Call) capture(view View, s *layers.Snapshot) frame {
	var result, notes strings.Builder
	held := *c
	held.Out = c.Out.Into(&result)
	held.Err = c.Err.Into(&notes)
	held.ReportLayerErrors(s)
	if err := view(&held, s); err != nil {
		held.printError(err)
	}
	held.Out.Flush()
	held.Err.Flush()
	return frame{result: result.String(), notes: notes.String()}
}

// replace prints a frame in place of the one shown, or below it if there is no terminal.
func (c *Call) replace(shown *frame, next frame) {
	if c.Out.Terminal {
		c.Out.Raw(ansi.CursorHomePosition + ansi.EraseEntireScreen)
	} else if shown != nil && shown.result != "" && !strings.HasSuffix(shown.result, "\n") {
		c.Out.Raw("\n")
	}
	c.Out.Raw(next.result)
	c.Out.Flush()
	c.Err.Raw(next.notes)
}
