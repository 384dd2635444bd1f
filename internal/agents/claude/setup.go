package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"skillbench/internal/agents/survey"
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
	for _, file := range files {
		var one settingsFile
		survey.SettingsAs(b.Draft, file, &one)
		survey.SettingsAs(b.Draft, file, &b.setup)
		b.setup.excludes = append(b.setup.excludes, one.Excludes...)
		b.setup.denied = append(b.setup.denied, one.Permissions.Deny...)
		b.setup.serversOff = append(b.setup.serversOff, one.ServersOff...)
		choice := one.Plugins.AgentsFiles.Options.InstructionFiles
		if choice != "" && (file == own || b.liesIn(b.managed, file)) {
			b.setup.instructionFiles = choice
		}
	}
	if !b.setup.HasNoHooks {
		for _, file := range files {
			b.noteHooks(file)
		}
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
	var state struct {
		Servers  servers `json:"mcpServers"`
		Projects map[string]struct {
			Servers    servers  `json:"mcpServers"`
			Off        []string `json:"disabledMcpServers"`
			IsApproved bool     `json:"hasClaudeMdExternalIncludesApproved"`
		}
	}
	survey.SettingsAs(b.Draft, b.stateFile(), &state)
	project := state.Projects[filepath.ToSlash(b.Top())]
	b.setup.mayImportFromOutside = project.IsApproved
	b.noteServers(state.Servers, b.stateFile(), project.Off)
	b.noteServers(project.Servers, b.stateFile(), project.Off)
}

func (b *builder) readServers(file string, off []string) {
	var listed struct{ MCPServers servers }
	survey.SettingsAs(b.Draft, file, &listed)
	b.noteServers(listed.MCPServers, file, off)
}

func (b *builder) noteServers(named servers, file string, off []string) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if !slices.Contains(off, name) {
			b.Uncount(survey.UncountedServer, name, file)
		}
	}
}

// notePlugin names the hooks and the MCP servers of a plugin.
func (b *builder) notePlugin(p *plugin.Plugin) {
	b.Follow(filepath.Join(p.Dir, survey.PluginManifestDir, "plugin.json"))
	if !b.setup.HasNoHooks {
		b.notePluginHooks(p)
	}
	for _, part := range p.Servers {
		switch {
		case part.Inline != nil:
			b.UncountEach(survey.UncountedServer, part.Path, part.Inline)
		case filepath.Ext(part.Path) != ".json":
			b.Uncount(survey.UncountedServer, filepath.Base(part.Path), part.Path)
		default: // A plugin may list its servers at the top of the file.
			listed := b.Settings(part.Path)
			b.UncountEach(survey.UncountedServer, part.Path, cmp.Or(listed.Get("mcpServers"), listed))
		}
	}
}

// textOf returns the text of a file, or "" if it cannot be read.
func (b *builder) textOf(file string) string {
	data, _ := b.files.Read(file)
	text, _ := textfile.Decode(data)
	return text
}
