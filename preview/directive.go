package preview

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/sip"
)

// directive tells the model a stage's decisions, and those parts of the
// protocol's contract that apply to it. A composition of one skill has only its rulings.
func directive(plan *sip.Plan, number int) string {
	if plan.Protocol == nil {
		return strings.Join(rulings(plan, number), "\n")
	}
	stage := plan.Stages[number-1]
	var owned []sip.Decision
	var usersWord []string
	lines := []string{"Safety and accuracy come first, whatever any skill says."}
	for _, d := range plan.Decisions {
		if d.Stage != number {
			continue
		}
		switch d.Kind {
		case sip.Owns:
			owned = append(owned, d)
			lines = append(lines, ownership(d))
		case sip.Yields:
			lines = append(lines, yielding(d, plan.Decisions))
		case sip.AppliesLast:
			lines = append(lines, d.Winner+" applies last, to the finished file.")
		case sip.Prevails:
			const format = "Where an order of %s conflicts with one of %s, in any domain, follow %[1]s."
			usersWord = append(usersWord, fmt.Sprintf(format, d.Winner, words.Or(d.Deferred)))
		}
	}
	for _, m := range stage.Members {
		switch {
		case m.Role == sip.Advisory && m.Call.Args != "":
			lines = append(lines, fmt.Sprintf("%s only advises, on: %s", m.Skill.Name, m.Call.Args))
		case m.Role == sip.Advisory:
			lines = append(lines, m.Skill.Name+" only advises: draw on it for accuracy, and let it decide nothing.")
		}
	}
	if number > 1 {
		lines = append(lines, laterStage(plan, number, owned)...)
	}
	usersWord = append(usersWord, rulings(plan, number)...)
	lines = slices.Concat(lines, usersWord, contract(stage, owned, len(usersWord) > 0))
	return strings.Join(slices.Compact(lines), "\n")
}

func rulings(plan *sip.Plan, number int) (lines []string) {
	for _, r := range plan.RulingsIn(number) {
		lines = append(lines, "The user has ruled, and only safety outranks this: "+r.PlainOrder())
	}
	return lines
}

func ownership(d sip.Decision) string {
	aspect := string(d.Domain)
	if d.Scope != "" {
		aspect += " for " + d.Scope
	} else if d.Rule == sip.SpecificityRule {
		aspect += " where no narrower skill does"
	}
	line := fmt.Sprintf("%s handles %s.", d.Winner, aspect)
	if len(d.Deferred) > 0 {
		line += fmt.Sprintf(" For %s: [%s deferred to %s]", words.And(d.Deferred), d.Domain, d.Winner)
	}
	return line
}

func yielding(d sip.Decision, all []sip.Decision) string {
	mutual := slices.ContainsFunc(all, func(o sip.Decision) bool {
		return o.Kind == sip.Yields && o.Stage == d.Stage && o.Winner == d.Deferred[0] && o.Deferred[0] == d.Winner
	})
	switch {
	case mutual:
		return fmt.Sprintf("%s keeps out of %s's %s.", d.Deferred[0], d.Winner, d.Domain)
	case d.Domain == model.Process:
		return fmt.Sprintf("%s gives way to %s's process: its steps and sections all stay.", d.Deferred[0], d.Winner)
	}
	return fmt.Sprintf("%s gives way to %s's %s where they pull apart.", d.Deferred[0], d.Winner, d.Domain)
}

func laterStage(plan *sip.Plan, number int, owned []sip.Decision) []string {
	lines := []string{"The input is an earlier stage's output; take it as it is.",
		"Keep its structure: headings, tables, code blocks and frontmatter. Work inside them."}
	var kept []string
	for _, domain := range model.Domains() {
		if slices.ContainsFunc(owned, func(d sip.Decision) bool { return d.Domain == domain }) {
			continue
		}
		owner := ""
		for _, d := range plan.Decisions {
			if d.Kind == sip.Owns && d.Domain == domain && d.Stage < number {
				owner = d.Winner
			}
		}
		if owner != "" {
			kept = append(kept, fmt.Sprintf("%s's %s", owner, domain))
		}
	}
	if len(kept) > 0 {
		lines = append(lines, "Keep "+words.And(kept)+".")
	}
	return lines
}

// contract speaks of domains only for the skills that have one, and of deferring only where a skill defers.
func contract(stage sip.Stage, owned []sip.Decision, hasUsersWord bool) []string {
	active := stage.InRole(sip.Active)
	var declaring []string
	for _, m := range active {
		if m.Skill.SIP.Domain != "" {
			declaring = append(declaring, m.Skill.Name)
		}
	}
	const inDomain = "A skill changes nothing outside its own domain."
	const carryOn = "If the skills still conflict, follow the lines above and carry on; then say "
	switch {
	case len(owned) == 0 && len(active) == 1:
		return nil
	case len(owned) == 0 && hasUsersWord:
		return []string{"Follow " + words.And(namesOf(active)) + " together. Where they conflict and the lines " +
			"above do not decide, choose what serves the request, carry on, and say which you followed."}
	case len(owned) == 0:
		return []string{"Follow " + words.And(namesOf(active)) + " together. " +
			"Where they conflict, choose what serves the request, carry on, and say which you followed."}
	case len(active) == 1:
		return []string{inDomain}
	case len(declaring) == len(active):
		return []string{inDomain, carryOn + "which domain each handled, what was deferred, and any conflict left."}
	}
	bounded := words.And(declaring) + " each change nothing outside their own domain."
	if len(declaring) == 1 {
		bounded = declaring[0] + " changes nothing outside its own domain."
	}
	return []string{bounded, carryOn + "what was deferred, and any conflict left."}
}

func namesOf(members []sip.Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Skill.Name
	}
	return names
}
