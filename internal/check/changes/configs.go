package changes

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// config is a file from which an agent may take hooks, servers or permissions.
type config struct {
	// real is path with its links followed.
	path, real string
	kind       configKind
	isNew      bool
}

// configKind says how much of a file is an agent's settings.
type configKind int

const (
	noConfig configKind = iota
	// wholeConfig holds nothing but an agent's settings.
	wholeConfig
	// mixedConfig, such as a manifest or an editor's settings, holds much else.
	mixedConfig
	subagentConfig
)

// The patterns below are matched against a path with forward slashes, and with a slash before it.
const agentFolder = `/\.(claude|codex|gemini|opencode|pi|cursor|copilot|agents?|openhands|windsurf|kiro|roo|qwen|` +
	`factory|amazonq|continue|cline|github/copilot)/`

var (
	agentSettings = work.LazyRegexp(agentFolder + `((agent|settings)/)?` +
		`[^/]*(settings|config|mcp|hooks|permissions|cli)[^/]*\.(jsonc?|toml|ya?ml)$|` +
		agentFolder + `(policies/[^/]+\.toml|rules/[^/]+\.rules)$|` +
		`/(\.?mcp([_-]config)?|\.lsp|opencode)\.jsonc?$`)
	mixedSettings = work.LazyRegexp(`hooks[^/]*\.json$|/hooks/[^/]+\.json$|/\.[^/]+/settings\.[^/]*json$`)
	// loadedCode is what an agent runs for lying where it does.
	loadedCode = work.LazyRegexp(`(` + agentFolder + `|/\.github/)(hooks|extensions|plugins?|tools?)/`)
	editorKey  = work.LazyRegexp(`(?i)^(mcp|claude)|^(chat|github\.copilot).*(approve|tools|agent|mcp)`)
)

// surroundings is what the repository holds for agents, apart from the skills.
type surroundings struct {
	*Set
	configs []config
	// plugins and formerPlugins give the name of each plugin by its real folder, and the folder by the name.
	plugins, formerPlugins map[string]string
}

func (s *Set) survey() *surroundings {
	found := &surroundings{Set: s, plugins: map[string]string{}, formerPlugins: map[string]string{}}
	for _, p := range slices.Backward(localPlugins(s.Now)) {
		found.plugins[s.head().Real(p.Dir)] = p.Name
	}
	for _, p := range slices.Backward(localPlugins(s.Then)) {
		found.formerPlugins[p.Name] = s.Revision.View().Real(p.Dir)
	}
	isListed := map[string]bool{}
	add := func(file string, kind configKind) {
		if kind != noConfig && !isListed[file] {
			isListed[file] = true
			isNew := s.touched[file] && !s.Revision.View().Exists(found.formerPath(file))
			real := s.head().Real(file)
			found.configs = append(found.configs, config{path: file, real: real, kind: kind, isNew: isNew})
		}
	}
	for _, name := range s.Revision.Present {
		if mayBeConfig(name) {
			file := filepath.Join(s.Revision.Dir, filepath.FromSlash(name))
			add(file, found.kindOf(file))
		}
	}
	for _, file := range slices.Clone(found.configs) {
		for _, named := range file.namedFiles(s.head()) {
			add(named, wholeConfig)
		}
	}
	// A removed file may have held a ban. A subagent or a plugin that has gone took its powers along.
	for _, change := range s.Revision.Changes {
		if change.Kind != revision.Removed || !mayBeConfig(change.Path) {
			continue
		}
		kind := found.kindOf(change.Path)
		if kind != noConfig && kind != subagentConfig && !found.wentAlong(change.Path) {
			add(change.Path, kind)
		}
	}
	slices.SortFunc(found.configs, func(a, b config) int { return strings.Compare(a.path, b.path) })
	return found
}

func localPlugins(s *layers.Snapshot) []*plugin.Plugin {
	isElsewhere := func(p *plugin.Plugin) bool { return p.Dir == "" || p.Installed }
	return slices.DeleteFunc(slices.Clone(s.Plugins()), isElsewhere)
}

func mayBeConfig(name string) bool {
	switch path.Ext(name) {
	case ".json", ".jsonc", ".toml", ".yaml", ".yml", ".rules":
		return true
	}
	return strings.HasSuffix(name, ".md") && strings.Contains(name, "agent")
}

func (s *surroundings) kindOf(file string) configKind {
	name := s.slashed(file)
	_, inPlugin := s.pluginOf(file)
	switch {
	case agentSettings().MatchString(name), inPlugin == "settings.json", inPlugin == "monitors/monitors.json":
		return wholeConfig
	case mixedSettings().MatchString(name), plugin.IsManifestName(path.Base(name)):
		return mixedConfig
	case path.Ext(name) == ".md" && s.isSubagent(file):
		return subagentConfig
	}
	return noConfig
}

// isSubagent also knows the subagents that lie outside the layers that were asked for, by their place.
func (s *surroundings) isSubagent(file string) bool {
	if document, isDocument := s.Now.Document(file); isDocument {
		return document.Skill.FileKind().Started
	}
	dialect, _ := layers.DocumentAt(file)
	return dialect == model.Subagent
}

func (s *surroundings) slashed(file string) string {
	return filepath.ToSlash(strings.TrimPrefix(file, s.Revision.Dir))
}

// pluginOf returns the folder of the plugin that holds a file, and the file's path from there.
func (s *surroundings) pluginOf(file string) (dir, relative string) {
	for _, dir := range paths.Ancestors(filepath.Dir(file)) {
		if _, isPlugin := s.plugins[dir]; isPlugin {
			relative, _ = paths.Within(dir, file)
			return dir, filepath.ToSlash(relative)
		}
	}
	return "", ""
}

// formerPath follows only a plugin that has moved as a whole. Any other move may put a file into effect.
func (s *surroundings) formerPath(file string) string {
	dir, relative := s.pluginOf(file)
	former := s.formerPlugins[s.plugins[dir]]
	if _, isStillThere := s.plugins[former]; dir == "" || former == "" || isStillThere {
		return file
	}
	return filepath.Join(former, filepath.FromSlash(relative))
}

// wentAlong reports whether a removed file lay in a plugin that is no longer there.
func (s *surroundings) wentAlong(file string) bool {
	for _, dir := range s.formerPlugins {
		if isInside(dir, file) && !paths.Exists(dir) {
			return true
		}
	}
	return false
}

// namedFiles returns the files of hooks and servers to which a manifest points.
func (c config) namedFiles(view tree.Tree) []string {
	if !plugin.IsManifestName(filepath.Base(c.path)) {
		return nil
	}
	manifest, _ := parseConfig(c.path, textAt(view, c.path)) // Grants tells of a manifest that cannot be read.
	var files []string
	for _, part := range append([]*model.Value{manifest}, manifest.Get("plugins").List()...) {
		for _, field := range part.Pairs() {
			for _, name := range field.Value.Strings() {
				if !empowering().MatchString(field.Key) || path.Ext(name) != ".json" || !filepath.IsLocal(name) {
					continue
				}
				dir := filepath.Dir(c.path)
				for _, base := range []string{dir, filepath.Dir(dir), filepath.Dir(filepath.Dir(dir))} {
					if file := filepath.Join(base, part.Get("source").String(), name); paths.Exists(file) {
						files = append(files, file)
						break
					}
				}
			}
		}
	}
	return files
}

// read returns the settings of the file as it is at a path of a view. A file that is not there has none.
func (c config) read(view tree.Tree, file string) ([]setting, error) {
	data, err := view.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, textfile.Cause(err)
	}
	if c.kind == subagentConfig {
		header := model.ParseHeader(model.Source{Path: file}, data).Fields
		if c.isNew {
			return settingsInHeader(header), nil // Its list of tools only narrows those that the agent has anyway.
		}
		return settingsInHeader(header, toolsKey), nil
	}
	text, _ := textfile.Decode(data)
	document, err := parseConfig(file, text)
	var found settingList
	found.add(nil, document, false)
	if c.kind == mixedConfig {
		found = slices.DeleteFunc(found, func(each setting) bool {
			keys := strings.FieldsFunc(each.key, func(r rune) bool { return r == '.' })
			return each.subject == "" && !editorKey().MatchString(each.key) && !slices.ContainsFunc(keys, isEmpowering)
		})
	}
	return found, err
}

// isEmpowering does not take the name of a list's item, such as the plugin in "plugins[git-hooks]", for a key.
func isEmpowering(key string) bool {
	key, _, _ = strings.Cut(key, "[")
	return empowering().MatchString(key)
}

func parseConfig(file, text string) (*model.Value, error) {
	var value *model.Value
	var syntax *frontmatter.SyntaxError
	switch extension := filepath.Ext(file); {
	case strings.TrimSpace(text) == "":
	case extension == ".rules":
		value = linesAsRules(text)
	case extension == ".yaml" || extension == ".yml":
		value, syntax = frontmatter.ParseYAML(text, 1)
	case extension == ".toml":
		return survey.DecodeSettings(file, []byte(text))
	default:
		value, _, syntax = frontmatter.RecoverJSON(text)
	}
	if syntax != nil {
		return nil, syntax
	}
	return value, nil
}

// linesAsRules reads a file of Codex's rules, in which each call is one rule. A rule that forbids is a ban.
func linesAsRules(text string) *model.Value {
	var uncommented []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			uncommented = append(uncommented, line)
		}
	}
	rules := &model.Value{Kind: frontmatter.Map}
	for rule := range strings.SplitSeq(strings.Join(uncommented, " "), "prefix_rule") {
		key := "rules"
		if strings.Contains(rule, `"forbidden"`) || strings.Contains(rule, `"prompt"`) {
			key = "denied"
		}
		item := &model.Value{Kind: frontmatter.Scalar, Text: strings.TrimSpace(rule)}
		list := &model.Value{Kind: frontmatter.List, Items: []*model.Value{item}}
		rules.Fields = append(rules.Fields, model.Field{Key: key, Value: list})
	}
	return rules
}

func textAt(view tree.Tree, file string) string {
	data, _ := view.Read(file) // A file that is not there names nothing.
	text, _ := textfile.Decode(data)
	return text
}
