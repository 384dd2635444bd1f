package console

import (
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/themes"
)

// Warnings prints texts that are no findings of a rule.
func (p *Printer) Warnings(texts ...string) {
	for _, text := range texts {
		p.Line(Label(model.Warning), Plain(": "+text))
	}
}

// Findings prints the findings that are at least as grave as a severity.
func (p *Printer) Findings(found []model.Diagnostic, least model.Severity) {
	for _, d := range found {
		if !least.Outranks(d.Severity) {
			p.Headline(d)
			p.Remedy(d)
		}
	}
}

// Briefly prints errors and warnings beside another result. More warnings than a glance takes in are only counted.
func (p *Printer) Briefly(found []model.Diagnostic) {
	const mostWarnings = 10
	warnings := 0
	for _, d := range found {
		if d.Severity == model.Warning {
			warnings++
		}
	}
	if warnings <= mostWarnings {
		p.Findings(found, model.Warning)
		return
	}
	p.Findings(found, model.Error)
	p.Aside("There are " + words.Count(warnings, "warning") + " about these skills; skillbench lint shows them.")
}

// Headline prints a finding's place, severity, message and rule.
func (p *Printer) Headline(d model.Diagnostic) {
	place := ""
	if d.Path != "" {
		d.Path = p.Place.Short(d.Path)
		place = d.Place() + ": "
	}
	p.Line(Plain(place), Label(d.Severity), Plain(": "+d.Message), Muted(" ["+d.Rule+"]"))
}

// Remedy prints a finding's remedy, if it has one.
func (p *Printer) Remedy(d model.Diagnostic) {
	if d.Remedy != "" {
		p.Aside("  fix: " + d.Remedy)
	}
}

// Caret prints a finding's line of text, and marks length characters from the finding's column.
func (p *Printer) Caret(d model.Diagnostic, gutter, line string, length int) {
	const context = 100
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(d.Column-1, 0), len(runes))
	before := string(runes[max(0, at-context):at])
	if at > context {
		before = "…" + before
	}
	rest := runes[at:]
	after := string(rest[:min(len(rest), context)])
	if len(rest) > context {
		after += "…"
	}
	marked := string(rest[:min(len(rest), length, context)])
	indent := strings.Repeat(" ", cellWidth(gutter+before))
	carets := strings.Repeat("^", max(1, cellWidth(marked)))
	p.Line(Muted(gutter), Plain(before+after))
	p.Line(Plain(indent), In(themes.RoleOf(d.Severity), carets))
}
