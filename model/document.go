package model

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/base/frontmatter"
)

// readDocument reads an instruction file or a subagent. It reports no fault of the frontmatter, since each agent
// makes something else of one, and lint asks the agents.
func (s *Skill) readDocument(text string) Contents {
	s.Name = s.Title
	if s.Dialect == Subagent && strings.EqualFold(filepath.Ext(s.FileName()), ".toml") {
		return s.readRole(text)
	}
	doc := frontmatter.Parse(text)
	s.Fields = doc.Fields
	s.Description = s.Fields.Get("description").String()
	if s.Dialect == Subagent {
		s.Name = cmp.Or(s.Fields.Get("name").String(), s.Title)
		s.Tools = readTools(s)
	}
	s.afterHeader = textPlace{offset: int32(doc.BodyOffset), line: int32(doc.BodyLine)}
	return s.afterHeader.bodyIn(text)
}

// readRole reads a subagent of Codex. Its whole text counts as the body, so that each line keeps its number.
func (s *Skill) readRole(text string) Contents {
	var role struct{ Name, Description string }
	_ = toml.Unmarshal([]byte(text), &role) // A role that cannot be read goes by its file's name.
	s.Fields = &Value{Kind: frontmatter.Map}
	s.Name, s.Description = cmp.Or(role.Name, s.Title), role.Description
	s.afterHeader = textPlace{line: 1}
	return s.afterHeader.bodyIn(text)
}
