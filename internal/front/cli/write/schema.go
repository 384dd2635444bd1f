package write

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/schemas"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
)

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
