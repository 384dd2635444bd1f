package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/engine"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

// orderFlags are those that say how skills are run.
func orderFlags(cmd *cobra.Command, order *engine.Order) {
	order.Wording = wordWithFlags
	flags := cmd.Flags()
	flags.StringVar(&order.Runtime, "runtime", "", "run on the runtime `NAME`: "+words.Or(engine.Runtimes()))
	flags.StringVar(&order.Model, "model", "", "use the `MODEL`")
	flags.StringVar(&order.Trust, "trust", "", "allow skills up to `LEVEL`: "+words.Or(runspec.Levels())+" (default strict)")
	flags.IntVar(&order.MaxTokens, "max-tokens", 0,
		fmt.Sprintf("cap each reply at `N` tokens (default %d, or what the model takes)", engine.DefaultMaxTokens))
	flags.DurationVar(&order.Timeout, "timeout", 0, "give each request or command this `TIME` (default 10m for a model, else 1m)")
	completeFlag(cmd, "runtime", engine.Runtimes()...)
	completeFlag(cmd, "trust", runspec.Levels()...)
}

func checkOrder(order engine.Order) error {
	if _, err := runspec.ParseLevel(order.Trust); err != nil {
		return usageError{err}
	}
	if order.Runtime != "" && !slices.Contains(engine.Runtimes(), order.Runtime) {
		return usagef("%q is not a runtime; use %s", order.Runtime, words.Or(engine.Runtimes()))
	}
	if order.MaxTokens < 0 || order.Timeout < 0 {
		return usagef("--max-tokens and --timeout cannot be below zero")
	}
	return nil
}

func (a *invocation) runCommand() *cobra.Command {
	var order engine.Order
	cmd := &cobra.Command{
		Use:   "run EXPR|SENTENCE",
		Short: "Run a composition, and print its last stage's output",
		Long: `Run a composition, and print its last stage's output. A model gets exactly what compose shows.

Your own defaults go in ~/.config/skillbench/settings.yaml, under the keys runtime, model,
trust, max_tokens, context, webhook, hub, prices, keys and tokens. A checkout cannot set them.`,
		Example: `  skillbench run '/blog | /caveman' --runtime ollama --model MODEL --input @notes.md
  skillbench run /track-order --set order_id=A-1042 --dry-run`,
		Args:              takesText("an EXPR such as '/blog | /caveman'"),
		ValidArgsFunction: a.completeExpression,
	}
	inputFlag(cmd, &order.Input)
	order.Inputs = setFlag(cmd)
	orderFlags(cmd, &order)
	cmd.Flags().BoolVar(&order.DryRun, "dry-run", false, "show every request, command and action, and perform none")
	cmd.Flags().BoolVar(&order.NoProtocol, "no-protocol", false, "leave the protocol out of the system blocks")
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.start(func(cmd *cobra.Command, args []string) (err error) {
		if err := checkOrder(order); err != nil {
			return err
		}
		if order.Input, err = readInput(order.Input); err != nil {
			return err
		}
		s, err := a.load()
		if err != nil {
			return err
		}
		a.reportLayerErrors(s)
		order.Text, order.Archetype = query.AsExpression(s, strings.Join(args, " ")), a.layers.Archetype
		run, err := engine.Prepare(s, order, os.Getenv)
		if err != nil {
			if *asJSON {
				refusal := engine.Pending("", order.Text, engine.Failed)
				refusal.Error = err.Error()
				_ = printJSON(a.out, refusal) // flush reports a failed write
			}
			if failure, ok := err.(*sip.Error); ok { //nolint:errorlint // a wrapped one is about a skill's text, not this
				return a.failedToPlan(order.Text, failure)
			}
			if _, ok := errors.AsType[engine.InputsError](err); ok {
				return fmt.Errorf("%w\nGive each input as --set NAME=VALUE", err)
			}
			return err
		}
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		return a.printResult(run.Execute(ctx, func(e engine.Event) { a.printEvent(e, order.DryRun && !*asJSON) }), *asJSON)
	})
	return cmd
}

func (a *invocation) printEvent(e engine.Event, dryRun bool) {
	switch {
	case e.Kind == engine.Warned:
		a.err.line(label(model.Warning), plain(": "+e.Text))
	case dryRun && e.Kind == engine.Started:
		a.out.line(in(themes.Accent, fmt.Sprintf("%s%d. %s", strings.Repeat("  ", e.Result.Depth), e.Stage, e.Result.Title())), muted(" "+strings.TrimSpace(e.Result.Runtime+" "+e.Result.Model)))
	case dryRun && e.Kind != engine.Finished:
		a.out.line(plain(e.Text))
		if e.Note != "" {
			a.out.line(muted(e.Note))
		}
		if e.Body != "" && e.Body != "{}" {
			a.out.paragraph(plain(""), e.IndentedBody())
		}
	case e.Kind == engine.Finished && !dryRun && a.err.terminal:
		a.err.line(muted(e.Result.Title() + ": " + e.Result.Summary()))
	case e.Kind == engine.Posted || e.Kind == engine.Wrote || e.Kind == engine.Acted && a.err.terminal:
		a.err.line(muted(string(e.Kind) + ": " + e.Text))
	}
	_ = a.err.flush() // nowhere is left to report it
}

func (a *invocation) printResult(result engine.Result, asJSON bool) error {
	switch {
	case asJSON:
		if err := printJSON(a.out, result); err != nil {
			return err
		}
	case result.DryRun:
		for _, need := range result.Sandbox {
			a.out.line(muted(need.String()))
		}
	case result.Output != "":
		a.out.exact(strings.TrimSuffix(result.Output, "\n") + "\n")
	}
	switch result.Status {
	case engine.Cancelled:
		return errors.New("the run was cancelled")
	case engine.Failed:
		return errors.New(result.Error)
	}
	return nil
}
