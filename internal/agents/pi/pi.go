// Package pi models how the agent pi finds, reads and sends skills.
package pi

import (
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

// Profile is the agent pi.
var Profile = &survey.Profile{
	ID:      "pi",
	Name:    "pi",
	Version: "1.11.0",
	Options: []survey.Option{
		{Key: "skill-dir", Help: "a folder given with --skill (repeatable)"},
		survey.TrustedOption,
	},
	Steps:    survey.Steps{Load: load, Parse: parse, Invoke: invoke, Request: request, Turn: turn},
	Facts:    facts,
	Launcher: launcher,
	Logs:     logFormat,
}

func load(v *survey.View) {
	shared := survey.Reach{Depth: paths.MaxDepth, RootFile: true, FileLinks: true, IgnoreFiles: true}
	own := shared
	own.Loose = true
	var copies []*survey.Copy
	searchConfigured := func(scope survey.Scope, dir string) setting {
		s := readSetting(v, dir)
		for _, path := range s.paths {
			found := v.Search(scope, paths.Place{Dir: dir, Home: v.Env.Home}.Abs(path), own)
			copies = append(copies, s.apply(found, dir, s.only)...)
		}
		return s
	}
	search := func(scope survey.Scope, dir string, reach survey.Reach, s setting) {
		copies = append(copies, s.apply(v.Search(scope, filepath.Join(dir, "skills"), reach), dir, nil)...)
	}
	if v.Option("trusted") == "yes" {
		project := searchConfigured(survey.Project, filepath.Join(v.Env.Dir, ".pi"))
		search(survey.Project, filepath.Join(v.Env.Dir, ".pi"), own, project)
		for _, dir := range v.Upward() {
			if dir != v.Env.Home {
				search(survey.Project, filepath.Join(dir, ".agents"), shared, project)
			}
		}
	}
	home := v.AgentHome()
	user := searchConfigured(survey.Home, home)
	copies = append(copies, user.apply(v.SearchHome(survey.Home, filepath.Join(home, "skills"), own), home, nil)...)
	search(survey.Home, filepath.Join(v.Env.Home, ".agents"), shared, user)
	for _, dir := range v.Options("skill-dir") {
		copies = append(copies, v.Search(survey.Added, v.Env.Abs(dir), own)...)
	}
	copies = survey.FirstWins(v.Distinct(copies), "the project beats the home folder, and .pi beats .agents")
	lead := preview.Text{survey.Framef("<skills>\n"), survey.Prose(262), survey.Framef("\n\n")}
	escape := survey.XMLEscapes("&apos;")
	v.ListAsXML(lead, copies, escape, escape)
	if len(v.Catalog.Text) > 0 {
		v.Catalog.Text = append(v.Catalog.Text, survey.Framef("\n</skills>"))
		v.Catalog.Cost = survey.SizeOf(v.Catalog.Text)
	}
}

var (
	fences  = work.LazyRegexp(`^---[^\n]*\n((?s:.*?\n)??)---`)
	isoDate = work.LazyRegexp(`^\d{4}-\d\d?-\d\d?`)
)

// isText also accepts a date, because pi's YAML has no dates.
func isText(value *model.Value) bool {
	return value.IsString() || isoDate().MatchString(value.String())
}

func parse(c *survey.Copy, text string) {
	yaml, found := c.RequireFrontmatter(text, fences())
	if !found {
		return
	}
	fields, err := c.StrictYAML(yaml)
	if err != nil {
		c.Refuse(text, err)
		return
	}
	c.Fields = fields
	description := fields.Get("description")
	if !isText(description) || description.String() == "" {
		c.DropForKey("description")
		return
	}
	name := fields.Get("name")
	if !name.IsNull() && !isText(name) {
		c.DropForKey("name")
		return
	}
	c.Description = description.Text
	c.Name = filepath.Base(filepath.Dir(c.Path))
	if !name.IsNull() && name.Text != "" {
		c.Name = name.Text
	}
	if flag := fields.Get(survey.ManualKey); !flag.IsString() && strings.EqualFold(flag.String(), "true") {
		c.MakeManual(flag.Line, survey.ManualKey)
	}
}

func invoke(_ *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	if call.ByModel {
		file := preview.Text{c.From(text, 0)}
		if lines, kept, all := survey.FitToolOutput(file); !all {
			// The notice names the last line shown, the number of lines, and the next line.
			numbers := fmt.Sprintf("%d%d%d", lines, strings.Count(text, "\n")+1, lines+1)
			file = append(survey.Truncate(file, kept), survey.Framef("\n\n"), survey.Prose(63+len(numbers)))
		}
		return survey.Sends(survey.ToolPart(file...)), nil
	}
	const opening = "<skill name=\"%s\" location=\"%s\">\nReferences are relative to %s.\n\n"
	body := c.TrimmedBody(text)
	body.Text = textfile.ToLF(body.Text)
	message := preview.Text{
		survey.Framef(opening, c.Name, c.Location(), filepath.Dir(c.Location())),
		body,
		survey.Framef("\n</skill>"),
	}
	if args := strings.TrimSpace(call.Args); args != "" {
		message = append(message, survey.Framef("\n\n"), survey.Typed(args))
	}
	return survey.Sends(survey.UserPart(message...)), nil
}
