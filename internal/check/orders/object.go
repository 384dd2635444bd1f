package orders

import (
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// readObject divides the words after the verb into things, scope, quantity and condition.
// So many of the words as inScope says stand before the verb, and say where the order holds.
func (s *sentence) readObject(order *Order, tokens []token, inScope int) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.shapes(conditional) }); at >= 0 {
		order.Condition, order.premise, tokens = s.written(tokens[at:]), termsOf(tokens[at:]), tokens[:at]
	}
	tokens = tokens[:startOfReason(tokens)]
	order.Object = s.written(tokens)
	isLeadIn := words.HasAnySuffix(s.text, ":", ":**")
	order.isNarrowed = isLeadIn || slices.ContainsFunc(tokens, narrows) || hasBareRelative(tokens)
	order.isNarrowed = order.isNarrowed || order.Forbids && hasWord(tokens, "before", "after")
	order.isEverywhere = hasWord(tokens, everywhere...)
	if found, span := amountIn(tokens, order); found != nil {
		order.amount, order.Quantity = found, s.written(span)
	}
	order.readSequence(tokens)
	var thing []string
	isScope, isMeans, isAside := inScope > 0, false, false
	endThing := func() {
		if thing != nil {
			order.things, thing = append(order.things, thing), nil
		}
	}
	for i, t := range tokens {
		if i == inScope {
			isScope, isMeans = false, false
		}
		order.isNarrowed = order.isNarrowed || !isScope && t.spellsOneOf(pointingWords)
		switch {
		case t.spells("(") || t.spells("e.g"):
			isAside = true
		case !order.Forbids && i > 1 && startsPurpose(tokens[i:]):
			isAside = true
		case t.spells(")"):
			isAside = false
		case t.shapes(preposition) && !t.spells("of") && !isAside:
			// Some verbs reach their object through a preposition, as "default to" does.
			isScope = isScope || i > 0 || !slices.Contains(reachingVerbs, order.Action)
			isMeans = t.spellsOneOf(meansOfDoing)
		case t.spells(",") || t.spells("or") || t.spells("and"):
			endThing()
		case !t.isTerm() && t.lower != "default", t.spellsOneOf(everywhere):
		case isAside:
			choices := order.choices
			order.note(t, s.passage.text)
			order.choices = choices // An aside chooses nothing.
		case isScope:
			order.scope = append(order.scope, t.term)
			if isMeans {
				order.wanted = append(order.wanted, t.term)
			}
			order.note(t, s.passage.text)
		default:
			thing, order.wanted = append(thing, t.term), append(order.wanted, t.term)
			order.isLiteral = order.isLiteral || t.isCode
			order.note(t, s.passage.text)
		}
	}
	endThing()
	if order.things == nil && order.Object != "" {
		for _, t := range s.premise {
			if t.isTerm() {
				order.note(t, s.passage.text)
			}
		}
	}
	if by := slices.IndexFunc(tokens, func(t token) bool { return t.spells("by") }); by >= 0 && by+1 < len(tokens) &&
		!order.Forbids {
		// To "begin by asking" is to ask.
		if next := tokens[by+1]; strings.HasSuffix(next.lower, "ing") && slices.Contains(framingVerbs, order.Action) {
			order.action, order.things = next.term, nil
		}
	}
	if order.action == "run" && len(order.things) == 1 && theLexicon().concepts[order.things[0][0]].isPlain {
		// To run `git commit` is to commit.
		order.action, order.things = order.things[0][0], nil
	}
	if order.amount.isLongText() {
		order.choices = append(order.choices, theLexicon().choices[stem("long")])
	}
}

// startOfReason returns where an order goes on to say why, or else its length.
func startOfReason(tokens []token) int {
	for i, t := range tokens {
		isAfterComma := i > 0 && tokens[i-1].spells(",")
		if t.spells("because") || i > 0 && t.spells("so") || isAfterComma && (t.spells("as") || t.spells("since")) {
			return i
		}
	}
	return len(tokens)
}

// startsPurpose recognises words such as "to save time".
func startsPurpose(tokens []token) bool {
	return len(tokens) > 2 && tokens[0].spells("to") && tokens[1].shapes(verb) && !tokens[1].is(common|measure)
}

// hasBareRelative finds a clause that picks some of the objects without a "that", as in "files the user made".
func hasBareRelative(tokens []token) bool {
	for i := 1; i+2 < len(tokens); i++ {
		if tokens[i].spells("the") && tokens[i-1].isTerm() && tokens[i-1].isPlural() {
			return true
		}
	}
	return false
}

// readSequence notes the two steps of a demand such as "test before you commit".
func (o *Order) readSequence(tokens []token) {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.spells("before") || t.spells("after") })
	if at < 0 || o.Forbids {
		return
	}
	o.earlier, o.later = slices.Concat(o.terms, termsOf(tokens[:at])), termsOf(tokens[at:])
	if tokens[at].spells("after") {
		o.earlier, o.later = o.later, o.earlier
	}
}

// narrows reports whether a word starts a clause that picks some of the objects, or is part of a quotation.
func narrows(t token) bool {
	return t.isCited && !t.isCode || !t.isCited && slices.Contains(narrowingWords, t.lower)
}

// note records a word of the order.
func (o *Order) note(t token, text string) {
	if slices.Contains(o.terms, t.term) {
		return
	}
	if o.terms == nil {
		const usual = 4 // Growing from one term to so many would take three allocations.
		o.terms, o.spellings = make([]string, 0, usual), make([]string, 0, usual)
	}
	o.terms, o.spellings = append(o.terms, t.term), append(o.spellings, text[t.start:t.end])
	// In a quotation, a word such as "short" chooses nothing, while the name of a tool or a format still does.
	isPartOfWord := t.isJoined && t.choice != nil && t.choice.set.topic == "length" // as in "long-running"
	if t.choice != nil && !isPartOfWord && (!t.isCited || !t.choice.set.isLoose || t.choice.set.domain == model.Craft) {
		o.choices = append(o.choices, t.choice)
	}
}
