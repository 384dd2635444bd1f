package frontmatter

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ParseJSON reads JSON into a Value that knows its lines.
func ParseJSON(text string) (*Value, *SyntaxError) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(text[:max(0, syntax.Offset-1)], "\n")
		}
		return nil, &SyntaxError{Line: line, Message: err.Error(), Limit: strings.Contains(err.Error(), "max depth")}
	}
	r := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	value := r.value(0)
	if r.tooDeep {
		return nil, tooDeep(value.Line)
	}
	return value, nil
}

// jsonReader reads text that is known to be valid.
type jsonReader struct {
	decoder       *json.Decoder
	text          string
	line, counted int
	tooDeep       bool
}

func (r *jsonReader) value(depth int) *Value {
	token, _ := r.decoder.Token()
	end := int(r.decoder.InputOffset())
	r.line += strings.Count(r.text[r.counted:end], "\n")
	r.counted = end
	v := &Value{Kind: Scalar, Line: r.line}
	r.tooDeep = r.tooDeep || depth > MaxDepth
	switch token := token.(type) {
	case string:
		v.Style, v.Text = Quoted, token
	case nil:
		v.Kind = Empty
	case json.Delim:
		v.Kind = Map
		if token == '[' {
			v.Kind = List
		}
		for r.decoder.More() {
			item := r.value(depth + 1)
			if v.Kind == List {
				v.Items = append(v.Items, item)
			} else {
				field := Field{Key: item.Text, Line: item.Line, Column: 1, Value: r.value(depth + 1)}
				v.Fields = append(v.Fields, field)
			}
		}
		_, _ = r.decoder.Token()
	default:
		v.Text = fmt.Sprint(token)
	}
	return v
}

// From turns what encodes as JSON into a Value.
func From[T any](thing T) *Value {
	data, err := json.Marshal(thing)
	if err != nil {
		panic(err) // Only a type that cannot be encoded fails, which is a bug.
	}
	value, _ := ParseJSON(string(data))
	return value
}

// With returns a copy of the map in which the key at a path has a value. A nil value removes the key.
func (v *Value) With(value *Value, path ...string) *Value {
	if len(path) > 1 {
		value = v.Get(path[0]).With(value, path[1:]...)
	}
	out, placed := &Value{Kind: Map}, value == nil
	for _, field := range v.Pairs() {
		if field.Key == path[0] {
			if placed {
				continue
			}
			field.Value, placed = value, true
		}
		out.Fields = append(out.Fields, field)
	}
	if !placed {
		out.Fields = append(out.Fields, Field{Key: path[0], Value: value})
	}
	return out
}

// YAML writes a map in block style.
func (v *Value) YAML() string {
	var out strings.Builder
	v.writeYAML(&out, "")
	return strings.TrimPrefix(out.String(), "\n") + "\n"
}

func (v *Value) writeYAML(out *strings.Builder, indent string) {
	switch {
	case v.IsScalar() && v.Style != Plain:
		out.WriteString(" " + Quote(v.Text))
	case len(v.Pairs())+len(v.Items) == 0:
		out.WriteString(" " + string(v.appendJSON(nil)))
	}
	for _, field := range v.Fields {
		out.WriteString("\n" + indent + Quote(field.Key) + ":")
		field.Value.writeYAML(out, indent+"  ")
	}
	for _, item := range v.Items {
		var inner strings.Builder
		item.writeYAML(&inner, indent+"  ")
		out.WriteString("\n" + indent + "- " + strings.TrimLeft(inner.String(), "\n "))
	}
}
