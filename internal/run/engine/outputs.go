package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/structure"
	"skillbench/internal/format/template"
	"skillbench/model"
)

var fenced = regexp.MustCompile("(?s)```(?:json)?[ \t]*\r?\n(.*)\n\\s*```")

// jsonIn returns a reply's JSON, which models like to put in a fence.
func jsonIn(reply string) string {
	if match := fenced.FindStringSubmatch(reply); match != nil && !json.Valid([]byte(reply)) {
		return match[1]
	}
	return reply
}

func objectIn(reply string) (object template.Scope) {
	if json.Unmarshal([]byte(jsonIn(reply)), &object) != nil {
		return nil
	}
	return object
}

// declaredIn checks a reply against a skill's outputs. It returns them, and the keys of those that are objects.
func declaredIn(reply string, outputs []model.Output) (template.Scope, error) {
	object, found := objectIn(reply), template.Scope{}
	if len(outputs) == 1 && len(outputs[0].Properties) > 0 && object != nil && object[outputs[0].Name] == nil {
		object = template.Scope{outputs[0].Name: encode.JSON(object)} // The one object lacks its wrapper.
	}
	if object == nil && len(outputs) > 0 {
		return nil, errors.New("the reply is not the JSON object that its declared outputs ask for")
	}
	var faults []string
	for _, out := range outputs {
		value := object[out.Name]
		if value == nil || string(value) == "null" {
			if out.Required {
				faults = append(faults, out.Name+" is missing")
			}
			continue
		}
		if !fits(value, out) {
			faults = append(faults, fmt.Sprintf("%s is not a valid %s", out.Name, out.Type))
		}
		inner := objectIn(string(value))
		for _, key := range out.Properties {
			if inner[key] == nil {
				faults = append(faults, out.Name+"."+key+" is missing")
			}
		}
		maps.Copy(found, inner)
	}
	for _, out := range outputs {
		if value := object[out.Name]; value != nil {
			found[out.Name] = value
		}
	}
	if faults != nil {
		return nil, errors.New("the reply does not fit the skill's declared outputs: " + strings.Join(faults, "; "))
	}
	return found, nil
}

// fits reports whether a value has the type of an output.
func fits(value json.RawMessage, out model.Output) bool {
	if out.Format == "json" || out.Type == model.FileInput {
		return true
	}
	isText := value[0] == '"'
	wantsText := !slices.Contains(typedInputs, out.Type)
	_, err := out.Check(template.Plain(value))
	return err == nil && isText == wantsText
}

// checkOutput holds the output to what the skill declares, and gives its values to the templates.
func (t *turn) checkOutput(spec *runspec.Spec) error {
	outputs, reply := spec.Outputs, t.output
	wantsOneText := len(outputs) == 1 && outputs[0].Type == model.StringInput
	if t.summary.Model == "" && wantsOneText && objectIn(reply)[outputs[0].Name] == nil {
		reply = string(encode.JSON(map[string]string{outputs[0].Name: reply})) // Code was not asked for JSON.
	}
	found, err := declaredIn(reply, outputs)
	if err != nil {
		return err
	}
	// A reply cannot stand in for an input, or for anything else that a template already names.
	for _, values := range []template.Scope{found, objectIn(reply)} {
		for name, value := range values {
			isDeclared := slices.ContainsFunc(outputs, func(o model.Output) bool { return o.Name == name })
			if t.scope[name] == nil || isDeclared {
				t.scope[name] = value
			}
		}
	}
	t.scope["outputs"] = encode.JSON(found)
	return checkContract(t.output, spec.Contract)
}

var numbering = regexp.MustCompile(`^[\d.)\s]+`)

func checkContract(reply string, contract runspec.Contract) error {
	if contract.IsJSON && !json.Valid([]byte(jsonIn(reply))) {
		return errors.New("the reply is not JSON, as its output contract says it must be")
	}
	if len(contract.Sections) == 0 {
		return nil
	}
	plain := func(title string) string {
		return strings.ToLower(numbering.ReplaceAllString(strings.Trim(title, "*_: "), ""))
	}
	keys, headings := objectIn(reply), structure.Headings(reply)
	missing := slices.DeleteFunc(slices.Clone(contract.Sections), func(section string) bool {
		if contract.IsJSON {
			return keys[section] != nil
		}
		return slices.ContainsFunc(headings, func(title string) bool { return plain(title) == plain(section) })
	})
	if len(missing) > 0 {
		return fmt.Errorf("the reply lacks sections that its output contract requires: %s", strings.Join(missing, ", "))
	}
	return nil
}
