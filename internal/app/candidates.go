package app

import (
	"errors"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/query"
	"skillbench/sip"
)

const mostCandidates = 5

// withRankedCandidates has the failure of a sentence that matches no skill offer the most relevant ones.
// It leaves any other error as it is. The caller holds the composer's mutex.
func (c *Composer) withRankedCandidates(err error, sentence string) error {
	failure, ok := errors.AsType[*sip.Error](err)
	// A sentence that only leaves a skill out has that skill's words, so it would rank first.
	if !ok || !rule.NoMatch.Is(failure.Rule) || strings.Contains(failure.Message, "leave out") {
		return err
	}
	if c.ranker == nil {
		var entries []rank.Entry
		for _, skill := range query.Invocable(c.snapshot) {
			entries = append(entries, rank.Entry{Name: skill.Name, Description: skill.Description, Path: skill.Path})
		}
		c.ranker = rank.NewIndex(entries)
	}
	var calls []string
	failure.Candidates = nil
	for _, match := range c.ranker.Rank(sentence).Best(mostCandidates) {
		failure.Candidates = append(failure.Candidates, match.Name)
		calls = append(calls, sip.Call{Name: match.Name}.String())
	}
	failure.Remedy = "no description shares a word with the sentence either, so name a skill with a slash"
	if len(calls) > 0 {
		failure.Remedy = "name a skill with a slash, such as " + strings.Join(calls, ", ")
	}
	return failure
}
