package opencode

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// settings are all files of settings, merged.
type settings struct {
	paths, urls, instructions []string
	// tools are the older switches of whole tools. General beats them, and that of the usual agent beats both.
	tools, general, ofAgent permission
}

func readSettings(v *survey.View, config string) settings {
	var s settings
	readFolder := func(dir string) {
		file := filepath.Join(dir, "opencode")
		survey.ReadSettings(v, &s, mergeSettings, file+".json", file+".jsonc")
	}
	survey.ReadSettings(v, &s, mergeSettings, filepath.Join(config, "config.json"))
	readFolder(config)
	if file := v.Env.Getenv("OPENCODE_CONFIG"); file != "" {
		survey.ReadSettings(v, &s, mergeSettings, v.Env.Abs(file))
	}
	if !v.SwitchedOn("OPENCODE_DISABLE_PROJECT_CONFIG") {
		for _, dir := range slices.Backward(v.Upward()) {
			readFolder(dir)
		}
		for _, dir := range v.Upward() {
			readFolder(filepath.Join(dir, ".opencode"))
		}
	}
	readFolder(filepath.Join(v.Env.Home, ".opencode"))
	if dir := v.Env.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		readFolder(v.Env.Abs(dir))
	}
	if content := v.Env.Getenv("OPENCODE_CONFIG_CONTENT"); content != "" {
		if err := mergeSettings([]byte(content), &s); err != nil {
			v.Warn("OPENCODE_CONFIG_CONTENT cannot be read, and is not taken into account")
		}
	}
	readFolder(filepath.Join(v.Etc(), "opencode"))
	s.general.merge([]byte(v.Env.Getenv("OPENCODE_PERMISSION")))
	if len(s.urls) > 0 {
		v.Warn("the skills at skills.urls are not fetched, and so not shown")
	}
	return s
}

func mergeSettings(data []byte, s *settings) error {
	var file struct {
		Skills       struct{ Paths, URLs []string }
		Tools        struct{ Skill *bool }
		Instructions []string
		Permission   json.RawMessage
		Agent        struct {
			Build struct{ Permission json.RawMessage }
		}
	}
	file.Skills.Paths, file.Skills.URLs = s.paths, s.urls
	err := survey.FromJSON(data, &file)
	s.paths, s.urls = file.Skills.Paths, file.Skills.URLs
	s.instructions = append(s.instructions, file.Instructions...)
	if isOn := file.Tools.Skill; isOn != nil {
		s.tools = nil
		if !*isOn {
			s.tools = permission{{pattern: skillTool, verdict: deny}}
		}
	}
	s.general.merge(file.Permission)
	s.ofAgent.merge(file.Agent.Build.Permission)
	return cmp.Or(err, checkVerdicts(data, file.Permission), checkVerdicts(data, file.Agent.Build.Permission))
}

// checkVerdicts finds a word among the rules of a file that is no verdict. OpenCode does not start with one.
func checkVerdicts(file []byte, rules json.RawMessage) error {
	verdicts := []string{"allow", "ask", deny}
	waiting := []*model.Value{parseRules(rules)}
	for len(waiting) > 0 {
		value := waiting[0]
		waiting = waiting[1:]
		if value.IsString() && !slices.Contains(verdicts, value.String()) {
			before, _, _ := strings.Cut(string(file), `"`+value.String()+`"`)
			return survey.WrongWord{Line: 1 + strings.Count(before, "\n"), Allowed: verdicts}
		}
		for _, field := range value.Pairs() {
			waiting = append(waiting, field.Value)
		}
	}
	return nil
}

// parseRules reads JSON as YAML, which keeps the order of keys.
func parseRules(data []byte) *model.Value {
	value, _ := frontmatter.ParseYAML(strings.ReplaceAll(string(data), "\t", " "), 1) // No value has no rules.
	return value
}

const skillTool, deny = "skill", "deny"

// permission has a rule for each pattern of tools. The rule of a tool may have one for each pattern of names.
type permission []rule

type rule struct {
	pattern, verdict string
	names            permission
}

// merge adds the rules of one file. One word stands for all tools.
func (p *permission) merge(data []byte) {
	value := parseRules(data)
	if value.IsString() {
		p.set("*", value)
	}
	for _, field := range value.Pairs() {
		p.set(field.Key, field.Value)
	}
}

// set merges a value into the rule of a pattern, which keeps its place if a weaker file has it too.
func (p *permission) set(pattern string, value *model.Value) {
	at := slices.IndexFunc(*p, func(r rule) bool { return r.pattern == pattern })
	if at < 0 {
		at = len(*p)
		*p = append(*p, rule{pattern: pattern})
	}
	r := &(*p)[at]
	if !value.IsMap() {
		*r = rule{pattern: pattern, verdict: value.String()}
		return
	}
	r.verdict = ""
	for _, field := range value.Pairs() {
		r.names.set(field.Key, field.Value)
	}
}

func (r rule) matches(text string) bool {
	matches, _ := path.Match(r.pattern, text) // A faulty pattern matches nothing.
	return matches || r.pattern == "*"
}

// denies goes by the last rule that matches both the tool and the name.
func (s settings) denies(toolName, name string) bool {
	verdict := ""
	for _, tool := range slices.Concat(s.tools, s.general, s.ofAgent) {
		if !tool.matches(toolName) {
			continue
		}
		if tool.verdict != "" {
			verdict = tool.verdict
		}
		for _, named := range tool.names {
			if named.matches(name) {
				verdict = named.verdict
			}
		}
	}
	return verdict == deny
}
