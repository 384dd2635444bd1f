package orders

import (
	"slices"
	"strings"

	"skillbench/model"
)

// clash says why two orders cannot both be obeyed, and the term on which that turns, if that is sure enough.
func (c comparison) clash(a, b *Order) (Clash, string) {
	if a.Condition != "" || b.Condition != "" || a.Text == b.Text {
		return "", ""
	}
	switch {
	case a.Forbids && b.Forbids:
	case a.Forbids:
		return opposed(a, b, c.first, c.second)
	case b.Forbids:
		return opposed(b, a, c.second, c.first)
	case quantitiesClash(a, b):
		return Quantities, a.amount.unit
	default:
		ours, theirs := rivalChoices(a, b)
		if ours != nil && ours.set.topic == "length" && (lengthsClash(a, b) || lengthsClash(b, a)) {
			return Alternatives, ours.name
		}
		if ours != nil && choicesClash(a, b, ours.set) && !c.first.wants(theirs) && !c.second.wants(ours) {
			return Alternatives, ours.name
		}
	}
	return "", ""
}

// opposed reports a ban that covers a demand. A text that takes both sides itself does so for different moments.
func opposed(ban, demand *Order, banning, demanding *Text) (Clash, string) {
	term := ban.covers(demand)
	if term == "" || ban.isSoft && demand.isSoft || !ban.isOutright || !demand.isOutright || demand.isExclusive {
		return "", ""
	}
	if ban.Action != "" && (ban.isFirm() || ban.isSetOff) || strings.HasPrefix(ban.Text, "**") {
		return Opposed, term
	}
	for _, i := range banning.byTerm()[term] {
		own := &banning.Orders[i]
		if !own.Forbids && own.Line != ban.Line && own.Condition == "" && ban.covers(own) != "" {
			return "", ""
		}
	}
	for _, i := range demanding.byTerm()[term] {
		if own := &demanding.Orders[i]; own.Forbids && own.Condition == "" && own.covers(demand) != "" {
			return "", ""
		}
	}
	return Opposed, term
}

// covers returns the term on which a ban turns, if all that it says is said by a demand too. Otherwise it returns "".
func (o *Order) covers(demand *Order) string {
	// A ban "in code or comments" holds in all code.
	isEverywhere := slices.ContainsFunc(o.scope, isWhole) && strings.Contains(strings.ToLower(o.Object), " or ")
	if o.amount != nil || o.isNarrowed || !isEverywhere && !demand.says(o.scope) {
		return ""
	}
	if o.action != "" && o.action != demand.action {
		return ""
	}
	if o.action != "" && o.isAboutAll() {
		// Most verbs mean too many things to clash alone, unless they have the same object.
		// A ban without an object, such as "Do not ask", mostly speaks of one step, unless it is stressed.
		isPlain := demand.meansPlainly() && (o.Object != "" || o.isFirm() || o.action != "ask")
		if isPlain || o.things != nil && slices.EqualFunc(o.things, demand.things, slices.Equal) {
			return o.action
		}
	}
	for _, thing := range o.things {
		if term := o.coversThing(thing, demand); term != "" {
			return term
		}
	}
	return ""
}

// isAboutAll reports whether the order's objects leave its action as wide as it is without them.
func (o *Order) isAboutAll() bool {
	narrowsIt := func(term string) bool { return !isWhole(term) && term != o.action }
	return !slices.ContainsFunc(slices.Concat(o.things...), narrowsIt)
}

func (o *Order) isFirm() bool { return o.strength == stressed || strings.Contains(o.Text, "NOT") }

// meansPlainly reports whether the order's action is one that means the same in any text.
func (o *Order) meansPlainly() bool {
	known := theLexicon().concepts[o.action]
	isItsObject := func(term string) bool { return isWhole(term) || strings.Contains(known.objects, term) }
	return known.isPlain && (known.objects == "" || o.things == nil || slices.ContainsFunc(o.things[0], isItsObject))
}

// coversThing is covers for one of the ban's objects.
func (o *Order) coversThing(thing []string, demand *Order) string {
	named := specific(thing)
	if len(named) == 0 || !demand.says(thing) {
		return ""
	}
	head := named[len(named)-1]
	if o.action == "" && demand.action == head && weight(head) == telling || len(named) > 1 && demand.Action == "have" {
		return head // as in "No edits" against "Edit the file"
	}
	isItsObject := slices.ContainsFunc(demand.things, func(wanted []string) bool {
		return wanted[len(wanted)-1] == thing[len(thing)-1] || len(named) > 1 && saysAll(wanted, thing)
	})
	// "No tests" forbids writing them, and says nothing against deleting them.
	isWanted := o.action != "" || demand.action == ""
	// One word alone may mean another thing in each text, unless it is a known subject or all that both orders name.
	isKnownSubject := weight(head) == telling || head == "test"
	isAllTheyName := o.Action != "" && len(o.terms) == 1 && len(demand.things) == 1 && len(demand.things[0]) == 1
	isSure := isKnownSubject || isAllTheyName || len(named) > 1 || o.action != "" && !isCommon(o.action)
	if isItsObject && isWanted && isSure {
		return head
	}
	return ""
}

// says reports whether the order has each of some terms that narrows a subject.
func (o *Order) says(terms []string) bool {
	isLacking := func(term string) bool { return !isWhole(term) && !slices.Contains(o.terms, term) }
	return !slices.ContainsFunc(terms, isLacking)
}

func isWhole(term string) bool { return theLexicon().rolesOfStems[term]&wholeThing != 0 }

func isCommon(term string) bool { return theLexicon().rolesOfStems[term]&common != 0 }

func isConcept(term string) bool {
	_, isKnown := theLexicon().concepts[term]
	return isKnown
}

// specific returns the terms that do not occur in orders on any subject.
func specific(terms []string) []string { return slices.DeleteFunc(slices.Clone(terms), isCommon) }

// saysAll reports whether some terms include all the specific ones among others.
func saysAll(terms, others []string) bool {
	isLacking := func(term string) bool { return !isCommon(term) && !slices.Contains(terms, term) }
	return !slices.ContainsFunc(others, isLacking)
}

// turns are the terms for one turn of a conversation.
var turns = []string{"messag", "round", "turn", "respons"}

// localUnits measure something that each text has its own of, such as a command's time or a share of a sum.
var localUnits = []string{"ms", "second", "minut", "hour", "day", "%"}

func quantitiesClash(a, b *Order) bool {
	ours, theirs := a.amount, b.amount
	if ours == nil || theirs == nil || ours.unit != theirs.unit || !ours.excludes(theirs) {
		return false
	}
	if slices.Contains(localUnits, ours.unit) {
		return false
	}
	if ours.isMeasure {
		isDemanded := func(o *Order) bool { return o.isOutright || o.amount.least != o.amount.most }
		return ours.per == theirs.per && isDemanded(a) && isDemanded(b) &&
			haveOneSubject(a.subject(), b.subject(), true)
	}
	// A count is a rule if it is a range, a bound or a rate. Otherwise it may only count what a step has at hand.
	isRule := func(o *Order) bool {
		return o.amount.least != o.amount.most || o.amount.per != "" || o.amount.isPace
	}
	isAnyAction := func(o *Order) bool {
		return o.Action == "" && (o.amount.per != "" || o.amount.isPace || o.amount.isCapped)
	}
	hasOneAction := a.action == b.action || isAnyAction(a) || isAnyAction(b)
	isOne := func(o *Order) bool { return o.amount.most == 1 && (o.isOutright || o.isSetOff && o.Action != "") }
	areRules := isRule(a) && (isRule(b) || isOne(b)) || isRule(b) && isOne(a)
	if isCommon(ours.unit) || !areRules {
		return false
	}
	isPerTurn := func(per string) bool { return per == "" || slices.Contains(turns, per) }
	if ours.per != theirs.per && (!isPerTurn(ours.per) || !isPerTurn(theirs.per)) {
		return false
	}
	if isConcept(ours.unit) && ours.unit != "option" && ours.unit != "test" {
		return hasOneAction
	}
	return isRule(a) && isRule(b) && hasOneAction && haveOneSubject(a.subject(), b.subject(), true)
}

// lengthsClash sets a long text against an order to be short that is about everything.
func lengthsClash(long, short *Order) bool {
	saysLong := long.isOutright && slices.Contains(long.terms, "long") && long.namesOnlyOutput()
	isLong := saysLong || long.amount.isLongText()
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
	if set.topic == "extent" || !a.isOutright || !b.isOutright || offersSeveral(a) || offersSeveral(b) {
		return false
	}
	if set.topic == "pace" && a.action == b.action && theLexicon().concepts[a.action].isPlain {
		return true
	}
	ours, theirs := a.subject(), b.subject()
	if !set.isLoose {
		return len(ours) == 0 || len(theirs) == 0 || haveOneSubject(ours, theirs, true)
	}
	return haveOneSubject(ours, theirs, set.domain != model.Voice)
}

// subject returns the specific terms of an order and of its label, less its alternatives and its unit.
func (o *Order) subject() []string {
	return slices.DeleteFunc(specific(slices.Concat(o.terms, o.label)), func(term string) bool {
		return theLexicon().choices[term] != nil || o.amount != nil && term == o.amount.unit
	})
}

// haveOneSubject reports whether one subject is the other, or a part of it. Two that name nothing are one unless the
// caller needs a name.
func haveOneSubject(ours, theirs []string, needsName bool) bool {
	if len(ours) == 0 || len(theirs) == 0 {
		return !needsName && len(ours)+len(theirs) == 0
	}
	if len(ours) > len(theirs) {
		ours, theirs = theirs, ours
	}
	// One familiar word, such as "directory", makes no subject of two orders that say more.
	isTelling := len(ours) > 1 || len(theirs) < 3 || weight(ours[0]) > ordinary
	return isTelling && saysAll(theirs, ours)
}

// wants reports whether any order of the text asks for an alternative.
func (t *Text) wants(alternative *choice) bool {
	return slices.ContainsFunc(t.byTerm()[alternative.set.choices], func(i int32) bool {
		order := &t.Orders[i]
		isGeneral := !alternative.set.isLoose || len(order.subject()) == 0
		return !order.Forbids && isGeneral && slices.Contains(order.choices, alternative)
	})
}
