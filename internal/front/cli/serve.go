package cli

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/httpx"
	"skillbench/internal/front/mcpserver"
	"skillbench/internal/front/serve"
	"skillbench/layers"
)

// asServer is start for a command that lasts until a signal. It logs to standard error, maskings included.
func (a *invocation) asServer(body func(ctx context.Context, s *layers.Snapshot, log *slog.Logger) error) func(*cobra.Command, []string) error {
	return a.start(func(cmd *cobra.Command, args []string) error {
		log := slog.New(slog.NewTextHandler(os.Stderr, nil))
		a.maskings = app.NewMaskingLog(log)
		if len(args) == 1 {
			a.layers.Path = args[0]
		}
		s, err := a.load()
		if err != nil {
			return err
		}
		a.reportLayerErrors(s)
		_ = a.err.flush() // nowhere is left to report it
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		context.AfterFunc(ctx, stop) // a second signal then ends the process at once
		return body(ctx, s, log)
	})
}

func (a *invocation) follow(ctx context.Context, s *layers.Snapshot, log *slog.Logger, use func(*layers.Snapshot)) {
	for next := range app.Settled(s, layers.Watch(ctx, s, a.poll).Updates()) {
		use(next)
		a.maskings.Note(next)
		for _, change := range next.ChangesSince(s) {
			log.Info("reloaded", "change", change.Text)
		}
		s = next
	}
}

func hostsFlag(cmd *cobra.Command, hosts *[]string) {
	cmd.Flags().StringArrayVar(hosts, "allow-host", nil, "also answer to the host `NAME` (repeatable)")
}

func (a *invocation) mcpCommand() *cobra.Command {
	var address string
	var hosts []string
	cmd := &cobra.Command{
		Use:   "mcp [PATH]",
		Short: "Serve the winning skills to any agent over MCP",
		Long: `Serve the winning skills to any agent over MCP, as prompts, tools and resources. Nothing is run.

Over HTTP, requests must bear the token in SKILLBENCH_TOKEN if that is set. Beyond loopback it must be.`,
		Example: "  skillbench mcp\n  skillbench mcp --listen 127.0.0.1:7338",
		Args:    takesUpTo(1),
	}
	cmd.Flags().StringVar(&address, "listen", "", "serve streamable HTTP at this `ADDRESS`, instead of standard input and output")
	hostsFlag(cmd, &hosts)
	cmd.RunE = a.asServer(func(ctx context.Context, s *layers.Snapshot, log *slog.Logger) error {
		if address == "" && len(hosts) > 0 {
			return usagef("--allow-host needs --listen")
		}
		server, err := mcpserver.New(s, currentVersion())
		if err != nil {
			return err
		}
		go a.follow(ctx, s, log, server.Update)
		if address == "" {
			if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		}
		token, handler := os.Getenv(serve.TokenVariable), server.Handler()
		if token == "" && !httpx.IsLoopback(address) {
			return usagef("other machines could reach %s, so it needs a token; set %s", address, serve.TokenVariable)
		}
		listener, err := httpx.Listen(address)
		if err != nil {
			return err
		}
		defer listener.Close()
		log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp")
		return httpx.Serve(ctx, listener, httpx.Check(hosts, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if token == "" || httpx.Bears(r, token) {
				handler.ServeHTTP(w, r)
			} else {
				httpx.Refuse(w, http.StatusUnauthorized, errors.New("this needs Authorization: Bearer TOKEN"))
			}
		})))
	})
	return cmd
}

func (a *invocation) serveCommand() *cobra.Command {
	var address string
	options := serve.Options{Getenv: os.Getenv}
	cmd := &cobra.Command{
		Use:   "serve [PATH]",
		Short: "Run skills when their triggers fire",
		Long: `Run skills when their triggers fire: API calls, webhooks, schedules, files, events and mentions.

Requests bear the token in SKILLBENCH_TOKEN, or one from your settings. With neither, one is made,
and the log names its file. GET /openapi.json describes the routes.`,
		Example: "  skillbench serve --runtime ollama --model MODEL",
		Args:    takesUpTo(1),
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:7337", "listen at this `ADDRESS`")
	cmd.Flags().IntVar(&options.Queue, "queue", serve.DefaultQueue, "let `N` runs wait, and answer 429 to more")
	cmd.Flags().DurationVar(&options.Grace, "grace", 5*time.Second, "on a signal, give runs this `TIME` before they are cancelled")
	hostsFlag(cmd, &options.Hosts)
	orderFlags(cmd, &options.Order)
	cmd.RunE = a.asServer(func(ctx context.Context, s *layers.Snapshot, log *slog.Logger) error {
		if err := checkOrder(options.Order); err != nil {
			return err
		} else if options.Queue < 1 {
			return usagef("--queue must be at least 1")
		}
		options.Logger, options.Order.Archetype = log, a.layers.Archetype
		server, err := serve.New(s, options)
		if err != nil {
			return err
		}
		listener, err := httpx.Listen(address)
		if err != nil {
			return err
		}
		go a.follow(ctx, s, log, server.Update)
		log.Info("listening", "url", "http://"+listener.Addr().String())
		return server.Serve(ctx, listener)
	})
	return cmd
}
