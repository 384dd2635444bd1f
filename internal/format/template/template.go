// Package template fills in {{expressions}} and tests conditions. A value is
// data: it is put in once, and never parsed again.
package template

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/work"
)

// Scope holds the values that expressions can name.
type Scope map[string]json.RawMessage

// Guess returns text as the JSON that it is, or else as a string.
func Guess(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(strings.TrimSpace(text))
	}
	return encode.JSON(text)
}

// Plain returns a string as it is, and any other value as JSON.
func Plain(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Texts returns each value as Plain does.
func (s Scope) Texts() map[string]string {
	texts := make(map[string]string, len(s))
	for name, value := range s {
		texts[name] = Plain(value)
	}
	return texts
}

var placeholder = work.LazyRegexp(`(?s)\{\{(.+?)\}\}`)

// fill replaces each placeholder by what put makes of its value and of the template before it.
// One that fails stays as it is written, and the first failure is returned.
func (s Scope) fill(text string, put func(before, value string) string) (string, error) {
	var out strings.Builder
	var first error
	done := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		value, err := s.value(text[at[2]:at[3]])
		if err == nil {
			out.WriteString(text[done:at[0]] + put(text[:at[0]], Plain(value)))
			done = at[1]
		} else if first == nil {
			first = err
		}
	}
	return out.String() + text[done:], first
}

// Text fills in a template.
func (s Scope) Text(text string) (string, error) {
	return s.fill(text, func(_, value string) string { return value })
}

// Value is Text, except that a template of one placeholder keeps its value's type.
func (s Scope) Value(text string) (json.RawMessage, error) {
	if placeholder().FindString(text) == text && text != "" {
		if value, err := s.value(text[2 : len(text)-2]); err == nil {
			return value, nil
		}
	}
	filled, err := s.Text(text)
	return encode.JSON(filled), err
}

// URL fills in a URL so that each value stays one piece of it. Only a value at the very start is taken as a URL.
func (s Scope) URL(text string) (string, error) {
	var dots error
	filled, err := s.fill(text, func(before, value string) string {
		if before == "" {
			return value
		}
		if (value == "." || value == "..") && !strings.Contains(before, "?") {
			dots = fmt.Errorf("the value %q would change the path of %s", value, text)
		}
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	})
	if dots != nil {
		return text, dots
	}
	return filled, err
}

// Check reports a placeholder that could never be evaluated.
func Check(text string) error {
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		if _, err := compile(match[1]); err != nil {
			return err
		}
	}
	return nil
}

// Printed is Guess for a program's output, where 1.10 is a text and not the number 1.1.
func Printed(text string) json.RawMessage {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strconv.FormatFloat(number, 'f', -1, 64) != text {
		return encode.JSON(text)
	}
	return Guess(text)
}
