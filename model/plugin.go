package model

import (
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
)

// OwnName returns the name that the skill's file gives it, without its plugin's.
func (s *Skill) OwnName() string {
	if s.qualified {
		return s.Name[len(s.Plugin)+1:]
	}
	return s.Name
}

// FullName returns PLUGIN:NAME for a skill that a plugin ships, and else the name.
func (s *Skill) FullName() string {
	if s.Plugin == "" || s.qualified {
		return s.Name
	}
	return s.Plugin + ":" + s.Name
}

// Qualified returns the skill with its FullName as its Name.
func (s *Skill) Qualified() *Skill {
	renamed := *s
	renamed.Name, renamed.qualified = s.FullName(), s.Plugin != ""
	return &renamed
}

// readCommand reads a slash command. Its place names it, and its first line describes it if no key does.
func (s *Skill) readCommand(text string) Contents {
	doc := frontmatter.Parse(text)
	s.Fields, s.Name = doc.Fields, s.Command
	isMissing := func(problem frontmatter.Problem) bool { return problem.Fault == frontmatter.Missing }
	s.reportProblems(slices.DeleteFunc(doc.Problems, isMissing))
	if field := s.Field("description"); field != nil {
		s.Description = s.readText(doc, field)
	}
	// Only Claude Code reads commands, and it runs one whose frontmatter is faulty.
	for i := range s.Diagnostics {
		if s.Diagnostics[i].Severity == Error {
			s.Diagnostics[i].Severity = Warning
		}
	}
	s.Tools = readTools(s)
	body, blankLines := frontmatter.TrimBody(text[doc.BodyOffset:])
	if s.Description == "" {
		firstLine, _, _ := strings.Cut(body, "\n")
		s.Description = strings.Clone(strings.TrimSpace(strings.TrimLeft(firstLine, "#")))
	}
	return Contents{Body: body, BodyLine: doc.BodyLine + blankLines}
}
