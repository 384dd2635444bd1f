package layers

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/model"
)

// documentPlace is a file, or a folder of files at any depth, in which an agent looks for documents.
type documentPlace struct {
	path    string
	dialect model.Dialect
	// ending is set for a folder, to the ending of the files that count.
	ending string
	// imports is set if an agent follows @path in the files.
	imports bool
}

// projectPlaces may lie in any folder of a project.
var projectPlaces = append([]documentPlace{
	{path: "AGENTS.md", dialect: model.Instructions, imports: true},
	{path: "AGENTS.override.md", dialect: model.Instructions},
	{path: "CLAUDE.md", dialect: model.Instructions, imports: true},
	{path: "CLAUDE.local.md", dialect: model.Instructions, imports: true},
	{path: "GEMINI.md", dialect: model.Instructions, imports: true},
	{path: ".claude/CLAUDE.md", dialect: model.Instructions, imports: true},
	{path: ".claude/AGENTS.md", dialect: model.Instructions, imports: true},
	{path: ".claude/rules", dialect: model.Instructions, ending: ".md", imports: true},
	{path: ".github/copilot-instructions.md", dialect: model.Instructions, imports: true},
	{path: ".github/instructions", dialect: model.Instructions, ending: ".instructions.md"},
	{path: ".pi/SYSTEM.md", dialect: model.Instructions},
	{path: ".pi/APPEND_SYSTEM.md", dialect: model.Instructions},
	{path: ".codex/agents", dialect: model.Subagent, ending: ".toml"},
	{path: ".opencode/agent", dialect: model.Subagent, ending: ".md"},
}, subagentFolders()...)

// subagentFolders returns the folder of subagents in Markdown that each agent has, or would have by custom.
func subagentFolders() (places []documentPlace) {
	for _, folder := range slices.Concat(agentFolders, []string{".amazonq", ".continue", ".copilot", ".qwen", ".roo"}) {
		places = append(places, documentPlace{path: folder + "/agents", dialect: model.Subagent, ending: ".md"})
	}
	return places
}

// shippedSubagents is where a plugin keeps its subagents, and so does a collection that has no manifest.
var shippedSubagents = documentPlace{path: "agents", dialect: model.Subagent, ending: ".md"}

// homePlaces lie in each agent's own folder, by the folder of its row in agentHomes.
var homePlaces = map[string][]documentPlace{
	".claude": {
		{path: "CLAUDE.md", dialect: model.Instructions, imports: true},
		{path: "rules", dialect: model.Instructions, ending: ".md", imports: true},
		shippedSubagents,
	},
	".codex": {
		{path: "AGENTS.md", dialect: model.Instructions},
		{path: "AGENTS.override.md", dialect: model.Instructions},
		{path: "agents", dialect: model.Subagent, ending: ".toml"},
	},
	".gemini": {{path: "GEMINI.md", dialect: model.Instructions, imports: true}, shippedSubagents},
	".config/opencode": {
		{path: "AGENTS.md", dialect: model.Instructions},
		{path: "agent", dialect: model.Subagent, ending: ".md"},
		shippedSubagents,
	},
	".pi/agent": {
		{path: "AGENTS.md", dialect: model.Instructions},
		{path: "AGENTS.override.md", dialect: model.Instructions},
		{path: "CLAUDE.md", dialect: model.Instructions},
		{path: "SYSTEM.md", dialect: model.Instructions},
		{path: "APPEND_SYSTEM.md", dialect: model.Instructions},
	},
	".copilot": {
		{path: "copilot-instructions.md", dialect: model.Instructions, imports: true},
		{path: "instructions", dialect: model.Instructions, ending: ".instructions.md"},
		shippedSubagents,
	},
	".cursor": {shippedSubagents},
}

// placesAbove are the files that Claude Code and pi also read in the folders above a repository.
var placesAbove = slices.DeleteFunc(slices.Clone(projectPlaces), func(p documentPlace) bool {
	return strings.Contains(p.path, "/") || p.path == "GEMINI.md"
})

var documentMarkers = func() map[string]bool {
	markers := map[string]bool{shippedSubagents.path: true}
	for _, place := range projectPlaces {
		first, _, _ := strings.Cut(place.path, "/")
		markers[first] = true
	}
	return markers
}()

// DocumentAt says what a file would be for lying where it does in a project: model.Instructions, model.Subagent or "".
// Dir is the folder that it would serve. DocumentAt goes by the path alone, so it knows nothing of imports or of
// plugins. Snapshot.Document knows both.
func DocumentAt(path string) (dialect model.Dialect, dir string) {
	slashed := filepath.ToSlash(path)
	for _, place := range slices.Backward(projectPlaces) {
		before, isIt := strings.CutSuffix(slashed, "/"+place.path)
		if place.ending != "" {
			before, _, isIt = strings.Cut(slashed, "/"+place.path+"/")
		}
		if isIt && strings.HasSuffix(slashed, place.ending) {
			return place.dialect, path[:len(before)]
		}
	}
	return "", ""
}
