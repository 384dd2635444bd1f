// Package trial holds the commands that try whether skills trigger and help.
package trial

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/live"
	"skillbench/internal/run/llm"
	"skillbench/layers"
	"skillbench/model"
)

var evalFormats = []string{"text", "json", "junit", "markdown"}

// evalOptions are the flags of eval.
type evalOptions struct {
	request evaluate.EvalRequest
	format  string
	// junit and markdown are short for a format.
	junit, markdown bool
	dryRun, outputs bool
}

func evalCommand(c *command.Call) *cobra.Command {
	var options evalOptions
	cmd := &cobra.Command{
		Use:   "eval [NAME…] [PATH]",
		Short: "Run the test cases of skills: do they trigger, and do they help?",
		Long: `Run the cases in each skill's evals folder. A trigger case offers a model the whole catalog, and sees which
skill it loads. An output case runs a prompt with and without the skill, and grades each assertion.

The model is chosen as for run. With none named or configured, the trigger cases run on the word match alone, and
no model is called. Results are kept in ~/.local/state/skillbench/evals, so an interrupted run resumes and an unchanged
case is not paid for twice. It exits 1 if a case fails or has an error.`,
		Example: `  skillbench eval
  skillbench eval release-notes --runtime ollama --model MODEL --dry-run
  skillbench eval --against main --runs 10 --format markdown`,
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return c.CompleteName(cmd, nil, typed)
		},
	}
	options.addCaseFlags(cmd)
	options.addModelFlags(cmd)
	options.addFormatFlags(c, cmd)
	c.AgentFlags(cmd)
	options.addDriveFlag(cmd)
	cmd.RunE = c.Start(func(args []string) error {
		if err := options.check(cmd); err != nil {
			return err
		}
		c.JSON = c.JSON || options.format == "json"
		options.request.Names = args
		options.request.Environ, options.request.Options = os.Environ(), command.Flags
		if last := len(args) - 1; last >= 0 && meansPath(c, args[last]) {
			options.request.Names, c.Layers.Path = args[:last], args[last]
		}
		return options.evaluate(c)
	})
	return cmd
}

// meansPath reports whether an argument is a file or folder that exists, and is not the whole name of a skill too.
func meansPath(c *command.Call, word string) bool {
	if !paths.Exists(word) {
		return false
	}
	if word == "." || word == ".." || strings.ContainsAny(word, `/\`) {
		return true
	}
	s, err := layers.Load(c.Layers)
	if err != nil {
		return true
	}
	_, by, err := s.Find(word)
	return err != nil || by == model.ByPrefix
}

func (o *evalOptions) addCaseFlags(cmd *cobra.Command) {
	flags, request := cmd.Flags(), &o.request
	flags.StringVar(&request.Only, "only", "", "run one `KIND` of case: triggers or outputs")
	flags.BoolVar(&request.Prompts, "prompts", false, "also try each output case's prompt as a trigger case")
	flags.StringVar(&request.Against, "against", "", "run the same cases on the skills of the git revision `REV` too")
	flags.IntVar(&request.Runs, "runs", 0, fmt.Sprintf("run each case `N` times (default %d for triggers, %d for outputs)",
		evals.DefaultTriggerRuns, evals.DefaultOutputRuns))
	flags.IntVar(&request.Jobs, "jobs", evals.DefaultJobs, "make `N` calls at a time")
	flags.IntVar(&request.MaxCalls, "max-calls", evals.DefaultMaxCalls, "stop after `N` calls")
	flags.BoolVar(&request.Fresh, "fresh", false, "ask again, and replace the results that are kept")
	flags.BoolVar(&o.dryRun, "dry-run", false, "count the calls and the tokens, and call no model")
	command.CompleteFlag(cmd, "only", evaluate.OnlyTriggers, evaluate.OnlyOutputs)
}

func (o *evalOptions) addModelFlags(cmd *cobra.Command) {
	flags, request := cmd.Flags(), &o.request
	request.Model.Wording = command.WordWithFlags
	flags.StringVar(&request.Model.Runtime, "runtime", "", "run on the runtime `NAME`: "+words.Or(llm.Names()))
	flags.StringVar(&request.Model.Model, "model", "", "use the `MODEL`")
	flags.StringVar(&request.JudgeModel, "judge-model", "", "grade the outputs with another `MODEL`")
	flags.StringVar(&request.JudgeRuntime, "judge-runtime", "", "run the judge on another runtime `NAME`")
	flags.IntVar(&request.Model.MaxTokens, "max-tokens", 0, "cap each reply at `N` tokens")
	flags.DurationVar(&request.Model.Timeout, "timeout", 0, "give each call this `TIME` (default 10m, or 2m with --drive)")
	flags.BoolVar(&request.WordMatch, "word-match", false, "use the word match alone, even if your settings name a model")
	cmd.MarkFlagsMutuallyExclusive("word-match", "runtime")
	cmd.MarkFlagsMutuallyExclusive("word-match", "model")
	command.CompleteFlag(cmd, "runtime", llm.Names()...)
	command.CompleteFlag(cmd, "judge-runtime", llm.Names()...)
}

func (o *evalOptions) addDriveFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.request.Drive, "drive", "",
		"run the trigger cases in your installed `AGENT`, on your account: "+words.Or(live.Drivable()))
	for _, other := range []string{
		"agent", "agent-option", "installed", "plugin", "runtime", "judge-model", "judge-runtime",
		"max-tokens", "word-match",
	} {
		cmd.MarkFlagsMutuallyExclusive("drive", other)
	}
	command.CompleteFlag(cmd, "drive", live.Drivable()...)
}

func (o *evalOptions) addFormatFlags(c *command.Call, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "text", "the `FORMAT` of the report: "+words.Or(evalFormats))
	flags.BoolVar(&c.JSON, "json", false, "the same as --format json")
	flags.BoolVar(&o.junit, "junit", false, "the same as --format junit")
	flags.BoolVar(&o.markdown, "markdown", false, "the same as --format markdown")
	flags.BoolVar(&o.outputs, "show-outputs", false, "print every output in the text, with each grade and its evidence")
	cmd.MarkFlagsMutuallyExclusive("format", "json", "junit", "markdown")
	command.CompleteFlag(cmd, "format", evalFormats...)
}

func (o *evalOptions) check(cmd *cobra.Command) error {
	for _, name := range []string{"runs", "jobs", "max-calls"} {
		if value, _ := cmd.Flags().GetInt(name); value < 1 && cmd.Flags().Changed(name) {
			return app.BadRequest("--%s takes a number from 1", name)
		}
	}
	for _, runtime := range []string{o.request.Model.Runtime, o.request.JudgeRuntime} {
		if runtime != "" && !slices.Contains(llm.Names(), runtime) {
			return app.BadRequest("%q is not the runtime of a model; use %s", runtime, words.Or(llm.Names()))
		}
	}
	switch {
	case !slices.Contains(evalFormats, o.format):
		return app.BadRequest("--format takes %s, not %q", words.Or(evalFormats), o.format)
	case o.request.Model.MaxTokens < 0 || o.request.Model.Timeout < 0:
		return app.BadRequest("--max-tokens and --timeout cannot be below zero")
	case o.request.Drive == "" && cmd.Flags().Changed("drive"):
		return app.BadRequest("--drive needs an agent: %s", words.Or(live.Drivable()))
	case o.request.Against == "" && cmd.Flags().Changed("against"):
		return app.BadRequest("--against needs a git revision, such as HEAD or main")
	}
	return nil
}

func (o *evalOptions) evaluate(c *command.Call) error {
	if err := c.CheckAgentOptions(); err != nil {
		return err
	}
	s, err := c.Load()
	if err != nil {
		return err
	}
	c.ReportLayerErrors(s)
	if err := c.PlaceAgent(); err != nil {
		return err
	}
	o.request.Agent = c.Agent
	prepared, err := evaluate.PrepareEval(s, o.request, os.Getenv)
	if err != nil {
		return err
	}
	if notice := prepared.DriveNotice(); notice != "" && !o.dryRun {
		c.Err.Paragraph(console.Plain(""), notice)
	}
	c.Err.Warnings(prepared.Warnings()...)
	c.Err.Flush()
	if o.dryRun {
		report := prepared.Stored()
		report.DryRun = true
		command.Print(c, report, o.print)
		return nil
	}
	ctx, stop := command.UntilSignal()
	defer stop()
	ctx, release := live.UntilHangup(ctx)
	defer release()
	bar := progressBar{printer: c.Err}
	bar.show(prepared.Progress())
	report, err := prepared.Execute(ctx, bar.show)
	bar.clear()
	if err != nil {
		return err
	}
	command.Print(c, report, o.print)
	c.Out.Flush()
	if report.IsAtLimit {
		return fmt.Errorf("%s; run it again to go on from there, or raise --max-calls", report.Stopped)
	} else if report.Stopped != "" {
		return fmt.Errorf("%s; the results so far are kept, so run it again to go on", report.Stopped)
	}
	return command.FailIf(report.HasFindings())
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	evalCommand,
	rankCommand,
	structureCommand,
}
