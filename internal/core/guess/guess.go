// Package guess tells from a skill's name and description which domain the skill probably decides. It works offline,
// by weighing the words in cues.go, and abstains when the words are few, point two ways, or describe only a tool.
package guess

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/model"
)

// Guess is a probable domain. The zero value is an abstention.
type Guess struct {
	Domain model.Domain
	// Words led to the guess. They are as the skill wrote them, the weightiest first.
	Words []string
}

const (
	// leastScore is what one strong cue in the opening scores.
	leastScore = strong * inOpening
	mostWords  = 5
)

// A cue's weight is multiplied by where it stands. The opening is the name and the first sentence,
// in which a skill says what it is. What follows mostly lists occasions.
const (
	later     = 1
	inOpening = 2
	// firstWord is most often the verb that says what the skill does.
	firstWord = 3
)

// hit is a cue that was found, with the words that it matched.
type hit struct {
	cue   *cue
	text  string
	score int
	// opens is set for a cue that the first sentence gives as the work itself, and isInName for one in the name.
	opens, isInName bool
}

// Of guesses the domain of a skill that has none. It reads no file.
func Of(skill *model.Skill) Guess {
	if skill.SIP.Domain != "" {
		return Guess{}
	}
	return From(skill.OwnName(), skill.Description)
}

// From guesses a domain from what a skill says of itself.
func From(name, description string) Guess {
	const usualHits = 16 // Room for so many stays on the stack.
	hits := findCues(make([]hit, 0, usualHits), description, firstWord)
	for _, named := range findCues(make([]hit, 0, usualHits), name, inOpening) {
		hits = addFromName(hits, named)
	}
	scores := scoresOf(hits)
	best, runnerUp := leaders(scores)
	// Words about a tool weigh against every domain but testing, since a test tool still decides how tests are written.
	doubt := scores[tool] / 2
	if best == testing {
		doubt = 0
	}
	if scores[best]-doubt < leastScore || 2*scores[best] < 3*scores[runnerUp] {
		return Guess{}
	}
	return Guess{Domain: domains[best], Words: wordsFor(best, hits)}
}

// scoresOf adds up the hits of each topic. A domain scores nothing unless the first sentence speaks for it, or the name
// does and another cue agrees.
func scoresOf(hits []hit) (scores [topicCount]int) {
	var opens, isInName, isTelling [topicCount]bool
	var cues [topicCount]int
	for _, h := range hits {
		t := h.cue.topic
		scores[t] += h.score
		cues[t]++
		opens[t] = opens[t] || h.opens
		isInName[t] = isInName[t] || h.isInName
		isTelling[t] = isTelling[t] || h.cue.weight > weak
	}
	for t := range tool {
		isMainWork := opens[t] || isInName[t] && cues[t] > 1
		if !isMainWork || !isTelling[t] {
			scores[t] = 0
		}
	}
	// A review of a design is about design: reviews and workflows say how a skill works, and the others on what.
	if max(scores[voice], scores[density], scores[craft], scores[testing]) >= leastScore {
		scores[analysis] = scores[analysis] * 2 / 3
		scores[process] = scores[process] * 2 / 3
	}
	return scores
}

// leaders returns the two domains with the highest scores.
func leaders(scores [topicCount]int) (best, runnerUp topic) {
	best, runnerUp = voice, density
	for t := density; t < tool; t++ {
		if scores[t] > scores[best] {
			best, runnerUp = t, best
		} else if scores[t] > scores[runnerUp] {
			runnerUp = t
		}
	}
	return best, runnerUp
}

func wordsFor(t topic, hits []hit) []string {
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.cue.topic != t })
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	var words []string
	for _, h := range hits[:min(len(hits), mostWords)] {
		words = append(words, strings.Join(strings.Fields(h.text), " "))
	}
	return words
}

// findCues fills hits with the cues of a text, whose first word counts by place. A cue counts once, where it scores most.
func findCues(hits []hit, text string, place int) []hit {
	isExcluded, isAside := false, false
	for word := nextWord(text, 0); word.start < len(text); word = nextWord(text, word.end) {
		if word.startsSentence {
			place, isExcluded = later, false
		}
		start := word.start
		found, end := longestCue(text, word)
		switch {
		case found == nil:
		case found.topic == exclusion:
			isExcluded = true
		case found.topic == aside:
			isAside = true
		case found.topic == preamble:
			word.end = end
			continue
		case !isExcluded:
			next := hit{cue: found, text: text[start:end], score: found.weight * place, opens: place > later}
			if strings.HasPrefix(text[end:], ",") && (word.followsPause || place == firstWord) {
				next.score = found.weight * later // it is only one item of a list
			}
			if found.topic.isMethod() {
				next.opens = next.opens && !isAside && found.weight > weak && !isOneOfSeveral(found, text, end)
			} else if isAside && found.weight == weak {
				next.opens = false
			}
			hits = keepBest(hits, next)
			word.end = end
		}
		place = min(place, inOpening)
	}
	return hits
}

// isMethod reports whether a topic's words also describe steps of quite other work, as in "scan and clean".
func (t topic) isMethod() bool { return t == analysis || t == process }

// isOneOfSeveral reports whether the cue that ends at an offset is joined to something of another topic.
func isOneOfSeveral(c *cue, text string, end int) bool {
	next := nextWord(text, end)
	if next.start == len(text) || next.startsSentence {
		return false
	}
	if joint := text[next.start:next.end]; fits("and", joint) || fits("or", joint) {
		next = nextWord(text, next.end)
	} else if text[end] != ',' {
		return false
	}
	if next.start == len(text) {
		return false
	}
	other, _ := longestCue(text, next)
	return other == nil || other.topic != c.topic
}

// addFromName adds a cue of the name. If the description has it too, it counts a little more than either alone.
func addFromName(hits []hit, named hit) []hit {
	if at := slices.IndexFunc(hits, func(h hit) bool { return h.cue == named.cue }); at >= 0 {
		hits[at].score = max(hits[at].score, named.score) + named.cue.weight
		hits[at].isInName = true
		return hits
	}
	named.opens, named.isInName = false, true
	return append(hits, named)
}

func keepBest(hits []hit, next hit) []hit {
	at := slices.IndexFunc(hits, func(h hit) bool { return h.cue == next.cue })
	if at < 0 {
		return append(hits, next)
	}
	hits[at].score = max(hits[at].score, next.score)
	hits[at].opens = hits[at].opens || next.opens
	return hits
}

// Applied returns a copy of the skill that declares the guessed domain. After an abstention it is the skill itself.
func (g Guess) Applied(skill *model.Skill) *model.Skill {
	if g.Domain == "" {
		return skill
	}
	declaring := *skill
	declaring.SIP.Domain = g.Domain
	return &declaring
}
