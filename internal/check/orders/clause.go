package orders

import (
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// readClause reads a clause from its first word that is no mere opener. Before is the sentence's last order, or nil.
func (s *sentence) readClause(c clause, start int, before *Order) (order Order, isOrder bool) {
	order = Order{Line: s.lineAt(c.tokens[start].start), Text: s.text, label: s.label, title: s.title, strength: plain}
	rest := c.tokens[start:]
	followsBan := before != nil && before.Forbids
	switch c.joint {
	case "without":
		if before == nil || followsBan {
			return order, false
		}
		order.Forbids = true
	case "over":
		order.Forbids, order.isSoft = true, true
	case "or", ",":
		// "Never use this, use that" turns around, while "Never stage, commit or push" goes on.
		isInList := s.forbidding || c.joint == "or" || words.ContainsAny(s.text, " or ", " and ") || strings.Count(s.text, ",") > 1
		goesOn := followsBan && before.Action != "" && isInList && (c.joint == "or" || before.Action != rest[0].lower)
		order.Forbids = goesOn && rest[0].shapes(verb) && start == 0
	}
	var subject []token
	if at := slices.IndexFunc(rest, func(t token) bool { return t.shapes(modal | ban | conditional) }); at >= 0 {
		switch isImperative := rest[0].shapes(verb|negator) && at > 2; {
		case rest[at].is(ban):
			order.Forbids, rest = true, rest[:at]
		case rest[at].is(modal) && !isImperative:
			subject, rest = rest[:at], rest[at+1:]
			order.Forbids = len(subject) > 0 && subject[0].shapes(negator)
		}
	}
	for len(rest) > 0 && rest[0].shapes(negator|opener) {
		order.Forbids = order.Forbids || rest[0].is(negator)
		rest = rest[1:]
	}
	hasVerb := startsWithVerb(rest) && (subject != nil || !isStatement(rest))
	switch {
	case hasVerb:
		order.Action, order.isSoft = rest[0].lower, order.isSoft || isPreferring(rest[0]) || rest[0].spells("consider")
		if rest[0].isTerm() {
			order.action = rest[0].term
			order.note(rest[0], s.passage.text)
		}
		rest = rest[1:]
	case subject != nil && len(termsOf(rest)) == 0 && order.Forbids:
		return order, false // as in "but tests shouldn't", whose verb stands in an earlier clause
	case subject != nil:
	case slices.ContainsFunc(rest, func(t token) bool { return t.shapes(linking) }) && !s.isBanned(order, c):
		// A statement that is set off as a rule, such as "**Refactoring is not part of it.**", may be meant as one.
		isOfAll := rest[0].spells("every") || rest[0].spells("each") || rest[0].spells("all")
		if s.form != item || s.isLater || before != nil || rest[0].is(filler|article|linking) && !isOfAll {
			return order, false
		}
		order.strength = fragment
		order.Forbids = order.Forbids != slices.ContainsFunc(rest, func(t token) bool { return t.shapes(negator) })
	case order.Forbids && len(rest) > 0 && rest[0].shapes(preposition):
		return order, false // as in "Skip for small changes", which speaks of the step above it
	case order.Forbids:
	case s.form == heading:
		return order, false
	case (s.form == paragraph || s.isLater) && s.label == nil && !hasQuantity(rest) && !s.isTerse():
		return order, false
	default:
		order.strength = fragment
	}
	isBareBan := order.Forbids && order.strength == plain && !hasVerb && !c.tokens[start].spells("never")
	// ", not a wall of text" and "without tests" speak only of what the order before them is about.
	isDont := func() bool { return strings.HasPrefix(strings.ToLower(s.written(c.tokens[start:start+1])), "do") }
	isBareNot := c.tokens[start].spells("not") && (!hasVerb || !isDont())
	isAfterthought := c.joint == "without" || isBareNot && order.Forbids
	isName := hasVerb && isTitle(c.tokens) && (s.form == heading || len(c.tokens) <= 3 && order.action != "")
	order.isOutright = (hasVerb || subject != nil || isBareBan) && !isAfterthought && !isName && s.form != tableRow
	if c.tokens[start].spells("doesn't") && !followsBan && c.joint != "" {
		return order, false // It tells what some other thing does.
	}
	if s.forbidding && !order.Forbids && before == nil {
		order.Forbids, order.strength = true, plain
	}
	if slices.ContainsFunc(c.tokens, func(t token) bool { return t.shapes(emphatic) }) {
		order.strength = stressed
	}
	if onlySeemsAnOrder(order, c.tokens, subject, rest) {
		order.isOutright = false
	}
	order.isSetOff = strings.HasPrefix(s.text, "**") || s.form == item && !s.isLater
	order.isExclusive = hasWord(c.tokens, "only", "exclusively")
	order.isInHeadingOrTable = s.form == heading || s.form == tableRow
	if len(subject) > 0 {
		rest = slices.Concat(subject, rest)
	}
	s.readObject(&order, rest)
	return order, len(order.terms) > 0
}

// onlySeemsAnOrder reports whether a clause has the words of a plain demand or ban, and means something else.
// Rest are the words after its verb.
func onlySeemsAnOrder(order Order, clause, subject, rest []token) bool {
	if clause[0].spells("skip") {
		return true // It mostly speaks of a step.
	}
	if order.Forbids && order.Action == "" {
		return hasWord(clause, "needed", "necessary") // as in "No migration needed"
	}
	if order.Forbids && len(subject) > 0 && subject[0].shapes(preposition) {
		return true // "Before approval, it must not commit" holds only for a while.
	}
	if len(clause) > 1 && clause[0].spells("never") && !clause[0].isCapital && clause[1].isCapital {
		return clause[1].is(verb) // In "never Edit for new files", the verb is a tool's name.
	}
	if !theLexicon().concepts[order.action].isPlain {
		return false
	}
	// "Subagents must not ask", "Ask what could fail" and "Commit format" say nothing of the reader's own action.
	if order.action == "commit" && len(rest) > 1 && rest[0].spells("to") && rest[1].shapes(article) {
		return true // as in "Commit to a bold style"
	}
	isAnother := func(t token) bool { return t.isTerm() && !slices.Contains(namesOfTheWork, t.lower) || t.spells("they") }
	return slices.ContainsFunc(subject, isAnother) || len(rest) > 0 && rest[0].spellsOneOf(nonObjects)
}

func hasWord(tokens []token, spellings ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.spellsOneOf(spellings) })
}

// isTitle reports whether some words are capitalised as a name is, as in "Test Helpers".
func isTitle(tokens []token) bool {
	return len(tokens) > 1 && !slices.ContainsFunc(tokens, func(t token) bool {
		return t.is(article|negator|modal|opener|preposition) || !t.isCapital && !t.is(shaping)
	})
}

// isTerse reports whether the sentence is as short as a label.
func (s *sentence) isTerse() bool {
	const mostWords = 7
	return strings.Count(s.text, " ") < mostWords && strings.HasSuffix(strings.TrimRight(s.text, "*"), ".")
}

func (s *sentence) isBanned(order Order, c clause) bool {
	isBan := func(t token) bool { return t.is(ban) }
	return order.Forbids && (c.tokens[0].spells("never") || slices.ContainsFunc(c.tokens, isBan))
}

func startsWithVerb(tokens []token) bool {
	if len(tokens) == 0 || tokens[0].isCited || tokens[0].isJoined {
		return false
	}
	lead := tokens[0]
	last := lead.lower[len(lead.lower)-1]
	couldBeOne := lead.roles == 0 && last != 's' && last != 'd' && last != 'g' && last != 'y'
	return lead.is(verb) || couldBeOne && len(tokens) > 1 && tokens[1].shapes(article)
}

// isStatement recognises a first word that is a noun after all, as in "Test coverage is low".
func isStatement(tokens []token) bool {
	for _, t := range tokens[1:min(len(tokens), 4)] {
		if t.shapes(article | preposition | conditional | filler | opener) {
			return false
		}
		if t.shapes(linking) {
			return true
		}
	}
	return false
}
