package compose

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

// judgeFlags ask a model for a composition's tensions.
type judgeFlags struct {
	wanted, yes bool
	choice      ask.Choice
}

func (f *judgeFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.wanted, "judge", false, "ask your model for the tensions that words miss, after showing the cost")
	flags.StringVar(&f.choice.Runtime, "runtime", "", "with --judge, use the runtime `NAME`: "+words.Or(llm.Names()))
	flags.StringVar(&f.choice.Model, "model", "", "with --judge, use the `MODEL`")
	flags.BoolVarP(&f.yes, "yes", "y", false, "with --judge, send without asking on a terminal")
	command.CompleteFlag(cmd, "runtime", llm.Names()...)
}

func (f judgeFlags) check(c *command.Call) error {
	switch {
	case f.wanted && c.Watch:
		return app.BadRequest("--judge with --watch would call the model at every save; use one of them")
	case !f.wanted && f != judgeFlags{}:
		return app.BadRequest("--runtime, --model and --yes are for --judge; add it, or leave them out")
	}
	return nil
}

// addJudgement adds a model's tensions to a report. Without --judge, these are only the ones that were kept.
func addJudgement(c *command.Call, report *composing.ComposeReport, flags judgeFlags) error {
	if !flags.wanted {
		report.Recall(report.Plan, os.Getenv)
		return nil
	}
	judging, err := composing.PrepareJudging(report.Plan, flags.choice, os.Getenv)
	if err != nil {
		return err
	}
	if judging.Kept != nil {
		report.AddVerdict(judging.Kept)
		return nil
	}
	c.Err.Line(console.Plain(judging.Estimate.String()))
	if !flags.yes && c.Err.CanAsk() && !c.Err.Agrees("Send the skills?") {
		return errors.New("nothing was sent")
	}
	ctx, stop := command.UntilSignal()
	defer stop()
	verdict, err := judging.Ask(ctx)
	report.AddVerdict(verdict)
	return err
}
