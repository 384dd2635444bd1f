package run

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/shelf"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/httpx"
	"skillbench/internal/front/mcpserver"
	"skillbench/internal/run/dispatch"
)

func mcpCommand(c *command.Call) *cobra.Command {
	var hosts []string
	cmd := &cobra.Command{
		Use:   "mcp [PATH]",
		Short: "Serve the winning skills to any agent over MCP",
		Long: `Serve the winning skills to any agent over MCP, as prompts, tools and resources. Nothing is run.

Over HTTP, requests must bear the token in SKILLBENCH_TOKEN if that is set. The token is required
if the address is not a loopback address.`,
		Example: "  skillbench mcp\n  skillbench mcp --listen 127.0.0.1:7338",
		Args:    command.TakesUpTo(1),
	}
	address := cmd.Flags().String("listen", "",
		"serve streamable HTTP at this `ADDRESS`, instead of standard input and output")
	hostsFlag(cmd, &hosts)
	cmd.RunE = asService(c, func(ctx context.Context, s service) error {
		if *address == "" && len(hosts) > 0 {
			return app.BadRequest("--allow-host needs --listen")
		}
		server, err := mcpserver.New(s.session.Saved(), c.Version)
		if err != nil {
			return err
		}
		// Listing every skill's files takes a while in a large collection, and the client need not wait for it.
		var naming sync.WaitGroup
		defer naming.Wait()
		naming.Go(func() {
			for _, note := range shelf.LeftOut(s.session.Saved()) {
				s.log.Info("left out", "files", note)
			}
		})
		go s.follow(ctx, server.Update)
		if *address != "" {
			return s.serveMCP(ctx, server, *address, hosts)
		}
		if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	})
	return cmd
}

func (s service) serveMCP(ctx context.Context, server *mcpserver.Server, address string, hosts []string) error {
	handler := server.Handler()
	if token := os.Getenv(dispatch.TokenVariable); token != "" {
		handler = httpx.RequireToken(token, handler)
	} else if !httpx.IsLoopback(address) {
		return app.BadRequest("other machines could reach %s, so it needs a token; set %s",
			address, dispatch.TokenVariable)
	}
	listener, err := httpx.Listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	s.log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp")
	return httpx.Serve(ctx, listener, httpx.Check(hosts, handler))
}
