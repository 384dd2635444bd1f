package compose

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/llm"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

// finalOutput is the stage of the decisions that are about all stages together.
const finalOutput = 0

func printPlan(out *console.Printer, s *layers.Snapshot, report composing.ComposeReport, withText bool) {
	out.Verbatim = false // All but the text of a stage is a report.
	out.Line(console.Accent(report.Expression))
	for _, m := range report.Mentions {
		out.Aside(fmt.Sprintf("  %q is %s, by %s: %s", m.Words, m.Skill, m.FoundBy, m.Use))
	}
	printComparison(out, report)
	for i, stage := range report.Stages {
		out.Line()
		out.Line(console.Accent(composing.StageTitle(i+1)), console.Muted(" · "+words.Count(stage.Tokens, "token")))
		out.Table(memberTable(s, stage))
		out.Table(decisionTable(report.Decisions, i+1, ""))
		if withText {
			printRequest(out, stage)
		}
	}
	if decisions := decisionTable(report.Decisions, finalOutput, ""); len(decisions) > 0 {
		out.Line()
		out.Line(console.Accent(composing.StageTitle(finalOutput)))
		out.Table(decisions)
	}
	printGuesses(out, report)
	out.Line()
	for _, d := range report.Plan.Contested() {
		out.Line(console.Warn(fmt.Sprintf("Who should have %s: %s?", d.Domain, words.Or(d.Rivals))))
		const advice = "To settle %s in stage %d, mark the winner with !, as in %s"
		out.Line(console.Warn(fmt.Sprintf(advice, d.Domain, d.Stage, report.Plan.Settle(d, d.Winner))))
	}
	for _, offer := range report.PipelineOffers {
		out.Line(console.Warn(offer.Reason()))
		out.Line(console.Warn("To follow it, write " + offer.Expression))
	}
	printNotes(out, report.Notes)
	if slices.ContainsFunc(report.Stages, func(stage composing.StageReport) bool { return len(stage.System) > 1 }) {
		out.Aside(llm.JoinNote)
	}
	out.Aside("Tokens are counted with " + report.Tokenizer + "; for other models they are estimates.")
}

func memberTable(s *layers.Snapshot, stage composing.StageReport) console.Table {
	var table console.Table
	for _, m := range stage.Skills {
		call := console.Plain("  " + strings.TrimSpace("/"+m.Name+" "+console.OneLine(m.Args)))
		domain := console.Label(m.Domain)
		domain.Text = cmp.Or(domain.Text, "no domain")
		if m.GuessedDomain != "" {
			domain = console.In(themes.RoleOf(m.GuessedDomain), string(m.GuessedDomain)+" (guessed)")
		}
		how := ""
		if m.FoundBy != model.ByName {
			how = fmt.Sprintf("/%s, found by %s", m.Typed, m.FoundBy)
		}
		origin := console.Origin(s, layers.Layer(m.Layer), m.Path)
		table.Add(call, domain, console.Plain(string(m.Role)), origin, console.Plain(how))
	}
	return table
}

// printGuesses prints the guessed domains and what would follow from them, apart from the real decisions.
// Guesses that nobody contests take one line.
func printGuesses(out *console.Printer, report composing.ComposeReport) {
	if len(report.Guesses) == 0 {
		return
	}
	out.Line()
	if !slices.ContainsFunc(report.GuessedDecisions, overlaps) {
		var guesses []string
		for _, g := range report.Guesses {
			guesses = append(guesses, g.Skill+" "+g.Marked())
		}
		out.Line(console.Accent("Guessed"), console.Plain(" · "+strings.Join(guesses, ", ")),
			console.Muted(" · not sent until you accept it"))
		return
	}
	out.Line(console.Accent("Guessed"), console.Muted(" · not sent until you accept it"))
	var table console.Table
	for _, g := range report.Guesses {
		domain := console.In(themes.RoleOf(g.Domain), g.Marked())
		table.Add(console.Plain("  "+g.Skill), domain, console.Plain("from "+g.Evidence()))
	}
	out.Table(table)
	for i, d := range report.GuessedDecisions {
		if i == 0 || d.Stage != report.GuessedDecisions[i-1].Stage {
			out.Line(console.Muted("  " + composing.StageTitle(d.Stage) + ", if accepted"))
			out.Table(decisionTable(report.GuessedDecisions, d.Stage, app.GuessMark))
		}
	}
}

// overlaps reports whether a decision is between skills that claim the same thing, or of which one has to give way.
func overlaps(d sip.Decision) bool {
	return d.Rule == sip.RecencyRule || d.Rule == sip.SpecificityRule || d.Kind == sip.Advises
}

// decisionTable lists the decisions of a stage, with a mark before each domain.
func decisionTable(decisions []sip.Decision, stage int, mark string) console.Table {
	var table console.Table
	for _, d := range decisions {
		if d.Stage != stage {
			continue
		}
		subject := console.In(themes.RoleOf(d.Domain), "    "+mark+composing.Subject(d))
		reason := console.Plain(d.Reason)
		if d.Contested {
			reason = console.Warn("contested: " + d.Reason)
		}
		table.Add(subject, console.Plain(composing.Outcome(d)), console.Muted(fmt.Sprintf("rule %d", d.Rule)), reason)
	}
	return table
}

// printRequest prints each system block, the whole user message, and the texts of the tools.
func printRequest(out *console.Printer, stage composing.StageReport) {
	out.Verbatim = true
	defer func() { out.Verbatim = false }()
	printBlock := func(title, text string) {
		out.Line()
		out.Titled(title, text)
	}
	for i, block := range stage.System {
		printBlock(stage.Parts[i].Label, block)
	}
	printBlock("user", stage.User)
	for _, block := range stage.Parts {
		if block.Role == "tool" {
			printBlock(block.Label, block.Text.String())
		}
	}
}

func printNotes(out *console.Printer, notes composing.Notes) {
	for _, line := range notes.Flow {
		out.Line(console.Plain(line.Indented()), console.Bad(strings.TrimRight("  "+line.Problem, " ")))
	}
	if len(notes.Flow) > 0 {
		out.Line()
	}
	var table console.Table
	add := func(label, format string, args ...any) {
		table.Add(console.Muted(label), console.Plain(fmt.Sprintf(format, args...)))
	}
	for _, link := range notes.Links {
		add(string(link.Kind), "%s", link)
	}
	for _, quote := range notes.Quotes {
		add("protocol §6", "%s and %s: “%s”", quote.A, quote.B, console.OneLine(quote.Resolution))
	}
	for _, issue := range notes.Issues {
		add(fmt.Sprint("issue ", issue.ID), "%s: %s (%s)", issue.Skill, console.OneLine(issue.Issue), issue.Status)
	}
	const mostOffered = 5
	offered := notes.Suggestions[:min(len(notes.Suggestions), mostOffered)]
	for _, s := range offered {
		adviser := sip.Call{Name: s.Skill, Advisory: true}
		const offer = "%s %s %s (%s:%d), which + %s would add as an adviser"
		add("suggestion", offer, s.From, s.Verb(), s.Skill, filepath.Base(s.Path), s.Line, adviser)
	}
	if others := len(notes.Suggestions) - len(offered); others > 0 {
		add("suggestion", "these skills also name %s, which --json lists", words.Count(others, "other skill"))
	}
	out.Table(table)
	if len(table) > 0 {
		out.Line()
	}
}
