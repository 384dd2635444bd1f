package tension

import (
	"regexp"
	"strings"
)

// negation says what "do not" does to a phrase.
type negation int

const (
	// reverses: "use emoji" and "do not use emoji" are both orders.
	reverses negation = iota
	// meaningless: "do not ask one question at a time" takes no side on asking.
	meaningless
	// required: "do not touch any files" is an order, but nobody is told to touch files.
	required
)

// phrase is a way to word an order. Its pattern matches a clause from the verb to the end, so a clause that goes
// on to narrow the order does not match.
type phrase struct {
	topic Topic
	// things are what the phrase wants, unless its pattern has a group named choice.
	things []string
	// against is set if the phrase does not want its things.
	against  bool
	negation negation
	// needs is the narrowest reach in which the phrase still speaks for the whole skill.
	needs reach
	// insisted phrases are so short that they count only after "always" or "must".
	insisted bool
	pattern  *regexp.Regexp
}

// as returns the phrase with its wordings. A wording is a regular expression with a shorthand: "{a, b}" is one of
// two words, and "[a, b]" is one of them or none.
func (p phrase) as(wordings ...string) phrase {
	// A space may be only a boundary, so that a word that is left out leaves no gap.
	expand := strings.NewReplacer(", ", "|", "[", "(?:", "]", ")?", "{", "(?:", "}", ")", " ", `(?: |\b)`)
	p.pattern = regexp.MustCompile("^(?:" + expand.Replace(strings.Join(wordings, "|")) + ")" + ending)
	return p
}

// opposite makes the phrase one against its things.
func (p phrase) opposite() phrase {
	p.against = true
	return p
}

// onlyPlain makes the phrase count only without a negation.
func (p phrase) onlyPlain() phrase {
	p.negation = meaningless
	return p
}

// onlyNegated makes the phrase count only after a negation.
func (p phrase) onlyNegated() phrase {
	p.negation = required
	return p
}

// bare is for a phrase that does not say what it covers. It does not count under a title that names one part.
func (p phrase) bare() phrase {
	p.needs = unclear
	return p
}

// vague is for a phrase such as "keep it short". It counts only under a title that is known to be general.
func (p phrase) vague() phrase {
	p.needs = wholeSkill
	return p
}

// insistent makes the phrase count only after "always" or "must".
func (p phrase) insistent() phrase {
	p.insisted = true
	return p
}

// about starts a phrase that says in its own words what it covers, so that it counts under any title.
func about(topic Topic, things ...string) phrase {
	return phrase{topic: topic, things: things, negation: reverses, needs: onePart}
}

// ending is what may follow an order without narrowing it.
var ending = `(?:,? ` + anyOf(
	"at all, ever, always, only, first, too, please, yourself, directly, automatically, anywhere, everywhere",
	"throughout, whatsoever, by default, at all times, at any (?:point|time), under any circumstances, instead",
	"for any reason, as you go, on your own, every time, for (?:clarity|readability|scannability), for everything",
	"in (?:your |the |any |every |all |each )?(?:final )?(?:responses?|repl(?:y|ies)|answers?|output|messages?)",
	"(?:instead of|rather than|over|not|never|regardless of|no matter|whatever) .*") +
	`)*(?:$|(?:,| and| or) (?P<rest>.*)$)`
