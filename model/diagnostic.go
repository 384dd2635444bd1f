package model

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says how much a Diagnostic matters.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Outranks reports whether s is graver than other.
func (s Severity) Outranks(other Severity) bool {
	return s == Error && other != Error || s == Warning && other == Info
}

// Diagnostic is a finding, with its place, cause and remedy. Two findings can be compared with ==.
type Diagnostic struct {
	Path string `json:"path"`
	// Line and Column count from 1, columns in characters; 0 means the whole file.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"`
	// EndLine and EndColumn are just past the finding's last character, or 0 if only its start is known.
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
	// Related are the other places that take part, such as the first of two keys.
	Related Ranges `json:"related,omitzero"`
	// HasOneRepair is set where a rule can repair only some of its findings, for those that it can.
	HasOneRepair bool `json:"-"`
	// Fingerprint is set by lint. It stays the same when lines or the whole checkout move.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// WithRemedy returns the finding with a remedy of its own, or with none for "".
func (d Diagnostic) WithRemedy(remedy string) Diagnostic {
	d.Remedy = remedy
	return d
}

// WithSeverity returns the finding with another severity than is usual for its rule.
func (d Diagnostic) WithSeverity(severity Severity) Diagnostic {
	d.Severity = severity
	return d
}

// WithRelated returns the finding with these as its related places.
func (d Diagnostic) WithRelated(places ...Range) Diagnostic {
	d.Related = rangesOf(places)
	return d
}

// Place returns "path:line:column", as far as they are known.
func (d Diagnostic) Place() string {
	if d.Line == 0 {
		return d.Path
	}
	return fmt.Sprintf("%s:%d:%d", d.Path, d.Line, max(1, d.Column))
}

func (d Diagnostic) String() string {
	text := fmt.Sprintf("%s: %s [%s]", d.Severity, d.Message, d.Rule)
	if d.Path == "" {
		return text
	}
	return d.Place() + ": " + text
}

// SortDiagnostics orders findings by their place.
func SortDiagnostics(found []Diagnostic) {
	slices.SortStableFunc(found, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
}

func (s *Skill) report(d Diagnostic) { s.Diagnostics = append(s.Diagnostics, d) }

func (s *Skill) atLine(line int) Range { return Range{Path: s.Path, Line: line, Column: 1} }

func (s *Skill) atKey(field *Field) Range { return KeyRange(s.Path, field) }
