// Package encode writes values as JSON, without escapes for HTML.
package encode

import (
	"encoding/json"
	"io"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// forValues follows encoding/json, whose Number the library would take for a string.
var forValues = jsonv2.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(number json.Number) ([]byte, error) { return json.Marshal(number) })),
)

// forReports writes an empty list as [] and never as null, which encoding/json cannot before Go 1.27.
var forReports = jsonv2.JoinOptions(forValues, jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))

// JSON returns a value as JSON, or null for a value that JSON cannot hold, such as NaN.
func JSON[T any](value T) json.RawMessage {
	data, err := jsonv2.Marshal(value, forValues)
	if err != nil {
		return json.RawMessage("null")
	}
	return data
}

// Line writes a report on one line.
func Line[T any](w io.Writer, report T) error {
	return jsonv2.MarshalEncode(jsontext.NewEncoder(w, forReports), report)
}

// Indented writes a report over several lines, without holding all of it in memory.
func Indented[T any](w io.Writer, report T) error {
	return jsonv2.MarshalEncode(jsontext.NewEncoder(w, forReports, jsontext.WithIndent("  ")), report)
}
