package model

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
	"unique"

	"skillbench/internal/base/rule"
)

// Range is a stretch of a file, counted as in a Diagnostic. Whatever is not known is 0.
type Range struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
}

// KeyRange returns the range of a field's key in the file at path, or the file's start for a nil field.
func KeyRange(path string, field *Field) Range {
	if field == nil {
		return Range{Path: path, Line: 1, Column: 1}
	}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return Range{Path: path, Line: field.Line, Column: field.Column} // the reader of JSON knows only the line
	}
	end := field.Column + utf8.RuneCountInString(field.Key)
	return Range{Path: path, Line: field.Line, Column: field.Column, EndLine: field.Line, EndColumn: end}
}

// Finding returns a finding at this place, with the usual severity and remedy of one of skillbench's own rules.
func (r Range) Finding(of rule.Constant, message string) Diagnostic {
	definition := of.Definition()
	return Diagnostic{
		Path:      r.Path,
		Line:      r.Line,
		Column:    r.Column,
		EndLine:   r.EndLine,
		EndColumn: r.EndColumn,
		Severity:  Severity(definition.Severity),
		Rule:      string(definition.ID),
		Message:   message,
		Remedy:    definition.Remedy,
	}
}

// Ranges is a list of places that, unlike a slice, can be compared with ==. In JSON it is an array.
type Ranges struct{ head unique.Handle[rangeLink] }

type rangeLink struct {
	place Range
	rest  Ranges
}

func rangesOf(places []Range) Ranges {
	var list Ranges
	for _, place := range slices.Backward(places) {
		list = Ranges{head: unique.Make(rangeLink{place: place, rest: list})}
	}
	return list
}

// All returns the places in order.
func (r Ranges) All() []Range {
	var places []Range
	for r != (Ranges{}) {
		link := r.head.Value()
		places = append(places, link.place)
		r = link.rest
	}
	return places
}

// MarshalJSON implements json.Marshaler.
func (r Ranges) MarshalJSON() ([]byte, error) { return json.Marshal(r.All()) }

// UnmarshalJSON implements json.Unmarshaler.
func (r *Ranges) UnmarshalJSON(data []byte) error {
	var places []Range
	err := json.Unmarshal(data, &places)
	*r = rangesOf(places)
	return err
}
