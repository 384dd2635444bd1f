package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/app/shelf"
	"skillbench/internal/base/words"
	"skillbench/internal/format/template"
)

const (
	composeName = "compose"
	composeHelp = "Instructions for several skills together: /a + /b layers them, and /a | /b has b work on a's output."
)

type loadArguments struct {
	Name   string         `json:"name" jsonschema:"The skill's name, as list_skills gives it"`
	Path   string         `json:"path,omitempty" jsonschema:"One of its files, relative to its folder"`
	Inputs map[string]any `json:"inputs,omitempty" jsonschema:"Values of its declared inputs"`
}

type composeArguments struct {
	Expression string `json:"expression" jsonschema:"Such as /blog | /caveman"`
	Input      string `json:"input,omitempty" jsonschema:"What the first stage works on"`
}

func (s *Server) addTools() error {
	return errors.Join(
		addTool(s, "list_skills", "List the skills, with what each is for.", listSkills),
		addTool(s, "load_skill", "Load a skill's instructions, or with path one of its files.", loadSkill),
		addTool(s, composeName, composeHelp, composeSkills))
}

// toolHandler answers a call from its checked arguments. It also gets them as they were sent.
type toolHandler[Arguments any] func(library *shelf.Library, given Arguments, sent json.RawMessage) (mcp.Content, error)

// addTool leaves the checks to the SDK, which reports wrong arguments and the handler's error with isError.
func addTool[Arguments any](s *Server, name, description string, answer toolHandler[Arguments]) error {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		return err
	}
	schema.AdditionalProperties = nil // Some clients add keys of their own.
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{} // Some model APIs refuse an object without them.
	}
	tool := &mcp.Tool{
		Name:        name,
		Description: description,
		InputSchema: schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}
	handle := func(_ context.Context, r *mcp.CallToolRequest, given Arguments) (*mcp.CallToolResult, any, error) {
		content, err := answer(s.library.Load(), given, r.Params.Arguments)
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{content}}, nil, nil
	}
	mcp.AddTool(s.Server, tool, handle)
	return nil
}

func listSkills(library *shelf.Library, _ struct{}, _ json.RawMessage) (mcp.Content, error) {
	var lines []string
	for _, o := range library.For(shelf.Model).Offers() {
		description := words.OneLine(o.Skill.Description)
		lines = append(lines, fmt.Sprintf("- %s: %s", o.Skill.Name, description))
	}
	return &mcp.TextContent{Text: strings.Join(lines, "\n")}, nil
}

func loadSkill(library *shelf.Library, given loadArguments, sent json.RawMessage) (mcp.Content, error) {
	if given.Path != "" {
		data, err := library.File(shelf.Model, given.Name, given.Path)
		if isText(data) {
			return &mcp.TextContent{Text: string(data)}, err
		}
		return &mcp.EmbeddedResource{Resource: contentsOf(uriOf(given.Name, path.Clean(given.Path)), data)}, err
	}
	// The checked arguments hold numbers as float64, which would change a long one.
	var exact struct{ Inputs template.Scope }
	if err := json.Unmarshal(sent, &exact); err != nil {
		return nil, err
	}
	text, err := library.For(shelf.Model).Body(given.Name, exact.Inputs.Texts())
	return &mcp.TextContent{Text: text}, err
}

func composeSkills(library *shelf.Library, given composeArguments, _ json.RawMessage) (mcp.Content, error) {
	text, err := library.For(shelf.Model).Compose(given.Expression, given.Input)
	return &mcp.TextContent{Text: text}, err
}
