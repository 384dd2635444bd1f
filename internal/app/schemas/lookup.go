package schemas

import (
	"maps"
	"slices"
)

// Place is what a schema says about the value at a path of keys.
type Place struct {
	Description string
	// Keys may stand below it, and Values are its choices, if it has a list of them.
	Keys, Values []string
}

// At follows a path of keys through a schema. A list is entered without a key.
func At(schema *Schema, path ...string) Place {
	forms := formsOf(schema)
	for _, key := range path {
		var inner []*Schema
		for _, form := range forms {
			if property := form.Properties[key]; property != nil {
				inner = append(inner, formsOf(property)...)
			} else {
				inner = append(inner, formsOf(form.AdditionalProperties)...)
			}
		}
		forms = inner
	}
	var place Place
	for _, form := range forms {
		place.add(form)
	}
	return place
}

// formsOf returns a schema, its alternatives, and those of the items of its lists.
func formsOf(schema *Schema) []*Schema {
	if schema == nil {
		return nil
	}
	forms := append([]*Schema{schema}, formsOf(schema.Items)...)
	for _, alternative := range schema.AnyOf {
		forms = append(forms, formsOf(alternative)...)
	}
	return forms
}

func (p *Place) add(form *Schema) {
	if p.Description == "" {
		p.Description = form.Description
	}
	if form.PropertyOrder != nil {
		p.Keys = append(p.Keys, form.PropertyOrder...)
	} else {
		p.Keys = append(p.Keys, slices.Sorted(maps.Keys(form.Properties))...)
	}
	for _, choice := range form.Enum {
		if text, isText := choice.(string); isText && !slices.Contains(p.Values, text) {
			p.Values = append(p.Values, text)
		}
	}
}
