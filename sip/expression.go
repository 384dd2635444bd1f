// Package sip turns a composition such as "/blog | /caveman" into a Plan, by the
// rules of the Skills Interoperability Protocol. Planning is pure: it reads
// only the skills' headers, and no skill's name appears in its logic.
package sip

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/rule"
	"skillbench/model"
)

// maxSkills is how many skills an expression may name.
const maxSkills = 256

// Expression is a pipeline of stages, each of one or more layered calls.
type Expression [][]Call

// Call is one "/name arguments" of an expression.
type Call struct {
	Name string
	// Args is as it was typed, quotes included.
	Args string
	// Advisory is the mark "?", and Explicit the mark "!".
	Advisory, Explicit bool
	// Span is where "/name" stands in the text, or the words of a sentence that named the skill.
	Span Span
}

// Span is a range of bytes in what the user typed.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// String writes the expression in its plain form, which parses back to it.
func (e Expression) String() string {
	stages := make([]string, len(e))
	for i, calls := range e {
		texts := make([]string, len(calls))
		for j, call := range calls {
			texts[j] = call.String()
		}
		stages[i] = strings.Join(texts, " + ")
	}
	return strings.Join(stages, " | ")
}

func (c Call) String() string {
	text := "/" + c.Name
	if c.Name == "" || bareNameLength(c.Name) < len(c.Name) || isQuote(c.Name[0]) {
		text = `/"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(c.Name) + `"`
	}
	if c.Advisory {
		text += "?"
	}
	if c.Explicit {
		text += "!"
	}
	if c.Args != "" {
		text += " " + c.Args
	}
	return text
}

// Error is a composition that cannot be planned.
type Error struct {
	Span    Span
	Rule    string
	Message string
	Remedy  string
	// Candidates are skills that may have been meant.
	Candidates []string
	// OnlyExcludes is set for a sentence that leaves skills out, and asks for none.
	OnlyExcludes bool
}

func (e *Error) Error() string {
	if e.Remedy == "" {
		return e.Message
	}
	return e.Message + "; " + e.Remedy
}

// ExpressionPath stands for the typed text where a Diagnostic has a path.
const ExpressionPath = "<expression>"

// Diagnostic returns the error as a finding in text.
func (e *Error) Diagnostic(text string) model.Diagnostic {
	finding := rangeIn(text, e.Span).Finding(rule.ID(e.Rule), e.Message)
	finding.Rule = e.Rule // Another program may have made the error, under a rule of its own.
	return finding.WithSeverity(model.Error).WithRemedy(e.Remedy)
}

// rangeIn returns the lines and columns of a span of the typed text.
func rangeIn(text string, at Span) model.Range {
	place := model.Range{Path: ExpressionPath}
	place.Line, place.Column = positionIn(text, at.Start)
	if at.Start < min(at.End, len(text)) {
		place.EndLine, place.EndColumn = positionIn(text, at.End)
	}
	return place
}

func positionIn(text string, offset int) (line, column int) {
	before := text[:min(offset, len(text))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[lineStart:])
}
