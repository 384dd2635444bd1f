package sip

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// Use is what a sentence wants of a skill.
type Use string

// The uses.
const (
	UseInvoke   Use = "invoke"
	UseLayer    Use = "layer"
	UseExplicit Use = "explicit"
	UseAdvisory Use = "advisory"
	UseExclude  Use = "exclude"
)

// Mention is the words of a sentence that named a skill.
type Mention struct {
	Span    Span          `json:"span"`
	Words   string        `json:"words"`
	Skill   string        `json:"skill"`
	FoundBy model.FoundBy `json:"found_by"`
	Use     Use           `json:"use"`

	hit
	args string
	// weight decides between mentions that want the same words.
	weight int
}

// IsExpression tells an expression, which starts with a slash, from a sentence.
func IsExpression(text string) bool { return strings.HasPrefix(trimLeft(text), "/") }

// IsSentence reports whether the plan was read from plain language.
func (p *Plan) IsSentence() bool { return len(p.Mentions) > 0 }

func (p *Plan) leavesOut(name string) bool {
	return slices.ContainsFunc(p.Mentions, func(m Mention) bool { return m.Use == UseExclude && m.Skill == name })
}

type sentence struct {
	text  string
	words []word
	// hits holds the triggers that start at each word.
	hits [][]hit
}

func (s *sentence) at(i int) word {
	if i < 0 || i >= len(s.words) {
		return word{}
	}
	return s.words[i]
}

// is reports whether word i is in a list of words.
func (s *sentence) is(i int, list string) bool { return among(s.at(i).text, list) }

// back returns the first word before i that is not among those to pass over.
func (s *sentence) back(i int, over string) int {
	i--
	for s.is(i, over) {
		i--
	}
	return i
}

// Compose plans an expression or a sentence. Its error is an *Error.
func (r *Reader) Compose(text string) (*Plan, error) {
	const longest = 16 << 10
	if IsExpression(text) {
		return Compose(text, r.catalog)
	}
	if len(text) > longest {
		return nil, &Error{
			Rule:    string(rule.Limit),
			Message: "the sentence is longer than the limit of 16 KiB",
			Remedy:  "keep the sentence short, and pass the text to work on as the input",
		}
	}
	s := &sentence{text: text, words: wordsOf(text)}
	mentions, err := r.mentions(s)
	if err != nil {
		return nil, err
	}
	p := &Plan{Text: text, Mentions: mentions}
	p.Expression = p.stagesOf(s)
	if len(p.Expression) == 0 {
		candidates := slices.DeleteFunc(r.resembling(s.words), p.leavesOut)
		failure := &Error{
			Span:       Span{Start: 0, End: len(text)},
			Rule:       string(rule.NoMatch),
			Message:    "no skill matches this sentence",
			Remedy:     "name a skill with a slash",
			Candidates: candidates,
		}
		if len(mentions) > 0 {
			failure.OnlyExcludes = true
			failure.Message = "the sentence only says to leave out " + mentions[0].Skill
		} else if len(candidates) > 0 {
			failure.Remedy += ", such as /" + strings.Join(candidates, ", /")
		}
		return nil, failure
	}
	r.warnOfSlips(p, s)
	return complete(p, r.catalog)
}

// warnOfSlips looks for an expression that lacks its slashes, and for a misspelt "X mode".
func (r *Reader) warnOfSlips(p *Plan, s *sentence) {
	for i, w := range s.words[min(1, len(s.words)):] {
		gap := Span{Start: s.words[i].End, End: w.Start}
		if symbol := strings.TrimSpace(s.text[gap.Start:gap.End]); among(symbol, "| + -> →") && len(s.hits[i+1]) > 0 {
			message := "the text is read as a sentence, in which " + symbol + " is not an operator"
			p.warn(gap, rule.ForgottenSlash, message, "start the expression with a slash, as in /a "+symbol+" /b")
		}
		if w.text == "mode" && len(s.hits[i]) == 0 {
			_, _, err := r.catalog.Find(s.words[i].text)
			if miss, ok := errors.AsType[*model.NameError](err); ok && len(miss.Candidates) == 1 {
				p.warn(s.words[i].Span, rule.UnknownSkill, miss.Error(), "")
			}
		}
	}
}

// mentions finds the skills in a sentence. Where triggers overlap, the weightier wins.
func (r *Reader) mentions(s *sentence) ([]Mention, *Error) {
	var candidates []Mention
	s.hits = make([][]hit, len(s.words)+1)
	for i := range s.words {
		s.hits[i] = r.hitsAt(s, i)
	}
	for _, hits := range s.hits {
		for _, h := range hits {
			if m, counts := s.judge(h, candidates); counts {
				candidates = append(candidates, m)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b Mention) int { return b.weight - a.weight })
	var chosen []Mention
	owner := map[int]bool{}
	for _, m := range candidates {
		if slices.ContainsFunc(m.own, func(i int) bool { return owner[i] }) {
			continue
		}
		tied := []string{m.Skill}
		for _, other := range candidates {
			if other.weight == m.weight && slices.Equal(other.own, m.own) && !slices.Contains(tied, other.Skill) {
				tied = append(tied, other.Skill)
			}
		}
		if len(tied) > 1 {
			return nil, &Error{
				Span:       m.Span,
				Rule:       string(rule.AmbiguousSkill),
				Message:    fmt.Sprintf("%q matches %s equally", m.Words, words.And(tied[:min(len(tied), 8)])),
				Remedy:     "name the skill that you mean, as in /" + tied[0],
				Candidates: tied,
			}
		}
		chosen = append(chosen, m)
		if len(chosen) > maxSkills {
			message := fmt.Sprintf("the sentence names more than the limit of %d skills", maxSkills)
			return nil, &Error{Span: m.Span, Rule: string(rule.Limit), Message: message}
		}
		for _, i := range m.own {
			owner[i] = true
		}
	}
	slices.SortFunc(chosen, func(a, b Mention) int { return a.first - b.first })
	return chosen, nil
}

// judge decides whether a hit counts where it stands, and what use it asks for.
func (s *sentence) judge(h hit, earlier []Mention) (Mention, bool) {
	m := Mention{Skill: h.skill.Name, FoundBy: h.by, hit: h, weight: 4 * len(h.own)}
	lead := s.back(h.first, articles+" any also")
	before, after := s.at(lead).text, s.at(h.end).text
	slashed := h.words == nil
	// A bare hit is the skill's name or command without a slash, and not one of its phrases.
	phraseIsName := len(h.words) == 1 && strings.EqualFold(s.at(h.first).text, h.skill.Name)
	bare := !slashed && (h.by != model.ByPhrase || phraseIsName)
	named := bare || slashed
	if h.by == model.ByName || slashed {
		m.weight++
	}
	inMode := s.at(h.end-1).text == "mode" || after == "mode"
	if named && takesArgument(h.skill, after) {
		m.args, after = s.at(h.end).raw, s.at(h.end+1).text
		inMode = after == "mode"
	}
	// A hit is whole unless it starts a longer noun, as "memory" does in "memory leak".
	whole := !bare || after == "" || s.at(h.end).isPunctuation() || among(after, closers) || m.args != "" ||
		slices.ContainsFunc(s.hits[h.end], func(next hit) bool { return len(next.own) > 1 })
	afterRunWord := among(before, runWords) &&
		(!among(before, "after before") || s.opensClause(lead) || s.is(lead-1, objects))
	switch listed := s.listedAfter(lead, earlier); {
	case among(after, adviceNouns) && s.precededBy(h.first, adviceWords+" to by with apply use"),
		whole && among(before, "consult consulting per"):
		m.Use = UseAdvisory
	case inMode && before == "in":
		m.Use = UseExplicit
	case inMode,
		whole && among(before, layerWords) && !s.isPrerequisite(lead, h.end),
		before == "in" && among(after, "style voice"),
		bare && after == "skill":
		m.Use = UseLayer
	case named && whole && among(before, negations):
		m.Use = UseExclude
	case named && whole && listed != "" && !among(after, objects):
		m.Use = listed
	case named && s.isPrerequisite(lead, h.end),
		named && whole && afterRunWord:
		m.Use = UseInvoke
	case slashed, !bare && (len(h.own) > 1 || len(h.words) == 1), s.isVerb(h):
		m.Use = UseInvoke
		m.weight -= 2
	default:
		return m, false
	}
	// The signal word is this skill's, and cannot also start another's phrase, such as "use X".
	if named && among(before, layerWords+" "+runWords) {
		m.own = append([]int{lead}, m.own...)
		m.weight += 4
	}
	m.weight += 2
	if s.negated(h.first, earlier) {
		m.Use = UseExclude
	}
	m.Span = Span{Start: s.at(h.first).Start, End: s.at(h.end - 1).End}
	m.Words = s.text[m.Span.Start:m.Span.End]
	return m, true
}

func (s *sentence) opensClause(i int) bool {
	return i == 0 || s.at(i-1).isPunctuation() || s.is(i-1, "and but")
}

// isPrerequisite recognises "once the X is done" and "done with the X".
func (s *sentence) isPrerequisite(lead, end int) bool {
	const finished = "done finished ready written complete"
	return s.is(lead, "once when after") && s.at(end).text == "is" && s.is(end+1, finished) ||
		s.at(lead).text == "with" && s.is(lead-1, finished)
}

func (s *sentence) precededBy(i int, list string) bool {
	return among(s.at(s.back(i, articles+" our my")).text, list)
}

// listedAfter returns the use of the skill just before "and", as in "with a and b".
func (s *sentence) listedAfter(lead int, earlier []Mention) Use {
	if !s.is(lead, "and or ,") {
		return ""
	}
	for _, m := range slices.Backward(earlier) {
		if m.end == s.back(lead, ",")+1 && m.Use != UseInvoke && m.by != model.ByPhrase {
			return m.Use
		}
	}
	return ""
}

// isVerb reports whether a hit is what its clause tells the model to do.
func (s *sentence) isVerb(h hit) bool {
	start := s.at(s.back(h.first, fillers))
	for n := range 3 {
		if s.is(h.end+n, "is are was were has") && !s.is(h.end, objects+" what how why") {
			return false // The hit is the subject of a statement.
		}
	}
	opensStage := slices.ContainsFunc(s.words[s.back(h.first, fillers)+1:h.first], func(w word) bool {
		return among(w.text, "then now next finally lastly please don't not")
	})
	for i := max(0, h.first-4); i < h.first; i++ {
		opensStage = opensStage || i+s.sequencerAt(i) == h.first
	}
	switch {
	case start.text == "" || among(start.text, ". ; ! ? : after before once done") || start.text == "\n" || opensStage:
		return true
	case start.isPunctuation() || among(start.text, joiners):
		// "and memory" goes on a list of nouns, but "and compress it" is an order.
		return s.is(h.end, objects) || h.by == model.ByPhrase && start.text != "and" && start.text != "or"
	}
	return false
}

func (s *sentence) negated(first int, earlier []Mention) bool {
	lead := s.back(first, articles+" any in use using run running apply do with consult follow need want to of")
	if s.is(lead, negations) {
		return true
	}
	last := len(earlier) - 1
	return s.is(lead, "or nor") && last >= 0 && earlier[last].Use == UseExclude
}

// takesArgument reports whether a skill's description lists a word as one of its options, as in [lite|full].
func takesArgument(skill *model.Skill, text string) bool {
	if len(text) < 3 || among(text, closers+" "+objects+" "+adviceNouns) || !strings.Contains(skill.Description, text) {
		return false
	}
	quoted := regexp.QuoteMeta(text)
	betweenBars := `[\[|]` + quoted + `[\]|]|` + quoted + `\|`
	inList := `(?:levels?|modes?): (?:[^.]*, )?` + quoted + `[ ,.]`
	return regexp.MustCompile(betweenBars + "|" + inList).MatchString(skill.Description)
}
