package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Check returns every finding in the snapshots, graded by the manifest, which may be nil.
func Check(manifest *layers.Manifest, snapshots ...*layers.Snapshot) []model.Diagnostic {
	skills := query.Skills(snapshots...)
	each := make([][]model.Diagnostic, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) { each[i] = inspect(skills[i], manifest) })
	found := slices.Concat(each...)
	var winners []*model.Skill
	for _, s := range snapshots {
		found = append(found, s.LayerDiagnostics()...)
		links := sip.NewLinkChecker(linkCatalog{s})
		for _, entry := range s.Entries() {
			found = append(found, s.Maskings(entry)...)
			if entry.Layer != layers.Bundled {
				found = append(found, links.Check(entry.Skill)...)
				winners = append(winners, entry.Skill)
			}
		}
	}
	sketches := make([]*sketch, len(winners))
	work.Each(len(winners), func(_ *struct{}, i int) { sketches[i] = sketchOf(winners[i]) })
	for _, pair := range twins(sketches) {
		found = append(found, similarity(winners[pair.later], winners[pair.earlier]))
	}
	return conclude(found, manifest)
}

// linkCatalog resolves the targets of links. It offers no candidates for a missing
// one, since a search for them in each of thousands of skills would be quadratic.
type linkCatalog struct{ *layers.Snapshot }

// Find implements sip.Catalog.
func (c linkCatalog) Find(name string) (*model.Skill, model.FoundBy, error) {
	if skill, by := c.Lookup(name); skill != nil {
		return skill, by, nil
	}
	return nil, "", &model.NameError{Name: name}
}

// conclude adds the manifest's own findings, and grades and orders them all.
func conclude(found []model.Diagnostic, manifest *layers.Manifest) []model.Diagnostic {
	found = manifest.Grade(append(found, checkRuleNames(manifest)...))
	model.SortDiagnostics(found)
	return slices.Compact(found)
}

// Skill returns the findings in one skill, which may be an unsaved buffer.
func Skill(skill *model.Skill, manifest *layers.Manifest) []model.Diagnostic {
	found := manifest.Grade(inspect(skill, manifest))
	model.SortDiagnostics(found)
	return found
}

// subject is a skill under inspection.
type subject struct {
	*model.Skill
	contents model.Contents
	// bodyOffset is where the body starts in contents.Text.
	bodyOffset int
	refs       markdown.Refs
	manifest   *layers.Manifest
	found      []model.Diagnostic
}

var checks = []func(*subject){
	checkKeys, checkTypes, checkDescription, checkTools, checkTriggers, checkDeclaration, checkContract,
	checkSize, checkFences, checkDollars, checkFiles,
	checkHiddenCharacters, checkComments, checkSecrets, checkDownloads,
}

func inspect(skill *model.Skill, manifest *layers.Manifest) []model.Diagnostic {
	loaded, err := skill.Load()
	if err != nil && !skill.Broken() {
		return model.Unreadable(skill.Source, err).Diagnostics
	} else if err != nil {
		return skill.Diagnostics
	}
	contents, _ := loaded.Contents() // it is loaded
	s := &subject{Skill: loaded, contents: contents, refs: markdown.Scan(contents.Body), manifest: manifest, found: slices.Clone(loaded.Diagnostics)}
	for range contents.BodyLine - 1 {
		s.bodyOffset += strings.IndexByte(contents.Text[s.bodyOffset:], '\n') + 1
	}
	for _, check := range checks {
		check(s)
	}
	return s.found
}

func finding(id, path string, line, column int, message string) model.Diagnostic {
	rule, ok := RuleOf(id)
	if !ok {
		panic("no such rule: " + id)
	}
	return model.Diagnostic{Path: path, Line: line, Column: column, Severity: rule.Severity, Rule: id, Message: message, Remedy: rule.Remedy}
}

func findingAtKey(id string, skill *model.Skill, key, message string) model.Diagnostic {
	if field := skill.Field(key); field != nil {
		return finding(id, skill.Path, field.Line, field.Column, message)
	}
	return finding(id, skill.Path, 1, 1, message)
}

func (s *subject) atKey(id, key, message string) {
	s.found = append(s.found, findingAtKey(id, s.Skill, key, message))
}

// at reports a finding at a byte of the whole text.
func (s *subject) at(id string, offset int, message string) {
	before := s.contents.Text[:offset]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	s.found = append(s.found, finding(id, s.Path, 1+strings.Count(before, "\n"), column, message))
}

// inBody reports a finding at a byte of the body.
func (s *subject) inBody(id string, offset int, message string) {
	if s.Dialect == model.IR {
		offset = 0 // its body is one line of JSON
	}
	s.at(id, min(s.bodyOffset+offset, len(s.contents.Text)), message)
}

// mostPerRule bounds what one rule says of one skill, as more would be noise.
const mostPerRule = 20

func checkRuleNames(manifest *layers.Manifest) []model.Diagnostic {
	graded := manifest.Setting("lint", "rules").Pairs()
	for _, path := range manifest.Setting("lint", "paths").Pairs() {
		graded = slices.Concat(graded, path.Value.Pairs())
	}
	var found []model.Diagnostic
	for _, field := range graded {
		if _, ok := RuleOf(field.Key); !ok {
			found = append(found, model.Diagnostic{Path: manifest.Path, Line: field.Line, Column: field.Column, Severity: model.Warning, Rule: "manifest",
				Message: fmt.Sprintf("there is no rule %q%s", field.Key, words.Hint(field.Key, RuleIDs())), Remedy: "skillbench lint --rules lists them"})
		}
	}
	return found
}

// Tally counts findings by severity.
type Tally struct{ Errors, Warnings, Hints int }

// Count tallies findings.
func Count(found []model.Diagnostic) Tally {
	var t Tally
	for _, d := range found {
		switch d.Severity {
		case model.Error:
			t.Errors++
		case model.Warning:
			t.Warnings++
		default:
			t.Hints++
		}
	}
	return t
}

func (t Tally) String() string {
	return words.Count(t.Errors, "error") + ", " + words.Count(t.Warnings, "warning") + ", " + words.Count(t.Hints, "hint")
}
