package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skillbench/layers"
	"skillbench/themes"
)

func watchFlag(cmd *cobra.Command, watch *bool) {
	cmd.Flags().BoolVar(watch, "watch", false, "print again whenever a change to the files changes the result")
}

// untilSignal returns a context that an interrupt or a termination ends.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// present prints a view once, or with watch until it is interrupted.
func (a *invocation) present(ctx context.Context, watch bool, view func(*invocation, *layers.Snapshot) error) error {
	s, err := a.load()
	if err != nil {
		return err
	}
	if !watch {
		a.reportLayerErrors(s)
		return view(a, s)
	}
	ctx, stop := untilSignal(ctx)
	defer stop()
	var shown *[2]string
	polling := ""
	for update := range layers.Watch(ctx, s, a.poll).Updates() {
		changes := update.Snapshot.ChangesSince(s)
		s = update.Snapshot
		a.maskings.Note(s)
		if now := a.capture(s, view); shown == nil || now != *shown {
			if a.out.terminal {
				a.out.write(ansi.CursorHomePosition + ansi.EraseEntireScreen)
			} else if shown != nil && shown[0] != "" && !strings.HasSuffix(shown[0], "\n") {
				a.out.write("\n")
			}
			a.out.write(now[0])
			if err := a.out.flush(); err != nil {
				return err
			}
			a.err.write(now[1])
			for _, change := range changes {
				a.err.line(muted(change.Text))
			}
			shown = &now
		}
		if update.Polling != polling {
			polling = update.Polling
			a.err.line(in(themes.Warn, "polling the files: "+polling))
		}
		if err := a.err.flush(); err != nil {
			return err
		}
	}
	return nil
}

// capture returns what a view prints to standard output and error. A failure
// is part of that, since the next save may mend it.
func (a *invocation) capture(s *layers.Snapshot, view func(*invocation, *layers.Snapshot) error) [2]string {
	var out, errs strings.Builder
	held, outPrinter, errPrinter := *a, *a.out, *a.err
	outPrinter.w, errPrinter.w = bufio.NewWriter(&out), bufio.NewWriter(&errs)
	held.out, held.err = &outPrinter, &errPrinter
	held.reportLayerErrors(s)
	if err := view(&held, s); err != nil && !errors.Is(err, errReported) {
		held.err.paragraph(in(themes.Bad, "skillbench: "), err.Error())
	}
	_, _ = held.out.flush(), held.err.flush() // a Builder does not fail
	return [2]string{out.String(), errs.String()}
}
