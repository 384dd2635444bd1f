package run

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/httpx"
	"skillbench/internal/front/serve"
	"skillbench/internal/run/dispatch"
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
