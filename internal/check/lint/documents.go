package lint

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
)

// checkDocument looks at an instruction file or a subagent. Its prose is the author's own affair.
func checkDocument(s *subject) {
	checkHiddenCharacters(s, &s.page)
	checkSecrets(s, &s.page)
	if s.FileKind().Started && markdown.IsFile(s.Path) {
		checkSubagentHeader(s)
	}
	// An imported file may also be data, such as package.json.
	if s.FileKind().Started || calls.HoldsCalls(filepath.ToSlash(s.Path)) {
		gatherCalls(s, &s.page)
	}
}

// checkSubagentHeader gives only a hint, since an agent that drops the subagent for the fault says so itself.
func checkSubagentHeader(s *subject) {
	doc := frontmatter.Parse(s.text)
	if doc.Open > 0 && len(doc.Problems) > 0 {
		problem := doc.Problems[0]
		d := s.atLine(problem.Line).Finding(rule.YAMLInvalid, "the frontmatter is not valid YAML: "+problem.Message)
		s.report(d.WithSeverity(model.Info), "")
	} else if twice := doc.Fields.Duplicates(); len(twice) > 0 {
		d := s.atLine(twice[0].Line).Finding(rule.YAMLDuplicateKey, fmt.Sprintf("the key %q is given twice", twice[0].Key))
		s.report(d.WithSeverity(model.Info), twice[0].Key)
	}
}

func everyEntry(*layers.Entry) bool { return true }

// checkDocuments inspects the wanted documents of a snapshot, apart from those that are known already.
// Each stands in an entry of its own.
func checkDocuments(
	s *layers.Snapshot, manifest *layers.Manifest, wanted func(*layers.Entry) bool, known []*checked,
) []*checked {
	bySkill := make(map[*model.Skill]*checked, len(known))
	for _, c := range known {
		bySkill[c.entry.Skill] = c
	}
	documents := make([]*checked, len(s.Documents()))
	work.Each(len(documents), func(seen *sightings, i int) {
		document := s.Documents()[i]
		if documents[i] = bySkill[document.Skill]; documents[i] != nil {
			return
		}
		documents[i] = &checked{entry: &layers.Entry{Copy: document}}
		if wanted(documents[i].entry) {
			documents[i].inspectCopies(manifest, seen)
		}
	})
	return documents
}

// onceInDocuments keeps the first of the findings of one rule at one place in a document. In a repository that is one
// skill, AGENTS.md is inspected both as a document and as a file of that skill.
func (c *collection) onceInDocuments(found []finding) []finding {
	type place struct {
		model.Range
		rule string
	}
	isDocument := map[string]bool{}
	for _, p := range c.parts {
		for _, each := range p.documents {
			isDocument[each.entry.Skill.Path] = true
		}
	}
	seen := map[place]bool{}
	return slices.DeleteFunc(found, func(f finding) bool {
		if !isDocument[f.Path] {
			return false
		}
		at := place{Range: startOf(f.Diagnostic), rule: f.Rule}
		isRepeat := seen[at]
		seen[at] = true
		return isRepeat
	})
}
