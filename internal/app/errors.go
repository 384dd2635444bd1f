package app

import (
	"cmp"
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

// InText joins a fault in a text with that text, and leaves any other error as it is.
func InText(text string, err error) error {
	if cause, ok := err.(*sip.Error); ok { //nolint:errorlint // A wrapped one is about a skill's own text.
		return PlanError{Text: text, Cause: cause}
	}
	return err
}

// Option is something that a user can ask for, in plain words. A message that advises one asks the front for its name.
type Option string

// The options that messages advise.
const (
	ReadAll        Option = "the option that reads everything"
	ChooseManifest Option = "the option that names a manifest"
	AsIfInstalled  Option = "the option that shows skills as if installed"
	ChooseAgent    Option = "the option that names the agent"
	NameBake       Option = "the option that gives a name"
	SetInput       Option = "the input"
	Compare        Option = "a comparison"
	UpdateBaseline Option = "the option that updates the baseline"
)

// OptionNames are a front's names for options, such as its flags.
type OptionNames map[Option]string

// Of returns the front's name for an option, or else the option's plain words.
func (n OptionNames) Of(option Option) string { return cmp.Or(n[option], string(option)) }

// FailureReport is the JSON of a use case that failed before it had a report of its own.
type FailureReport struct {
	Error string `json:"error"`
}

// AtLeast returns the findings that are at least as grave as a severity.
func AtLeast(least model.Severity, found []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool { return least.Outranks(d.Severity) })
}

// Unreadable is the finding for a file that could not be read. Its error says all that is known.
func Unreadable(path string, err error) model.Diagnostic {
	return model.Range{Path: path}.Finding(rule.FileUnreadable, err.Error()).WithRemedy("")
}
