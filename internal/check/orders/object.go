package orders

import (
	"slices"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// readObject divides the words after the verb into things, scope, quantity and condition.
func (s *sentence) readObject(order *Order, tokens []token) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.shapes(conditional) }); at >= 0 {
		order.Condition, tokens = s.written(tokens[at:]), tokens[:at]
	}
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.spells("because") }); at >= 0 {
		tokens = tokens[:at]
	}
	order.Object = s.written(tokens)
	isLeadIn := words.HasAnySuffix(s.text, ":", ":**")
	order.isNarrowed = isLeadIn || slices.ContainsFunc(tokens, narrows)
	if found, span := amountIn(tokens); found != nil {
		order.amount, order.Quantity = found, s.written(span)
	}
	var thing []string
	isScope, isAside := false, false
	endThing := func() {
		if thing != nil {
			order.things, thing = append(order.things, thing), nil
		}
	}
	for i, t := range tokens {
		switch {
		case t.spells("(") || t.spells("e.g"):
			isAside = true
		case t.spells(")"):
			isAside = false
		case t.shapes(preposition) && !t.spells("of") && !isAside:
			// Some verbs reach their object through a preposition, as "default to" does.
			isScope = isScope || i > 0 || !slices.Contains(reachingVerbs, order.Action)
		case t.spells(",") || t.spells("or") || t.spells("and"):
			endThing()
		case !t.isTerm():
		case isAside:
			choices := order.choices
			order.note(t, s.passage.text)
			order.choices = choices // An aside chooses nothing.
		case isScope:
			order.scope = append(order.scope, t.term)
			order.note(t, s.passage.text)
		default:
			thing = append(thing, t.term)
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
	if order.action == "run" && len(order.things) == 1 && theLexicon().concepts[order.things[0][0]].isPlain {
		// To run `git commit` is to commit.
		order.action, order.things = order.things[0][0], nil
	}
	if order.amount.isLongText() {
		order.choices = append(order.choices, theLexicon().choices[stem("long")])
	}
}

// narrows reports whether a word starts a clause that picks some of the objects, or is part of a quotation.
func narrows(t token) bool {
	return t.isCited && !t.isCode || t.spellsOneOf(narrowingWords)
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
