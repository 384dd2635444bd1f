package runspec

import (
	"cmp"
	"encoding/json"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// Shape is a value of any form whose texts are templates. The zero Shape is absent, and fills in as null.
type Shape struct{ value *model.Value }

// IsObject reports whether the shape names its parts, or is absent.
func (s Shape) IsObject() bool { return s.value == nil || s.value.IsMap() }

// String returns the shape as JSON, with its placeholders as they are written.
func (s Shape) String() string {
	written, _ := s.value.MarshalJSON() // every value has a JSON form
	return string(written)
}

// Fill fills in each text. A placeholder that fails stays as it is written, and the first failure is returned.
func (s Shape) Fill(scope template.Scope) (json.RawMessage, error) {
	var first error
	fill := func(inner *model.Value) json.RawMessage {
		filled, err := Shape{value: inner}.Fill(scope)
		first = cmp.Or(first, err)
		return filled
	}
	switch {
	case s.value.IsString():
		return scope.Value(s.value.Text)
	case s.value.IsList():
		items := []json.RawMessage{}
		for _, item := range s.value.Items {
			items = append(items, fill(item))
		}
		return encode.JSON(items), first
	case s.value.IsMap():
		object := template.Scope{}
		for _, field := range s.value.Pairs() {
			object[field.Key] = fill(field.Value)
		}
		return encode.JSON(object), first
	}
	return s.value.MarshalJSON()
}

// checkTemplates notes the first placeholder in the values that could never be evaluated, and reports whether all can.
func (p *Problems) checkTemplates(values ...*model.Value) bool {
	for _, value := range values {
		if value == nil {
			continue
		}
		if err := template.Check(value.Text); err != nil {
			p.cite(value, err.Error())
			return false
		}
		if !p.checkTemplates(value.Items...) {
			return false
		}
		for _, field := range value.Pairs() {
			if !p.checkTemplates(field.Value) {
				return false
			}
		}
	}
	return true
}

func (p *Problems) checkCondition(task *model.Value, condition string) {
	if condition == "" {
		return
	}
	if err := template.CheckCondition(condition); err != nil {
		p.add(option(task, conditionKeys...), err.Error())
	}
}
