package compose

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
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

func printTensions(out *console.Printer, report composing.ComposeReport) {
	if !composing.HasRivals(report.Plan) {
		return
	}
	out.Line()
	out.Line(console.Accent("Tensions"), console.Muted(" · advice, not sent"))
	for _, t := range report.Tensions {
		printTension(out, t)
	}
	switch {
	case report.Judge == nil && len(report.Tensions) == 0:
		out.Aside("  " + report.OrdersRead.String() + " Add --judge to have your model check.")
	case report.Judge != nil && report.Judge.Stale:
		out.Line(console.Warn("  " + report.Judge.String() + " --judge asks again."))
	case report.Judge != nil:
		out.Aside("  " + report.Judge.String())
	}
}

func printTension(out *console.Printer, t tension.Tension) {
	out.Line(console.Warn("  "+t.Topic.Subject().Title), console.Muted(" · "+composing.TensionSource(t)))
	var columns [2]console.Column
	for i, line := range t.Lines {
		columns[i] = console.Column{
			Title: console.Accent(line.Skill),
			Text:  "“" + line.Text + "”",
			Foot:  console.Muted(fmt.Sprintf("%s:%d", out.Place.Short(line.Path), line.Line)),
		}
	}
	out.SideBySide("    ", columns[0], columns[1])
	if t.Why != "" {
		out.Line(console.Plain("    The model says: " + t.Why))
	}
	out.Line(console.Plain("    " + t.Ruling.String()))
}
