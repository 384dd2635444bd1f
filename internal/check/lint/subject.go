package lint

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/rule"
	"skillbench/layers"
	"skillbench/model"
)

// mostPerRule bounds what one rule says of one skill, as more would be noise.
const mostPerRule = 20

// document is a text file under inspection.
type document struct {
	path, text string
	found      []finding
}

// report adds a finding. About tells it from the others of its rule in the file, as a link's target does.
// It is "" for a rule that speaks once of a file.
func (d *document) report(diagnostic model.Diagnostic, about string) {
	// The clone lets go of the file's text, which Live would otherwise keep.
	d.found = append(d.found, finding{Diagnostic: diagnostic, about: strings.Clone(about)})
}

// at returns the place of a byte of the text.
func (d *document) at(offset int) model.Range {
	before := d.text[:offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return model.Range{
		Path:   d.path,
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + utf8.RuneCountInString(before[lineStart:]),
	}
}

// between returns the range of the bytes from start up to end.
func (d *document) between(start, end int) model.Range {
	place, last := d.at(start), d.at(end)
	place.EndLine, place.EndColumn = last.Line, last.Column
	return place
}

func (d *document) atLine(line int) model.Range {
	return model.Range{Path: d.path, Line: line, Column: 1}
}

// subject is a skill under inspection.
type subject struct {
	*model.Skill
	// page is the skill's own file. In the end it holds the findings of the other pages too.
	page
	contents model.Contents
	manifest *layers.Manifest
	// only are the rules to repair, if not all are.
	only []string
	// files is filled in by checkPages, before any of the pageChecks runs.
	files  ownedFiles
	calls  []pageCalls
	around surroundings
}

// inspection is what is learnt from one skill alone.
type inspection struct {
	// found holds the reader's facts and what the checks of a skill find, all ungraded.
	found []finding
	// calls can be judged only by the whole collection.
	calls []pageCalls
	// asked holds the paths outside the skill's listing on which the findings depend.
	asked []string
}

func inspect(skill *model.Skill, manifest *layers.Manifest, seen *sightings) inspection {
	loaded, err := skill.Load()
	if err != nil && skill.Invalid() {
		return inspection{found: knownByMessage(skill.Facts())}
	}
	if err != nil {
		return inspection{found: knownByMessage(model.Unreadable(skill.Source, err).Facts())}
	}
	contents, _ := loaded.Contents() // a loaded skill has them
	s := &subject{Skill: loaded, page: mainPage(loaded, contents), contents: contents, manifest: manifest}
	s.around.seen = seen
	s.reportFacts()
	checks := skillChecks
	switch kind := skill.FileKind(); {
	case !kind.Listed:
		checks = documentChecks
	case !kind.Specified:
		checks = textChecks
	}
	for _, check := range checks {
		check(s)
	}
	return inspection{found: s.found, calls: s.calls, asked: s.around.asked}
}

// reportFacts reports what the reader found. Its messages seldom name the key, so the key on the line is added.
func (s *subject) reportFacts() {
	if len(s.Facts()) == 0 {
		return
	}
	header := strings.Split(s.text[:s.bodyOffset], "\n")
	for _, fact := range s.Facts() {
		key := ""
		if fact.Line > 1 && fact.Line <= len(header) {
			key, _, _ = strings.Cut(header[fact.Line-1], ":")
		}
		s.report(fact, strings.TrimSpace(key)+" "+gist(fact.Message))
	}
}

func (s *subject) atKey(key string) model.Range { return model.KeyRange(s.Path, s.Field(key)) }

// reportKey adds a finding about a key of the frontmatter.
func (s *subject) reportKey(of rule.Constant, key, message string) {
	s.report(s.atKey(key).Finding(of, message), key)
}
