package orders

import (
	"slices"
	"strings"
)

// clash says why two orders cannot both be obeyed, and the term on which that turns, if that is sure enough.
func (c comparison) clash(a, b *Order) (Clash, string) {
	switch {
	case a.Text == b.Text:
	case a.amount != nil && b.amount != nil && quantitiesClash(a, b):
		return Quantities, a.amount.unit
	case a.Forbids && b.Forbids:
	case a.Forbids:
		return opposed(a, b, c.first, c.second)
	case b.Forbids:
		return opposed(b, a, c.second, c.first)
	case a.Condition != "" || b.Condition != "":
	case a.reverses(b):
		return Sequence, firstShared(a.earlier, b.later)
	case overlap(a.rejected, b.wanted) && overlap(b.rejected, a.wanted) && !overlap(a.rejected, b.rejected):
		return Alternatives, firstShared(a.wanted, b.rejected)
	default:
		return c.alternatives(a, b)
	}
	return "", ""
}

// reverses reports whether each of two orders puts first what the other puts last, and names no other step.
func (o *Order) reverses(other *Order) bool {
	isOneStep := func(ours, theirs []string) bool { return haveOneSubject(named(ours), named(theirs)) }
	return o.isOutright && other.isOutright && isOneStep(o.earlier, other.later) && isOneStep(o.later, other.earlier) &&
		!overlap(named(o.earlier), other.earlier) && !o.isNarrowed && !other.isNarrowed
}

// firstShared returns the first of some terms that others have too, or "".
func firstShared(terms, others []string) string {
	for _, term := range terms {
		if slices.Contains(others, term) {
			return term
		}
	}
	return ""
}

func overlap(terms, others []string) bool { return firstShared(terms, others) != "" }

// named returns the terms that say which thing is meant.
func named(terms []string) []string { return slices.DeleteFunc(slices.Clone(terms), isWhole) }

// opposed reports a ban that covers a demand. A text that takes both sides itself does so for different moments.
func opposed(ban, demand *Order, banning, demanding *Text) (Clash, string) {
	if ban.isSoft && demand.isSoft || !ban.isOutright || !demand.isOutright || demand.isExclusive {
		return "", ""
	}
	// A ban under a condition meets only a demand under the same one. A demand's condition may always come true.
	if ban.Condition != "" && !haveOneSubject(ban.premise, demand.premise) {
		return "", ""
	}
	term := ban.covers(demand)
	isAboutAVerb := term == ban.action && ban.isAboutAll()
	if term == "" || demand.Condition != "" && isAboutAVerb && !ban.isFirm() && (ban.Object == "" || term == "edit") {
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
	if o.amount != nil || o.isNarrowed || !o.holdsFor(demand) {
		return ""
	}
	if o.action != "" && o.action != demand.action {
		return o.coversInOtherWords(demand)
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

// coversInOtherWords is covers for a demand with another verb. That must name all of a ban which says much.
func (o *Order) coversInOtherWords(demand *Order) string {
	if len(o.things) != 1 || slices.Contains(inspectingVerbs, demand.Action) || !demand.says(o.things[0]) {
		return ""
	}
	specifics := specific(slices.Concat(o.things[0], o.scope))
	wantsTheAction := slices.Contains(demand.wanted, o.action) && weight(o.action) >= rare && !o.isAboutAll() &&
		len(specifics) > 0
	wantsTheThing := demand.action == "" && len(specifics) > 2 && saysAll(demand.wanted, o.things[0])
	if wantsTheAction || wantsTheThing {
		return specifics[0]
	}
	return ""
}

// holdsFor reports whether a demand lies within the scope of a ban.
func (o *Order) holdsFor(demand *Order) bool {
	isSaid := func(term string) bool {
		return isWhole(term) || slices.Contains(demand.terms, term) || slices.Contains(demand.label, term) ||
			!demand.isUnderName && slices.Contains(demand.title, term)
	}
	if o.isLabelledOtherwise(demand) {
		return false
	}
	const mostPlaces = 4
	isList := strings.Contains(strings.ToLower(o.Object), " or ") && len(o.scope) <= mostPlaces && !strings.Contains(o.Object, "`")
	if isList && slices.ContainsFunc(o.scope, isSaid) {
		return true // A ban "in code or comments" holds in all code.
	}
	isAlways := demand.scope == nil && strings.HasPrefix(strings.ToLower(demand.Text), "always")
	if o.isEverywhere || isAlways && !o.isAboutAll() {
		return true
	}
	return !slices.ContainsFunc(o.scope, func(term string) bool { return !isSaid(term) })
}

// isLabelledOtherwise reports whether a ban's label names one place, and a demand names only others.
func (o *Order) isLabelledOtherwise(demand *Order) bool {
	isOwn := func(term string) bool { return isGeneral(term) || slices.Contains(o.terms, term) }
	ours := slices.DeleteFunc(slices.Clone(o.label), isOwn)
	theirs := slices.DeleteFunc(slices.Concat(demand.label, demand.scope), isOwn)
	return o.Action == "" && len(ours) > 0 && len(theirs) > 0 && !overlap(ours, slices.Concat(theirs, demand.terms))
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

// meansOneThing reports whether a term is a subject that means the same in any text.
func meansOneThing(term string) bool {
	chosen := theLexicon().choices[term]
	hasOtherMeanings := chosen != nil && slices.Contains([]string{"pace", "indentation", "format"}, chosen.set.topic)
	return weight(term) == telling && !hasOtherMeanings
}

// mostTermsOfARule is the length beyond which an order names many things in passing.
const mostTermsOfARule = 7

// coversThing is covers for one of the ban's objects.
func (o *Order) coversThing(thing []string, demand *Order) string {
	// A common noun after the name, as in "`eval` calls", adds nothing to it.
	for len(thing) > 1 && isCommon(thing[len(thing)-1]) && (o.isLiteral || weight(thing[len(thing)-2]) == telling) {
		thing = thing[:len(thing)-1]
	}
	specifics := specific(thing)
	if len(specifics) == 0 || !demand.says(thing) {
		return ""
	}
	head := specifics[len(specifics)-1]
	isKnownSubject := meansOneThing(head)
	isWellNamed := len(specifics)+len(specific(o.scope)) > 1 || overlap(specific(o.label), demand.scope)
	if o.isSoft && theLexicon().concepts[head].isPlain {
		return "" // "Prefer reading over editing" leaves room for edits.
	}
	if o.action == "" && slices.Contains(specifics, demand.action) && (isKnownSubject || isWellNamed) {
		return head // as in "No edits" against "Edit the file"
	}
	// "No tests" forbids writing them, and says nothing against deleting them.
	if o.action == "" && slices.Contains(inspectingVerbs, demand.Action) || !saysAll(demand.wanted, thing) {
		return ""
	}
	isItsObject := slices.ContainsFunc(demand.things, func(wanted []string) bool {
		return wanted[len(wanted)-1] == thing[len(thing)-1]
	})
	isOnlyActedOn := o.action == "" && demand.action != "" && saysAll(slices.Concat(demand.things...), thing)
	// One word alone may mean another thing in each text, unless it is a known subject or all that both orders name.
	isAllTheyName := o.Action != "" && len(o.terms) == 1 && len(demand.things) == 1 && len(demand.things[0]) == 1
	switch {
	case o.isLiteral != demand.isLiteral && !isItsObject:
		return "" // The words of a name in code are no things.
	case len(thing) > 1 && weight(head) >= rare && standInARow(thing, demand.wanted),
		len(specifics) > 1 && standInARow(specifics, specific(demand.terms)), isWellNamed && isItsObject:
		return head
	case isOnlyActedOn, theLexicon().concepts[head].isPlain && demand.things != nil && !isItsObject:
		return ""
	case isKnownSubject && len(specifics) == 1 && (isItsObject || len(demand.terms) <= mostTermsOfARule && !o.isSoft),
		o.isLiteral && demand.isLiteral && isItsObject:
		return head
	case isItsObject && (head == "test" || isAllTheyName || o.action != "" && !isCommon(o.action)):
		return head
	}
	return ""
}

// standInARow reports whether some terms follow each other among others, as the words of a name do.
func standInARow(terms, among []string) bool {
	at := slices.Index(among, terms[0])
	return at >= 0 && len(among) >= at+len(terms) && slices.Equal(among[at:at+len(terms)], terms)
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
