// Package encode writes values as JSON, without escapes for HTML.
package encode

import (
	"bytes"
	"encoding/json"
	"io"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// JSON returns that of a value, or null for one that has none, such as NaN.
func JSON[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return json.RawMessage("null")
	}
	return bytes.TrimSpace(out.Bytes())
}

// forPrograms makes an empty list [] and never null, which encoding/json cannot before Go 1.27.
var forPrograms = jsonv2.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))

// Line writes a report on one line.
func Line[T any](w io.Writer, report T) error {
	return jsonv2.MarshalEncode(jsontext.NewEncoder(w, forPrograms), report)
}

// Indented writes a report over several lines, without holding all of it in memory.
func Indented[T any](w io.Writer, report T) error {
	return jsonv2.MarshalEncode(jsontext.NewEncoder(w, forPrograms, jsontext.WithIndent("  ")), report)
}
