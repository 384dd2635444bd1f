package run

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/httpx"
	"skillbench/internal/front/serve"
	"skillbench/internal/run/dispatch"
	"skillbench/layers"
)

func serveCommand(c *command.Call) *cobra.Command {
	var hosts []string
	options := dispatch.Options{Getenv: os.Getenv}
	cmd := &cobra.Command{
		Use:   "serve [PATH]",
		Short: "Run skills when their triggers fire",
		Long: `Run skills when their triggers fire: API calls, webhooks, schedules, files, events and mentions.

Requests bear the token in SKILLBENCH_TOKEN, or one from your settings. With neither, one is made,
and the log names its file. GET /openapi.json describes the routes.`,
		Example: "  skillbench serve --runtime ollama --model MODEL",
		Args:    command.TakesUpTo(1),
	}
	flags := cmd.Flags()
	address := flags.String("listen", "127.0.0.1:7337", "listen at this `ADDRESS`")
	flags.IntVar(&options.Queue, "queue", dispatch.DefaultQueue, "let at most `N` runs wait; further requests get the status 429")
	flags.DurationVar(&options.Grace, "grace", 5*time.Second,
		"when the server is stopped, give runs this `TIME` to end")
	hostsFlag(cmd, &hosts)
	orderFlags(cmd, &options.Order)
	cmd.RunE = asService(c, func(ctx context.Context, s service) error {
		if err := checkOrder(options.Order); err != nil {
			return err
		}
		if options.Queue < 1 {
			return app.BadRequest("--queue must be at least 1")
		}
		options.Logger = s.log
		options.Order.Archetype = c.Layers.Archetype
		dispatcher, err := dispatch.New(s.session.Saved(), options)
		if err != nil {
			return err
		}
		listener, err := httpx.Listen(*address)
		if err != nil {
			return err
		}
		go s.follow(ctx, dispatcher.Update)
		s.log.Info("listening", "url", "http://"+listener.Addr().String())
		return serve.Serve(ctx, listener, dispatcher, hosts)
	})
	return cmd
}

// service is what a command that lasts until a signal works with.
type service struct {
	session *session.Session
	log     *slog.Logger
}

// asService is Start for a command that lasts until a signal. It logs to standard error, maskings included.
func asService(c *command.Call, body func(context.Context, service) error) command.Body {
	return c.Start(func(args []string) error {
		log := slog.New(slog.NewTextHandler(os.Stderr, nil))
		c.UsePath(args)
		s, err := c.LoadSession(session.Options{Settle: true, Logger: log})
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
