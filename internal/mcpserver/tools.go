package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/template"
	"skillbench/internal/workspace"
	"skillbench/preview"
)

const (
	composeName = "compose"
	composeHelp = "Instructions for several skills together: /a + /b layers them, and /a | /b has b work on a's output."
)

// body is a skill in body form. Clients send "" for an argument that was left blank.
func (s *Server) body(name string, inputs map[string]string) (string, error) {
	snapshot := s.snapshot.Load()
	skill, _, err := snapshot.Find(name)
	if err == nil {
		skill, _, err = snapshot.Route(skill)
	}
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(inputs, func(_, value string) bool { return value == "" })
	if problems := workspace.CheckInputs(skill.Inputs(), inputs); len(problems) > 0 {
		for _, problem := range problems {
			err = errors.Join(err, problem)
		}
		return "", err
	}
	text, err := preview.Skill(skill, preview.BodyForm, inputs)
	return text.String(), err
}

// compose writes one text, since MCP has no system role and the client's model plays every stage.
func (s *Server) compose(expression, input string) (string, error) {
	snapshot := s.snapshot.Load()
	plan, err := s.composer.Plan(snapshot, workspace.AsExpression(snapshot, expression))
	if err != nil {
		return "", err
	}
	return preview.AsOneBody(plan, input)
}

type arguments struct {
	Name, Path, Expression, Input string
	Inputs                        template.Scope
}

func (s *Server) addTools() {
	add := func(name, description, schema string, answer func(arguments) (string, error)) {
		tool := &mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object",` + schema + `}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		s.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var given arguments
			if err := json.Unmarshal(r.Params.Arguments, &given); err != nil && len(r.Params.Arguments) > 0 {
				return nil, invalid(err)
			}
			text, err := answer(given)
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
		})
	}
	add("list_skills", "List the skills, with what each is for.", `"properties":{}`, func(arguments) (string, error) {
		var lines []string
		for _, o := range published(s.snapshot.Load()) {
			lines = append(lines, fmt.Sprintf("- %s: %s", o.skill.Name, strings.Join(strings.Fields(o.skill.Description), " ")))
		}
		return strings.Join(lines, "\n"), nil
	})
	add("load_skill", "Load a skill's instructions, or with path one of its files.",
		`"required":["name"],"properties":{"name":{"type":"string"},"path":{"type":"string"},"inputs":{"type":"object","description":"Values of its declared inputs"}}`,
		func(given arguments) (string, error) {
			if given.Path != "" {
				data, err := s.file(given.Name, given.Path)
				return string(data), err
			}
			return s.body(given.Name, given.Inputs.Texts())
		})
	add(composeName, composeHelp, `"required":["expression"],"properties":{"expression":{"type":"string"},"input":{"type":"string"}}`,
		func(given arguments) (string, error) { return s.compose(given.Expression, given.Input) })
}
