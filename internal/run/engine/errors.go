package engine

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/format/runspec"
)

// The errors of this file and of package ask, llm.CutOffError and llm.CapError are those that Order.Wording may word.
// Their own texts name no flag and no key of any front.

// TrustError refuses skills that ask for more than the ceiling.
type TrustError struct {
	Ceiling runspec.Level
	Needs   []Need
	// DryRun is set if the error only tells a dry run what would stop a real one.
	DryRun bool
}

func (e *TrustError) Error() string {
	verdict := "refused"
	if e.DryRun {
		verdict = "a real run would be refused"
	}
	return fmt.Sprintf("%s: %s; it needs the trust level %s", verdict, e.Cause(), e.Level())
}

// Cause says what the skills ask for, and what the user allows.
func (e *TrustError) Cause() string {
	var asked []string
	for _, need := range e.Needs {
		asked = append(asked, need.String())
	}
	return fmt.Sprintf("%s, and your trust level is %s", strings.Join(asked, "; "), e.Ceiling)
}

// Level returns the least trust that would do.
func (e *TrustError) Level() (level runspec.Level) {
	for _, need := range e.Needs {
		level = max(level, need.Level)
	}
	return level
}

// UnknownRuntimeError refuses a runtime that is none of Runtimes.
type UnknownRuntimeError struct{ Name string }

func (e UnknownRuntimeError) Error() string {
	return fmt.Sprintf("the runtime %q cannot be run here; choose one of %s", e.Name, strings.Join(Runtimes(), ", "))
}

// UnboundToolError refuses a step that names neither a tool nor a skill. ManifestPath is "" if none was read.
type UnboundToolError struct{ Step, Tool, ManifestPath string }

func (e UnboundToolError) Error() string {
	const text = "its step %s needs the tool %q; add a skill of that name, or bind it under tools in %s"
	if e.ManifestPath == "" {
		return fmt.Sprintf(text, e.Step, e.Tool, "a manifest")
	}
	return fmt.Sprintf(text, e.Step, e.Tool, e.ManifestPath)
}

// LongTimeoutError warns of a declared time-out above DefaultTimeout, which only Order.Timeout can lift.
type LongTimeoutError struct{ Declared runspec.Timeout }

func (e LongTimeoutError) Error() string {
	const text = "line %d: its timeout of %v is cut to the limit of %v"
	return fmt.Sprintf(text, e.Declared.Line, e.Declared.Duration, DefaultTimeout)
}

// worded gives an error the words of the front, if the front has any for it.
func (r *Run) worded(err error) error {
	if err != nil && r.order.Wording != nil {
		if text := r.order.Wording(err); text != "" {
			return wordedError{text: text, cause: err}
		}
	}
	return err
}

type wordedError struct {
	text  string
	cause error
}

func (e wordedError) Error() string { return e.text }
func (e wordedError) Unwrap() error { return e.cause }

// refusals are all the reasons why a run cannot start.
type refusals []error

func (r refusals) Unwrap() []error { return r }

// Error shows a line once, however often a composition uses the skill that the line is about.
func (r refusals) Error() string {
	var lines []string
	for _, err := range r {
		lines = addOnce(lines, err.Error())
	}
	return strings.Join(lines, "\n")
}

func addOnce(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}
