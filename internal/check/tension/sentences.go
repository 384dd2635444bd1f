package tension

import (
	"strings"

	"skillbench/internal/base/words"
)

// hidden stands for quoted words and code, which give no order.
const hidden = "§"

// sentence is a stretch of a passage.
type sentence struct{ start, end int }

func sentences(text string) []sentence {
	g := grammar()
	// A full stop within a quotation or code ends no sentence, unless it is the last thing quoted.
	masked := g.quoted.ReplaceAllStringFunc(text, func(quote string) string {
		inner := strings.TrimRight(quote, `"”`)
		if strings.HasSuffix(inner, ".") || strings.HasSuffix(inner, "?") {
			return strings.Repeat("x", len(quote)-1) + "."
		}
		return strings.Repeat("x", len(quote))
	})
	masked = g.abbreviation.ReplaceAllStringFunc(masked, func(s string) string { return strings.Repeat("x", len(s)) })
	var found []sentence
	start := 0
	for _, stop := range append(g.fullStop.FindAllStringIndex(masked, -1), []int{len(text), len(text)}) {
		if end := stop[1]; end > start {
			found = append(found, sentence{start: start, end: end})
			start = end
		}
	}
	return found
}

func lastSentence(text string) string {
	all := sentences(text)
	if len(all) == 0 {
		return ""
	}
	return text[all[len(all)-1].start:]
}

var plainSpelling = strings.NewReplacer(
	"*", "", "__", "", "’", "'", "—", " - ", "–", "-", " -- ", " - ", "&", "and",
	"❌", "wrong: ", "✗", "wrong: ", "🚫", "wrong: ",
)

// plainWords lowers a text, drops its markup, and hides what it quotes. The name of a tool stays, even as code.
func plainWords(text string) string {
	g := grammar()
	text = g.quoted.ReplaceAllStringFunc(strings.ToLower(text), func(quote string) string {
		if code := strings.Trim(quote, "`"); g.tool.MatchString(code) {
			return code
		}
		if quote[0] == ' ' {
			return " " + hidden
		}
		return hidden
	})
	text = g.decoration.ReplaceAllString(plainSpelling.Replace(text), " ")
	return words.OneLine(text)
}

// clause is a part of a sentence that may be an order, from its verb on.
type clause struct {
	words   string
	negated bool
	insists bool
	reach   reach
}

// readSentence returns the clauses of a sentence, and the setting that it leaves for the rest of its passage.
func readSentence(plain string, within setting) ([]clause, setting) {
	g := grammar()
	if within.muted || strings.HasSuffix(plain, "?") {
		within.muted = true
		return nil, within
	}
	plain = g.harmlessCondition.ReplaceAllString(plain, "")
	plain = strings.Trim(g.aside.ReplaceAllStringFunc(plain, keepIfConditional), " .!,")
	var clauses []clause
	parts := g.clauseBreak.Split(plain, -1)
	breaks := g.clauseBreak.FindAllString(plain, -1)
	for i, part := range parts {
		if g.isConditional(part) {
			// A condition governs what follows it, and an exception takes back what came before it.
			opensList := i < len(breaks) && breaks[i] == ": "
			within.muted = opensList || g.opensWithCondition.MatchString(part)
			within.reach = onePart // Even a condition in mid-sentence may still hold for a later bare order.
			explainsLabel := i == 1 && breaks[0] == ": " && within.muted
			if explainsLabel || g.exception.MatchString(part) {
				return nil, within
			}
			break
		}
		if introducesQuotation := i < len(breaks) && strings.HasPrefix(parts[i+1], hidden); introducesQuotation {
			break // In `always ask: "why?"`, the order is only about the quotation.
		}
		found := clausesOf(part, within)
		clauses = append(clauses, found...)
		if i < len(breaks) && !givesOrder(found) {
			within = within.after(part, breaks[i])
		}
		if within.muted {
			break
		}
	}
	return clauses, within
}

// longestLabel is the most words that a label has. A longer statement before a colon goes on to describe something.
const longestLabel = 5

// after returns the setting of what follows a part of a sentence that gave no order, and the mark that ended it.
func (s setting) after(part, mark string) setting {
	c := readClause(part)
	isCommand := c.negated || grammar().imperative.MatchString(c.words)
	if isLabel := strings.ContainsAny(mark, ":-"); isLabel {
		s = s.under(part)
		introducesList := mark == ": " && !isCommand && len(strings.Fields(part)) > longestLabel
		s.muted = s.muted || part == hidden || introducesList
	}
	if !isCommand && !isGeneral(part) || grammar().partTitle.MatchString(part) {
		s.reach = onePart
	}
	return s
}

func keepIfConditional(aside string) string {
	if grammar().isConditional(aside) {
		return " " + strings.Trim(aside, " ()")
	}
	return ""
}

func givesOrder(clauses []clause) bool {
	for _, c := range clauses {
		if len(c.orders()) > 0 {
			return true
		}
	}
	return false
}

// clausesOf returns a clause, and one more for each further verb in "do not stage, commit or push".
func clausesOf(text string, within setting) []clause {
	g := grammar()
	first := readClause(text)
	first.negated = first.negated || within.forbidding
	first.reach = within.reach
	wanted, _, _ := strings.Cut(first.words, ", not ")
	if !first.negated && g.choiceOfTools.MatchString(wanted) {
		return nil
	}
	clauses := []clause{first}
	if !g.imperative.MatchString(first.words) {
		return clauses
	}
	lastOr := strings.LastIndex(first.words, " or ")
	for _, joint := range g.joint.FindAllStringIndex(first.words, maxJoints) {
		if strings.HasPrefix(first.words, "use ") && strings.Contains(first.words[:joint[0]], " to ") {
			break // In "use a tool to apply and commit", the verbs are the tool's.
		}
		next := readClause(first.words[joint[1]:])
		next.reach = within.reach
		sharesNegation := first.negated && joint[0] <= lastOr
		switch {
		case sharesNegation:
			next.negated = true
		case joint[0] <= lastOr && !next.negated, within.forbidding:
			continue // One of several choices is no order.
		}
		clauses = append(clauses, next)
		isObject := strings.HasPrefix(first.words, "use ") && !strings.Contains(first.words[:joint[0]], " in ")
		if sharesNegation && isObject {
			clauses = append(clauses, clause{words: "use " + next.words, negated: true, reach: within.reach})
		}
	}
	return clauses
}

// maxJoints bounds the work on a sentence that is one long list.
const maxJoints = 8

// readClause takes "you must always" and "do not" off the front of a clause, so that its verb comes first.
func readClause(text string) clause {
	g := grammar()
	text = strings.TrimSpace(text)
	preamble := g.preamble.FindString(text)
	text = text[len(preamble):]
	if negation := g.negation.FindString(text); negation != "" {
		return clause{words: text[len(negation):], negated: true}
	}
	if refusal := g.refusal.FindString(text); refusal != "" {
		rest := text[len(refusal):]
		verb, object, _ := strings.Cut(rest, " ")
		if plainVerb, isVerb := verbOfGerund[verb]; isVerb {
			return clause{words: strings.TrimSpace(plainVerb + " " + object), negated: true}
		}
		return clause{words: "use " + rest, negated: true}
	}
	verb, object, hasNo := strings.Cut(text, " no ")
	if hasNo && !strings.Contains(verb, " ") && !strings.HasPrefix(object, "more than") {
		return clause{words: verb + " " + object, negated: true}
	}
	return clause{words: text, insists: g.emphasis.MatchString(preamble)}
}

var verbOfGerund = map[string]string{
	"asking": "ask", "pausing": "pause", "stopping": "stop", "waiting": "wait", "interrupting": "interrupt",
	"editing": "edit", "modifying": "modify", "changing": "change", "touching": "touch", "making": "make",
	"committing": "commit", "creating": "create", "writing": "write", "adding": "add", "using": "use",
	"including": "include", "being": "be", "giving": "give", "leaving": "leave", "running": "run",
}

// suits reports whether a clause is of the kind in which a phrase is an order.
func (p phrase) suits(c clause) bool {
	if p.needs < c.reach || p.insisted && !c.insists {
		return false
	}
	if c.negated {
		return p.negation != meaningless
	}
	return p.negation != required
}

// orders returns the stances that a clause takes, without their place.
func (c clause) orders() []Order {
	var orders []Order
	for _, p := range phrases() {
		if !p.suits(c) {
			continue
		}
		match := p.pattern.FindStringSubmatch(c.words)
		if match == nil || grammar().narrowing.MatchString(match[p.pattern.SubexpIndex("rest")]) {
			continue
		}
		things := p.things
		if choice := p.pattern.SubexpIndex("choice"); choice >= 0 {
			things = []string{match[choice]}
		}
		for _, thing := range things {
			orders = append(orders, Order{Topic: p.topic, Stance: Stance{Thing: thing, Wanted: p.against == c.negated}})
		}
	}
	return orders
}
