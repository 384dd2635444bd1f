package write

import (
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/schemas"
	"skillbench/internal/app/session"
	"skillbench/internal/base/words"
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
		session := session.Options{Layers: c.Layers, Poll: c.Poll, Getenv: os.Getenv}
		return lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{Session: session, Version: c.Version})
	})
	return cmd
}

func schemaCommand(c *command.Call) *cobra.Command {
	names := slices.Sorted(maps.Keys(schemas.ByName))
	cmd := &cobra.Command{
		Use:   "schema manifest|settings",
		Short: "Print the JSON Schema of skillbench.yaml or of your settings",
		Long: `Print the JSON Schema of skillbench.yaml or of your settings.

Save it and point your editor at the file, which then completes and checks the keys.`,
		Example:   "  skillbench schema manifest > skillbench.schema.json",
		Args:      command.Takes("manifest or settings"),
		ValidArgs: names,
	}
	command.AlwaysJSONFlag(cmd)
	cmd.RunE = c.Start(func(args []string) error {
		schema, exists := schemas.ByName[args[0]]
		if !exists {
			return app.BadRequest("there is no schema %q; use %s", args[0], words.Or(names))
		}
		c.Out.Exact(schemas.JSON(schema()))
		return nil
	})
	return cmd
}
