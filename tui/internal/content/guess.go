package content

import (
	"skillbench/internal/app"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// DomainWidth fits any domain, the mark of a guess, and a space.
const DomainWidth = 10

// Domain shows a skill's declared domain, or else its guessed one with the mark of a guess, or else nothing.
func Domain(skill *model.Skill) draw.Span {
	if skill.SIP.Domain != "" {
		return draw.Label(skill.SIP.Domain)
	}
	return GuessedDomain(app.GuessOf(skill).Domain)
}

// GuessedDomain shows a domain with the mark of a guess.
func GuessedDomain(domain model.Domain) draw.Span {
	if domain == "" {
		return draw.Span{}
	}
	return draw.In(themes.RoleOf(domain), app.Guess{Domain: domain}.Marked())
}

// Guess shows a guess with the words that led to it.
func Guess(g app.Guess) widget.Row {
	return Labelled(GuessedDomain(g.Domain), DomainWidth, draw.Text(g.Skill), draw.Muted(", from "+g.Evidence()))
}
