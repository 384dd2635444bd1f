package preview

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skillbench/model"
	"skillbench/sip"
)

// Tool is a function that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// InputSchema is a JSON Schema of its arguments.
	InputSchema json.RawMessage `json:"input_schema"`
}

// Part shows the definition. Each model API wraps these three fields in its own way.
func (t Tool) Part() Part {
	return Part{Kind: ToolPart, Text: Text{generated(t.Name + "\n" + t.Description + "\n" + string(t.InputSchema))}}
}

// HandoffTool names the tool through which a model takes a handoff. Its
// argument "skill" names the skill, whose body form is the result.
const HandoffTool = "handoff"

func handoffTool(links []sip.Link) Tool {
	lines := []string{"Load another skill's instructions, for a part of the work that is its to do."}
	var targets []string
	for _, link := range links {
		line := fmt.Sprintf("%s hands off to %s", link.From, link.Target.Name)
		if link.When != "" {
			line += " when: " + link.When
		}
		if lines = append(lines, line); !slices.Contains(targets, link.Target.Name) {
			targets = append(targets, link.Target.Name)
		}
	}
	names, _ := json.Marshal(targets) // strings always encode
	return Tool{HandoffTool, strings.Join(lines, "\n"),
		fmt.Appendf(nil, `{"type":"object","properties":{"skill":{"type":"string","enum":%s}},"required":["skill"]}`, names)}
}

// The tools that are built in.
const (
	GrepTool = "grep"
	ReadTool = "read_source"
	ListTool = "list_source"
)

var builtIn = map[string]Tool{
	GrepTool: {GrepTool, "Search the skill's files and the workspace for lines that match a regular expression.",
		json.RawMessage(`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string","description":"A file or folder to search; by default all"}},"required":["pattern"]}`)},
	ReadTool: {ReadTool, "Read a text file of the skill or of the workspace.",
		json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"start_line":{"type":"integer"}},"required":["path"]}`)},
	ListTool: {ListTool, "List the files of the skill and of the workspace.",
		json.RawMessage(`{"type":"object","properties":{"path":{"type":"string","description":"A folder; by default all"}}}`)},
}

// ToolOf finds a tool that a skill names: in its own IR, then among the manifest's
// bindings, then built in. For the first two it also returns the declaration.
func ToolOf(skill *model.Skill, name string, bindings *model.Value) (tool Tool, declared *model.Value, ok bool) {
	for _, own := range skill.IR().Get("tools").List() {
		if own.Get("name").String() == name {
			declared = own
		}
	}
	if bound := bindings.Get(name); declared == nil && bound.IsMap() {
		declared = bound
	}
	if declared == nil {
		tool, ok = builtIn[name]
		return tool, nil, ok
	}
	tool = Tool{model.ToolName(name), declared.Get("description").String(), json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}}}`)}
	if schema := declared.Get("input_schema"); schema.IsMap() {
		tool.InputSchema, _ = schema.MarshalJSON() // every value has a JSON form
	}
	return tool, declared, true
}

// ToolNames returns the tools that a skill suggests or defines.
func ToolNames(skill *model.Skill) []string {
	names := slices.Clone(skill.Tools)
	for _, own := range skill.IR().Get("tools").List() {
		if name := own.Get("name").String(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
