package compose

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/ask"
)

// judgeFlags ask a model for a composition's tensions.
type judgeFlags struct {
	wanted, yes bool
	choice      ask.Choice
	timeout     time.Duration
}

func (f *judgeFlags) addTo(cmd *cobra.Command) {
	flags, runtimes := cmd.Flags(), composing.JudgeRuntimes()
	flags.BoolVar(&f.wanted, "judge", false, "ask your model or agent for the tensions that words miss")
	flags.StringVar(&f.choice.Runtime, "runtime", "", "with --judge, use the runtime `NAME`: "+words.Or(runtimes))
	flags.StringVar(&f.choice.Model, "model", "", "with --judge, use the `MODEL`")
	flags.DurationVar(&f.timeout, "timeout", 0, "with --judge, wait for `DURATION` and not for ten minutes")
	flags.BoolVarP(&f.yes, "yes", "y", false, "with --judge, send without asking, even through an installed agent")
	command.CompleteFlag(cmd, "runtime", runtimes...)
}

func (f judgeFlags) check(c *command.Call) error {
	switch {
	case f.wanted && c.Watch:
		return app.BadRequest("--judge with --watch would call the model at every save; use one of them")
	case f.timeout < 0 || !f.wanted && f.timeout != 0:
		return app.BadRequest("--timeout is for --judge, and takes a time such as 90s")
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
	request := composing.JudgeRequest{Choice: flags.choice, Timeout: flags.timeout, Environ: os.Environ()}
	candidates, err := composing.PrepareJudging(report.Plan, request, os.Getenv)
	if errors.Is(err, ask.NoRuntimeError{}) {
		return fmt.Errorf("%w. An installed Claude Code or Codex can judge too, but neither is on PATH", err)
	}
	if err != nil {
		return err
	}
	if kept := candidates[0].Kept; kept != nil {
		report.AddVerdict(kept)
		return nil
	}
	judging, err := agreedOn(c, candidates, flags.yes)
	if err != nil {
		return err
	}
	ctx, stop := command.UntilSignal()
	defer stop()
	verdict, err := judging.Ask(ctx)
	report.AddVerdict(verdict)
	if _, isLate := errors.AsType[ask.TimeoutError](err); isLate {
		return fmt.Errorf("%w; raise --timeout", err)
	}
	return err
}

// agreedOn says what each candidate would cost, and returns the first that the user agrees to.
func agreedOn(c *command.Call, candidates []*composing.Judging, yes bool) (*composing.Judging, error) {
	var unchosen []string
	for _, judging := range candidates {
		c.Err.Line(console.Plain(judging.Estimate.String()))
		switch {
		case yes:
			return judging, nil
		case c.Err.CanAsk():
			if c.Err.Agrees("Send the skills?") {
				return judging, nil
			}
		case judging.IsOffer():
			unchosen = append(unchosen, "--runtime "+judging.Estimate.Runtime)
		default:
			return judging, nil
		}
	}
	if len(unchosen) > 0 {
		return nil, fmt.Errorf("nothing was sent, since no runtime is set up; to use your account, add %s",
			words.Or(unchosen))
	}
	return nil, errors.New("nothing was sent")
}
