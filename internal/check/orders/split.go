package orders

import "slices"

// clause is a stretch of a sentence that gives at most one order.
type clause struct {
	tokens []token
	// joint is the mark or the word that joins it to the clause before.
	joint string
}

// clausesOf splits a sentence at its strong marks, and wherever a new order seems to start.
func clausesOf(tokens []token) []clause {
	var clauses []clause
	start, joint := 0, ""
	for i, t := range tokens {
		if t.isCited {
			continue
		}
		next, newJoint := i+1, t.lower
		switch t.lower {
		case ";", ":", ".":
		case ",", "(", ")", "and", "or", "but", "then":
			isInCondition := start < i && tokens[start].shapes(conditional) && t.lower == ","
			if !isInCondition && !startsClause(tokens[i+1:], t.lower) {
				continue
			}
		case "without", "over":
			isPreference := t.lower == "over" && slices.ContainsFunc(tokens[start:i], isPreferring)
			if t.lower == "over" && !isPreference {
				continue
			}
		case "never":
			next, newJoint = i, ";"
			if i == start || tokens[i-1].is(modal|opener|linking) || !tokens[start].shapes(verb|opener) {
				continue
			}
		default:
			continue
		}
		if start < i {
			clauses = append(clauses, clause{tokens: tokens[start:i], joint: joint})
		}
		start, joint = next, newJoint
	}
	if start < len(tokens) {
		clauses = append(clauses, clause{tokens: tokens[start:], joint: joint})
	}
	return clauses
}

func isPreferring(t token) bool {
	return t.spells("prefer") || t.spells("favor") || t.spells("prioritize")
}

// startsClause reports whether the words after a joint are a new order or a condition, and not one more object.
func startsClause(tokens []token, joint string) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return !t.shapes(opener) && !t.spells("or") })
	if at < 0 {
		return false
	}
	lead := tokens[at]
	if lead.isCapital && lead.is(verb) && !lead.is(negator) {
		return false // It is a name, as in "Read, Edit and Write".
	}
	if joint == "(" || joint == ")" {
		return lead.shapes(negator|conditional) || joint == "(" && lead.spells("use")
	}
	return lead.shapes(negator|conditional|modal) || lead.shapes(verb) && !lead.is(common|measure) ||
		lead.shapes(verb) && at+1 < len(tokens) && !tokens[at+1].is(mark|preposition)
}
