package cli

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/run/llm"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

func (a *invocation) printPlan(plan *sip.Plan, report app.Report, withText bool) {
	a.out.line(in(themes.Accent, report.Expression))
	for _, m := range report.Mentions {
		a.out.line(muted(fmt.Sprintf("  %q is %s, by %s: %s", m.Words, m.Skill, m.FoundBy, m.Use)))
	}
	for i, stage := range report.Stages {
		a.out.line()
		a.out.line(in(themes.Accent, app.StageTitle(i+1)), muted(" · "+words.Count(stage.Tokens, "token")))
		var rows [][]span
		for _, m := range stage.Skills {
			rows = append(rows, memberRow(m))
		}
		a.out.table(rows)
		a.printDecisions(plan, i+1)
		if withText {
			a.printRequest(stage)
		}
	}
	if slices.ContainsFunc(plan.Decisions, func(d sip.Decision) bool { return d.Stage == 0 }) {
		a.out.line()
		a.out.line(in(themes.Accent, app.StageTitle(0)))
		a.printDecisions(plan, 0)
	}
	a.out.line()
	for _, d := range plan.Contested() {
		a.out.line(in(themes.Warn, fmt.Sprintf("To settle %s in stage %d, mark the winner with !, as in %s", d.Domain, d.Stage, plan.Settle(d, d.Winner))))
	}
	a.printNotes(report.Notes)
	if slices.ContainsFunc(report.Stages, func(s app.StageReport) bool { return len(s.System) > 1 }) {
		a.out.line(muted(llm.JoinNote))
	}
	a.out.line(muted("Tokens are counted with " + report.Tokenizer + "; for other models they are estimates."))
}

func (a *invocation) printNotes(notes app.Notes) {
	for _, line := range notes.Flow {
		a.out.line(plain(line.Indented()), in(themes.Bad, strings.TrimRight("  "+line.Problem, " ")))
	}
	if len(notes.Flow) > 0 {
		a.out.line()
	}
	var rows [][]span
	for _, link := range notes.Links {
		rows = append(rows, []span{muted(string(link.Kind)), plain(link.String())})
	}
	for _, quote := range notes.Quotes {
		rows = append(rows, []span{muted("protocol §6"), plain(fmt.Sprintf("%s and %s: “%s”", quote.A, quote.B, oneLine(quote.Resolution)))})
	}
	for _, issue := range notes.Issues {
		rows = append(rows, []span{muted(fmt.Sprint("issue ", issue.ID)), plain(fmt.Sprintf("%s: %s (%s)", issue.Skill, oneLine(issue.Issue), issue.Status))})
	}
	for _, s := range notes.Suggestions {
		rows = append(rows, []span{muted("suggestion"), plain(s.From + " mentions " + s.Skill + ", which " + sip.Call{Name: s.Skill, Advisory: true}.String() + " would add as an adviser")})
	}
	a.out.table(rows)
	if len(rows) > 0 {
		a.out.line()
	}
}

func memberRow(m app.MemberReport) []span {
	domain, how := label(m.Domain), ""
	if m.Domain == "" {
		domain.text = "no domain"
	}
	if m.FoundBy != model.ByName {
		how = fmt.Sprintf("/%s, found by %s", m.Typed, m.FoundBy)
	}
	return []span{plain("  " + strings.TrimSpace("/"+m.Name+" "+oneLine(m.Args))), domain, plain(string(m.Role)), label(m.Layer), plain(how)}
}

func (a *invocation) printDecisions(plan *sip.Plan, stage int) {
	var rows [][]span
	for _, d := range plan.Decisions {
		if d.Stage != stage {
			continue
		}
		reason := plain(d.Reason)
		if d.Contested {
			reason = in(themes.Warn, "contested: "+d.Reason)
		}
		rows = append(rows, []span{in(themes.RoleOf(d.Domain), "    "+app.Subject(d)), plain(app.Outcome(d)), muted(fmt.Sprintf("rule %d", d.Rule)), reason})
	}
	a.out.table(rows)
}

// printRequest prints each system block, and the user message whole.
func (a *invocation) printRequest(stage app.StageReport) {
	for i, block := range stage.System {
		a.printLabelled(stage.Parts[i].Label, block)
	}
	a.printLabelled("user", stage.User)
	for _, block := range stage.Parts {
		if block.Role == "tool" {
			a.printLabelled(block.Label, block.Text.String())
		}
	}
}

func (a *invocation) printLabelled(title, text string) {
	a.out.line()
	a.out.line(muted("── " + title + " ──"))
	a.out.exact(text + "\n")
}
