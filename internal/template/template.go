// Package template fills in {{expressions}} and tests conditions. A value is
// data: it is put in once, and never parsed again.
package template

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Scope holds the values that expressions can name.
type Scope map[string]json.RawMessage

// JSON returns a value of a Scope.
func JSON[T any](value T) json.RawMessage {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return json.RawMessage("null")
	}
	return json.RawMessage(strings.TrimSpace(out.String()))
}

// Guess returns text as the JSON that it is, or else as a string.
func Guess(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(strings.TrimSpace(text))
	}
	return JSON(text)
}

// Plain returns a string as it is, and any other value as JSON.
func Plain(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

var placeholder = regexp.MustCompile(`(?s)\{\{(.+?)\}\}`)

// fill replaces each placeholder by what put makes of its value and of the template before it.
// One that fails stays as it is written, and the first failure is returned.
func (s Scope) fill(text string, put func(before, value string) string) (string, error) {
	var out strings.Builder
	var first error
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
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
	if placeholder.FindString(text) == text && text != "" {
		if value, err := s.value(text[2 : len(text)-2]); err == nil {
			return value, nil
		}
	}
	filled, err := s.Text(text)
	return JSON(filled), err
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

// Shell fills in a shell script. Each value goes in a variable, which the script then names in quotes.
func (s Scope) Shell(script string) (filled string, env []string, err error) {
	filled, err = s.fill(script, func(before, value string) string {
		name := fmt.Sprint("SKILL_VALUE_", len(env)+1)
		env = append(env, name+"="+value)
		quotes := map[byte]string{'\'': `'"`, '"': "", '(': `"`, '`': `"`}[openQuote(before)]
		closing := []byte(quotes)
		slices.Reverse(closing)
		return quotes + "${" + name + "}" + string(closing)
	})
	return filled, env, err
}

// openQuote returns the quote that is open at the end of a script, or '(' if none is.
func openQuote(script string) byte {
	open := []byte{'('}
	for i := 0; i < len(script); i++ {
		c, in := script[i], open[len(open)-1]
		switch {
		case in == c && c != '(', in == '(' && c == ')' && len(open) > 1:
			open = open[:len(open)-1]
		case in == '\'':
		case c == '\\':
			i++
		case c == '#' && in == '(' && (i == 0 || strings.ContainsRune(" \t\n;", rune(script[i-1]))):
			i += strings.IndexByte(script[i:]+"\n", '\n')
		case c == '`', c == '"', in != '"' && (c == '\'' || c == '('), c == '(' && script[i-1] == '$':
			open = append(open, c)
		}
	}
	return open[len(open)-1]
}

// Check reports a placeholder that could never be evaluated.
func Check(text string) error {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		if _, err := compile(match[1]); err != nil {
			return err
		}
	}
	return nil
}
