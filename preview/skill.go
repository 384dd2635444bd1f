package preview

import (
	"cmp"
	"fmt"

	"skillbench/model"
)

// Form is one of the two ways that a skill is put before a model.
type Form string

// The forms. Neither ends in an added newline.
const (
	// SystemForm is "[Skill: NAME]\nDESCRIPTION\n\nBODY", or BodyForm without a description.
	SystemForm Form = "system"
	// BodyForm is "[Skill: NAME]\nBODY".
	BodyForm Form = "body"
)

func header(skill *model.Skill) Segment { return generated("[Skill: " + skill.Name + "]\n") }

// Skill returns a skill's text in the given form. Inputs, which may be nil, has values for its declared inputs.
// If a guardrail withholds the text, it comes with a *GuardError: it may then be shown, but not sent.
func Skill(skill *model.Skill, form Form, inputs map[string]string) (Text, error) {
	if form != SystemForm && form != BodyForm {
		return nil, fmt.Errorf("%q is not a form; use system or body", form)
	}
	skill, err := skill.Load()
	if err != nil {
		return nil, err
	}
	contents, err := skill.Contents()
	if err != nil {
		return nil, err
	}
	text := Text{header(skill)}
	if form == SystemForm && skill.Description != "" {
		description := Segment{Text: skill.Description, Origin: FromFile, Path: skill.Path, Line: 1}
		if field := skill.Field("description"); field != nil {
			description.Line = field.Line
		}
		text = append(text, description, generated("\n\n"))
	}
	body := Segment{Text: contents.Body, Origin: FromFile, Path: skill.Path, Line: contents.BodyLine}
	filled := fill(body, skill.Inputs(), inputs)
	return append(text, filled...), cmp.Or(GuardDescription(skill), guard(skill, BodyPrompt, "the body", filled))
}
