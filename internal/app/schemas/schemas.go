// Package schemas makes the JSON Schemas of the manifest and of the user's settings from their Go types.
package schemas

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"skillbench/internal/base/manifestfile"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
	"skillbench/model"
)

// Schema is a JSON Schema. Those that this package returns are shared, and must not be changed.
type Schema = jsonschema.Schema

// dialect is the draft that the most editors understand.
const dialect = "http://json-schema.org/draft-07/schema#"

// ByName holds each schema under the name by which the command schema prints it.
var ByName = map[string]func() *Schema{"manifest": Manifest, "settings": Settings}

// Manifest returns the schema of skillbench.yaml.
var Manifest = sync.OnceValue(func() *Schema {
	schema := schemaOf[manifestfile.Manifest](manifestShapes())
	schema.Schema, schema.Title = dialect, "skillbench.yaml"
	schema.Description = "Names the layers of skills, and holds a project's settings for skillbench."
	allowOtherKeys(schema)
	allowOtherKeys(schema.Properties["extensions"])
	return schema
})

// Settings returns the schema of the user's settings.yaml.
var Settings = sync.OnceValue(func() *Schema {
	schema := schemaOf[settings.Settings](nil)
	schema.Schema, schema.Title = dialect, "settings.yaml of skillbench"
	schema.Description = "The user's own choices for runs. No checkout can set them."
	schema.Properties["runtime"].Enum = oneOf(slices.Concat(llm.Names(), runspec.CodeRuntimes)).Enum
	schema.Properties["trust"].Enum = oneOf(runspec.Levels()).Enum
	return schema
})

// JSON returns a schema as the text of its file.
func JSON(schema *Schema) string {
	data, _ := json.MarshalIndent(schema, "", "  ") // A test writes each schema.
	return string(data) + "\n"
}

// shapes gives the schemas of the types that reflection cannot describe.
type shapes = map[reflect.Type]*Schema

func schemaOf[File any](given shapes) *Schema {
	schema, err := jsonschema.For[File](&jsonschema.ForOptions{TypeSchemas: given})
	if err != nil {
		panic(fmt.Sprintf("a type has no JSON Schema: %v", err))
	}
	makeOptional(schema)
	return schema
}

// makeOptional lets every key be left out and every section be left empty, as the readers do.
func makeOptional(schema *Schema) {
	if schema == nil {
		return
	}
	schema.Required = nil
	if schema.Type == "object" {
		schema.Type, schema.Types = "", []string{"object", "null"}
	}
	for _, property := range schema.Properties {
		makeOptional(property)
	}
	makeOptional(schema.AdditionalProperties)
	makeOptional(schema.Items)
}

func manifestShapes() shapes {
	domain := func() *Schema { return oneOf(model.DomainNames()) }
	text := func() *Schema { return &Schema{Type: "string"} }
	word := func() *Schema { return &Schema{Types: []string{"string", "number", "boolean"}} }
	pack := func() *Schema { return &Schema{Types: []string{"string", "boolean"}} }
	place := func() *Schema { return oneOf(manifestfile.SearchPlaces) }
	given := shapes{
		reflect.TypeFor[manifestfile.Packs]():       oneOrList(pack),
		reflect.TypeFor[manifestfile.Texts]():       oneOrList(text),
		reflect.TypeFor[manifestfile.Words]():       oneOrList(word),
		reflect.TypeFor[manifestfile.Places]():      oneOrList(place),
		reflect.TypeFor[manifestfile.DomainName]():  domain(),
		reflect.TypeFor[manifestfile.DomainNames](): oneOrList(domain),
		reflect.TypeFor[manifestfile.Verdict]():     oneOf(manifestfile.Verdicts),
		reflect.TypeFor[manifestfile.Grades]():      grades(),
		reflect.TypeFor[manifestfile.Object]():      {Type: "object"},
	}
	declaration := schemaOf[manifestfile.Declaration](given)
	declaration.Required = []string{"domain"}
	given[reflect.TypeFor[manifestfile.Domain]()] = &Schema{AnyOf: []*Schema{domain(), declaration}}

	binding := schemaOf[manifestfile.Binding](given)
	binding.AdditionalProperties = nil
	tools := oneOrList(text)
	tools.AnyOf = append(tools.AnyOf, &Schema{Type: "object", AdditionalProperties: binding})
	given[reflect.TypeFor[manifestfile.Tools]()] = tools
	return given
}

func oneOf(choices []string) *Schema {
	schema := &Schema{}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

func oneOrList(item func() *Schema) *Schema {
	return &Schema{AnyOf: []*Schema{item(), {Types: []string{"array", "null"}, Items: item()}}}
}

func grades() *Schema {
	schema := &Schema{Type: "object", Properties: map[string]*Schema{}, AdditionalProperties: &Schema{Not: &Schema{}}}
	for _, rule := range lint.Rules() {
		grade := oneOf([]string{"off", string(model.Info), string(model.Warning), string(model.Error)})
		grade.Enum = append(grade.Enum, false) // YAML 1.1 reads off as false.
		grade.Description = rule.Reason
		schema.Properties[rule.ID] = grade
	}
	return schema
}

// allowOtherKeys lets other programs keep their keys in an object, and still refuses a slip for one of ours.
func allowOtherKeys(schema *Schema) {
	var slips []string
	for _, key := range schema.PropertyOrder {
		for i := range len(key) {
			changedOrDropped := key[:i] + ".?" + key[i+1:]
			added := key[:i] + "." + key[i:]
			slips = append(slips, changedOrDropped, added)
			if i > 0 {
				slips = append(slips, key[:i-1]+key[i:i+1]+key[i-1:i]+key[i+1:])
			}
		}
		slips = append(slips, key+".")
	}
	pattern := fmt.Sprintf("^(%s)$", strings.Join(slips, "|"))
	schema.AdditionalProperties = nil
	schema.PropertyNames = &Schema{AnyOf: []*Schema{oneOf(schema.PropertyOrder), {Not: &Schema{Pattern: pattern}}}}
}
