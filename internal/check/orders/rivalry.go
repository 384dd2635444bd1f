package orders

import (
	"slices"

	"skillbench/model"
)

// turns are the terms for one turn of a conversation.
var turns = []string{"messag", "round", "turn", "respons"}

// lengthsOfProse measure a whole answer if an order names nothing else.
var lengthsOfProse = []string{"word", "sentenc", "prose"}

// quantitiesClash compares two orders that each have an amount.
func quantitiesClash(a, b *Order) bool {
	ours, theirs := a.amount, b.amount
	if ours.unit != theirs.unit || !ours.excludes(theirs) || !a.holdsAlways() || !b.holdsAlways() {
		return false
	}
	if !a.isOutright && !b.isOutright && ours.per+theirs.per == "" && (!ours.isRange() || !theirs.isRange()) {
		return false // Both may only report a figure.
	}
	// A number is a rule if it is a range, a bound or a rate. Otherwise it may only count what a step has at hand.
	isRule := func(o *Order) bool {
		return o.amount.isRange() || o.amount.per != "" || o.amount.isPace || o.isStanding
	}
	isPerTurn := func(per string) bool { return per == "" || slices.Contains(turns, per) }
	hasOneRate := ours.per == theirs.per || isPerTurn(ours.per) && isPerTurn(theirs.per) ||
		slices.Contains(a.terms, theirs.per) || slices.Contains(b.terms, ours.per)
	ourSubject, theirSubject := subjectsOf(a, b)
	isWellNamed := min(len(ourSubject), len(theirSubject)) > 1 && (a.isOutright || b.isOutright)
	if !isRule(a) && !isRule(b) && !isWellNamed || !hasOneRate {
		return false
	}
	hasOneAction := a.action == b.action || a.isOfAnyAction() || b.isOfAnyAction()
	if ours.unit == "%" {
		return a.isOutright && b.isOutright && haveOneSubject(ourSubject, theirSubject) // Most shares are only reported.
	}
	if ours.isMeasure || isCommon(ours.unit) {
		isOfTheAnswer := slices.Contains(lengthsOfProse, ours.unit) && a.isOfTheAnswer() && b.isOfTheAnswer()
		return isOfTheAnswer || haveOneSubject(ourSubject, theirSubject) || nameOneThing(a, b)
	}
	isOne := func(o *Order) bool { return o.amount.most == 1 && (o.isOutright || o.isSetOff && o.Action != "") }
	areRules := (isRule(a) || isOne(a)) && (isRule(b) || isOne(b))
	if isConcept(ours.unit) && ours.unit != "option" && ours.unit != "test" && areRules && hasOneAction {
		return true
	}
	return haveOneSubject(ourSubject, theirSubject) || nameOneThing(a, b)
}

// holdsAlways reports whether an order's amount is asked for under no condition. A ban without a bound asks for none.
func (o *Order) holdsAlways() bool {
	return o.Condition == "" && (!o.Forbids || o.amount.isRange()) && !o.isInHeadingOrTable
}

func (o *Order) isOfAnyAction() bool {
	if o.Action == "" {
		return o.amount.per != "" || o.amount.isPace || o.amount.isCapped
	}
	return o.action == "" || isCommon(o.action)
}

// isOfTheAnswer reports whether an order names no subject but the answer, and stands below no heading that could.
func (o *Order) isOfTheAnswer() bool {
	hasHeading := !o.isUnderName && slices.ContainsFunc(o.title, func(term string) bool { return !isGeneral(term) })
	return o.isOutright && len(o.subject()) == 0 && (!hasHeading || slices.Contains(o.terms, "respons"))
}

// isGeneral reports whether a heading with this term may stand above rules for anything.
func isGeneral(term string) bool {
	return term == "rule" || term == "instruct" || theLexicon().rolesOfStems[term]&(wholeThing|aspect) != 0
}

// alternatives reports two demands that each want another of one set of alternatives.
func (c comparison) alternatives(a, b *Order) (Clash, string) {
	ours, theirs := rivalChoices(a, b)
	switch {
	case ours == nil:
	case ours.set.topic == "length" && (lengthsClash(a, b) || lengthsClash(b, a)):
		return Alternatives, ours.name
	case choicesClash(a, b, ours.set) && !c.first.wants(theirs) && !c.second.wants(ours):
		return Alternatives, ours.name
	}
	return "", ""
}

// lengthsClash sets a long text against an order to be short that is about everything.
func lengthsClash(long, short *Order) bool {
	saysLong := long.isOutright && slices.Contains(long.terms, "long") && long.namesOnlyOutput()
	isLong := saysLong || long.amount.isLongText() && (long.isOutright || long.amount.isRange())
	return isLong && short.isOutright && short.amount == nil && short.isAboutAllOutput()
}

func (o *Order) isAboutAllOutput() bool {
	isOutput := func(term string) bool { return term == "respons" || term == "output" || term == "text" }
	return o.namesOnlyOutput() || slices.ContainsFunc(slices.Concat(o.terms, o.label), isOutput)
}

// namesOnlyOutput reports whether an order says nothing but how long the output is to be.
func (o *Order) namesOnlyOutput() bool {
	isOther := func(term string) bool { return term != "short" && term != "long" && !isWhole(term) }
	return !slices.ContainsFunc(slices.Concat(o.terms, o.label), isOther)
}

func choicesClash(a, b *Order, set *choiceSet) bool {
	isOfSet := func(c *choice) bool { return c.set == set }
	offersSeveral := func(o *Order) bool {
		return len(slices.DeleteFunc(slices.Clone(o.choices), func(c *choice) bool { return !isOfSet(c) })) > 1
	}
	// Most steps read or write a file of some format, so only a rule chooses one.
	isOneStep := set.topic == "format" && (!a.isStanding && !b.isStanding || !a.isOutright || !b.isOutright)
	if set.topic == "extent" || isOneStep || !a.isOutright && !b.isOutright || offersSeveral(a) || offersSeveral(b) {
		return false
	}
	ours, theirs := subjectsOf(a, b)
	if !a.isOutright || !b.isOutright {
		isSole := !set.isLoose && (a.isExclusive || b.isExclusive) && min(len(ours), len(theirs)) == 0
		return !a.isInHeadingOrTable && !b.isInHeadingOrTable && set.topic != "length" && !set.needsSubject &&
			(isSole || haveOneSubject(ours, theirs))
	}
	if set.topic == "pace" && a.action == b.action && theLexicon().concepts[a.action].isPlain {
		return true
	}
	if set.needsSubject {
		areBrief := max(len(a.terms), len(b.terms)) <= mostTermsOfARule
		return areBrief && haveOneSubject(ours, theirs) && (a.isStanding || b.isStanding)
	}
	isAboutAll := func(subject []string) bool { return len(specific(subject)) == 0 }
	if !set.isLoose {
		return isAboutAll(ours) || isAboutAll(theirs) || haveOneSubject(ours, theirs)
	}
	namesNothing := len(ours)+len(theirs) == 0
	return haveOneSubject(ours, theirs) || namesNothing && (set.domain == model.Voice || a.action != "" && a.action == b.action)
}

// subjectsOf returns the subjects of two orders. The verb of one counts if the other has it as a noun, and the heading
// above a quantity that names nothing stands in for its subject.
func subjectsOf(a, b *Order) (ours, theirs []string) {
	beside := func(o, other *Order) []string {
		subject := o.subject()
		if o.action != "" && slices.Contains(other.subject(), o.action) && !slices.Contains(subject, o.action) {
			return append(subject, o.action)
		}
		if len(subject) == 0 && o.amount != nil && !o.isUnderName {
			return slices.DeleteFunc(slices.Clone(o.title), isGeneral)
		}
		return subject
	}
	return beside(a, b), beside(b, a)
}

// subject returns the nouns of an order and of its label, less its alternatives, its unit and words for everything.
func (o *Order) subject() []string {
	nouns := slices.Concat(slices.Concat(o.things...), o.scope, o.label)
	slices.Sort(nouns)
	return slices.DeleteFunc(slices.Compact(nouns), func(term string) bool {
		_, isTime := seconds[term]
		isUnit := o.amount != nil && (term == o.amount.unit || isTime)
		chosen := theLexicon().choices[term]
		isChosen := chosen != nil &&
			(!chosen.set.needsSubject && (o.amount == nil || !chosen.set.isLoose) || isChosenOpposite(o, chosen))
		isOfAll := term != "file" && theLexicon().rolesOfStems[term]&(wholeThing|aspect) != 0
		return isUnit || isChosen || isOfAll
	})
}

func isChosenOpposite(o *Order, chosen *choice) bool {
	return chosen != nil && chosen.set.needsSubject && o.amount == nil && len(o.choices) == 1
}

// nameOneThing reports whether the objects of two orders have a name of two words in common, such as "HTTP client",
// which at most one of them narrows further.
func nameOneThing(a, b *Order) bool {
	subject := a.subject()
	for _, ours := range a.things {
		for _, theirs := range b.things {
			for i := 0; i+1 < len(ours); i++ {
				name := ours[i : i+2]
				isSubject := slices.Contains(subject, name[0]) && slices.Contains(subject, name[1])
				if isSubject && standInARow(name, theirs) && (i == 0 || theirs[0] == name[0]) {
					return true
				}
			}
		}
	}
	return false
}

// haveOneSubject reports whether one subject is the other, or a part of it. Each must name something.
func haveOneSubject(ours, theirs []string) bool {
	if len(ours) > len(theirs) {
		ours, theirs = theirs, ours
	}
	if len(ours) == 0 {
		return false
	}
	// One familiar word, such as "directory", makes no subject of two orders of which one says more.
	isTelling := len(ours) > 1 || len(theirs) == 1 || weight(ours[0]) > ordinary && len(theirs) <= 3
	return isTelling && !slices.ContainsFunc(ours, func(term string) bool { return !slices.Contains(theirs, term) })
}

// wants reports whether any order of the text asks for an alternative.
func (t *Text) wants(alternative *choice) bool {
	return slices.ContainsFunc(t.byTerm()[alternative.name], func(i int32) bool {
		order := &t.Orders[i]
		isGeneral := !alternative.set.isLoose || len(specific(order.subject())) == 0
		return !order.Forbids && isGeneral && slices.Contains(order.choices, alternative)
	})
}
