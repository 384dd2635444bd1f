package preview

import (
	"encoding/json"
	"fmt"
	"strings"

	"skillbench/internal/core/toolset"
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

// tools returns the tools of a stage: its active skills' own, and then the one for its handoffs.
func tools(active []*model.Skill, bindings *model.Value, handoffs []sip.Link) []Tool {
	var reserved []string
	if len(handoffs) > 0 {
		reserved = append(reserved, HandoffTool)
	}
	var all []Tool
	offered, _ := toolset.NewCatalog(bindings).Offer(active, reserved...) // A run warns of the unbound tools.
	for _, tool := range offered {
		all = append(all, Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema})
	}
	if len(handoffs) > 0 {
		all = append(all, handoffTool(handoffs))
	}
	return all
}

func handoffTool(links []sip.Link) Tool {
	lines := []string{"Load another skill's instructions, for a part of the work that is its to do."}
	var targets []string
	listed := map[string]bool{}
	for _, link := range links {
		line := fmt.Sprintf("%s hands off to %s", link.From, link.Target.Name)
		if link.When != "" {
			line += " when: " + link.When
		}
		lines = append(lines, line)
		if !listed[link.Target.Name] {
			listed[link.Target.Name] = true
			targets = append(targets, link.Target.Name)
		}
	}
	names, _ := json.Marshal(targets) // Strings always encode.
	const schema = `{"type":"object","properties":{"skill":{"type":"string","enum":%s}},"required":["skill"]}`
	return Tool{Name: HandoffTool, Description: strings.Join(lines, "\n"), InputSchema: fmt.Appendf(nil, schema, names)}
}
