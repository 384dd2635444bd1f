package claude

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/plugin"
)

// The values of the setting that chooses between CLAUDE.md and AGENTS.md. Any other is the default, which reads
// AGENTS.md only where there is no CLAUDE.md.
const (
	claudeFilesOnly = "claude-md"
	bothKindsOfFile = "claude-md-and-agents-md"
	managedOnly     = "managed-only"
)

// setup holds the settings that bear on a request, apart from its catalog.
type setup struct {
	Model       string `json:"model"`
	OutputStyle string `json:"outputStyle"`
	HasMemory   bool   `json:"autoMemoryEnabled"`
	HasNoHooks  bool   `json:"disableAllHooks"`

	instructionFiles string
	// The lists of all files add up.
	excludes, denied, serversOff []string
	mayImportFromOutside         bool
}

// settingsFile holds the keys of one file that do not simply replace those of weaker files.
type settingsFile struct {
	Excludes    []string `json:"claudeMdExcludes"`
	ServersOff  []string `json:"disabledMcpjsonServers"`
	Permissions struct{ Deny []string }
	Hooks       hooks
	Plugins     struct {
		AgentsFiles struct {
			Options struct{ InstructionFiles string }
		} `json:"cc-plugin-agents-md@builtin"`
	} `json:"pluginConfigs"`
}

// servers keeps only the names of MCP servers, since their settings hold keys.
type servers map[string]struct{}

func (b *builder) readSetup() {
	b.setup.HasMemory = true
	own := filepath.Join(b.config, "settings.json")
	files := []string{own}
	for _, file := range b.settingsAboveUser() {
		if file != own {
			files = append(files, file)
		}
	}
	var hooked []hookSource
	for _, file := range files {
		one, data := readJSON[settingsFile](b, file)
		_ = survey.FromJSON(data, &b.setup) // readJSON has reported a file that cannot be read.
		b.setup.excludes = append(b.setup.excludes, one.Excludes...)
		b.setup.denied = append(b.setup.denied, one.Permissions.Deny...)
		b.setup.serversOff = append(b.setup.serversOff, one.ServersOff...)
		choice := one.Plugins.AgentsFiles.Options.InstructionFiles
		if choice != "" && (file == own || b.liesIn(b.managed, file)) {
			b.setup.instructionFiles = choice
		}
		hooked = append(hooked, hookSource{hooks: one.Hooks, path: file, text: string(data)})
	}
	for _, source := range hooked {
		b.noteHooks(source)
	}
	b.readState()
	for _, dir := range b.outermostFirst() {
		b.readServers(filepath.Join(dir, ".mcp.json"), b.setup.serversOff)
	}
	b.readServers(filepath.Join(b.managed, "managed-mcp.json"), nil)
	for _, p := range b.view.Plugins {
		b.notePlugin(p)
	}
}

func (b *builder) readState() {
	state, _ := readJSON[struct {
		Servers  servers `json:"mcpServers"`
		Projects map[string]struct {
			Servers    servers  `json:"mcpServers"`
			Off        []string `json:"disabledMcpServers"`
			IsApproved bool     `json:"hasClaudeMdExternalIncludesApproved"`
		}
	}](b, b.stateFile())
	project := state.Projects[filepath.ToSlash(b.top)]
	b.setup.mayImportFromOutside = project.IsApproved
	b.noteServers(state.Servers, b.stateFile(), project.Off)
	b.noteServers(project.Servers, b.stateFile(), project.Off)
}

func (b *builder) readServers(file string, off []string) {
	listed, _ := readJSON[struct{ MCPServers servers }](b, file)
	b.noteServers(listed.MCPServers, file, off)
}

func (b *builder) noteServers(named servers, file string, off []string) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if !slices.Contains(off, name) {
			b.uncounted("MCP server", name, file)
		}
	}
}

// readJSON returns what can be read of a file of settings, and its text. A fault becomes a finding, which quotes
// nothing from the file.
func readJSON[T any](b *builder, file string) (value T, data []byte) {
	b.follow(file)
	raw, err := b.files.ReadLimit(file, 16*textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || err != nil && !b.files.Exists(file) {
		return value, nil
	}
	if err != nil {
		b.Surprise(rule.SettingsUnreadable, file, 1, "the file cannot be read: "+textfile.Cause(err).Error(), "")
		return value, nil
	}
	text, _ := textfile.Decode(raw)
	data = []byte(text)
	if strings.TrimSpace(text) == "" {
		return value, data
	}
	err = survey.FromJSON(data, &value)
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if wrong, isOfType := errors.AsType[*json.UnmarshalTypeError](err); isOfType {
		message := "Claude Code cannot use this " + wrong.Value + ", because another kind of value belongs here"
		b.Surprise(rule.SettingsUnreadable, file, lineAt(wrong.Offset), message, "correct the value")
	} else if err != nil {
		line := 1
		if syntax, isKnown := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{})); isKnown {
			line = lineAt(max(0, syntax.Offset-1))
		}
		const message = "the file is not valid JSON, so Claude Code uses none of its settings"
		b.Surprise(rule.SettingsUnreadable, file, line, message, "")
	}
	return value, data
}

// declaration is what a manifest says of a plugin's parts. Each value is a path, a list of paths, or the part itself.
type declaration struct {
	Name                                    string
	Agents, Hooks, MCPServers, OutputStyles json.RawMessage
	path, text                              string
}

// declarations returns a plugin's own manifest, and its entry in a marketplace. Other rules report their faults.
func (b *builder) declarations(p *plugin.Plugin) []declaration {
	own := declaration{path: filepath.Join(p.Dir, survey.PluginManifestDir, "plugin.json")}
	b.follow(own.path)
	own.text = b.textOf(own.path)
	_ = json.Unmarshal([]byte(own.text), &own)
	found := []declaration{own}
	if _, file := p.MarketplaceFile(); file != "" {
		var marketplace struct{ Plugins []declaration }
		text := b.textOf(file)
		_ = json.Unmarshal([]byte(text), &marketplace)
		for _, entry := range marketplace.Plugins {
			if entry.Name == p.Entry {
				entry.path, entry.text = file, text
				found = append(found, entry)
			}
		}
	}
	return found
}

// textOf returns the text of a file, or "" if it cannot be read.
func (b *builder) textOf(file string) string {
	data, _ := b.files.Read(file)
	text, _ := textfile.Decode(data)
	return text
}

// pathsIn returns the files that a value of a manifest names within the plugin.
func pathsIn(p *plugin.Plugin, value json.RawMessage) []string {
	written := make([]string, 1)
	if json.Unmarshal(value, &written[0]) != nil {
		_ = json.Unmarshal(value, &written) // Any other value names no file.
	}
	var files []string
	for _, path := range written {
		if filepath.IsLocal(path) {
			files = append(files, filepath.Join(p.Dir, path))
		}
	}
	return files
}

// notePlugin names the hooks and the MCP servers of a plugin.
func (b *builder) notePlugin(p *plugin.Plugin) {
	hookFiles := []string{filepath.Join(p.Dir, "hooks", "hooks.json")}
	serverFiles := []string{filepath.Join(p.Dir, ".mcp.json")}
	for _, d := range b.declarations(p) {
		hookFiles = append(hookFiles, pathsIn(p, d.Hooks)...)
		serverFiles = append(serverFiles, pathsIn(p, d.MCPServers)...)
		var inline struct {
			hooks   hooks
			servers servers
		}
		if json.Unmarshal(d.Hooks, &inline.hooks) == nil {
			b.noteHooks(hookSource{hooks: inline.hooks, path: d.path, text: d.text, pluginDir: p.Dir})
		}
		if json.Unmarshal(d.MCPServers, &inline.servers) == nil {
			b.noteServers(inline.servers, d.path, nil)
		}
	}
	slices.Sort(hookFiles)
	for _, file := range slices.Compact(hookFiles) {
		listed, data := readJSON[struct{ Hooks hooks }](b, file)
		b.noteHooks(hookSource{hooks: listed.Hooks, path: file, text: string(data), pluginDir: p.Dir})
	}
	slices.Sort(serverFiles)
	for _, file := range slices.Compact(serverFiles) {
		if filepath.Ext(file) != ".json" {
			b.uncounted("MCP server", filepath.Base(file), file)
			continue
		}
		listed, data := readJSON[struct{ MCPServers servers }](b, file)
		if listed.MCPServers == nil {
			_ = json.Unmarshal(data, &listed.MCPServers) // A plugin may list its servers at the top of the file.
		}
		b.noteServers(listed.MCPServers, file, nil)
	}
}
