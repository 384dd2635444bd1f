// Package rule defines each kind of finding once: its id, its usual severity, its reason and its remedy.
package rule

import (
	"slices"
	"sync"
)

// ID names a rule. Users write it in their settings and programs read it in reports, so it never changes.
type ID string

// Is reports whether the rule of a finding, which is plain text, is this one.
func (id ID) Is(name string) bool { return string(id) == name }

// Definition returns the rule's row in the table.
func (id ID) Definition() Definition { return byID()[id] }

// Constant is one of the constants of this package. A parameter of this type refuses
// a string literal, which a parameter of type ID would take, typo and all.
type Constant interface{ Definition() Definition }

// Severity says how much a finding matters unless a project's settings say otherwise.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Definition is all that is known of a rule.
type Definition struct {
	ID       ID       `json:"id"`
	Severity Severity `json:"severity"`
	Reason   string   `json:"reason"`
	Remedy   string   `json:"remedy"`
	// Fixable is set if lint --fix repairs the rule's findings.
	Fixable bool `json:"fixable"`
}

var byID = sync.OnceValue(func() map[ID]Definition {
	index := map[ID]Definition{}
	for _, definition := range slices.Concat(ofSkills, ofCommands) {
		index[definition.ID] = definition
	}
	return index
})

// OfSkills returns the rules that lint reports and that a project's settings can grade.
func OfSkills() []Definition { return ofSkills }
