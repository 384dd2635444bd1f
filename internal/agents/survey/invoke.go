package survey

import (
	"fmt"
	"slices"

	"skillbench/internal/base/work"
	"skillbench/preview"
)

// Call is how a skill is invoked.
type Call struct {
	Args string
	// ByModel is set if the model loads the skill, and not the user by typing it.
	ByModel bool
	// Name is what the skill was called, which may be an alias or a path. View.Invoke sets it.
	Name string
}

var (
	argument  = work.LazyRegexp(`(?:"[^"]*"|'[^']*'|[^\s])+`)
	quotedRun = work.LazyRegexp(`"([^"]*)"|'([^']*)'`)
)

// Words splits the arguments at spaces outside quotes, and takes the quotes off.
func (c Call) Words() []string {
	words := argument().FindAllString(c.Args, -1)
	for i, word := range words {
		words[i] = quotedRun().ReplaceAllString(word, "$1$2")
	}
	return words
}

// Part is a message, or a block of one.
type Part struct {
	Role string
	Text preview.Text
}

// UserPart returns a part that is sent as the user's.
func UserPart(text ...preview.Segment) Part { return Part{Role: "user", Text: text} }

// ToolPart returns a part that is sent as a tool's result.
func ToolPart(text ...preview.Segment) Part { return Part{Role: "tool", Text: text} }

// Invocation is what an agent sends for a Call.
type Invocation struct {
	Parts []Part
	Notes []string
}

// Sends returns an invocation of some parts.
func Sends(parts ...Part) Invocation { return Invocation{Parts: parts} }

// WithNote returns the invocation with a remark for the user.
func (i Invocation) WithNote(note string) Invocation {
	i.Notes = append(i.Notes, note)
	return i
}

// Longest returns the text of the largest part, which is the one with the skill.
func (i Invocation) Longest() (text string) {
	for _, part := range i.Parts {
		if whole := part.Text.String(); len(whole) > len(text) {
			text = whole
		}
	}
	return text
}

// Invoke returns what the agent sends when a loaded copy is called by a name that Find accepts.
func (v *View) Invoke(c *Copy, name string, call Call) (Invocation, error) {
	data, err := c.read(v.Env.Files)
	if err != nil {
		return Invocation{}, err
	}
	// The file may have changed since the view was loaded.
	fresh := v.Profile.Inspect(v.Env, c.Path, data)
	call.Name = name
	return v.invokeWith(c, fresh, data, call)
}

// invokeWith invokes a copy with other text. Fresh is what the agent reads in that text.
func (v *View) invokeWith(c, fresh *Copy, data []byte, call Call) (Invocation, error) {
	if fresh.IsDropped() {
		return Invocation{}, fmt.Errorf("%s %s", v.Profile.Name, fresh.Reason())
	}
	if call.ByModel && c.BarredBy != "" {
		return Invocation{}, fmt.Errorf("%s refuses the skill to the model, because of %s", v.Profile.Name, c.BarredBy)
	}
	current := *c
	current.Fields = fresh.Fields
	current.BodyOffset = fresh.BodyOffset
	return v.Profile.Steps.Invoke(v, &current, string(data), call)
}

// Try is View.Invoke for a file that holds data, such as an unsaved buffer. It also returns what the agent reads in
// that data. A file that the agent does not load is tried as if it lay in one of the agent's folders.
func (s *Survey) Try(p *Profile, path string, data []byte, call Call) (*Copy, Invocation, error) {
	column := slices.IndexFunc(s.Views, func(v *View) bool { return v.Profile == p })
	fresh := p.Inspect(s.Env, path, data)
	placed := *fresh
	if row, found := s.RowOf(path); found && row.Cells[column] != nil && !row.Cells[column].IsDropped() {
		placed = *row.Cells[column]
		placed.Manual, placed.Description = fresh.Manual, fresh.Description
		if placed.Plugin == nil && placed.Origin.Kind == Skill {
			placed.Name = fresh.Name // The name of any other copy comes from its place.
		}
	}
	invocation, err := s.Views[column].invokeWith(&placed, fresh, data, call)
	return fresh, invocation, err
}
