// Package preview is the only place where skillbench's model-facing text is
// made. Text comes as segments that know their origin; joined, they are byte
// for byte what is sent.
package preview

import (
	"cmp"
	"fmt"
	"strings"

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

// Origin says where a Segment's text comes from.
type Origin string

// The origins of text.
const (
	// FromFile is text of a skill's file, at the segment's Path and Line.
	FromFile Origin = "file"
	// Generated is text that skillbench writes.
	Generated Origin = "generated"
	// FromUser is an argument or input.
	FromUser Origin = "user"
	// Placeholder stands for text that only a run has. It is not sent as shown.
	Placeholder Origin = "placeholder"
	// Cut marks where text was left out. It has no Text of its own.
	Cut Origin = "cut"
)

// Segment is a run of text with one origin.
type Segment struct {
	Text   string `json:"text"`
	Origin Origin `json:"origin"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	// Was is the text that this replaced, or for Cut says how much is missing.
	Was string `json:"was,omitempty"`
	// Size is how many bytes a Placeholder stands for, if that is known.
	Size int `json:"size,omitempty"`
}

// Text is model-facing text.
type Text []Segment

// String returns the exact text.
func (t Text) String() string {
	var out strings.Builder
	for _, segment := range t {
		out.WriteString(segment.Text)
	}
	return out.String()
}

func generated(text string) Segment { return Segment{Text: text, Origin: Generated} }
