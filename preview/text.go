// Package preview is the only place where skillbench's model-facing text is
// made. Text comes as segments that know their origin; joined, they are byte
// for byte what is sent.
package preview

import "strings"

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
