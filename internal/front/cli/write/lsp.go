package write

import (
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/lsp"
)

func lspCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve findings, completion and rename to your editor, as a language server",
		Long: `Serve findings, completion and rename to your editor, as a language server on standard input and output.

It reads the skills of the folder that the editor has open, unless a flag names the layers. It writes to none of them.`,
		Example: "  skillbench lsp\n  skillbench lsp --manifest team.yaml",
		Args:    command.Takes(),
	}
	cmd.Flags().Bool("stdio", false, "has no effect; it is accepted because some editors pass it")
	cmd.RunE = c.Start(func([]string) error {
		ctx, stop := command.UntilSignal()
		defer stop()
		session := app.SessionOptions{Layers: c.Layers, Poll: c.Poll, Getenv: os.Getenv}
		return lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{Session: session, Version: c.Version})
	})
	return cmd
}
