package orders

import (
	"cmp"
	"slices"
	"strings"
)

// sentence is the reading of one sentence of a passage, clause by clause.
type sentence struct {
	passage
	// text is the sentence as it is written, and isLater is set for all but the passage's first.
	text    string
	isLater bool
	label   []string
}

// longestLabel is the number of words beyond which a clause is a statement.
const longestLabel = 5

func (s *sentence) appendOrders(found []Order, tokens []token) []Order {
	first := len(found)
	condition := s.condition
	var before *Order
	clauses := clausesOf(tokens)
	for i, c := range clauses {
		start := slices.IndexFunc(c.tokens, func(t token) bool { return !t.shapes(opener) })
		if start < 0 {
			continue
		}
		isLabel := i == 0 && i+1 < len(clauses) && (clauses[1].joint == ":" || clauses[1].joint == ";")
		switch lead := c.tokens[start]; {
		case declaresReadOnly(c.tokens):
			found = append(found, s.banOnEdits(c.tokens, condition))
		case isLabel && len(c.tokens) <= 2 && lead.shapes(mutingTitle|listingTitle), lead.spells("e.g") && i == 0:
			s.muted = true
			return found[:first]
		case isLabel && len(c.tokens) == start+1 && lead.shapes(forbiddingTitle):
			s.forbidding = true
		case lead.shapes(conditional):
			condition = s.written(c.tokens)
			// A condition that follows its orders holds for them too.
			for n := first; n < len(found) && c.joint != ";"; n++ {
				found[n].Condition = cmp.Or(found[n].Condition, condition)
			}
		default:
			order, isOrder := s.readClause(c, start, before)
			if c.joint == "without" && before != nil && before.Forbids {
				// "Never push without a review" forbids only some pushes.
				found[len(found)-1].Condition = "without " + s.written(c.tokens)
			}
			if i > 0 && (before == nil || !before.isOutright) && isContinued(clauses[i-1], c, order) {
				order.isOutright = false
			}
			isSetApart := func(c clause) bool { return c.joint == ":" || c.joint == ";" }
			standsAlone := isSetApart(c) || i+1 < len(clauses) && isSetApart(clauses[i+1])
			if order.Object == "" && standsAlone && s.form != heading && (!order.Forbids || isLabel && clauses[1].joint == ":") {
				order.isOutright = false // A lone verb is a label, as in "Fix: …", or its objects follow the colon.
			}
			if isLabel && len(c.tokens) <= longestLabel && (!isOrder || order.strength == fragment && !order.Forbids) {
				s.label = termsOf(c.tokens)
			}
			if isOrder {
				order.Condition = cmp.Or(order.Condition, condition)
				found = append(found, order)
				before = &order
			}
			if awaited, isAwaited := s.awaitedApproval(c.tokens); isOrder && isAwaited {
				found = append(found, awaited)
				before = nil
			}
		}
	}
	return found
}

// isContinued reports whether a clause that looks like an order more likely goes on with the statement before it, as in
// "Reviewers read the diff and commit it".
func isContinued(before, c clause, order Order) bool {
	isOpening := before.tokens[0].shapes(conditional | preposition | opener)
	if order.Forbids {
		return order.Action == "" && len(before.tokens) >= longestLabel && !isOpening
	}
	return !isOpening && (c.joint == "," || c.joint == "and" || c.joint == "or")
}

// awaitedApproval reads "until the user approves" as an order to ask.
func (s *sentence) awaitedApproval(tokens []token) (order Order, isAwaited bool) {
	until := slices.IndexFunc(tokens, func(t token) bool { return t.spells("until") })
	if until < 0 {
		return order, false
	}
	tokens = tokens[until:]
	at := slices.IndexFunc(tokens, func(t token) bool { return t.term == "ask" })
	if at < 0 || !slices.Contains(termsOf(tokens), "user") {
		return order, false
	}
	order = Order{
		Line: s.lineAt(tokens[at].start), Text: s.text, Action: "wait", Object: s.written(tokens), Condition: s.condition,
		action: "ask", strength: plain, isOutright: true,
	}
	order.note(tokens[at], s.passage.text)
	return order, true
}

// declaresReadOnly reports whether a clause calls the whole work read-only, and not one thing that the work uses.
func declaresReadOnly(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.lower == "read" && t.isJoined && !t.isCited })
	if at < 0 || at+1 == len(tokens) || tokens[at+1].lower != "only" {
		return false
	}
	isOtherThing := func(t token) bool {
		isTheWork := slices.Contains([]string{"skill", "review", "reviewer", "audit", "analysis", "agent"}, t.lower)
		return t.isTerm() && !isTheWork || t.is(negator|conditional) || t.lower == "it"
	}
	return !slices.ContainsFunc(tokens[:at], isOtherThing) && !slices.ContainsFunc(tokens[at+2:], isOtherThing) &&
		len(tokens) > 2
}

func (s *sentence) banOnEdits(tokens []token, condition string) Order {
	term := theLexicon().termOf("edit")
	return Order{
		Line: s.lineAt(tokens[0].start), Text: s.text, Action: "edit", Forbids: true, Condition: condition,
		action: term, terms: []string{term}, spellings: []string{"read-only"}, label: s.label, title: s.title,
		strength: plain, isOutright: true, isSetOff: true,
	}
}

func (s *sentence) written(tokens []token) string {
	for len(tokens) > 0 && tokens[len(tokens)-1].is(mark) {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return ""
	}
	return s.passage.text[tokens[0].start:max(tokens[0].start, tokens[len(tokens)-1].end)]
}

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
		order.Forbids = followsBan && before.Action != "" && rest[0].shapes(verb) && start == 0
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
	isAfterthought := c.joint == "without" || !hasVerb && c.tokens[start].spells("not") && order.Forbids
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
	s.readObject(&order, slices.Concat(subject, rest))
	return order, len(order.terms) > 0
}

// onlySeemsAnOrder reports whether a clause has the words of a plain demand or ban, and means something else.
// Rest are the words after its verb.
func onlySeemsAnOrder(order Order, clause, subject, rest []token) bool {
	has := func(spellings ...string) bool {
		return slices.ContainsFunc(clause, func(t token) bool { return slices.ContainsFunc(spellings, t.spells) })
	}
	if order.Forbids {
		return order.Action == "" && has("needed", "necessary") // as in "No migration needed"
	}
	if !theLexicon().concepts[order.action].isPlain {
		return false
	}
	// "The heading should clarify it", "Edit only these", "Ask what could fail" and "Commit format" demand no such action.
	return len(termsOf(subject)) > 0 || has("only") || len(rest) > 0 && slices.ContainsFunc(nonObjects, rest[0].spells)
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
	return order.Forbids && (c.tokens[0].spells("never") || slices.ContainsFunc(c.tokens, func(t token) bool { return t.is(ban) }))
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
