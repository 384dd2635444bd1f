package bake

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/sip"
)

// meanings explain the domains to an agent, which is not sent the protocol.
var meanings = map[model.Domain]string{
	model.Voice:    "the voice (tone and choice of words)",
	model.Density:  "the density (length)",
	model.Craft:    "the craft (design, and the quality of interface code)",
	model.Process:  "the process (steps and sections)",
	model.Content:  "the content (what is said)",
	model.Analysis: "the analysis (how evidence is weighed)",
	model.Testing:  "the testing (how a result is checked)",
}

func aspect(d sip.Decision) string {
	meaning := cmp.Or(meanings[d.Domain], string(d.Domain))
	switch {
	case d.Scope != "":
		return meaning + " for " + phrase(d.Scope)
	case d.Kind == sip.Owns && d.Rule == sip.SpecificityRule:
		return meaning + " outside the narrower scopes in this list"
	}
	return meaning
}

func (o *oven) labels(names ...string) string {
	var labels []string
	for _, name := range names {
		labels = append(labels, o.partNamed(name).label)
	}
	return words.And(labels)
}

// decisions writes what the plan decided for a stage. A guessed domain is not among the plan's decisions.
func (o *oven) decisions(number int) (lines []string) {
	if len(o.parts) == 1 {
		return o.rulings(number)
	}
	for _, d := range o.Plan.Decisions {
		if d.Stage != number {
			continue
		}
		switch d.Kind {
		case sip.Owns:
			line := o.labels(d.Winner) + " decides " + aspect(d) + "."
			if len(d.Deferred) > 0 {
				line += " On that, set aside what " + o.labels(d.Deferred...) + " would have you do."
			}
			lines = append(lines, line)
		case sip.Yields:
			lines = append(lines, o.yielding(d))
		case sip.AppliesLast:
			lines = append(lines, "Apply "+o.labels(d.Winner)+" last, to the finished file.")
		case sip.Prevails:
			const format = "Where an order of %s conflicts with those of %s, on any matter, follow %[1]s."
			lines = append(lines, fmt.Sprintf(format, o.labels(d.Winner), o.labels(d.Deferred...)))
		}
	}
	lines = append(lines, o.rulings(number)...)
	if len(o.Plan.Stages[number-1].InRole(sip.Active)) > 1 {
		lines = append(lines, "If the files conflict on something that is not decided here, "+
			"do what best serves the user's request, and tell the user of the conflict.")
	}
	return slices.Compact(lines)
}

func (o *oven) rulings(number int) (lines []string) {
	for _, r := range o.Plan.RulingsIn(number) {
		order := r.Order(func(skill string) string { return o.labels(skill) })
		lines = append(lines, "The user has ruled, and only safety outranks this: "+phrase(order))
	}
	return lines
}

func (o *oven) yielding(d sip.Decision) string {
	isMutual := slices.ContainsFunc(o.Plan.Decisions, func(other sip.Decision) bool {
		isReverse := other.Winner == d.Deferred[0] && slices.Contains(other.Deferred, d.Winner)
		return other.Kind == sip.Yields && other.Stage == d.Stage && isReverse
	})
	yielder, winner := o.labels(d.Deferred...), o.labels(d.Winner)
	switch {
	case isMutual:
		return fmt.Sprintf("%s leaves the %s to %s.", yielder, d.Domain, winner)
	case d.Domain == model.Process:
		return fmt.Sprintf("Keep every step and section of %s, whatever %s says.", winner, yielder)
	}
	return fmt.Sprintf("Where %s pulls against the %s of %s, follow %[3]s.", yielder, d.Domain, winner)
}

// lastWords say whose work must still show once every stage is done.
func (o *oven) lastWords() (lines []string) {
	for _, d := range o.Plan.Decisions {
		if d.Kind == sip.LastWord {
			lines = append(lines, o.labels(d.Winner)+" has the last word on "+aspect(d)+".")
		}
	}
	if lines == nil {
		return nil
	}
	return append(lines, "Leave each of these as its owner made it, also in later stages.")
}
