package app

import (
	"fmt"
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/model"
	"skillbench/sip"
)

// RequestError is a request that is wrong in itself, whatever the files say.
type RequestError struct{ Cause error }

func (e RequestError) Error() string { return e.Cause.Error() }

// BadRequest returns a RequestError with a formatted message.
func BadRequest(format string, args ...any) error {
	return RequestError{Cause: fmt.Errorf(format, args...)}
}

// PlanError is a fault in an expression or sentence. It keeps the text, so that a front can point at the fault.
type PlanError struct {
	Text  string
	Cause *sip.Error
}

func (e PlanError) Error() string { return e.Cause.Error() }

// planError joins a fault in a text with that text, and leaves any other error as it is.
func planError(text string, err error) error {
	if cause, ok := err.(*sip.Error); ok { //nolint:errorlint // A wrapped one is about a skill's own text.
		return PlanError{Text: text, Cause: cause}
	}
	return err
}

// FailureReport is the JSON of a use case that failed before it had a report of its own.
type FailureReport struct {
	Error string `json:"error"`
}

// AtLeast returns the findings that are at least as grave as a severity.
func AtLeast(least model.Severity, found []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool { return least.Outranks(d.Severity) })
}

// unreadable is the finding for a file that could not be read. Its error says all that is known.
func unreadable(path string, err error) model.Diagnostic {
	return model.Range{Path: path}.Finding(rule.FileUnreadable, err.Error()).WithRemedy("")
}
