package toolset

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// longestName is the most characters that OpenAI and Anthropic take in the name of a tool.
const longestName = 64

// Mention is a tool as one skill names it.
type Mention struct {
	Skill *model.Skill
	Name  string
}

// Offered is a tool of a request. Its Name is the one that the model calls.
type Offered struct {
	Tool
	From Mention
}

// Offer returns the tools of skills that share a request, and the names to which nothing is bound.
// A tool that several skills name is offered once, as the first one's. Each gets a name that model APIs accept,
// and that neither another tool nor reserved has.
func (c *Catalog) Offer(skills []*model.Skill, reserved ...string) (offered []Offered, unbound []Mention) {
	seen := map[string]bool{}
	for _, skill := range skills {
		for _, name := range names(skill) {
			mention := Mention{Skill: skill, Name: name}
			tool, found := c.Find(skill, name)
			if !found {
				unbound = append(unbound, mention)
				continue
			}
			definition, _ := tool.Declared.MarshalJSON() // every value has a JSON form
			if identity := tool.Name + "\n" + string(definition); !seen[identity] {
				seen[identity] = true
				offered = append(offered, Offered{Tool: tool, From: mention})
			}
		}
	}
	nameApart(offered, reserved)
	return offered, unbound
}

func nameApart(tools []Offered, reserved []string) {
	taken := map[string]bool{}
	for _, name := range reserved {
		taken[name] = true
	}
	take := func(name string) bool {
		if taken[name] || len(name) > longestName {
			return false
		}
		taken[name] = true
		return true
	}
	// Names that can stay as written go first, so that a made-up name never displaces one.
	var renamed []*Offered
	for i := range tools {
		if tool := &tools[i]; tool.Name != WireName(tool.Name) || !take(tool.Name) {
			renamed = append(renamed, tool)
		}
	}
	for _, tool := range renamed {
		plain := WireName(tool.Name)
		qualified := WireName(tool.From.Skill.Name) + "_" + plain
		switch {
		case take(plain):
			tool.Name = plain
		case take(qualified):
			tool.Name = qualified
		default:
			tool.Name = hashedName(tool.From, 0)
			for try := 1; !take(tool.Name); try++ {
				tool.Name = hashedName(tool.From, try)
			}
		}
	}
}

// hashedName returns as much of a tool's name as fits before a hash, which keeps it apart from others.
func hashedName(tool Mention, try int) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", tool.Skill.Name, tool.Name, try))
	name, suffix := WireName(tool.Name), fmt.Sprintf("_%x", hash[:4])
	return name[:min(len(name), longestName-len(suffix))] + suffix
}

// names returns the tools that a skill suggests or defines, each once.
func names(skill *model.Skill) []string {
	var all []string
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			all = append(all, name)
		}
	}
	for _, name := range skill.Tools {
		add(name)
	}
	for _, own := range skill.IR().Get("tools").List() {
		add(own.Get("name").String())
	}
	return all
}

// objectSchema returns a tool's declared schema as model APIs take one: of the type object, and with properties.
// A schema of another type becomes that of the one argument, input.
func objectSchema(declared *model.Value) json.RawMessage {
	if !declared.IsMap() {
		return json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}}}`)
	}
	written, _ := declared.MarshalJSON() // every value has a JSON form
	if types := declared.Get("type").Strings(); len(types) > 0 && !slices.Contains(types, "object") {
		return fmt.Appendf(nil, `{"type":"object","properties":{"input":%s},"required":["input"]}`, written)
	}
	schema := &model.Value{Kind: frontmatter.Map, Fields: slices.Clone(declared.Fields)}
	remove := func(key string) {
		schema.Fields = slices.DeleteFunc(schema.Fields, func(f frontmatter.Field) bool { return f.Key == key })
	}
	if declared.Get("type").String() != "object" {
		remove("type")
		isObject := frontmatter.Field{Key: "type", Value: frontmatter.From("object")}
		schema.Fields = slices.Insert(schema.Fields, 0, isObject)
	}
	if !declared.Get("properties").IsMap() {
		remove("properties")
		noProperties := frontmatter.Field{Key: "properties", Value: &model.Value{Kind: frontmatter.Map}}
		schema.Fields = append(schema.Fields, noProperties)
	}
	written, _ = schema.MarshalJSON()
	return written
}
