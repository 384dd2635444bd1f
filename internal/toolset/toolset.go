// Package toolset finds the tools that a skill names: in its own IR, among the
// manifest's bindings, or built in.
package toolset

import (
	"encoding/json"
	"slices"
	"strings"

	"skillbench/model"
)

// The tools that are built in.
const (
	Grep = "grep"
	Read = "read_source"
	List = "list_source"
)

// Tool is a definition as a model gets it.
type Tool struct {
	Name, Description string
	InputSchema       json.RawMessage
	// Declared is where the IR or the manifest defines it, or nil if it is built in.
	Declared *model.Value
}

var builtIn = []Tool{
	{Name: Grep, Description: "Search the skill's files and the workspace for lines that match a regular expression.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string","description":"A file or folder to search; by default all"}},"required":["pattern"]}`)},
	{Name: Read, Description: "Read a text file of the skill or of the workspace.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"start_line":{"type":"integer"}},"required":["path"]}`)},
	{Name: List, Description: "List the files of the skill and of the workspace.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string","description":"A folder; by default all"}}}`)},
}

// Find looks up a tool that a skill names. A built-in one is also found by the name of its bundled skill, which has a hyphen.
func Find(skill *model.Skill, name string, bindings *model.Value) (Tool, bool) {
	var declared *model.Value
	for _, own := range skill.IR().Get("tools").List() {
		if own.Get("name").String() == name {
			declared = own
		}
	}
	if bound := bindings.Get(name); declared == nil && bound.IsMap() {
		declared = bound
	}
	if declared == nil {
		i := slices.IndexFunc(builtIn, func(t Tool) bool { return t.Name == strings.ReplaceAll(name, "-", "_") })
		if i < 0 {
			return Tool{}, false
		}
		return builtIn[i], true
	}
	tool := Tool{WireName(name), declared.Get("description").String(), json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}}}`), declared}
	if schema := declared.Get("input_schema"); schema.IsMap() {
		tool.InputSchema, _ = schema.MarshalJSON() // every value has a JSON form
	}
	return tool, true
}

// Names returns the tools that a skill suggests or defines.
func Names(skill *model.Skill) []string {
	names := slices.Clone(skill.Tools)
	for _, own := range skill.IR().Get("tools").List() {
		if name := own.Get("name").String(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// WireName returns the name that model APIs accept for a tool.
func WireName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}
