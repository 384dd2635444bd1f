package export

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// The keywords of JSON Schema, by what they hold.
var (
	holdsSchema = strings.Fields(`items additionalProperties not contains propertyNames if then else
		additionalItems unevaluatedItems unevaluatedProperties`)
	holdsSchemas = strings.Fields("allOf anyOf oneOf prefixItems")
	holdsByName  = strings.Fields("properties patternProperties dependentSchemas")
	// organising keywords say nothing about a value, once every $ref is resolved.
	organising = strings.Fields("$schema $id $comment $anchor $defs definitions")
	// sameIn30 keywords mean in OpenAPI 3.0 what they mean in JSON Schema.
	sameIn30 = strings.Fields(`title description format default example nullable readOnly writeOnly deprecated
		multipleOf minimum maximum minLength maxLength pattern minItems maxItems uniqueItems minProperties maxProperties
		properties additionalProperties not allOf anyOf oneOf discriminator externalDocs xml`)
)

// mostInlined bounds the schemas that $ref may bring into one argument, which could otherwise double at each step.
const mostInlined = 1000

// schemaWriter makes the schema of one argument fit an OpenAPI description.
type schemaWriter struct {
	// root is the tool's input_schema, which each $ref points into.
	root *model.Value
	// as30 asks for OpenAPI 3.0, which has only a part of JSON Schema.
	as30 bool
	lose func(what string)

	open    []string // the $refs that are being resolved
	inlined int
}

func emptySchema() *model.Value { return &model.Value{Kind: frontmatter.Map} }

func (w *schemaWriter) write(schema *model.Value) *model.Value {
	if !schema.IsMap() {
		if schema.String() == "false" {
			return emptySchema().With(emptySchema(), "not")
		}
		return emptySchema()
	}
	if len(w.open) > 0 {
		w.inlined++
	}
	out := emptySchema()
	for _, field := range schema.Fields {
		if field.Key != "$ref" && !slices.Contains(organising, field.Key) {
			out.Fields = append(out.Fields, model.Field{Key: field.Key, Value: w.writeWithin(field)})
		}
	}
	if ref := schema.Get("$ref"); ref != nil {
		out = overlaid(w.resolve(ref.String()), out)
	}
	if w.as30 {
		return w.downgrade(out)
	}
	return out
}

// writeWithin writes the schemas that a keyword holds.
func (w *schemaWriter) writeWithin(field model.Field) *model.Value {
	value := field.Value
	switch {
	case slices.Contains(holdsByName, field.Key):
		out := emptySchema()
		for _, named := range value.Pairs() {
			out.Fields = append(out.Fields, model.Field{Key: named.Key, Value: w.write(named.Value)})
		}
		return out
	case slices.Contains(holdsSchemas, field.Key) || field.Key == "items" && value.IsList():
		out := &model.Value{Kind: frontmatter.List}
		for _, item := range value.List() {
			out.Items = append(out.Items, w.write(item))
		}
		return out
	case field.Key == "additionalProperties" && !value.IsMap():
		return value
	case slices.Contains(holdsSchema, field.Key):
		return w.write(value)
	}
	return value
}

// resolve returns what a $ref points at, since the description has no copy of the schema around the argument.
func (w *schemaWriter) resolve(ref string) *model.Value {
	pointer, local := strings.CutPrefix(ref, "#/")
	pointer, _ = url.PathUnescape(pointer) // A pointer that cannot be read points at nothing.
	target := w.root
	for step := range strings.SplitSeq(pointer, "/") {
		if n, err := strconv.Atoi(step); err == nil && target.IsList() && n >= 0 && n < len(target.Items) {
			target = target.Items[n]
		} else {
			target = target.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		}
	}
	if !local || target == nil || slices.Contains(w.open, ref) || w.inlined > mostInlined {
		w.lose("the $ref " + ref)
		return emptySchema()
	}
	w.open = append(w.open, ref)
	defer func() { w.open = w.open[:len(w.open)-1] }()
	return w.write(target)
}

// overlaid returns the keywords of both schemas. Those of top win.
func overlaid(base, top *model.Value) *model.Value {
	for _, field := range top.Fields {
		base = base.With(field.Value, field.Key)
	}
	return base
}

// downgrade rewrites the keywords of one schema for OpenAPI 3.0. The schemas within it are done already.
func (w *schemaWriter) downgrade(schema *model.Value) *model.Value {
	schema = withoutNullChoice(schema)
	out := emptySchema()
	set := func(key string, value *model.Value) { out = out.With(value, key) }
	for _, field := range schema.Fields {
		switch key, value := field.Key, field.Value; {
		case slices.Contains(sameIn30, key) || strings.HasPrefix(key, "x-"):
			out.Fields = append(out.Fields, field)
		case key == "type" || key == "exclusiveMinimum" || key == "exclusiveMaximum":
			// These depend on other keywords, and are written below.
		case key == "const":
			set("enum", &model.Value{Kind: frontmatter.List, Items: []*model.Value{value}})
		case key == "examples" && len(value.List()) > 0:
			if schema.Get("example") == nil {
				set("example", value.List()[0])
			}
		case (key == "enum" || key == "required") && value.IsList():
			if len(value.Items) > 0 && out.Get(key) == nil {
				set(key, value)
			}
		case key == "items" && value.IsMap():
			set(key, value)
		default:
			w.lose("the keyword " + key)
		}
	}
	out = exclusiveAsFlag(schema, out, "exclusiveMinimum", "minimum", 1)
	out = exclusiveAsFlag(schema, out, "exclusiveMaximum", "maximum", -1)
	return w.withOneType(schema, out)
}

// withoutNullChoice writes a choice between one schema and null as that schema, nullable.
func withoutNullChoice(schema *model.Value) *model.Value {
	for _, key := range []string{"anyOf", "oneOf"} {
		choices := schema.Get(key).List()
		others := slices.DeleteFunc(slices.Clone(choices), isOnlyNull)
		if len(choices) == 2 && len(others) == 1 {
			return overlaid(others[0], schema.With(nil, key)).With(frontmatter.From(true), "nullable")
		}
	}
	return schema
}

// isOnlyNull recognises what withOneType makes of the type null.
func isOnlyNull(schema *model.Value) bool {
	values := schema.Get("enum").List()
	return len(values) == 1 && values[0].IsNull()
}

// exclusiveAsFlag writes an exclusive bound as OpenAPI 3.0 does: as the bound, and a flag beside it.
// The sign is 1 if a greater bound is the stricter one.
func exclusiveAsFlag(schema, out *model.Value, flag, bound string, sign float64) *model.Value {
	written := schema.Get(flag)
	exclusive, err := strconv.ParseFloat(written.String(), 64)
	if err != nil {
		return out.With(written, flag) // The keyword is absent, or is a flag already.
	}
	inclusive, err := strconv.ParseFloat(schema.Get(bound).String(), 64)
	if err == nil && sign*inclusive > sign*exclusive {
		return out
	}
	return out.With(written, bound).With(frontmatter.From(true), flag)
}

func (w *schemaWriter) withOneType(schema, out *model.Value) *model.Value {
	types, nullable := typesOf(schema)
	if nullable {
		out = out.With(frontmatter.From(true), "nullable")
	}
	if len(types) == 0 {
		if nullable {
			out = out.With(frontmatter.From([]*model.Value{nil}), "enum")
		}
		return out
	}
	if len(types) > 1 {
		w.lose("every type but " + types[0])
	}
	if types[0] == "array" && out.Get("items") == nil {
		out = out.With(emptySchema(), "items")
	}
	return overlaid(emptySchema().With(frontmatter.From(types[0]), "type"), out)
}

// typesOf returns the types of a schema other than null, and whether null is among them.
func typesOf(schema *model.Value) (types []string, nullable bool) {
	written := schema.Get("type").List()
	hasNumber := slices.Contains(schema.Get("type").Strings(), "number")
	for _, item := range written {
		switch name := item.String(); {
		case item.IsNull() || name == "null":
			nullable = true
		case name != "integer" || !hasNumber:
			types = append(types, name)
		}
	}
	// In YAML, type: null is no text.
	return types, nullable || schema.Get("type") != nil && len(written) == 0
}
