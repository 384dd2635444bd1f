package survey

import (
	"fmt"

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
	if fresh.IsDropped() {
		return Invocation{}, fmt.Errorf("%s %s", v.Profile.Name, fresh.Reason())
	}
	current := *c
	current.Fields = fresh.Fields
	current.BodyOffset = fresh.BodyOffset
	call.Name = name
	return v.Profile.Steps.Invoke(v, &current, string(data), call)
}

// Try is View.Invoke for a file that holds data, wherever the file lies.
func (p *Profile) Try(env Env, path string, data []byte, call Call) (*Copy, Invocation, error) {
	c := p.Inspect(env, path, data)
	if c.IsDropped() {
		return c, Invocation{}, fmt.Errorf("%s %s", p.Name, c.Reason())
	}
	invocation, err := p.Steps.Invoke(&View{Profile: p, Env: env}, c, string(data), call)
	return c, invocation, err
}
