// Package codex models how Codex finds, reads and sends skills.
package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

// Profile is Codex.
var Profile = &survey.Profile{
	ID:      "codex",
	Name:    "Codex",
	Version: "0.177.4",
	Options: []survey.Option{
		{
			Key:     "descriptions",
			Default: "off",
			Help:    "whether the catalog has descriptions",
			Values:  []string{"on", "off"},
		},
		{Key: "model", Default: "gpt-6.3-astra", Help: "the model, which sets the catalog's budget"},
		survey.ContextOption,
		{Key: "config", Help: "a setting as given with -c, such as skills.max_context_tokens=2000 (repeatable)"},
		survey.EtcOption,
	},
	Steps:    survey.Steps{Load: load, Parse: parse, Invoke: invoke, Request: request, Turn: turn},
	Facts:    facts,
	Launcher: launcher,
	Logs:     logFormat,
}

const admin survey.Scope = "admin"

type settings struct {
	Model   string   `toml:"model"`
	Window  int      `toml:"model_context_window"`
	Markers []string `toml:"project_root_markers"`
	// Fallbacks and Limit are for a project's instruction files.
	Fallbacks  []string `toml:"project_doc_fallback_filenames"`
	Limit      int      `toml:"project_doc_max_bytes"`
	Developer  string   `toml:"developer_instructions"`
	PromptFile string   `toml:"model_instructions_file"`
	Projects   map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
	Features struct {
		OmitDescriptions bool `toml:"omit_skill_descriptions"`
	} `toml:"features"`
	Skills struct {
		Listed  bool                   `toml:"include_instructions"`
		Budget  int                    `toml:"max_context_tokens"`
		Bundled struct{ Enabled bool } `toml:"bundled"`
		Config  []skillSwitch          `toml:"config"`
	} `toml:"skills"`
}

// skillSwitch turns the skills of a name, or the one whose SKILL.md has a path, on or off.
type skillSwitch struct {
	Name, Path string
	Enabled    *bool
}

// fromUser decodes the user's file or a flag over the weaker settings. Their switches add up.
func fromUser(data []byte, s *settings) error {
	earlier := s.Skills.Config
	s.Skills.Config = nil
	err := toml.Unmarshal(data, s)
	s.Skills.Config = append(earlier, s.Skills.Config...)
	return err
}

// fromOthers decodes the administrator's or a project's file, whose switches have no effect.
func fromOthers(data []byte, s *settings) error {
	users := s.Skills.Config
	err := fromUser(data, s)
	s.Skills.Config = users
	return err
}

// trustedFiles returns the project's files of settings that count, the weakest first.
func (s settings) trustedFiles(start, home string) []string {
	var files []string
	dirs := projectFolders(start, s.Markers)
	top := dirs[len(dirs)-1]
	for _, dir := range slices.Backward(dirs) {
		isTrusted := cmp.Or(s.Projects[dir].Trust, s.Projects[top].Trust) == "trusted"
		if folder := filepath.Join(dir, ".codex"); isTrusted && folder != home {
			files = append(files, filepath.Join(folder, "config.toml"))
		}
	}
	return files
}

func readSettings(v *survey.View, home string) settings {
	s := settings{Markers: []string{".git"}, Limit: 32_768}
	s.Features.OmitDescriptions = true
	s.Skills.Bundled.Enabled = true
	s.Skills.Listed = true
	survey.ReadSettings(v, &s, fromOthers, filepath.Join(v.Etc(), "codex/config.toml"))
	survey.ReadSettings(v, &s, fromUser, filepath.Join(home, "config.toml"))
	markers := slices.Clone(s.Markers) // A project cannot move its own root.
	survey.ReadSettings(v, &s, fromOthers, s.trustedFiles(v.Env.Dir, home)...)
	s.Markers = markers
	for _, line := range v.Options("config") {
		if err := fromUser([]byte(line), &s); err != nil {
			v.Warn(fmt.Sprintf("the option config=%s is not taken into account: %v", line, err))
		}
	}
	return s
}

func load(v *survey.View) {
	home := v.AgentHome()
	s := readSettings(v, home)
	project := projectFolders(v.Env.Dir, s.Markers)
	reach := survey.Reach{Depth: 6, RootFile: true, Nested: true, Dependencies: true}
	var copies []*survey.Copy
	search := func(scope survey.Scope, dir, below string) {
		copies = append(copies, v.Search(scope, v.Env.Files.Real(filepath.Join(dir, below)), reach)...)
	}
	for _, dir := range project {
		search(survey.Project, dir, ".codex/skills")
	}
	copies = append(copies, v.SearchHome(survey.User, paths.Real(filepath.Join(home, "skills")), reach)...)
	search(survey.User, v.Env.Home, ".agents/skills")
	system := filepath.Join(paths.Real(home), "skills", ".system")
	v.Forget(system)
	if s.Skills.Bundled.Enabled {
		copies = append(copies, builtins(system)...)
	}
	search(admin, v.Etc(), "codex/skills")
	for _, dir := range slices.Backward(project) {
		search(survey.Project, dir, ".agents/skills")
	}
	copies = v.Distinct(copies)
	assignPlugins(v, copies)
	copies = dropDisabled(v, copies, s)
	noteNamesakes(copies)
	buildCatalog(v, copies, s)
}

// projectFolders returns the start and its parents, as far as one that holds a marker. Without one it is the start.
func projectFolders(start string, markers []string) []string {
	dirs := paths.Ancestors(start)
	for i, dir := range dirs {
		for _, marker := range markers {
			if paths.Exists(filepath.Join(dir, marker)) {
				return dirs[:i+1]
			}
		}
	}
	return dirs[:1]
}

func builtins(system string) []*survey.Copy {
	copies := []*survey.Copy{
		survey.Builtin("imagegen", 570),
		survey.Builtin("openai-docs", 624),
		survey.Builtin("skill-creator", 106),
		survey.Builtin("skill-installer", 225),
	}
	for _, c := range copies {
		c.Root = system
		c.Path = filepath.Join(system, c.Name, survey.SkillFile)
	}
	return copies
}

// assignPlugins gives each copy to the nearest plugin above it.
func assignPlugins(v *survey.View, copies []*survey.Copy) {
	plugins := map[string]*survey.Plugin{}
	for _, c := range copies {
		for _, dir := range paths.Ancestors(filepath.Dir(c.Location())) {
			if _, seen := plugins[dir]; !seen {
				plugins[dir] = survey.ReadPlugin(v.Env.Files, dir)
			}
			if plugins[dir] != nil && !c.IsBuiltin() {
				plugins[dir].Adopt(c)
				break
			}
		}
	}
}

// fits returns the test of whether the switch is about a copy. One with both a name and a path has no effect.
func (s skillSwitch) fits(v *survey.View) func(*survey.Copy) bool {
	hasEffect := s.Enabled != nil && (s.Name == "") != (s.Path == "")
	name := strings.TrimSpace(s.Name)
	path := paths.Real(v.Env.Abs(s.Path))
	return func(c *survey.Copy) bool {
		return hasEffect && (c.Name == name || s.Path != "" && slices.Contains([]string{c.Real, c.Location()}, path))
	}
}

// dropDisabled goes by the last switch that fits a skill.
func dropDisabled(v *survey.View, copies []*survey.Copy, s settings) []*survey.Copy {
	isOff := map[*survey.Copy]bool{}
	for _, config := range s.Skills.Config {
		fits := config.fits(v)
		for _, c := range copies {
			if fits(c) {
				isOff[c] = !*config.Enabled
			}
		}
	}
	for _, c := range copies {
		if isOff[c] {
			c.SwitchOff("the setting skills.config switches the skill off")
		}
	}
	return slices.DeleteFunc(copies, (*survey.Copy).IsDropped)
}

func noteNamesakes(copies []*survey.Copy) {
	const keepsAll = "finds %d skills named %s and keeps each of them, so typing $%[2]s loads none"
	for _, group := range survey.ByName(copies) {
		if len(group) == 1 {
			continue
		}
		for _, c := range group {
			c.IsUncallable = true
			c.Notef(survey.Ambiguous, 0, keepsAll, len(group), c.Name)
		}
	}
}
