package model

import (
	"slices"
	"strings"
)

// Dialect is a way of writing a skill.
type Dialect string

// The dialects that are read.
const (
	AgentSkills Dialect = "agent-skills"
	Flat        Dialect = "flat"
	Engine      Dialect = "engine"
	Claw        Dialect = "claw"
	IR          Dialect = "ir"
	// Command is a Markdown file in a folder of slash commands. It needs no frontmatter.
	Command Dialect = "command"
	// Instructions is a file such as AGENTS.md, a rule, or a file that one of those imports.
	Instructions Dialect = "instructions"
	// Subagent is the file of an agent that the model can start.
	Subagent Dialect = "subagent"
)

// DialectOf says what a file of this name would hold, or "" if no skill. A Flat
// file is only a skill directly in a layer's folder, and if Skill.IsSkill agrees.
func DialectOf(fileName string) Dialect {
	switch {
	case fileName == "SKILL.md":
		return AgentSkills
	case fileName == "" || fileName[0] == '.' || fileName[0] == '#' || strings.HasPrefix(fileName, "~$"):
		return ""
	case strings.EqualFold(fileName, "SKILL.md"):
		return AgentSkills
	case hasSuffixFold(fileName, ".skill.md"):
		return Engine
	case strings.EqualFold(fileName, "claw.md") || hasSuffixFold(fileName, ".claw.md"):
		return Claw
	case strings.EqualFold(fileName, "skill.json") || hasSuffixFold(fileName, ".skill.json"):
		return IR
	case hasSuffixFold(fileName, ".md"):
		return Flat
	}
	return ""
}

func hasSuffixFold(name, suffix string) bool {
	return len(name) > len(suffix) && strings.EqualFold(name[len(name)-len(suffix):], suffix)
}

func namedByFolder(fileName string) bool {
	return strings.EqualFold(fileName, "SKILL.md") || strings.EqualFold(fileName, "skill.json") ||
		strings.EqualFold(fileName, "claw.md")
}

// marksSkill reports whether a file of this name is a skill wherever it lies.
func marksSkill(fileName string) bool {
	dialect := DialectOf(fileName)
	return dialect != "" && dialect != Flat
}

// IsSkill is false for a Markdown file that only lies beside skills, such as a README,
// and for another tool's skill.json.
func (s *Skill) IsSkill() bool {
	if s.Dialect == IR && namedByFolder(s.FileName()) && len(s.Fields.Pairs()) > 0 {
		return s.Fields.Field("skill_id") != nil || s.Fields.Field("ir_version") != nil
	}
	return s.Dialect != Flat || s.Fields.Field("name") != nil || s.Fields.Field("description") != nil
}

// usesEngineKeys recognises the engine's keys by their shape, since other
// dialects use the same words for other things.
func usesEngineKeys(fields *Value) bool {
	typed := func(item *Value) bool { return item.Get("type").IsScalar() }
	nested := fields.Get("skill")
	return nested.Get("id") != nil || nested.Get("name") != nil || nested.Get("description") != nil ||
		fields.Get("capabilities", "inputs").IsList() || fields.Get("capabilities", "outputs").IsList() ||
		fields.Get("security", "sandbox").IsScalar() || fields.Get("runtime", "type").IsScalar() ||
		slices.ContainsFunc(fields.Get("triggers").List(), typed) ||
		slices.ContainsFunc(fields.Get("actions").List(), typed)
}
