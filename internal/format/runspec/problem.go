package runspec

import (
	"fmt"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// Problem is a fault in what a skill declares. It stops a run, unless it is a Warning.
type Problem struct {
	Line  int
	Cause string
	// CitesLine is set if a run names the line before the cause.
	CitesLine bool
	Warning   bool
	// unknownKey is set for a key that nothing reads, which a Doubt may explain better.
	unknownKey bool
}

func (p Problem) Error() string {
	if p.CitesLine {
		return fmt.Sprintf("line %d: %s", p.Line, p.Cause)
	}
	return p.Cause
}

// Repeats reports whether one of the doubts already tells of this problem.
func (p Problem) Repeats(doubts []Doubt) bool {
	return p.unknownKey && slices.ContainsFunc(doubts, func(d Doubt) bool { return d.Line == p.Line })
}

// Problems are the faults of one part of a skill, in the order in which they were found.
type Problems []Problem

// add notes a problem whose cause says by itself what it is about.
func (p *Problems) add(at *model.Value, cause string) {
	*p = append(*p, Problem{Line: lineOf(at), Cause: cause})
}

// cite notes a problem that is told with its line.
func (p *Problems) cite(at *model.Value, cause string) {
	*p = append(*p, Problem{Line: lineOf(at), Cause: cause, CitesLine: true})
}

func lineOf(value *model.Value) int {
	if value == nil {
		return 1
	}
	return value.Line
}

// checkKeys refuses a key that looks like a slip, since a lost condition or limit would let more happen.
// Any other unknown key gets a warning.
func (p *Problems) checkKeys(fields *model.Value, known []string) {
	for _, field := range slices.Concat(fields.Pairs(), fields.Get("config").Pairs()) {
		if slices.Contains(known, field.Key) {
			continue
		}
		problem := Problem{Line: field.Line, CitesLine: true, unknownKey: true}
		if hint := words.Hint(field.Key, known); hint != "" && len(field.Key) > 3 {
			problem.Cause = "the key " + field.Key + " is not known" + hint
		} else {
			problem.Cause = "the key " + field.Key + " is not acted on"
			problem.Warning = true
		}
		*p = append(*p, problem)
	}
}
