// Package runspec decodes what a skill declares about its own run, and walks what skills compose.
// It fails closed: a limit that may have been lost to a typing slip is a reason not to run.
package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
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
	rulesOfLostKeys = []rule.ID{
		rule.YAMLInvalid, rule.YAMLDuplicateKey, rule.FrontmatterUnclosed, rule.JSONInvalid, rule.Limit,
	}
	// Under these rules the reader guessed what the author meant, or found no keys at all.
	rulesOfRecovery = []rule.ID{rule.YAMLQuoting, rule.YAMLTabs, rule.FrontmatterMissing}
)

// Doubts returns the reasons why a loaded skill must not run. The caller sets equipped if the run itself lets
// the skill act, by offering it a tool or by running it as code. No lint setting changes the result.
func Doubts(skill *model.Skill, equipped bool) []Doubt {
	acts := equipped || declaresActs(skill)
	var doubts []Doubt
	for _, fact := range skill.Facts() {
		switch id := rule.ID(fact.Rule); {
		case slices.Contains(rulesOfLostKeys, id):
			doubts = append(doubts, Doubt{Line: fact.Line, Cause: fact.Message, Remedy: fact.Remedy})
		case acts && slices.Contains(rulesOfRecovery, id):
			cause := fact.Message + ", and a skill that can take actions runs only if its whole frontmatter is valid"
			doubts = append(doubts, Doubt{Line: fact.Line, Cause: cause, Remedy: fact.Remedy})
		}
	}
	return append(doubts, doubtsOfKeys(skill, acts)...)
}

// doubtsOfKeys returns the doubts that valid YAML can raise.
func doubtsOfKeys(skill *model.Skill, equipped bool) []Doubt {
	if !equipped && !declaresActs(skill) {
		return strayKeys(skill, false)
	}
	return slices.Concat(strayKeys(skill, true), unclearLimits(skill), swallowedKeys(skill, writtenLines(skill)))
}

func declaresActs(skill *model.Skill) bool {
	return IsCode(runtimeName(skill.Lookup("runtime"))) || len(skill.Actions()) > 0 || len(skill.Workflow()) > 0 ||
		slices.ContainsFunc(writtenLines(skill), line.mentionsActions)
}

// writtenLines returns the lines of a skill's frontmatter. JSON has neither comments nor indentation to hide a key in.
func writtenLines(skill *model.Skill) []line {
	if skill.Dialect == model.IR {
		return nil
	}
	contents, _ := skill.Contents() // a file that cannot be read has no text, and its facts say so
	doc := frontmatter.Parse(contents.Text)
	var lines []line
	for i, written := range strings.Split(doc.YAML, "\n") {
		lines = append(lines, line{number: doc.Open + 1 + i, text: written})
	}
	return lines
}
