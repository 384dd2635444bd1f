package look

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/usage"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func usageCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage [NAME] [PATH]",
		Short: "Count from the agents' logs how often each skill was used, and say why one is not",
		Long: "Read the agents' logs on this machine, and count how often each skill was typed, chosen by the model,\n" +
			"and offered. For a skill that was not used, give the cause. Nothing from the logs is stored or sent,\n" +
			"and none of your requests is printed without --requests.",
		Example: "  skillbench usage\n" +
			"  skillbench usage --agent claude-code --json\n" +
			"  skillbench usage postmortem --requests",
		Args:              c.TakesNameOrPath,
		ValidArgsFunction: c.CompleteName,
	}
	withRequests := cmd.Flags().Bool("requests", false,
		"list your past requests that share words with the skill NAME, and which skill took each")
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		name := c.Name(args)
		if *withRequests && name == "" {
			return app.BadRequest("--requests needs the name of a skill, as in: skillbench usage NAME --requests")
		}
		scope, err := usageScope(c, s)
		if err != nil {
			return err
		}
		if name != "" {
			if name, err = scope.Resolve(name); err != nil {
				return err
			}
		}
		options := logs.Options{Progress: progressBar(c.Err)}
		var matcher usage.Matcher
		if *withRequests {
			matcher = scope.Matcher(name)
			options.Keep = matcher.Keep
		}
		history, err := usage.Read(context.Background(), scope.Views(), options)
		if err != nil {
			return err
		}
		report := history.Report(scope)
		if skill, isFound := report.Find(name); isFound {
			report.Skills = []usage.Skill{skill}
		}
		if *withRequests {
			report.Requests = matcher.Requests(history)
		}
		command.Print(c, report, func(c *command.Call, report usage.Report) { printUsage(c, report, name != "") })
		return nil
	})
	return cmd
}

func usageScope(c *command.Call, s *layers.Snapshot) (usage.Scope, error) {
	if err := c.PlaceAgent(); err != nil {
		return usage.Scope{}, err
	}
	request, err := c.InstalledAgent()
	if err != nil {
		return usage.Scope{}, err
	}
	profiles, err := request.Profiles()
	if err != nil {
		return usage.Scope{}, err
	}
	return usage.Scope{Snapshot: s, Survey: survey.Take(request.Env, app.Surveyed(s), profiles...)}, nil
}

// progressBar returns what draws a bar on a terminal, and erases it at the end. It returns nil for any other output.
func progressBar(p *console.Printer) func(done, total int64) {
	if !p.Terminal {
		return nil
	}
	const width, eraseLine = 20, "\r\x1b[K"
	drawn := -1
	return func(done, total int64) {
		filled := int(done * width / total)
		if done == total {
			p.Raw(eraseLine)
		} else if filled != drawn {
			p.Raw(eraseLine + "Reading logs " + strings.Repeat("█", filled) + strings.Repeat("░", width-filled))
		}
		drawn = filled
		p.Flush()
	}
}

func printUsage(c *command.Call, report usage.Report, byAgent bool) {
	c.Out.Line(console.Plain(report.Period()))
	table := console.Table{{
		console.Muted("SKILL"), console.Muted("TYPED"), console.Muted("CHOSEN"), console.Muted("OFFERED"),
		console.Muted("LAST USED, OR WHY NOT"),
	}}
	count := func(n int, isKnown bool) console.Span {
		if !isKnown {
			return console.Muted("?")
		}
		return console.Plain(words.Number(n))
	}
	hasLogs, lastReason := report.From != nil, ""
	add := func(label console.Span, counts usage.Counts) {
		last := console.Warn(counts.Reason)
		if counts.Uses() > 0 {
			last = console.Plain(counts.LastUse())
		} else if counts.Reason == lastReason {
			last = console.Muted(string(counts.Cause))
		}
		lastReason = counts.Reason
		offered := count(counts.Offered, counts.OfferedIsKnown)
		table.Add(label, count(counts.Typed, hasLogs), count(counts.Chosen, hasLogs), offered, last)
	}
	// The unused skills stand together by their reason, which only the first of each group spells out.
	byReason := func(a, b usage.Skill) int { return strings.Compare(a.Reason, b.Reason) }
	for _, skill := range slices.SortedStableFunc(slices.Values(report.Skills), byReason) {
		add(console.Accent(skill.Name), skill.Counts)
		for _, in := range skill.Agents {
			if byAgent {
				add(console.Muted("  "+in.Agent), in.Counts)
			}
		}
	}
	if len(report.Skills) > 0 {
		c.Out.Table(table)
	}
	if report.Requests != nil {
		printRequests(c.Out, report.Requests)
	}
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
}

func printRequests(out *console.Printer, requests *usage.Requests) {
	out.Line()
	const format = "Past requests, by word match: %d of %s"
	out.Line(console.Accent(fmt.Sprintf(format, len(requests.Best), words.Number(requests.Matching))))
	for _, request := range requests.Best {
		out.Line(console.Plain("  " + request.Text))
		out.Aside(fmt.Sprintf("    %s, %s: %s; shares %s", request.At.Local().Format(time.DateOnly), request.Agent,
			request.Outcome(), strings.Join(request.Matched, ", ")))
	}
	out.Aside(requests.Notice)
	out.Line()
}
