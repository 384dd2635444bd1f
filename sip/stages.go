package sip

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
)

// step is a run of a sentence's words that is one stage, if it names a skill.
type step struct{ first, end int }

// sequencers say that what follows comes later. Longer ones are tried first.
var sequencers = [][]string{
	{"once", "that", "is", "done"}, {"when", "that", "is", "done"},
	{"once", "that's", "done"}, {"when", "that's", "done"}, {"once", "it's", "done"},
	{"once", "you're", "done"}, {"when", "you're", "done"},
	{"once", "done"}, {"when", "done"}, {"once", "finished"}, {"when", "finished"},
	{"after", "that"}, {"after", "this"}, {"after", "which"}, {"followed", "by"},
	{"then"}, {"afterwards"}, {"afterward"}, {"finally"}, {"lastly"},
}

// sequencerAt returns how many words from i on start a later stage, or 0.
func (s *sentence) sequencerAt(i int) int {
	namesATime := s.is(i, "then") && s.is(i-1, "back since until by")
	namesAPrerequisite := s.is(i, "when once") && (s.is(i+2, "with") || s.is(i+3, "with"))
	if namesATime || namesAPrerequisite {
		return 0
	}
	same := func(text string, w word) bool { return w.text == text }
	for _, words := range sequencers {
		if i+len(words) <= len(s.words) && slices.EqualFunc(words, s.words[i:i+len(words)], same) {
			return len(words)
		}
	}
	if i > 0 && s.opensClause(i) && s.is(i, "now next second third fourth") {
		return 1
	}
	return 0
}

// steps splits a sentence into stages, in the order that they run.
func (s *sentence) steps(mentions []Mention) []step {
	var steps []step
	start := 0
	for i := 0; i < len(s.words); i++ {
		n := s.sequencerAt(i)
		endsSentence := s.at(i+1).text == "" || s.is(i+1, ".")
		if n > 0 && s.is(i, "afterwards afterward") && endsSentence {
			// "compress it afterwards" puts its sequencer last.
			if last := lastOrder(mentions, step{first: start, end: i}); last > start {
				steps = append(steps, s.reorder(step{first: start, end: last}, mentions)...)
				start = last
			}
		} else if n > 0 {
			steps = append(steps, s.reorder(step{first: start, end: i}, mentions)...)
			start = i + n
			i += n - 1
		}
	}
	return append(steps, s.reorder(step{first: start, end: len(s.words)}, mentions)...)
}

// lastOrder returns where the last skill that a step invokes is named, or -1.
func lastOrder(mentions []Mention, in step) int {
	for _, m := range slices.Backward(mentions) {
		if m.Use == UseInvoke && m.first >= in.first && m.first < in.end {
			return m.first
		}
	}
	return -1
}

// reorder splits a step at "after", "before" and the like, where both sides invoke a skill.
func (s *sentence) reorder(whole step, mentions []Mention) []step {
	for i := whole.first; i < whole.end; i++ {
		text := s.at(i).text
		butFirst := text == "first" && s.at(i-1).text == "but"
		if !among(text, "after once before when") && !butFirst {
			continue
		}
		main := step{first: whole.first, end: i}
		clause := step{first: i + 1, end: whole.end}
		if lastOrder(mentions, main) < 0 {
			// In "after X, do Y", the clause ends at the comma, or else before the last order.
			cut := lastOrder(mentions, clause)
			if comma := slices.IndexFunc(s.words[i:whole.end], func(w word) bool { return w.text == "," }); comma >= 0 {
				cut = i + comma
			}
			main, clause = step{first: cut, end: whole.end}, step{first: whole.first, end: cut}
		}
		if main.first < 0 || lastOrder(mentions, main) < 0 || lastOrder(mentions, clause) < 0 {
			continue
		}
		if clause.first > i {
			return ordered(text == "before" && s.at(i+1).text != "that", []step{main}, s.reorder(clause, mentions))
		}
		return ordered(text == "before", s.reorder(main, mentions), []step{clause})
	}
	return []step{whole}
}

func ordered(mainFirst bool, main, clause []step) []step {
	if mainFirst {
		return append(main, clause...)
	}
	return append(clause, main...)
}

// stagesOf returns the expression that a sentence means.
func (p *Plan) stagesOf(s *sentence) Expression {
	var expression Expression
	var waiting []Call // advisers that have no stage yet
	steps := s.steps(p.Mentions)
	for _, st := range steps {
		calls, named := waiting, false
		for _, m := range p.Mentions {
			if m.first >= st.first && m.first < st.end {
				named = true
				if !p.leavesOut(m.Skill) {
					calls = addCall(calls, m)
				}
			}
		}
		if !named && len(steps) > 1 && len(p.Mentions) > 0 {
			p.warnOfEmptyStep(s, st)
		}
		waiting = calls
		if slices.ContainsFunc(calls, func(c Call) bool { return !c.Advisory }) {
			expression, waiting = append(expression, calls), nil
		}
	}
	if last := len(expression) - 1; last >= 0 {
		expression[last] = append(expression[last], waiting...)
	} else if len(waiting) > 0 {
		expression = Expression{waiting}
	}
	return expression
}

func addCall(calls []Call, m Mention) []Call {
	call := Call{
		Name:     m.Skill,
		Args:     m.args,
		Advisory: m.Use == UseAdvisory,
		Explicit: m.Use == UseExplicit,
		Span:     m.Span,
	}
	i := slices.IndexFunc(calls, func(c Call) bool { return c.Name == call.Name })
	if i < 0 {
		return append(calls, call)
	}
	calls[i].Explicit = calls[i].Explicit || call.Explicit
	calls[i].Advisory = calls[i].Advisory && call.Advisory
	return calls
}

func (p *Plan) warnOfEmptyStep(s *sentence, st step) {
	words := only(s.words[st.first:st.end], func(w word) bool { return !w.isPunctuation() && w.text != "and" })
	if len(words) > 0 {
		at := Span{Start: words[0].Start, End: words[len(words)-1].End}
		typed := strings.TrimSpace(p.Text[at.Start:at.End])
		message := fmt.Sprintf("no skill matches %q, so it is not a stage of its own", typed)
		p.warn(at, rule.NoMatch, message, "if a skill should do that part, name the skill with a slash")
	}
}
