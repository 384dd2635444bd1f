package orders

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// sentence is the reading of one sentence of a passage, clause by clause.
type sentence struct {
	passage
	// text is the sentence as it is written, and isLater is set for all but the passage's first.
	text    string
	isLater bool
	label   []string
	// premise is the clause of the sentence's condition, whose subject an "it" may mean.
	premise []token
	// rejected holds the terms of the clause just read, if that is an afterthought such as "not a wall of text".
	rejected []string
}

// longestLabel is the number of words beyond which a clause is a statement.
const longestLabel = 5

func (s *sentence) appendOrders(found []Order, tokens []token) []Order {
	first := len(found)
	condition := s.condition
	var previous Order
	var before *Order
	s.premise = nil
	if period := periodOfBan(tokens); period != nil {
		condition, s.premise = s.written(period), period
	}
	clauses := clausesOf(tokens)
	for i, c := range clauses {
		start := slices.IndexFunc(c.tokens, func(t token) bool { return !t.shapes(opener) })
		if start < 0 {
			continue
		}
		isLabel := i == 0 && i+1 < len(clauses) && (clauses[1].joint == ":" || clauses[1].joint == ";")
		switch lead := c.tokens[start]; {
		case i == 0 && len(clauses) > 1 && clauses[1].joint == "," && isOpeningPhrase(c.tokens):
			s.label = termsOf(c.tokens)
		case declaresReadOnly(c.tokens) && (!isLabel || clauses[1].joint != ":" || !c.tokens[0].isJoined):
			found = append(found, s.banOnEdits(c.tokens, condition))
		case isLabel && len(c.tokens) <= 2 && lead.shapes(mutingTitle|listingTitle), lead.spells("e.g") && i == 0:
			s.muted = true
			return found[:first]
		case isLabel && lead.shapes(forbiddingTitle) && termsOf(c.tokens[start+1:]) == nil:
			s.forbidding = true
		case isLabel && len(c.tokens) <= 3 && lead.shapes(ban):
			s.forbidding, s.label = true, termsOf(c.tokens) // as in "Banned fonts: …"
		case lead.shapes(conditional), i == 0 && len(clauses) > 1 && isWish(c.tokens):
			condition, s.premise = s.written(c.tokens), c.tokens
			// A condition that follows its orders holds for them too.
			for n := first; n < len(found) && c.joint != ";"; n++ {
				found[n].Condition = cmp.Or(found[n].Condition, condition)
			}
		default:
			s.rejected = nil
			order, isOrder := s.readClause(c, start, before)
			if last := len(found) - 1; s.rejected != nil && last >= first {
				found[last].turnDown(s.rejected)
			}
			order.isOutright = order.isOutright && !s.isMisread(clauses, i, order, before) && !isOfOneStep(clauses[:i], order)
			if isLabel && len(c.tokens) <= longestLabel &&
				(!isOrder || !order.Forbids && (order.strength == fragment || s.isBoldLabel(c))) {
				s.label = termsOf(c.tokens)
			}
			s.limitEarlierBans(found[first:], c, order)
			if isOrder {
				order.Condition = cmp.Or(order.Condition, condition)
				order.premise = append(order.premise, termsOf(s.premise)...)
				if last := len(found) - 1; last >= first && hasWord(clauses[i-1].tokens, "first") && !order.Forbids {
					found[last].earlier, found[last].later = found[last].terms, order.terms // "Plan first, then code"
				}
				found = append(found, order)
			}
			if isOrder || order.Forbids && order.Action != "" {
				previous, before = order, &previous // In "Do not write or update files", the first verb has no object of its own.
			}
			if awaited, isAwaited := s.awaitedApproval(c.tokens); isOrder && isAwaited {
				found, before = append(found, awaited), nil
			}
		}
	}
	return found
}

// isOpeningPhrase recognises a few words that say where the orders after them hold, as in "For beginners, …".
func isOpeningPhrase(tokens []token) bool {
	return len(tokens) <= longestLabel && hasWord(tokens[:1], "for", "in", "on")
}

// isBoldLabel reports whether a clause is written as "**Label:**", even if it reads like an order.
func (s *sentence) isBoldLabel(c clause) bool {
	after := s.passage.text[c.tokens[len(c.tokens)-1].end:]
	return strings.HasPrefix(s.text, "**") && (strings.HasPrefix(after, ":**") || strings.HasPrefix(after, "**:"))
}

// isWish reports whether a sentence's first clause is a condition without an "if", as in "User wants a fix: …".
func isWish(first []token) bool {
	return len(first) > 1 && first[0].spells("user") && hasWord(first[1:2], "wants", "asks", "says", "needs")
}

// periodOfBan returns the opening words of a sentence that forbids something only for a while, as in "During planning,
// never commit". It returns nil for any other sentence.
func periodOfBan(tokens []token) []token {
	comma := slices.IndexFunc(tokens, func(t token) bool { return t.spells(",") })
	if comma > 0 && hasWord(tokens[:1], "before", "during", "after") && hasWord(tokens[comma:], "never", "not", "no") {
		return tokens[:comma]
	}
	return nil
}

// limitEarlierBans passes on to the bans of a sentence what a later clause says about them all.
func (s *sentence) limitEarlierBans(earlier []Order, c clause, later Order) {
	if len(earlier) == 0 || !earlier[len(earlier)-1].Forbids {
		return
	}
	last := &earlier[len(earlier)-1]
	switch {
	case c.joint == "without":
		last.Condition = "without " + s.written(c.tokens) // "Never push without a review" forbids only some pushes.
	case c.joint == "or" && later.Forbids:
		// In "Do not edit or rename the headings until asked", both verbs have that object and that condition.
		hasOwnObject := later.isNarrowed || later.scope != nil || !later.isAboutAll()
		followsBan := len(earlier) > 1 && earlier[len(earlier)-2].Forbids
		last.isNarrowed = last.isNarrowed || !followsBan && last.Object == "" && hasOwnObject
		for i := range earlier {
			earlier[i].Condition = cmp.Or(earlier[i].Condition, later.Condition)
		}
	}
}

// isMisread reports whether the clause at an index only looks like an order, as the clauses around it show.
func (s *sentence) isMisread(clauses []clause, i int, order Order, before *Order) bool {
	if (before == nil || !before.isOutright) && !opensSentence(clauses, i) || isInAside(clauses, i) && !speaksOfMore(order) {
		return true
	}
	if order.Object != "" || s.form == heading && i == 0 {
		return false
	}
	nextJoint := ""
	if i+1 < len(clauses) {
		nextJoint = clauses[i+1].joint
	}
	if order.Forbids {
		return nextJoint == ":" // Its objects follow the colon.
	}
	// A lone verb is a label, as in "Fix: …", or one of a list of words.
	return words.HasAnySuffix(s.text, ":", ":**") && nextJoint == "" && order.action != "ask" ||
		clauses[i].joint == "," && (nextJoint == "," || nextJoint == "or") ||
		strings.ContainsAny(clauses[i].joint+nextJoint, ":;")
}

// isOfOneStep recognises a ban such as the one in "Go on to step 2, and do not ask", given the clauses before it.
func isOfOneStep(earlier []clause, order Order) bool {
	goesOn := func(c clause) bool {
		return hasWord(c.tokens[:1], "continue", "proceed") || slices.ContainsFunc(c.tokens, isNumbered)
	}
	return order.Forbids && order.Object == "" && slices.ContainsFunc(earlier, goesOn)
}

// isInAside reports whether the clause at an index starts inside parentheses.
func isInAside(clauses []clause, i int) bool {
	isOpen := false
	note := func(mark string) { isOpen = mark == "(" || isOpen && mark != ")" }
	for _, c := range clauses[:i] {
		note(c.joint)
		for _, t := range c.tokens {
			note(t.lower)
		}
	}
	note(clauses[i].joint)
	return isOpen
}

// speaksOfMore reports whether an aside is a ban of its own. "(do not edit)" only speaks of the thing before it.
func speaksOfMore(aside Order) bool { return aside.Forbids && aside.Action != "" && aside.Object != "" }

// opensSentence reports whether only a short label or an opening phrase stands before the clause at an index. After
// anything else, a clause more likely goes on with a statement, as in "Reviewers read the diff and commit it".
func opensSentence(clauses []clause, i int) bool {
	const mostBefore = 2
	if i == 0 || i > mostBefore {
		return i == 0
	}
	before, joint := clauses[i-1].tokens, clauses[i].joint
	isOpening := before[0].shapes(conditional|opener) && joint != "and" && joint != "or" ||
		before[0].shapes(preposition) && joint == ","
	isLabel := len(before) < longestLabel && !before[0].is(article|negator) && joint != "and" && joint != "or" &&
		joint != "but" && (joint != "," || clauses[i].tokens[0].is(negator))
	return (isOpening || isLabel) && opensSentence(clauses, i-1)
}

// awaitedApproval reads "until the user approves" as an order to ask.
func (s *sentence) awaitedApproval(tokens []token) (order Order, isAwaited bool) {
	until := slices.IndexFunc(tokens, func(t token) bool { return t.spells("until") })
	if until < 0 {
		return order, false
	}
	tokens = tokens[until:]
	at := slices.IndexFunc(tokens, func(t token) bool { return t.term == "ask" || t.term == "approv" })
	if at < 0 || !slices.Contains(termsOf(tokens), "user") {
		return order, false
	}
	order = Order{
		Line: s.lineAt(tokens[at].start), Text: s.text, Action: "wait", Object: s.written(tokens),
		Condition: s.condition, action: "ask", strength: plain, isOutright: true,
	}
	order.terms, order.spellings = []string{"ask"}, []string{tokens[at].lower}
	return order, true
}

// declaresReadOnly reports whether a clause calls the whole work read-only, and not one thing that the work uses.
func declaresReadOnly(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool {
		return (t.lower == "read" || t.lower == "report") && t.isJoined && !t.isCited
	})
	if at < 0 || at+1 == len(tokens) || tokens[at+1].lower != "only" || at > 0 && tokens[at-1].spells("(") {
		return false
	}
	isOtherThing := func(t token) bool {
		isTheWork := slices.Contains(namesOfTheWork, t.lower)
		return t.isTerm() && !isTheWork || t.is(negator|conditional) || t.lower == "it"
	}
	return !slices.ContainsFunc(tokens[:at], isOtherThing) && !slices.ContainsFunc(tokens[at+2:], isOtherThing) &&
		len(tokens) > 2
}

func (s *sentence) banOnEdits(tokens []token, condition string) Order {
	term := theLexicon().termOf("edit")
	return Order{
		Line: s.lineAt(tokens[0].start), Text: s.text, Action: "edit", Forbids: true, Condition: condition,
		action: term, terms: []string{term}, spellings: []string{"only"}, label: s.label, title: s.title,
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

// turnDown notes what an order names after "instead of". A ban forbids its object only in that thing's place.
func (o *Order) turnDown(terms []string) {
	if o.Forbids {
		o.isNarrowed = true
	} else {
		o.rejected = terms
	}
}
