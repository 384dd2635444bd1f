package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/words"
	"skillbench/internal/format/template"
	"skillbench/model"
)

const postKeys = "template message text goal target room channel to steps"

// actionKeys are those that each type of action reads, besides commonKeys.
var actionKeys = map[string]string{
	"execute": "command cmd run args script timeout", "http": "url endpoint method headers body auth timeout", "export": "path file content template",
	"message": postKeys, "notify": postKeys, "summon": postKeys, "compose": "pattern mode skills ifTrue if_true then ifFalse if_false else",
}

const (
	commonKeys = "type config condition if when id as name description"
	stepKeys   = "step name id tool input condition if when description"
)

// checkKeys refuses what looks like a slip, since a lost condition or limit would let more happen. Other keys get a warning.
func (p *preparation) checkKeys(skill *model.Skill, fields *model.Value, known ...string) {
	names := strings.Fields(strings.Join(known, " "))
	for _, field := range slices.Concat(fields.Pairs(), fields.Get("config").Pairs()) {
		if slices.Contains(names, field.Key) || p.doubted[doubtedLine{path: skill.Path, line: field.Line}] {
			continue
		}
		if hint := words.Hint(field.Key, names); hint != "" && len(field.Key) > 3 {
			p.refuse(skill, fmt.Errorf("line %d: the key %s is not known%s", field.Line, field.Key, hint))
		} else {
			p.warn("%s: line %d: the key %s is not acted on", skill.Name, field.Line, field.Key)
		}
	}
}

// fillValue fills in each text of a value, whose shape stays.
func fillValue(scope template.Scope, value *model.Value) (json.RawMessage, error) {
	var first error
	fill := func(inner *model.Value) json.RawMessage {
		filled, err := fillValue(scope, inner)
		first = cmp.Or(first, err)
		return filled
	}
	switch {
	case value.IsString():
		return scope.Value(value.Text)
	case value.IsList():
		items := []json.RawMessage{}
		for _, item := range value.Items {
			items = append(items, fill(item))
		}
		return encode.JSON(items), first
	case value.IsMap():
		object := template.Scope{}
		for _, field := range value.Pairs() {
			object[field.Key] = fill(field.Value)
		}
		return encode.JSON(object), first
	}
	return value.MarshalJSON()
}

func checkTemplates(value *model.Value) error {
	if value == nil {
		return nil
	}
	err := template.Check(value.Text)
	if err != nil {
		return fmt.Errorf("line %d: %w", value.Line, err)
	}
	for _, item := range value.Items {
		err = cmp.Or(err, checkTemplates(item))
	}
	for _, field := range value.Pairs() {
		err = cmp.Or(err, checkTemplates(field.Value))
	}
	return err
}
