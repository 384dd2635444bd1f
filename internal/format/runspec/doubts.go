// Package runspec reads what a skill declares about its own run. It fails
// closed: a limit that may have been lost to a typing slip is a reason not to run.
package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// Doubt is a reason to think that a skill was not read as its author meant it.
type Doubt struct {
	Line          int
	Cause, Remedy string
}

func (d Doubt) Error() string { return fmt.Sprintf("line %d: %s; %s", d.Line, d.Cause, d.Remedy) }

var (
	// Under these rules any key may have been lost, so nobody can tell whether the skill acts.
	rulesOfLostKeys = []string{"yaml-invalid", "yaml-duplicate-key", "frontmatter-unclosed", "json-invalid", "limit"}
	// Under these rules the reader guessed what the author meant, or found no keys at all.
	rulesOfRecovery = []string{"yaml-quoting", "yaml-tabs", "frontmatter-missing"}
)

// Doubts returns the reasons why a loaded skill must not run. The caller sets equipped if the run itself lets
// the skill act, by offering it a tool or by running it as code. No lint setting changes the result.
func Doubts(skill *model.Skill, equipped bool) []Doubt {
	contents, _ := skill.Contents() // a file that cannot be read has no text, and its facts say so
	lines := writtenLines(skill, contents.Text)
	acts := equipped || declaresActs(skill) || slices.ContainsFunc(lines, line.mentionsActions)

	var doubts []Doubt
	for _, fact := range skill.Facts() {
		switch {
		case slices.Contains(rulesOfLostKeys, fact.Rule):
			doubts = append(doubts, Doubt{Line: fact.Line, Cause: fact.Message, Remedy: fact.Remedy})
		case acts && slices.Contains(rulesOfRecovery, fact.Rule):
			cause := fact.Message + ", and a skill that can act runs only if its whole frontmatter is valid"
			doubts = append(doubts, Doubt{Line: fact.Line, Cause: cause, Remedy: fact.Remedy})
		}
	}
	doubts = append(doubts, strayKeys(skill, acts)...)
	if acts {
		doubts = append(doubts, unclearLimits(skill)...)
		doubts = append(doubts, swallowedKeys(skill, lines)...)
	}
	return doubts
}

func declaresActs(skill *model.Skill) bool {
	runtime := skill.Lookup("runtime")
	isCode := slices.ContainsFunc(CodeRuntimes, func(name string) bool {
		return name == runtime.String() || name == runtime.Get("type").String()
	})
	return isCode || len(skill.Actions()) > 0 || len(skill.Workflow()) > 0
}

// CodeRuntimes are the runtimes that run a program or a request in place of a model.
var CodeRuntimes = []string{"http", "docker", "local"}

// writtenLines returns the lines of a skill's frontmatter. JSON has neither comments nor indentation to hide a key in.
func writtenLines(skill *model.Skill, text string) []line {
	if skill.Dialect == model.IR {
		return nil
	}
	doc := frontmatter.Parse(text)
	var lines []line
	for i, written := range strings.Split(doc.YAML, "\n") {
		lines = append(lines, line{number: doc.Open + 1 + i, text: written})
	}
	return lines
}
