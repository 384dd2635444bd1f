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

// Diagnostic is a finding, with its place, cause and remedy.
type Diagnostic struct {
	Path string `json:"path"`
	// Line and Column count from 1, columns in characters; 0 means the whole file.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"`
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

type place struct{ line, column int }

var fileStart = place{1, 1}

func (s *Skill) report(severity Severity, rule string, at place, message, remedy string) {
	s.Diagnostics = append(s.Diagnostics, Diagnostic{s.Path, at.line, at.column, severity, rule, message, remedy})
}

// Outranks reports whether s is graver than other.
func (s Severity) Outranks(other Severity) bool {
	return s == Error && other != Error || s == Warning && other == Info
}
