package evalfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"skillbench/internal/base/work"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tailscale/hujson"
)

var fencedCode = work.LazyRegexp("(?s)```[A-Za-z]*[ \t]*\r?\n(.*?)```")

// checkSchema validates the output, or if that is not JSON its first code block that is.
func checkSchema(source, output string) (passed bool, evidence string, err error) {
	schema, err := compileSchema(source)
	if err != nil {
		return false, "", fmt.Errorf("the JSON Schema cannot be used: %w", err)
	}
	candidates := []string{output}
	for _, block := range fencedCode().FindAllStringSubmatch(output, -1) {
		candidates = append(candidates, block[1])
	}
	for _, candidate := range candidates {
		var instance any
		if json.Unmarshal([]byte(candidate), &instance) != nil {
			continue
		}
		if misfit := schema.Validate(instance); misfit != nil {
			return false, misfit.Error(), nil //nolint:nilerr // the output fails, and the check itself works
		}
		return true, "the output fits the schema", nil
	}
	return false, "the output is not JSON, and has no code block of JSON", nil
}

func compileSchema(source string) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(source), &schema); err != nil {
		return nil, fmt.Errorf("write it as a JSON object (%w)", err)
	}
	root, _ := hujson.Parse([]byte(source)) // it is valid JSON
	refs := references{root: &root, isOpen: map[*hujson.Value]bool{}}
	for value := range root.All() {
		if err := refs.follow(value); err != nil {
			return nil, err
		}
	}
	// The library knows two drafts, and would fail every output under the name of another.
	if strings.Contains(schema.Schema, "/draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	return schema.Resolve(nil)
}

// references looks for a $ref that leads back to itself on the same value, on which the validator would never end.
type references struct {
	root *hujson.Value
	// isOpen is true for a schema that is being followed, and false for one that is done.
	isOpen map[*hujson.Value]bool
}

func (r references) follow(schema *hujson.Value) error {
	if isOpen, isSeen := r.isOpen[schema]; isOpen {
		return errors.New("a $ref leads back to itself")
	} else if isSeen {
		return nil
	}
	r.isOpen[schema] = true
	members := membersOf(schema)
	for i := range members {
		next, err := r.appliedBy(schema, &members[i])
		for _, applied := range next {
			if err == nil {
				err = r.follow(applied)
			}
		}
		if err != nil {
			return err
		}
	}
	r.isOpen[schema] = false
	return nil
}

// appliedBy returns the schemas that a keyword applies to the same value as its own schema.
func (r references) appliedBy(schema *hujson.Value, keyword *hujson.ObjectMember) ([]*hujson.Value, error) {
	text, isText := textOf(&keyword.Value)
	switch key := keyOf(*keyword); {
	case key == "$id" && isText && schema != r.root:
		return nil, errors.New("only the top of the schema may have an $id")
	case (key == "$ref" || key == "$dynamicref") && isText:
		pointer, isLocal := strings.CutPrefix(text, "#")
		pointer, _ = url.PathUnescape(pointer)
		if target := r.root.Find(pointer); isLocal && target != nil {
			return []*hujson.Value{target}, nil
		}
		return nil, fmt.Errorf("the $ref %q is not a path within the schema, such as #/$defs/name", text)
	case key == "dependentschemas" || key == "dependencies":
		var applied []*hujson.Value
		members := membersOf(&keyword.Value)
		for i := range members {
			applied = append(applied, &members[i].Value)
		}
		return applied, nil
	case strings.HasSuffix(key, "of") || key == "not" || key == "if" || key == "then" || key == "else":
		return itemsOf(&keyword.Value), nil
	}
	return nil, nil
}
