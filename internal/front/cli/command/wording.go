package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/check/changes"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
)

// WordWithFlags is the engine.Order.Wording of the commands. It names the flag that lifts an error.
func WordWithFlags(err error) string {
	switch e := err.(type) { //nolint:errorlint // The engine passes the error unwrapped.
	case *engine.TrustError:
		if e.DryRun {
			return fmt.Sprintf("a real run would be refused: %s; allow it with --trust %s", e.Cause(), e.Level())
		}
		return fmt.Sprintf("refused: %s; read it with --dry-run, then allow it with --trust %s", e.Cause(), e.Level())
	case ask.NoRuntimeError:
		return `no runtime is set up. For a model on this machine, install Ollama, run "ollama pull MODEL", ` +
			"and add --runtime ollama --model MODEL. Or set ANTHROPIC_API_KEY and use --runtime claude, " +
			"or OPENAI_API_KEY and --runtime openai. " + ask.KeepRuntime
	case engine.UnknownRuntimeError:
		return e.Error() + " with --runtime"
	case ask.NoModelError:
		return fmt.Sprintf("the runtime %s needs a model; add --model, or put model: in %s", e.Runtime, e.SettingsPath)
	case engine.UnboundToolError:
		if e.ManifestPath == "" {
			return e.Error() + " (none was read; see init and --manifest)"
		}
	case ask.TimeoutError:
		return e.Error() + "; raise --timeout"
	case engine.LongTimeoutError:
		return e.Error() + "; --timeout allows more"
	case llm.CutOffError:
		return e.Advising("--max-tokens")
	case llm.CapError:
		return e.Advising("--max-tokens")
	}
	return ""
}

// Flags are the names under which the commands take the options that messages advise.
var Flags = app.OptionNames{
	app.ReadAll:        "--all",
	app.ChooseManifest: "--manifest",
	app.AsIfInstalled:  "--installed",
	app.ChooseAgent:    "--agent",
	app.NameBake:       "--name",
	app.SetInput:       "--set",
	app.Compare:        "--since",
	app.UpdateBaseline: "--update-baseline",
}

// TakesRevisionOrPath is TakesNameOrPath for the name of a git revision.
func (c *Call) TakesRevisionOrPath(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && strings.TrimSpace(args[0]) == "" {
		return app.BadRequest("the revision is empty; leave it out to compare with the main branch")
	}
	return c.TakesNameOrPath(cmd, args)
}

// PrintChange prints what has happened to a skill, without the diff.
func PrintChange(p *console.Printer, skill changes.Skill) {
	kind := console.Plain
	switch skill.Change {
	case changes.Added:
		kind = console.Good
	case changes.Removed:
		kind = console.Bad
	}
	tokens := "  " + linting.Signed(skill.TokenDelta) + " tokens"
	p.Line(kind(string(skill.Change)+" "), console.Accent(skill.Name), console.Muted(tokens))
	for _, note := range skill.Notes {
		if slices.Contains(skill.Grants, note) {
			p.Line(console.Warn("  ! " + note))
		} else {
			p.Line(console.Plain("  " + note))
		}
	}
}
