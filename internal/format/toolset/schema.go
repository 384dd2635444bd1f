package toolset

import (
	"encoding/json"
	"fmt"
	"slices"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// objectSchema returns a tool's declared schema as model APIs take one: of the type object, and with properties.
// A schema of another type becomes that of the one argument, input.
func objectSchema(declared *model.Value) json.RawMessage {
	if !declared.IsMap() {
		return json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}}}`)
	}
	written, _ := declared.MarshalJSON() // every value has a JSON form
	if types := declared.Get("type").Strings(); len(types) > 0 && !slices.Contains(types, "object") {
		return fmt.Appendf(nil, `{"type":"object","properties":{"input":%s},"required":["input"]}`, written)
	}
	schema := &model.Value{Kind: frontmatter.Map, Fields: slices.Clone(declared.Fields)}
	remove := func(key string) {
		schema.Fields = slices.DeleteFunc(schema.Fields, func(f frontmatter.Field) bool { return f.Key == key })
	}
	if declared.Get("type").String() != "object" {
		remove("type")
		isObject := frontmatter.Field{Key: "type", Value: frontmatter.From("object")}
		schema.Fields = slices.Insert(schema.Fields, 0, isObject)
	}
	if !declared.Get("properties").IsMap() {
		remove("properties")
		noProperties := frontmatter.Field{Key: "properties", Value: &model.Value{Kind: frontmatter.Map}}
		schema.Fields = append(schema.Fields, noProperties)
	}
	written, _ = schema.MarshalJSON()
	return written
}
