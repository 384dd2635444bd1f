package sip

import (
	"testing"

	"skillbench/model"
)

func TestAnErrorCoversItsSpan(t *testing.T) {
	const text = "/é |\n/nöne"
	for span, want := range map[Span][4]int{
		{Start: 0, End: 3}:   {1, 1, 1, 3},
		{Start: 6, End: 12}:  {2, 1, 2, 6},
		{Start: 4, End: 7}:   {1, 4, 2, 2},
		{Start: 12, End: 13}: {2, 6, 0, 0},
		{}:                   {1, 1, 0, 0},
	} {
		d := (&Error{Span: span, Rule: "of-another-program"}).Diagnostic(text)
		if got := [4]int{d.Line, d.Column, d.EndLine, d.EndColumn}; got != want {
			t.Errorf("%v gave %v, want %v", span, got, want)
		}
		if d.Rule != "of-another-program" || d.Severity != model.Error {
			t.Errorf("%v gave %v", span, d)
		}
	}
}
