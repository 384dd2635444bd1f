package switches

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

// describe sets the message, which claims only what the agent will really do.
func (p *Plan) describe(agent *survey.Profile, request Request, noun string) {
	var all, reached, clauses []string
	position := request.To
	for _, r := range p.Skills {
		all = append(all, r.Name)
		if r.Overruled == "" {
			reached, position = append(reached, r.Name), r.Now
		} else {
			p.note(fmt.Sprintf("%s%s is not %s: %s", noun, r.Name, request.To.Words(), r.Overruled))
		}
	}
	p.title = fmt.Sprintf("the turn of %s%s to %s in %s", noun, some(all), request.To.Words(), agent.Name)
	p.remedy = p.wayBack(request)
	switch len(reached) {
	case 0:
	case 1:
		clauses = append(clauses, noun+reached[0]+" is "+position.Words()+" in "+agent.Name)
	default:
		clauses = append(clauses, noun+some(reached)+" are "+position.Words()+" in "+agent.Name)
	}
	if c := p.Catalog; c != nil && c.Before != c.After {
		const format = "its catalog goes from %s to %s %s"
		clauses = append(clauses, fmt.Sprintf(format, words.Number(c.Before), words.Number(c.After), c.Unit))
	}
	p.Message = strings.Join(append(clauses, p.whatIsWritten()), "; ")
}

// wayBack names the turns that put each skill where it was.
func (p *Plan) wayBack(request Request) string {
	options := " --agent " + p.Agent
	switch request.Scope {
	case survey.Project:
		options += " --scope project"
	case survey.Home:
		options += " --scope user"
	}
	if request.ArePlugins {
		options += " --whole-plugin"
	}
	var commands []string
	for _, position := range survey.Positions() {
		names := ""
		for _, r := range p.Skills {
			isOpposite := request.ArePlugins && position != survey.ManualOnly
			if position != request.To && (r.Was == position || isOpposite) {
				names += " " + words.ShellWord(r.Name)
			}
		}
		if names != "" {
			commands = append(commands, "skillbench turn "+string(position)+names+options)
		}
	}
	if commands == nil {
		return ""
	}
	return "to reverse only the switch, run " + words.And(commands)
}

func (p *Plan) whatIsWritten() string {
	var files []string
	for _, file := range p.Files {
		files = append(files, p.env.Short(file))
	}
	if files == nil {
		return "nothing was changed"
	}
	return "changed " + words.And(files)
}

// some names a few skills, and counts many.
func some(names []string) string {
	const mostNamed = 3
	if len(names) > mostNamed {
		return words.Count(len(names), "skill")
	}
	return words.And(names)
}

// whyOverruled names the other files of settings that speak of the skill, or else gives the agent's own reason.
func (p *Plan) whyOverruled(seen *survey.View, copies []*survey.Copy, t *target) string {
	if len(copies) == 0 {
		return seen.Profile.Name + " no longer finds the skill"
	}
	c := copies[0]
	isByItsFile := c.Position() == survey.ManualOnly && c.BarredBy == "" && t.goal() == survey.On
	var others []string
	for _, file := range seen.SettingsFiles {
		isOurs := slices.ContainsFunc(t.answers.Settings, func(s survey.Setting) bool { return s.File == file })
		if !isOurs && !isByItsFile && namesSkill(seen.Profile.Settings, file, t.name) {
			others = append(others, p.env.Short(file))
		}
	}
	switch {
	case others != nil:
		return "the setting in " + words.And(others) + " overrules it"
	case c.Position() == survey.On:
		return "a stronger setting overrules it, or the agent does not read that file here"
	}
	for _, note := range slices.Backward(c.Notes) {
		if isByItsFile && note.State == survey.Loads {
			return seen.Profile.Name + " " + note.Text + ", and the skill's own files are left alone"
		}
	}
	return seen.Profile.Name + " " + c.Notes[len(c.Notes)-1].Text
}

// namesSkill reports whether one of an agent's switches in a file names a skill.
func namesSkill(agent survey.Settings, file, name string) bool {
	text := textfile.TextOf(file)
	for _, place := range agent.Switches {
		for _, syntax := range []survey.Syntax{survey.JSONKey, survey.JSONItem} {
			keys := append(strings.Split(place.At, "/"), name)
			s := survey.Setting{Syntax: syntax, Keys: keys, FoldsCase: place.FoldsCase}
			if value, _ := jsonValue(text, s); value != "" { // An invalid file overrules nothing.
				return true
			}
		}
	}
	return false
}
