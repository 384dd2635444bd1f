package orders

import (
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// readClause reads a clause from its first word that is no mere opener. Before is the sentence's last order, or nil.
func (s *sentence) readClause(c clause, start int, before *Order) (order Order, isOrder bool) {
	order = Order{Line: s.lineAt(c.tokens[start].start), Text: s.text, label: s.label, title: s.title, strength: plain}
	order.isUnderName = s.isUnderName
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
	isOfAll := hasWord(rest[:1], "every", "each", "all")
	turnsOn := func(t token) bool {
		return t.shapes(modal|ban|conditional) || isOfAll && t.spellsOneOf([]string{"needs", "requires", "gets"})
	}
	if at := slices.IndexFunc(rest, turnsOn); at >= 0 {
		switch isImperative := rest[0].shapes(verb|negator) && at > 2 && !isPassiveAt(rest, at); {
		case rest[at].is(ban):
			order.Forbids, rest = true, slices.Concat(rest[:at], rest[at+1:])
			if at < len(rest) && !rest[at].shapes(preposition) && !rest[at].spellsOneOf(everywhere) {
				rest = rest[:at]
			}
			rest = slices.DeleteFunc(rest, func(t token) bool { return t.spells("is") || t.spells("are") })
		case !rest[at].is(conditional) && !isImperative:
			subject, rest = rest[:at], rest[at+1:]
			order.Forbids = len(subject) > 0 && subject[0].shapes(negator)
		}
	}
	expectsVerb := subject != nil && hasWord(c.tokens, "must", "should", "shall")
	expectsNoun := false
	for len(rest) > 0 && (rest[0].shapes(negator|opener) || subject != nil && rest[0].spells("all")) {
		undoesBan := order.Forbids && hasWord(rest[:1], "skip", "omit", "avoid") // as in "never skip tests"
		order.Forbids = !undoesBan && (order.Forbids || rest[0].is(negator))
		expectsVerb = expectsVerb || rest[0].spells("never") || s.saysDoNot(rest[0])
		expectsNoun = hasWord(rest[:1], "no", "avoid", "omit", "skip")
		rest = rest[1:]
	}
	isPassive := subject != nil && len(rest) > 1 && rest[0].spells("be") && rest[1].isParticiple()
	if isPassive {
		rest = rest[1:]
	}
	isNominal := expectsNoun || slices.ContainsFunc(c.tokens, func(t token) bool { return t.shapes(ban) })
	hasVerb := isPassive || startsWithVerb(rest, expectsVerb) && (subject != nil || !isStatement(rest) && !isNominal)
	switch {
	case hasVerb:
		order.Action, order.isSoft = rest[0].lower, order.isSoft || isPreferring(rest[0]) || rest[0].spells("consider")
		isLight := isPassive && (rest[0].is(lightStem) || rest[0].spellsOneOf(lightParticiples))
		if rest[0].isTerm() && !isLight {
			order.action = rest[0].term
			order.note(rest[0], s.passage.text)
		}
		rest = rest[1:]
		order.Forbids = order.Forbids != (order.Action == "leave" && hasWord(rest, "out", "off"))
	case subject != nil && len(termsOf(rest)) == 0 && order.Forbids:
		return order, false // as in "but tests shouldn't", whose verb stands in an earlier clause
	case subject != nil:
	case slices.ContainsFunc(rest, func(t token) bool { return t.shapes(linking) }) && !s.isBanned(order, c):
		// A statement that is set off as a rule, such as "**Refactoring is not part of it.**", may be meant as one.
		isSetOff := s.form == item && !s.isLater && (isOfAll || !rest[0].is(filler|article|linking))
		if before != nil || !isSetOff && !statesAConvention(rest) {
			return order, false
		}
		order.strength = fragment
		order.Forbids = order.Forbids != slices.ContainsFunc(rest, func(t token) bool { return t.shapes(negator) })
	case order.Forbids && len(rest) > 0 && rest[0].shapes(preposition):
		return order, false // as in "Skip for small changes", which speaks of the step above it
	case order.Forbids:
	case s.form == heading:
		return order, false
	case (s.form == paragraph || s.isLater) && s.label == nil && !s.isTerse() && !hasQuantity(rest) &&
		!statesAConvention(rest) && !mayBeImperative(rest, c):
		return order, false
	default:
		order.strength = fragment
	}
	isBareBan := order.Forbids && order.strength == plain && !hasVerb && !c.tokens[start].spells("never")
	// ", not a wall of text" and "without tests" speak only of what the order before them is about.
	isBareNot := c.tokens[start].spells("not") && !s.saysDoNot(c.tokens[start])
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
	actor := subject
	if isPassive {
		actor = nil
	}
	if onlySeemsAnOrder(order, c.tokens, actor, rest) {
		order.isOutright = false
	}
	order.isSetOff = strings.HasPrefix(s.text, "**") || s.form == item && !s.isLater
	order.isStanding = subject != nil || order.strength == stressed || hasWord(c.tokens, standingWords...)
	order.isExclusive = hasWord(c.tokens, "only", "exclusively")
	order.isInHeadingOrTable = s.form == heading || s.form == tableRow
	inScope := 0
	if hasVerb && !isPassive && order.action == "" && order.Action != "be" && len(termsOf(rest)) > 0 {
		inScope = len(subject) // "Helpers must not have comments" is about comments, in helpers.
	}
	s.readObject(&order, slices.Concat(subject, rest), inScope)
	if before != nil && (!before.Forbids || s.forbidding) && (isAfterthought && c.joint != "without" || c.joint == "over") {
		s.rejected = order.terms
	}
	return order, len(order.terms) > 0
}

// standingWords make a rule of an order that might otherwise be one step.
var standingWords = []string{"every", "each", "all", "exactly", "any"}

// isPassiveAt reports whether the modal at an index opens a passive, as in "Test names must be written out".
func isPassiveAt(tokens []token, at int) bool {
	return hasWord(tokens[at+1:min(len(tokens), at+3)], "be") && !hasWord(tokens[:at], "that", "which", "what")
}

// saysDoNot tells "do not" and "don't" from the bare "not" that they are read as.
func (s *sentence) saysDoNot(t token) bool {
	return t.spells("not") && strings.HasPrefix(strings.ToLower(s.written([]token{t})), "do")
}

// mayBeImperative reports whether a clause may open with a verb that the vocabulary lacks.
func mayBeImperative(tokens []token, c clause) bool {
	const mostWords = 14
	return c.joint == "" && len(tokens) > 1 && len(tokens) <= mostWords && !tokens[0].isCited && !tokens[0].is(shaping) &&
		!tokens[0].isInflected() && !tokens[1].isParticiple()
}

// statesAConvention reports whether a short statement gives a number or one of some alternatives, as in "Body text
// is 14px". Authors write rules in that way too.
func statesAConvention(tokens []token) bool {
	const mostWords = 9
	choosesOne := func(t token) bool {
		return t.choice != nil && !t.choice.set.needsSubject && t.choice.set.topic != "extent"
	}
	isHedged := hasWord(tokens, "can", "could", "may", "might", "would", "will", "was", "were", "this", "it", "there")
	return len(tokens) <= mostWords && !isHedged && (hasQuantity(tokens) || slices.ContainsFunc(tokens, choosesOne))
}

// onlySeemsAnOrder reports whether a clause has the words of a plain demand or ban, and means something else.
// Rest are the words after its verb.
func onlySeemsAnOrder(order Order, clause, subject, rest []token) bool {
	if clause[0].spells("skip") || clause[0].spells("zero") {
		return true // The first mostly speaks of a step, and the second counts something.
	}
	if order.Forbids && order.Action == "" {
		return hasWord(clause, "needed", "necessary", "required") // as in "No migration needed"
	}
	if clause[len(clause)-1].shapes(article) {
		return true // The sentence breaks off.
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

// startsWithVerb guesses for an unknown word. After "never" or "must", a verb is expected.
func startsWithVerb(tokens []token, isExpected bool) bool {
	if len(tokens) == 0 || tokens[0].isCited || tokens[0].isJoined {
		return false
	}
	lead := tokens[0]
	if lead.is(verb) || lead.isInflected() || lead.is(shaping) {
		return lead.is(verb)
	}
	hasObject := len(tokens) > 1 && tokens[1].shapes(article) && lead.roles == 0
	hasParticle := len(tokens) > 2 && hasWord(tokens[1:2], "in", "up", "out") && tokens[2].shapes(article) && lead.roles == 0
	return isExpected && lead.choice == nil && weight(lead.term) != telling || hasObject || hasParticle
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
