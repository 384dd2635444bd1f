// Package frontmatter reads the YAML at the top of a Markdown file. It takes
// scalars as they are written, recovers key by key from invalid YAML, and is
// the only package that imports a YAML library.
package frontmatter

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"skillbench/internal/base/encode"
)

// Kind is the shape of a Value.
type Kind uint8

// The shapes of YAML.
const (
	Empty Kind = iota
	Scalar
	List
	Map
)

// Style is how a Value was written.
type Style uint8

// The ways to write a value.
const (
	Plain  Style = iota
	Quoted       // in single or double quotes
	Block        // after | or >
	Flow         // in brackets or braces
	Raw          // invalid YAML, read as text
)

// Value is a piece of YAML. Its methods work on nil, which is an absent value.
type Value struct {
	Kind  Kind
	Style Style
	// Decorated is set for a value with a tag or an anchor, or reached by an alias.
	Decorated bool
	Line      int
	Text      string
	Items     []*Value
	Fields    []Field
}

// Field is one key of a map.
type Field struct {
	Key          string
	Line, Column int
	Value        *Value
}

// Field finds a key, or a path of keys. Of a key given twice, the last counts.
func (v *Value) Field(path ...string) *Field {
	var found *Field
	for _, key := range path {
		found = nil
		for i := len(v.Pairs()) - 1; i >= 0 && found == nil; i-- {
			if v.Fields[i].Key == key {
				found = &v.Fields[i]
			}
		}
		if found == nil {
			return nil
		}
		v = found.Value
	}
	return found
}

// Get returns the value at a path of keys, or nil.
func (v *Value) Get(path ...string) *Value {
	if field := v.Field(path...); field != nil {
		return field.Value
	}
	return nil
}

// Pairs returns a map's fields in order.
func (v *Value) Pairs() []Field {
	if v == nil {
		return nil
	}
	return v.Fields
}

// List returns a list's items. Any other value that is present is a list of one.
func (v *Value) List() []*Value {
	switch {
	case v.IsNull():
		return nil
	case v.Kind == List:
		return v.Items
	}
	return []*Value{v}
}

// IsScalar reports whether the value is one piece of text.
func (v *Value) IsScalar() bool { return v != nil && v.Kind == Scalar }

// IsList reports whether the value is a list.
func (v *Value) IsList() bool { return v != nil && v.Kind == List }

// IsMap reports whether the value is a map.
func (v *Value) IsMap() bool { return v != nil && v.Kind == Map }

// IsNull reports whether the value is absent, empty or YAML's null.
func (v *Value) IsNull() bool {
	if v == nil || v.Kind == Empty {
		return true
	}
	spellsNull := v.Text == "~" || v.Text == "null" || v.Text == "Null" || v.Text == "NULL"
	return v.Kind == Scalar && v.Style == Plain && spellsNull
}

// String returns a scalar's text without surrounding space, or "".
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return strings.TrimSpace(v.Text)
}

// Strings returns the scalars of List.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.List() {
		if text := item.String(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Bool reads true, false, yes, no, on and off, in any case and quoted or not.
func (v *Value) Bool() (value, ok bool) {
	switch strings.ToLower(v.String()) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// MarshalJSON keeps the order of keys. A plain scalar that is a JSON number or
// boolean stays one; all other scalars are strings.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v *Value) appendJSON(out []byte) []byte {
	switch {
	case v.IsNull():
		return append(out, "null"...)
	case v.Kind == List:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case v.Kind == Map:
		out = append(out, '{')
		for i, field := range v.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, encode.JSON(field.Key)...)
			out = append(out, ':')
			out = field.Value.appendJSON(out)
		}
		return append(out, '}')
	case v.Style == Plain && (v.Text == "true" || v.Text == "false" || isJSONNumber(v.Text)):
		return append(out, v.Text...)
	}
	return append(out, encode.JSON(v.Text)...)
}

func isJSONNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && json.Valid([]byte(text))
}

// Option returns the first of keys that an action, trigger or runtime has: directly,
// under config, or under the name of its type.
func Option(item *Value, keys ...string) *Value {
	for _, key := range keys {
		value := cmp.Or(item.Get(key), item.Get("config", key), item.Get(item.Get("type").String(), key))
		if !value.IsNull() {
			return value
		}
	}
	return nil
}
