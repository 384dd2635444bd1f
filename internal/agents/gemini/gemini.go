// Package gemini models how Gemini CLI finds, reads and sends skills.
package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// Profile is Gemini CLI.
var Profile = &survey.Profile{
	ID:      "gemini-cli",
	Name:    "Gemini CLI",
	Version: "0.72.0",
	Options: []survey.Option{
		{Key: "model", Default: "gemini-2.5-pro", Help: "the model, on which the catalog's preamble depends"},
		survey.TrustedOption,
		{
			Key:     "mode",
			Default: "interactive",
			Help:    "how the agent is started; with -p it is headless, and a typed /name is plain text",
			Values:  []string{"interactive", "headless"},
		},
		survey.EtcOption,
	},
	Steps:    survey.Steps{Load: load, Parse: parse, Invoke: invoke, Request: request, Turn: turn},
	Facts:    facts,
	Launcher: launcher,
	Logs:     logFormat,
}

func load(v *survey.View) {
	backwards := func(a, b string) int { return strings.Compare(b, a) }
	reach := survey.Reach{Depth: 1, RootFile: true, FileLinks: true, Order: backwards}
	copies := []*survey.Copy{survey.Builtin("skill-creator", 420), survey.Builtin("antigravity-support", 475)}
	home := v.AgentHome()
	manifests, _ := filepath.Glob(filepath.Join(home, ".gemini/extensions/*/gemini-extension.json"))
	for _, manifest := range manifests {
		root := filepath.Join(filepath.Dir(manifest), "skills")
		copies = append(copies, v.Search(survey.Extension, root, reach)...)
	}
	search := func(scope survey.Scope, dir string) {
		searchOwn := v.Search
		if scope == survey.Home {
			searchOwn = v.SearchHome
		}
		copies = append(copies, searchOwn(scope, filepath.Join(dir, ".gemini/skills"), reach)...)
		copies = append(copies, v.Search(scope, filepath.Join(dir, ".agents/skills"), reach)...)
	}
	search(survey.Home, home)
	if v.Option("trusted") == "yes" {
		search(survey.Project, v.Env.Dir)
	}
	copies = survey.LastWins(copies, "the project beats the home folder, and .agents beats .gemini")
	s := readSwitches(v, home)
	for _, c := range copies {
		switch {
		case !s.enabled:
			c.SwitchOff("the setting skills.enabled switches all skills off")
		case s.disabled[strings.ToLower(c.Name)]:
			c.SwitchOff("the setting skills.disabled names the skill")
		}
	}
	copies = slices.DeleteFunc(copies, (*survey.Copy).IsDropped)
	preamble := survey.Prose(173)
	if strings.HasPrefix(v.Option("model"), "gemini-3") {
		preamble = survey.Prose(165)
	}
	lead := preview.Text{survey.Framef("# Available Agent Skills\n\n"), preamble, survey.Framef("\n\n")}
	v.ListAsXML(lead, copies, survey.NoEscapes, survey.NoEscapes)
}

// switches are the settings under skills. The names in disabled are in lower case.
type switches struct {
	enabled  bool
	disabled map[string]bool
}

// readSwitches reads the settings, the weakest first. The disabled names of all files count.
func readSwitches(v *survey.View, home string) switches {
	usual := filepath.Join(v.Etc(), "gemini-cli/settings.json")
	system := cmp.Or(v.Env.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), usual)
	defaults := filepath.Join(filepath.Dir(system), "system-defaults.json")
	files := []string{
		v.Env.Abs(cmp.Or(v.Env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), defaults)),
		filepath.Join(home, ".gemini/settings.json"),
	}
	if v.Option("trusted") == "yes" {
		files = append(files, filepath.Join(v.Env.Dir, ".gemini/settings.json"))
	}
	s := switches{enabled: true, disabled: map[string]bool{}}
	survey.ReadSettings(v, &s, mergeSwitches, append(files, v.Env.Abs(system))...)
	return s
}

func mergeSwitches(data []byte, s *switches) error {
	var file struct {
		Skills struct {
			Enabled  *bool
			Disabled []string
		}
	}
	err := survey.FromJSON(data, &file)
	if file.Skills.Enabled != nil {
		s.enabled = *file.Skills.Enabled
	}
	for _, name := range file.Skills.Disabled {
		s.disabled[strings.ToLower(name)] = true
	}
	return err
}

var (
	fences       = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n((?s:.*?))\r?\n---[ \t]*(?:\r?\n|$)`)
	keyLine      = work.LazyRegexp(`^\s*(name|description):(.*)$`)
	unsafeInName = work.LazyRegexp(`[:\\/<>*?"|]`)
)

func parse(c *survey.Copy, text string) {
	yaml, found := c.RequireFrontmatter(text, fences())
	if !found {
		return
	}
	c.Fields, _ = c.StrictYAML(yaml)
	name := c.Fields.Get("name")
	description := c.Fields.Get("description")
	var values map[string]string
	if name.IsString() && description.IsString() {
		// The closing fence takes the last line feed, which a block scalar then gets back.
		if whole, err := c.StrictYAML(yaml + "\n"); err == nil {
			description = whole.Get("description")
		}
		values = map[string]string{"name": name.Text, "description": description.Text}
	} else {
		values = scanLines(yaml)
	}
	for _, key := range []string{"name", "description"} {
		if _, given := values[key]; !given {
			c.Drop(1, "it has no "+key)
			return
		}
	}
	c.Name = unsafeInName().ReplaceAllString(values["name"], "-")
	c.Description = values["description"]
	if c.Name != values["name"] {
		c.Notef(survey.Altered, c.LineOf("name"), "renames the skill to %s", c.Name)
	}
}

// scanLines is the fallback for invalid YAML. It takes the last of each key, at any indent, as raw text.
func scanLines(yaml string) map[string]string {
	values := map[string]string{}
	key := ""
	for line := range strings.SplitSeq(yaml, "\n") {
		content := strings.TrimSpace(line)
		isIndented := strings.TrimLeft(line, " \t") != line
		if key == "description" && content != "" && isIndented {
			values[key] = strings.TrimSpace(values[key] + " " + content)
			continue
		}
		key = ""
		if match := keyLine().FindStringSubmatch(line); match != nil {
			key = match[1]
			values[key] = strings.TrimSpace(match[2])
		}
	}
	return values
}
