// Package run holds the commands that run skills, or serve them to other programs.
package run

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/format/runspec"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/engine"
	"skillbench/layers"
)

func runCommand(c *command.Call) *cobra.Command {
	var order engine.Order
	cmd := &cobra.Command{
		Use:   "run EXPR|SENTENCE [PATH]",
		Short: "Run a composition, and print its last stage's output",
		Long: `Run a composition, and print its last stage's output. A model gets exactly what compose shows.

Your own defaults go in ~/.config/skillbench/settings.yaml, under the keys runtime, model,
trust, max_tokens, context, webhook, hub, prices, keys and tokens. A checkout cannot set them.`,
		Example: `  skillbench run '/blog | /caveman' --runtime ollama --model MODEL --input @notes.md
  skillbench run /track-order --set order_id=A-1042 --dry-run`,
		Args:              command.TakesExpression,
		ValidArgsFunction: c.CompleteExpression,
	}
	command.InputFlag(cmd, &order.Input)
	order.Inputs = command.SetFlag(cmd)
	orderFlags(cmd, &order)
	cmd.Flags().BoolVar(&order.DryRun, "dry-run", false, "show every request, command and action, and perform none")
	cmd.Flags().BoolVar(&order.NoProtocol, "no-protocol", false, "leave the protocol's text out of what the model gets")
	c.JSONFlag(cmd)
	cmd.RunE = c.Start(func(args []string) (err error) {
		if err := checkOrder(order); err != nil {
			return err
		}
		order.Text = c.Expression(args)
		order.Archetype = c.Layers.Archetype
		order.Input, err = command.ReadInput(order.Input)
		if err != nil {
			return err
		}
		return c.Present(func(c *command.Call, s *layers.Snapshot) error { return execute(c, s, order) })
	})
	return cmd
}

func execute(c *command.Call, s *layers.Snapshot, order engine.Order) error {
	prepared, refusal, err := composing.PrepareRun(s, order, os.Getenv)
	if err != nil {
		if c.JSON {
			console.JSON(c.Out, refusal)
		}
		if _, ok := errors.AsType[engine.InputsError](err); ok {
			return fmt.Errorf("%w\nGive each input as --set NAME=VALUE", err)
		}
		return err
	}
	ctx, stop := command.UntilSignal()
	defer stop()
	result := prepared.Execute(ctx, func(e engine.Event) {
		switch {
		case e.Kind == engine.Warned:
			c.Err.Warnings(e.Text)
		case order.DryRun && !c.JSON:
			printDryEvent(c.Out, e)
		default:
			printProgress(c.Err, e)
		}
		c.Err.Flush()
	})
	command.Print(c, result, printResult)
	switch result.Status {
	case engine.Cancelled:
		return errors.New("the run was cancelled")
	case engine.Failed:
		return errors.New(result.Error)
	}
	return nil
}

// printDryEvent prints what a dry run would have done.
func printDryEvent(out *console.Printer, e engine.Event) {
	switch e.Kind {
	case engine.Started:
		title := fmt.Sprintf("%s%d. %s", strings.Repeat("  ", e.Result.Depth), e.Stage, e.Result.Title())
		runtime := strings.TrimSpace(e.Result.Runtime + " " + e.Result.Model)
		out.Line(console.Accent(title), console.Muted(" "+runtime))
	case engine.Finished: // A stage that did nothing has nothing to sum up.
	default:
		out.Line(console.Plain(e.Text))
		out.Aside(e.Note)
		if e.Body != "" && e.Body != "{}" {
			out.Paragraph(console.Plain(""), e.IndentedBody())
		}
	}
}

// printProgress tells of what a run sends out or writes. A terminal also hears of actions and finished stages.
func printProgress(p *console.Printer, e engine.Event) {
	switch {
	case e.Kind == engine.Finished && p.Terminal:
		p.Aside(e.Result.Title() + ": " + e.Result.Summary())
	case e.Kind == engine.Posted, e.Kind == engine.Wrote, e.Kind == engine.Acted && p.Terminal:
		p.Aside(string(e.Kind) + ": " + e.Text)
	}
}

func printResult(c *command.Call, result engine.Result) {
	if result.DryRun {
		for _, need := range result.Sandbox {
			c.Out.Aside(need.String())
		}
	} else if result.Output != "" {
		c.Out.Exact(strings.TrimSuffix(result.Output, "\n") + "\n")
	}
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	mcpCommand,
	runCommand,
	serveCommand,
	triggersCommand,
}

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
