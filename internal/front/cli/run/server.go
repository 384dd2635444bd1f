package run

import (
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/layers"
)

// service is what a command that lasts until a signal works with.
type service struct {
	session *app.Session
	log     *slog.Logger
}

// asService is Start for a command that lasts until a signal. It logs to standard error, maskings included.
func asService(c *command.Call, body func(context.Context, service) error) command.Body {
	return c.Start(func(args []string) error {
		log := slog.New(slog.NewTextHandler(os.Stderr, nil))
		c.UsePath(args)
		s, err := c.LoadSession(app.SessionOptions{Settle: true, Logger: log})
		if err != nil {
			return err
		}
		c.ReportLayerErrors(s)
		c.Err.Flush()
		ctx, stop := command.UntilSignal()
		defer stop()
		context.AfterFunc(ctx, stop) // A second signal then ends the process at once.
		return body(ctx, service{session: c.Session, log: log})
	})
}

// follow hands each new snapshot to a server, and then logs what has changed.
func (s service) follow(ctx context.Context, use func(*layers.Snapshot)) {
	for update := range s.session.Watch(ctx) {
		use(update.Snapshot)
		for _, change := range update.Changes {
			s.log.Info("reloaded", "change", change.Text)
		}
	}
}

func hostsFlag(cmd *cobra.Command, hosts *[]string) {
	cmd.Flags().StringArrayVar(hosts, "allow-host", nil, "also answer to the host `NAME` (repeatable)")
}
