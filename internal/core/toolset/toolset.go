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

// Tool is a definition, with a schema that model APIs accept.
type Tool struct {
	Name, Description string
	InputSchema       json.RawMessage
	// Declared is where the IR or the manifest defines it, or nil if it is built in.
	Declared *model.Value
}

var builtIn = []Tool{
	{
		Name:        Grep,
		Description: "Search the skill's files and the workspace for lines that match a regular expression.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"pattern":{"type":"string"},` +
			`"path":{"type":"string","description":"A file or folder to search; by default all"}},` +
			`"required":["pattern"]}`),
	},
	{
		Name:        Read,
		Description: "Read a text file of the skill or of the workspace.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},` +
			`"start_line":{"type":"integer"}},"required":["path"]}`),
	},
	{
		Name:        List,
		Description: "List the files of the skill and of the workspace.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{` +
			`"path":{"type":"string","description":"A folder; by default all"}}}`),
	},
}

// Catalog finds tools by name. It is for one goroutine at a time.
type Catalog struct {
	bound map[string]*model.Value
	// own holds the tools of the IR of each skill that has been asked about.
	own map[*model.Skill]map[string]*model.Value
}

// NewCatalog takes the manifest's bindings, which may be nil.
func NewCatalog(bindings *model.Value) *Catalog {
	c := &Catalog{bound: map[string]*model.Value{}, own: map[*model.Skill]map[string]*model.Value{}}
	for _, binding := range bindings.Pairs() {
		c.bound[binding.Key] = binding.Value
	}
	return c
}

// Find looks up a tool that a skill names. A built-in one is also found with a hyphen for its underscore.
func (c *Catalog) Find(skill *model.Skill, name string) (Tool, bool) {
	if c.own[skill] == nil {
		c.own[skill] = map[string]*model.Value{}
		for _, own := range skill.IR().Get("tools").List() {
			c.own[skill][own.Get("name").String()] = own
		}
	}
	declared := c.own[skill][name]
	if bound := c.bound[name]; declared == nil && bound.IsMap() {
		declared = bound
	}
	if declared == nil {
		i := slices.IndexFunc(builtIn, func(t Tool) bool { return t.Name == strings.ReplaceAll(name, "-", "_") })
		if i < 0 {
			return Tool{}, false
		}
		return builtIn[i], true
	}
	return Tool{
		Name:        name,
		Description: declared.Get("description").String(),
		InputSchema: objectSchema(declared.Get("input_schema")),
		Declared:    declared,
	}, true
}

// WireName replaces each character that model APIs refuse in the name of a tool.
func WireName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}
