package tension

import (
	"slices"

	"skillbench/internal/core/ruling"
	"skillbench/sip"
)

// RulingIn returns the one of the rulings that is about the pair's two lines, if there is one.
// The rulings are a snapshot's or a plan's.
func (p Pair) RulingIn(rulings []sip.Ruling) (found sip.Ruling, isRuled bool) {
	covers := func(ruled ruling.Line, line Line) bool { return ruled.Covers(line.Path, line.Line, line.Text) }
	at := slices.IndexFunc(rulings, func(r sip.Ruling) bool {
		return covers(r.Lines[0], p.Lines[0]) && covers(r.Lines[1], p.Lines[1]) ||
			covers(r.Lines[0], p.Lines[1]) && covers(r.Lines[1], p.Lines[0])
	})
	if at < 0 {
		return sip.Ruling{}, false
	}
	return rulings[at], true
}

// Ruled returns the pairs as the user's rulings leave them: without those that are no conflict, and with the ruling as
// the outcome of the others that have one.
func Ruled(pairs []Pair, rulings []sip.Ruling) (left []Pair) {
	for _, pair := range pairs {
		r, isRuled := pair.RulingIn(rulings)
		if isRuled && r.Verdict == ruling.NoConflict {
			continue
		}
		if isRuled {
			pair.Outcome = Outcome{Domain: pair.Outcome.Domain, Rule: sip.ExplicitRule, Ruling: r.ID, Reason: r.Summary()}
		}
		if isRuled && r.Verdict == ruling.Wins {
			pair.Outcome.Winner = r.Lines[0].Skill
		}
		left = append(left, pair)
	}
	return left
}
