package survey

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

// Inspect reads data as the agent would if a file at path lay in one of its folders.
func (p *Profile) Inspect(env Env, path string, data []byte) *Copy {
	c := &Copy{Path: path, Real: path}
	v := &View{Profile: p, Env: env}
	v.inspect(c, data)
	return c
}

// longestQuote bounds the characters that a note quotes from a file.
const longestQuote = 61

// inspect parses a file, and notes where the agent departs from what the author meant.
func (v *View) inspect(c *Copy, data []byte) {
	text := string(data)
	meant := v.shared.meant(c.Path, data)
	if c.Path == meant.Path && c.Real == c.Path {
		c.Path, c.Real = meant.Path, meant.Path // Each agent would keep the same long text.
	}
	c.files, c.planned = v.Env.Files, v.Env.Planned
	c.Size = len(data)
	c.Domain = meant.SIP.Domain
	c.reading = &reading{shared: v.shared, meant: meant}
	v.Profile.Steps.Parse(c, text)
	c.reading = nil
	c.Name = detached(c.Name, meant.Name)
	c.Description = detached(c.Description, meant.Description)
	if c.IsDropped() {
		c.Name = meant.OwnName()
		return
	}
	isDescribedByItsBody := c.Origin.Kind == Command && meant.Description == "" // That is usual for a command.
	if c.Description != meant.Description && !isDescribedByItsBody {
		if read := words.OneLine(c.Description); read != words.OneLine(meant.Description) && read != "" {
			line := LineOf(meant.Fields, "description")
			c.Notef(Altered, line, "reads the description as %q", words.Excerpt(read, longestQuote))
		}
	}
	if wanted, _ := meant.Fields.Get(ManualKey).Bool(); wanted && !c.Manual {
		verb := "ignores"
		if c.Fields.Get(ManualKey) == nil {
			verb = "loses"
		}
		line := LineOf(meant.Fields, ManualKey)
		c.Notef(Altered, line, "%s `%s` here, so the model is offered the skill", verb, ManualKey)
	}
	if v.shared == nil || !v.shared.skims {
		v.noteInvocation(c, text, meant)
	}
}

// detached returns a text that shares no memory with a file. Most equal skillbench's own reading, which serves then.
func detached(text, ours string) string {
	if text == ours {
		return ours
	}
	return strings.Clone(text)
}

func mayBeReplaced(text string) bool {
	for piece := range strings.SplitSeq(text, "$") {
		if piece != "" && piece[0] >= '0' && piece[0] <= '9' {
			return true
		}
	}
	return false
}

func mayRunCommands(text string) bool {
	return strings.Contains(text, "!`") || strings.Contains(text, "```!")
}

func mayBeCut(text string) bool {
	return len(text) > toolOutputBytes/2 || strings.Count(text, "\n") > toolOutputLines/2
}

// change is a kind of thing that an invocation does to a skill's text. Each is noted once.
type change int

const (
	keepsText change = iota
	cutsText
	runsCommand
	replacesNumber
)

var numbered = work.LazyRegexp(`^\$\d+$`)

// noteInvocation tries the skill, so that these notes cannot differ from what render shows.
// It makes only the calls that may change this text.
func (v *View) noteInvocation(c *Copy, text string, meant *model.Skill) {
	hasStrayNumber := mayBeReplaced(text) && !takesArguments(meant, text)
	var calls []Call
	if hasStrayNumber || mayRunCommands(text) {
		calls = []Call{{}, {Args: "a b c"}}
	}
	_, restrictsUser := c.Fields.Get("user-invocable").Bool()
	if mayBeCut(text) || calls != nil && restrictsUser {
		calls = append(calls, Call{ByModel: true})
	}
	var noted []change
	for _, call := range calls {
		invocation, _ := v.Profile.Steps.Invoke(v, c, text, call) // A refused call sends nothing.
		for _, part := range invocation.Parts {
			for _, s := range part.Text {
				kind := changeIn(s)
				isWorthNote := kind != keepsText && (kind != replacesNumber || hasStrayNumber)
				if isWorthNote && !slices.Contains(noted, kind) {
					noted = append(noted, kind)
					c.Notes = append(c.Notes, noteOf(kind, s, call))
				}
			}
		}
	}
}

func takesArguments(meant *model.Skill, text string) bool {
	return meant.Fields.Get("argument-hint") != nil ||
		meant.Fields.Get("arguments") != nil ||
		strings.Contains(text, "$ARGUMENTS")
}

func changeIn(s preview.Segment) change {
	switch {
	case s.Origin == preview.Cut:
		return cutsText
	case s.Origin == preview.Placeholder && strings.Contains(s.Was, "!"):
		return runsCommand
	case s.Was != "" && numbered().MatchString(s.Was):
		return replacesNumber
	}
	return keepsText
}

func noteOf(kind change, s preview.Segment, call Call) Note {
	note := Note{State: Altered, Line: s.Line}
	switch {
	case kind == cutsText:
		note.State = Cut
		note.Text = "cuts the text here when the model loads it, and " + s.Was
	case kind == runsCommand:
		note.Text = "runs a command when the skill is invoked: " + words.Excerpt(s.Was, longestQuote)
	case call.Args == "" && s.Text == "":
		note.Text = fmt.Sprintf("turns `%s` into nothing, or into an argument", s.Was)
	default:
		note.Text = fmt.Sprintf("replaces `%s` with an argument", s.Was)
	}
	return note
}
