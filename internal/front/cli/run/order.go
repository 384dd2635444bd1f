package run

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/runspec"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/run/engine"
)

// orderFlags adds the flags that say how skills are run.
func orderFlags(cmd *cobra.Command, order *engine.Order) {
	order.Wording = command.WordWithFlags
	flags := cmd.Flags()
	flags.StringVar(&order.Runtime, "runtime", "", "run on the runtime `NAME`: "+words.Or(engine.Runtimes()))
	flags.StringVar(&order.Model, "model", "", "use the `MODEL`")
	flags.StringVar(&order.Trust, "trust", "",
		"allow skills up to `LEVEL`: "+words.Or(runspec.Levels())+" (default strict)")
	flags.IntVar(&order.MaxTokens, "max-tokens", 0,
		fmt.Sprintf("cap each reply at `N` tokens (default %d, or what the model takes)", engine.DefaultMaxTokens))
	flags.DurationVar(&order.Timeout, "timeout", 0,
		"give each request or command this `TIME` (default 10m for a model, else 1m)")
	command.CompleteFlag(cmd, "runtime", engine.Runtimes()...)
	command.CompleteFlag(cmd, "trust", runspec.Levels()...)
}

func checkOrder(order engine.Order) error {
	if _, err := runspec.ParseLevel(order.Trust); err != nil {
		return app.RequestError{Cause: err}
	}
	if order.Runtime != "" && !slices.Contains(engine.Runtimes(), order.Runtime) {
		return app.BadRequest("%q is not a runtime; use %s", order.Runtime, words.Or(engine.Runtimes()))
	}
	if order.MaxTokens < 0 || order.Timeout < 0 {
		return app.BadRequest("--max-tokens and --timeout cannot be below zero")
	}
	return nil
}
