// Package copilot models how GitHub Copilot CLI finds, reads and sends skills.
package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

// Profile is GitHub Copilot CLI.
var Profile = &survey.Profile{
	ID:      "copilot-cli",
	Name:    "Copilot CLI",
	Version: "1.0.102",
	Options: []survey.Option{{
		Key:     "mode",
		Default: "interactive",
		Help:    "how the agent is started; with -p it is headless, and a typed /name is plain text",
		Values:  []string{"interactive", "headless"},
	}, {
		Key:     survey.TrustedOption.Key,
		Default: survey.TrustedOption.Default,
		Help:    "whether the folder is trusted; if not, the project's settings are skipped",
		Values:  survey.TrustedOption.Values,
	}},
	Steps:    survey.Steps{Load: load, Parse: parse, Invoke: invoke, Request: request, Turn: turn},
	Facts:    facts,
	Launcher: launcher,
	Logs:     logFormat,
}

const custom survey.Scope = "custom"

type settings struct {
	Disabled []string        `json:"disabledSkills"`
	Folders  []string        `json:"skillDirectories"`
	Plugins  map[string]bool `json:"enabledPlugins"`
}

func load(v *survey.View) {
	home := v.AgentHome()
	s := readSettings(v, home)
	reach := survey.Reach{Depth: paths.MaxDepth, RootFile: true, Dependencies: true, FileLinks: true}
	var copies []*survey.Copy
	add := func(found []*survey.Copy) { copies = append(copies, sortedByPath(found)...) }
	for _, dir := range slices.Concat(projectFolders(v, ".github"), projectFolders(v, ".agents"), claudeFolders(v)) {
		add(v.Search(survey.Project, filepath.Join(dir, "skills"), reach))
	}
	add(v.SearchHome(survey.User, filepath.Join(home, "skills"), reach))
	if v.Env.Getenv(facts.Settings.Variable) == "" {
		add(v.Search(survey.User, filepath.Join(v.Env.Home, ".agents/skills"), reach))
	}
	for _, dir := range slices.Concat(strings.Split(v.Env.Getenv("COPILOT_SKILLS_DIRS"), ","), s.Folders) {
		if dir = strings.TrimSpace(dir); dir != "" {
			add(v.Search(custom, v.Env.Abs(dir), reach))
		}
	}
	copies = append(copies, survey.Builtin("customize-cloud-agent", 443), survey.Builtin("github-pr-media", 324))
	for _, dir := range claudeFolders(v) {
		add(readCommands(v, filepath.Join(dir, "commands")))
	}
	const order = ".github beats .agents, .agents beats .claude, the project beats the home folder, " +
		"and a skill beats a command"
	copies = survey.FirstWins(v.Distinct(copies), order)
	for _, c := range copies {
		if slices.Contains(s.Disabled, c.Name) {
			c.SwitchOff("the setting disabledSkills names the skill")
		}
	}
	sortEachSource(v, copies)
	buildCatalog(v, slices.DeleteFunc(copies, (*survey.Copy).IsDropped))
}

func readSettings(v *survey.View, home string) settings {
	var s settings
	survey.ReadSettings(v, &s, survey.FromJSON, filepath.Join(home, "settings.json"))
	if v.Option("mode") == "interactive" && v.Option("trusted") == "yes" {
		for _, file := range projectSettings(v) {
			var project settings
			survey.ReadSettings(v, &project, survey.FromJSON, file)
			s.Disabled = append(s.Disabled, project.Disabled...)
		}
	}
	for _, isOn := range s.Plugins {
		if isOn {
			v.Warn("the skills of the agent's installed plugins are not shown")
			break
		}
	}
	return s
}

// projectFolders returns the folder of a name in the start and in each parent, up to the git root or the home folder.
func projectFolders(v *survey.View, name string) []string {
	var folders []string
	for _, dir := range v.Upward() {
		folders = append(folders, filepath.Join(dir, name))
		if dir == v.Env.Home {
			break
		}
	}
	return folders
}

// claudeFolders leaves out the user's own .claude, which is never taken for a project's.
func claudeFolders(v *survey.View) []string {
	own := filepath.Join(v.Env.Home, ".claude")
	return slices.DeleteFunc(projectFolders(v, ".claude"), func(dir string) bool { return dir == own })
}

func sortedByPath(copies []*survey.Copy) []*survey.Copy {
	slices.SortFunc(copies, func(a, b *survey.Copy) int { return strings.Compare(a.Location(), b.Location()) })
	return copies
}

// source is what Copilot CLI groups skills by.
type source struct {
	origin survey.Origin
	// isInherited is set for the folders of the start's parents, and userRoot tells the user's two folders apart.
	isInherited bool
	userRoot    string
}

func sourceOf(v *survey.View, c *survey.Copy) source {
	s := source{origin: c.Origin}
	switch c.Origin.Scope {
	case survey.Project:
		s.isInherited = filepath.Dir(filepath.Dir(c.Root)) != v.Env.Dir
	case survey.User:
		s.userRoot = c.Root
	}
	return s
}

// sortEachSource puts each run of copies that have one source in the order of their names.
func sortEachSource(v *survey.View, copies []*survey.Copy) {
	for len(copies) > 0 {
		first, end := sourceOf(v, copies[0]), 1
		for end < len(copies) && sourceOf(v, copies[end]) == first {
			end++
		}
		slices.SortFunc(copies[:end], func(a, b *survey.Copy) int { return strings.Compare(a.Name, b.Name) })
		copies = copies[end:]
	}
}

// readCommands returns Claude Code's command files, of which Copilot CLI takes those that lie directly in the folder.
func readCommands(v *survey.View, root string) []*survey.Copy {
	v.AddRoot(root)
	origin := survey.Origin{Scope: survey.Project, Kind: survey.Command}
	entries, _ := v.Env.Files.ReadDir(root) // A folder that cannot be read has no commands for the agent either.
	var found []*survey.Copy
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			file := filepath.Join(root, entry.Name())
			found = append(found, survey.NewCopy(origin, root, file, v.Env.Files.Real(file)))
		}
	}
	return v.Read(found)
}
