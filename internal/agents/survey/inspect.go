package survey

import (
	"fmt"
	"strings"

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

// inspect parses a file, and notes where the agent departs from what the author meant.
func (v *View) inspect(c *Copy, data []byte) {
	text := string(data)
	meant := v.shared.meant(c.Path, data)
	c.files = v.Env.Files
	c.Size = len(data)
	c.Domain = meant.SIP.Domain
	v.Profile.Steps.Parse(c, text)
	// What is kept must not hold on to the whole file.
	c.Name = strings.Clone(c.Name)
	c.Description = strings.Clone(c.Description)
	c.shareWith(meant)
	if c.IsDropped() {
		c.Name = meant.OwnName()
		return
	}
	if c.Description != meant.Description {
		if read := OneLine(c.Description); read != OneLine(meant.Description) && read != "" {
			c.Notef(Altered, lineOf(meant.Fields, "description"), "reads the description as %q", excerpt(read))
		}
	}
	if wanted, _ := meant.Fields.Get(ManualKey).Bool(); wanted && !c.Manual {
		verb := "ignores"
		if c.Fields.Get(ManualKey) == nil {
			verb = "loses"
		}
		line := lineOf(meant.Fields, ManualKey)
		c.Notef(Altered, line, "%s `%s` here, so the model is offered the skill", verb, ManualKey)
	}
	if mayBeReplaced(text) || mayRunCommands(text) || mayBeCut(text) {
		v.noteInvocation(c, text, meant)
	}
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
	cutsText change = iota
	runsCommand
	replacesNumber
)

var numbered = work.LazyRegexp(`^\$\d+$`)

// noteInvocation tries the skill, so that these notes cannot differ from what render shows.
func (v *View) noteInvocation(c *Copy, text string, meant *model.Skill) {
	takesArguments := meant.Fields.Get("argument-hint") != nil ||
		meant.Fields.Get("arguments") != nil ||
		strings.Contains(text, "$ARGUMENTS")
	noted := map[change]bool{}
	for _, call := range []Call{{}, {Args: "a b c"}, {ByModel: true}} {
		invocation, _ := v.Profile.Steps.Invoke(v, c, text, call) // A refused call sends nothing.
		for _, part := range invocation.Parts {
			for _, s := range part.Text {
				note := Note{State: Altered, Line: s.Line}
				kind := replacesNumber
				switch {
				case s.Origin == preview.Cut:
					kind = cutsText
					note.State = Cut
					note.Text = "cuts the text here when the model loads it, and " + s.Was
				case s.Origin == preview.Placeholder && strings.Contains(s.Was, "!"):
					kind = runsCommand
					note.Text = "runs a command when the skill is invoked: " + excerpt(OneLine(s.Was))
				case takesArguments || !numbered().MatchString(s.Was):
					continue
				case call.Args == "" && s.Text == "":
					note.Text = fmt.Sprintf("turns `%s` into nothing, or into an argument", s.Was)
				default:
					note.Text = fmt.Sprintf("replaces `%s` with an argument", s.Was)
				}
				if !noted[kind] {
					noted[kind] = true
					c.Notes = append(c.Notes, note)
				}
			}
		}
	}
}

// OneLine turns each run of white space into one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func excerpt(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
