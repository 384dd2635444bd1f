// Package opencode models how OpenCode finds, reads and sends skills.
package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// Profile is OpenCode.
var Profile = &survey.Profile{
	ID:      "opencode",
	Name:    "OpenCode",
	Version: "1.19.5",
	Options: []survey.Option{
		{Key: "skill-dir", Help: "a further folder of skills, as in the setting skills.paths (repeatable)"},
		{
			Key:     "mode",
			Default: "interactive",
			Help:    "how the agent is started; with run it is headless, and a typed /name is plain text",
			Values:  []string{"interactive", "headless"},
		},
		survey.EtcOption,
	},
	Steps:    survey.Steps{Load: load, Parse: parse, Invoke: invoke, Request: request, Turn: turn},
	Facts:    facts,
	Launcher: launcher,
	Logs:     logFormat,
}

const configured survey.Scope = "configured"

func load(v *survey.View) {
	own := survey.Reach{Depth: paths.MaxDepth, RootFile: true, Nested: true, Dependencies: true, FileLinks: true}
	external := own
	external.Hidden = true
	copies := []*survey.Copy{survey.Builtin("customize-opencode", 516)}
	searchExternal := func(scope survey.Scope, dir string) {
		for _, name := range externalFolders(v) {
			copies = append(copies, v.Search(scope, filepath.Join(dir, name, "skills"), external)...)
		}
	}
	searchOwn := func(scope survey.Scope, dir string) {
		copies = append(copies, v.Search(scope, filepath.Join(dir, "skill"), own)...)
		copies = append(copies, v.Search(scope, filepath.Join(dir, "skills"), own)...)
	}
	config := filepath.Join(v.AgentHome(), "opencode")
	searchExternal(survey.Home, v.Env.Home)
	for _, dir := range v.Upward() {
		searchExternal(survey.Project, dir)
	}
	copies = append(copies, v.Search(survey.Home, filepath.Join(config, "skill"), own)...)
	copies = append(copies, v.SearchHome(survey.Home, filepath.Join(config, "skills"), own)...)
	for _, dir := range v.Upward() {
		searchOwn(survey.Project, filepath.Join(dir, ".opencode"))
	}
	searchOwn(survey.Home, filepath.Join(v.Env.Home, ".opencode"))
	s := readSettings(v, config)
	for _, dir := range slices.Concat(s.paths, v.Options("skill-dir")) {
		copies = append(copies, v.Search(configured, v.Env.Abs(dir), own)...)
	}
	copies = likeliestWinners(copies, s)
	order := survey.LocaleOrder()
	slices.SortStableFunc(copies, func(a, b *survey.Copy) int { return order(a.Name, b.Name) })
	lead := preview.Text{survey.Prose(145), survey.Framef("\n")}
	v.ListAsXML(lead, copies, survey.NoEscapes, survey.XMLEscapes("&#39;"))
}

// externalFolders returns the folders of other agents that OpenCode reads too.
func externalFolders(v *survey.View) []string {
	switch {
	case v.SwitchedOn("OPENCODE_DISABLE_EXTERNAL_SKILLS"):
		return nil
	case v.SwitchedOn("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"):
		return []string{".agents"}
	}
	return []string{".claude", ".agents"}
}

// likeliestWinners keeps the last copy of each name. The copies race, and the last in scan order mostly wins.
func likeliestWinners(copies []*survey.Copy, s settings) []*survey.Copy {
	const race = "loads one of %d copies, and which one is undefined: they load at the same time, " +
		"and the %s copy is likeliest to win"
	var winners []*survey.Copy
	for _, group := range survey.ByName(copies) {
		last := group[len(group)-1]
		denied := s.denies(skillTool, last.Name)
		for _, c := range group {
			if denied {
				c.Bar("the setting permission")
			}
			if c.RivalCount() > 0 {
				c.Notef(survey.Ambiguous, 0, race, c.RivalCount()+1, last.Origin)
			}
		}
		winners = append(winners, last)
	}
	return winners
}

var (
	fences   = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n((?s:.*?\n)??)---\r?\n?`)
	plainKey = work.LazyRegexp(`^\w+$`)
)

func parse(c *survey.Copy, text string) {
	yaml, found := c.RequireFrontmatter(text, fences())
	if !found {
		return
	}
	yaml = survey.Untab(yaml)
	fields, err := c.StrictYAML(yaml)
	if err != nil {
		fields, err = c.StrictYAML(survey.Requote(yaml, asBlock))
	}
	if err != nil {
		c.Refuse(text, err)
		return
	}
	c.Fields = fields
	name := fields.Get("name")
	description := fields.Get("description")
	switch {
	case !name.IsString():
		c.DropForKey("name")
	case description == nil:
		c.Name = name.Text
		c.Manual = true
		c.Notef(survey.Altered, 1, "does not list the skill, because it has no description")
	case !description.IsString():
		c.DropForKey("description")
	default:
		c.Name = name.Text
		c.Description = description.Text
	}
}

// asBlock turns a top-level value that has a colon into a block scalar.
func asBlock(indent, key, value string) string {
	if indent == "" && plainKey().MatchString(key) && strings.Contains(value, ":") {
		return "|-\n  " + value
	}
	return value
}
