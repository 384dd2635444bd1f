package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

var codex = &Profile{
	ID: "codex", Name: "Codex", Version: "0.177.3",
	Options: []Option{
		{Key: "descriptions", Default: "off", Help: "whether the catalog has descriptions", Values: []string{"on", "off"}},
		{Key: "model", Default: "gpt-6.3-astra", Help: "the model, which sets the catalog's budget"},
		{Key: "context", Help: "the context window in tokens, if it is not the model's own", numeric: true},
		{Key: "config", Help: "a setting as given with -c, such as skills.max_context_tokens=2000 (repeatable)"},
		etcOption,
	},
	load: loadCodex, parse: parseCodex, invoke: invokeCodex,
}

type codexSettings struct {
	Model    string   `toml:"model"`
	Window   int      `toml:"model_context_window"`
	Markers  []string `toml:"project_root_markers"`
	Features struct {
		OmitDescriptions bool `toml:"omit_skill_descriptions"`
	} `toml:"features"`
	Skills struct {
		Budget  int                    `toml:"max_context_tokens"`
		Bundled struct{ Enabled bool } `toml:"bundled"`
		Config  []struct {
			Path    string
			Enabled *bool
		} `toml:"config"`
	} `toml:"skills"`
}

func (v *View) codexSettings(home string) codexSettings {
	s := codexSettings{Markers: []string{".git"}}
	s.Features.OmitDescriptions, s.Skills.Bundled.Enabled = true, true
	settings(v, &s, func(data []byte, s *codexSettings) error { return toml.Unmarshal(data, s) }, filepath.Join(home, "config.toml"))
	for _, line := range v.options("config") {
		if err := toml.Unmarshal([]byte(line), &s); err != nil {
			v.Warnings = append(v.Warnings, fmt.Sprintf("the option config=%s is not taken into account: %v", line, err))
		}
	}
	return s
}

func loadCodex(v *View) {
	home := v.home("CODEX_HOME", ".codex")
	s := v.codexSettings(home)
	dirs := paths.Ancestors(v.Env.Dir)
	dirs = dirs[:1+max(0, slices.IndexFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(s.Markers, func(marker string) bool { return paths.Exists(filepath.Join(dir, marker)) })
	}))]
	var copies []*Copy
	search := func(scope string, parts ...string) {
		copies = append(copies, v.search(scope, paths.Real(filepath.Join(parts...)), reach{depth: 6, rootFile: true, nested: true, dependencies: true})...)
	}
	for _, dir := range dirs {
		search("project", dir, ".codex/skills")
	}
	search("user", home, "skills")
	search("user", v.Env.Home, ".agents/skills")
	system := filepath.Join(paths.Real(home), "skills", ".system")
	v.Files = slices.DeleteFunc(v.Files, func(c *Copy) bool { _, own := paths.Within(system, c.Path); return own })
	for _, c := range []*Copy{builtin("imagegen", 570), builtin("openai-docs", 624), builtin("skill-creator", 106), builtin("skill-installer", 225)} {
		c.Root, c.Path = system, filepath.Join(system, c.Name, "SKILL.md")
		if s.Skills.Bundled.Enabled {
			copies = append(copies, c)
		}
	}
	search("admin", v.Env.Abs(v.option("etc", "")), "codex/skills")
	for _, dir := range slices.Backward(dirs) {
		search("project", dir, ".agents/skills")
	}
	v.codexCatalog(v.codexSift(v.distinct(copies), s), s)
}

// codexSift names plugin skills, and leaves out those that are switched off. All copies of a name stay.
func (v *View) codexSift(copies []*Copy, s codexSettings) []*Copy {
	plugins := map[string]string{}
	for _, c := range copies {
		for _, dir := range paths.Ancestors(filepath.Dir(c.Path)) {
			if _, seen := plugins[dir]; !seen {
				plugins[dir] = pluginName(dir)
			}
			if plugins[dir] != "" && c.builtin == 0 {
				c.Name = plugins[dir] + ":" + c.Name
				break
			}
		}
		for _, config := range s.Skills.Config {
			if config.Enabled != nil && !*config.Enabled && paths.Real(v.Env.Abs(config.Path)) == c.Real {
				c.drop(0, "the setting skills.config switches it off")
			}
		}
	}
	copies = slices.DeleteFunc(copies, func(c *Copy) bool { return c.State() == Dropped })
	for _, group := range byName(copies) {
		setRivals(group)
		for _, c := range group {
			if len(group) > 1 {
				c.note(Ambiguous, 0, "keeps all %d skills named %s, and $%[2]s then loads none of them", len(group), c.Name)
			}
		}
	}
	return copies
}

var (
	codexFrontmatter = work.LazyRegexp(`^[ \t]*---[ \t]*\r?\n((?s:.*?\n)??)[ \t]*---[ \t]*(?:\r?\n|$)`)
	codexMention     = work.LazyRegexp(`^[A-Za-z0-9_:-]+$`)
	codexReserved    = strings.Fields("path home user shell pwd tmpdir temp tmp lang term xdg_config_home")
)

func parseCodex(c *Copy, text string) {
	yaml, ok := c.split(text, codexFrontmatter())
	if ok && !utf8.ValidString(text) {
		c.drop(1, "the file is not UTF-8")
	}
	if c.State() == Dropped {
		return
	}
	var err *frontmatter.SyntaxError
	if c.fields, err = strictYAML(yaml); err != nil {
		if c.fields, err = strictYAML(requote(yaml, codexQuote)); err != nil {
			c.refuse(text, err)
			return
		}
	}
	name, description, metadata := c.fields.Get("name"), c.fields.Get("description"), c.fields.Get("metadata")
	c.Name, c.Description = model.Source{Path: c.Path}.Folder(), oneLine(description.String())
	if !name.IsNull() && name.String() != "" {
		c.Name = oneLine(name.String())
	}
	switch {
	case !c.require("description", !description.IsNull() && c.Description != ""), !c.require("name", name.IsNull() || name.IsScalar()):
	case !metadata.IsNull() && !metadata.IsMap():
		c.drop(metadata.Line, fmt.Sprintf("line %d: metadata is not a map", metadata.Line))
	case utf8.RuneCountInString(c.Name) > model.MaxNameLength:
		c.drop(lineOf(c.fields, "name"), "the name has more than 64 characters")
	case !codexMentions(c.Name):
		c.note(Altered, lineOf(c.fields, "name"), "cannot be told to load it with $%s", c.Name)
	}
	sidecar, _ := textfile.Read(filepath.Join(filepath.Dir(c.Path), "agents", "openai.yaml"))
	policy, _ := frontmatter.ParseYAML(string(sidecar), 1)
	if allowed, given := policy.Get("policy", "allow_implicit_invocation").Bool(); given && !allowed {
		c.manual = true
		c.note(Loads, 0, manualOnly, "agents/openai.yaml")
	}
}

func codexQuote(_, _, value string) string {
	scalar, comment, _ := strings.Cut(value, " #")
	if strings.Contains(scalar, ": ") || strings.ContainsAny(scalar[:1], "[{@`") && !parsesAlone(scalar) {
		return "'" + strings.ReplaceAll(strings.TrimSpace(scalar), "'", "''") + "' #" + comment
	}
	return value
}

func codexMentions(name string) bool {
	return codexMention().MatchString(name) && !slices.Contains(codexReserved, strings.ToLower(name))
}

func invokeCodex(_ *View, c *Copy, text string, call Call) (Invocation, error) {
	if call.ByModel {
		invocation := sends("tool", preview.Text{c.from(text, 0)})
		invocation.Notes = []string{"Codex has no skill tool: the model reads the file with a command of its own choice"}
		return invocation, nil
	}
	mention, byPath := "$"+c.Name, cmp.Or(call.name, c.Name) != c.Name
	if byPath {
		mention = "[" + mention + "](" + c.Path + ")"
	}
	invocation := sends("user", preview.Text{typed(strings.TrimSpace(mention + " " + call.Args))})
	switch {
	case byPath || codexMentions(c.Name) && c.State() != Ambiguous:
		invocation.Parts = append(invocation.Parts, Part{"user", preview.Text{framing("<skill>\n<name>%s</name>\n<path>%s</path>\n", c.Name, c.Real), c.from(text, 0), framing("\n</skill>")}})
	case c.State() == Ambiguous:
		invocation.Notes = []string{"no skill is sent, as several have this name; give the path of one instead"}
	default:
		invocation.Notes = []string{"no skill is sent, as Codex does not take " + mention + " for one"}
	}
	return invocation, nil
}
