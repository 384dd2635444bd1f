package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/app/summary"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/model"
)

// mostNamed bounds each list in a line of the summary.
const mostNamed = 3

// summarize takes the place of the workbench where there is no terminal. The view is the value of --agent.
func summarize(c *command.Call, view string, flags *pflag.FlagSet) error {
	s, err := c.LoadSession(session.Options{
		Logger:       c.Logger(),
		Getenv:       c.Agent.Env.Getenv,
		AgentOptions: c.Agent.Env.Options,
		Plugins:      c.Agent.Plugins,
		Installed:    c.Agent.AsIfInstalled(),
	})
	if err != nil {
		return err
	}
	if _, err := c.Agent.On(s); err != nil {
		return err
	}
	report, err := summary.Of(c.Session, view, command.Flags)
	if err != nil {
		return err
	}
	report.Next.Command = spellNext(report, c.Layers.Path, flags)
	command.Print(c, report, printSummary)
	return nil
}

// spellNext writes the suggested command, so that it reads the same files in the same view.
func spellNext(report summary.Report, path string, flags *pflag.FlagSet) string {
	next := report.Next
	line := []string{"skillbench", string(next.Job)}
	looksLikeFlag := strings.HasPrefix(next.Skill, "-")
	if next.Skill != "" && !looksLikeFlag {
		line = append(line, words.ShellWord(next.Skill))
	}
	if next.Job == summary.Rank {
		line = append(line, "--by", "catalog")
	}
	if report.View != app.OwnView && next.Job != summary.New {
		line = append(line, agentFlagsOf(report, flags)...)
	}
	if path != "" {
		line = append(line, "--in", words.ShellWord(path))
	}
	line = append(line, given(flags, "manifest", "project", "pack", "all", "no-bundled", "archetype")...)
	if looksLikeFlag {
		line = append(line, "--", words.ShellWord(next.Skill))
	}
	return strings.Join(line, " ")
}

func agentFlagsOf(report summary.Report, flags *pflag.FlagSet) []string {
	var line []string
	switch report.Next.Job {
	case summary.Matrix:
		return given(flags, "agent")
	case summary.Why: // Without --agent, it tells of every agent.
	default:
		line = []string{"--agent", report.View}
	}
	if report.AsIfInstalled && !flags.Changed("plugin") {
		line = append(line, "--installed")
	}
	return append(line, given(flags, "plugin", "agent-option")...)
}

// given spells those of the flags that the user has passed.
func given(flags *pflag.FlagSet, names ...string) []string {
	var line []string
	for _, name := range names {
		flag := flags.Lookup(name)
		values := []string{flag.Value.String()}
		if repeated, isRepeatable := flag.Value.(pflag.SliceValue); isRepeatable {
			values = repeated.GetSlice()
		}
		for _, value := range values {
			switch {
			case value == flag.DefValue:
			case flag.Value.Type() == "bool":
				line = append(line, "--"+name)
			default:
				line = append(line, "--"+name, words.ShellWord(value))
			}
		}
	}
	return line
}

func printSummary(c *command.Call, report summary.Report) {
	var table console.Table
	add := func(label, text string) {
		if text != "" {
			table.Add(console.Muted(label), console.Plain(text))
		}
	}
	if project := countsInWords(report.Project); project != "" {
		add("Project", project)
	} else {
		add("Project", "no skill, plugin, instruction file or subagent was found")
	}
	add("Home folder", countsInWords(report.Home))
	add("Shared folders", countsInWords(report.Packs))
	add("Seen by", viewInWords(report))
	if !report.IsEmpty() {
		add("Always paid", "about "+words.Count(report.Cost.AlwaysTokens, "token")+" in every conversation")
		add("", sharesInWords(report.Cost))
		if dearer := report.Cost.Dearer; dearer != nil {
			const format = "%s pays about %s; --agent %s shows its view"
			add("", fmt.Sprintf(format, dearer.Name, words.Number(dearer.AlwaysTokens), dearer.Agent))
		}
		add("Catalog", catalogInWords(report.Cost))
	}
	if problems := report.Problems; !report.IsEmpty() || problems.ByRule != nil || problems.Failure != "" {
		add("Problems", problemsInWords(problems))
		add("", rulesInWords(problems))
	}
	add("Copies", copiesInWords(report.Copies))
	add("Not examined", unexaminedInWords(report))
	c.Out.Table(table)
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
	c.Out.Line()
	c.Out.Line(console.Plain("Next, to " + report.Next.Purpose + ":"))
	c.Out.Line(console.Accent("  " + report.Next.Command))
}

func countsInWords(counts summary.Counts) string {
	var parts []string
	add := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, words.Count(count, noun))
		}
	}
	add(counts.Skills, model.SkillKind.Noun)
	add(counts.Commands, model.CommandKind.Noun)
	add(counts.Plugins, "plugin")
	add(counts.Instructions, model.InstructionsKind.Noun)
	add(counts.Subagents, model.SubagentKind.Noun)
	return strings.Join(parts, ", ")
}

func viewInWords(report summary.Report) string {
	switch {
	case report.View == app.OwnView:
		return "skillbench itself; --agent shows an agent's view"
	case report.AsIfInstalled:
		return report.ViewName + ", as if a user had installed the project's skills"
	}
	return report.ViewName
}

// shareWords name the kinds of part whose own names would not be understood in a list.
var shareWords = map[survey.PartKind]string{
	survey.SubagentEntry: "subagents",
	survey.Rule:          "rules",
	survey.Import:        "imports",
	survey.OwnWording:    "framing",
}

func sharesInWords(cost summary.Cost) string {
	var parts []string
	for _, share := range cost.Shares {
		parts = append(parts, cmp.Or(shareWords[share.Kind], string(share.Kind))+" "+words.Number(share.Tokens))
	}
	return strings.Join(parts, ", ")
}

func catalogInWords(cost summary.Cost) string {
	catalog := cost.Catalog
	if catalog == nil {
		return words.Count(cost.Skills, "skill") + "; only an agent has a budget"
	}
	skills := words.Count(catalog.Listed, "skill")
	needs := fmt.Sprintf("%s %s with %s of yours", words.Number(catalog.Needed), catalog.Unit, skills)
	switch {
	case catalog.Budget == 0:
		needs += ", and no known budget"
	case catalog.Unit == "tokens": // The agent's own count would read as a second cost of the catalog.
		percent := (100*catalog.Needed + catalog.Budget - 1) / catalog.Budget
		const format = "%s%% of the budget of %s tokens, with %s of yours"
		needs = fmt.Sprintf(format, words.Number(percent), words.Number(catalog.Budget), skills)
	case catalog.Over > 0:
		needs += ", over the budget of " + words.Number(catalog.Budget)
	default:
		needs += ", within the budget of " + words.Number(catalog.Budget)
	}
	if catalog.NamesOnly {
		needs += "; it lists only their names"
	}
	return needs
}

func problemsInWords(problems summary.Problems) string {
	if problems.Failure != "" {
		return "unknown: " + problems.Failure
	}
	text := words.Count(problems.Errors, "error") + ", " + words.Count(problems.Warnings, "warning")
	if problems.InBaseline > 0 {
		text += ", besides " + words.Count(problems.InBaseline, "finding") + " in the baseline"
	}
	return text
}

func rulesInWords(problems summary.Problems) string {
	var rules []string
	for _, count := range problems.ByRule {
		if count.Severity != model.Info {
			rules = append(rules, fmt.Sprintf("%s (%s)", count.Rule, words.Number(count.Count)))
		}
	}
	return words.Some(rules, mostNamed, "other rule")
}

func copiesInWords(copies summary.Copies) string {
	if copies.Names == 0 {
		return ""
	}
	text := words.Count(copies.Names, "name") + " with several copies"
	if len(copies.Disputed) > 0 {
		text += "; agents load different texts for " + words.Some(copies.Disputed, mostNamed, "other")
	}
	return text
}

func unexaminedInWords(report summary.Report) string {
	if report.IsEmpty() {
		return ""
	}
	parts := []string{"conflicts between skills", "whether skills trigger"}
	if report.View == app.OwnView {
		parts = append(parts, "what an agent adds, such as instruction files")
	}
	for _, thing := range report.Cost.Uncounted {
		if part := "what each " + thing.Kind + " adds"; !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
