package lint

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
)

// Repair is the change to one file that mends its fixable findings.
type Repair struct {
	// NewPath differs from Path if the file is to be renamed.
	Path, NewPath string
	Before, After []byte
	// IsNew and Mode are as for a changeset.Edit.
	IsNew bool
	Mode  fs.FileMode
	Rules []string
	// ReportedAt is the file of the finding, if that is another than Path.
	ReportedAt string
	// Left says why fixable findings stay as they are.
	Left []error
}

// Fix plans the repair of a skill's own file, by splicing. It returns false if there is nothing to do; the repair's
// Left may still say why. Rules that the manifest switches off are left alone.
// Without a resolver, no call is repaired. If any rules are given as only, no other is repaired.
func Fix(skill *model.Skill, manifest *layers.Manifest, resolver *calls.Resolver, only ...string) (Repair, bool) {
	var r Repair
	if skill.FileKind().Listed {
		r = fixHeader(skill, manifest, only)
	}
	first := subjectToMend(skill, manifest, only)
	if first == nil {
		return r, len(r.Rules) > 0
	}
	if r.Path == "" {
		r = Repair{Path: skill.Path, NewPath: skill.Path, Before: first.contents.Data, After: first.contents.Data}
	}
	r.mendText(resolver, func(data []byte) (*subject, *page) {
		s := first
		if !bytes.Equal(data, first.contents.Data) {
			s = subjectToMend(model.Parse(skill.Source, data), manifest, only)
		}
		if s == nil {
			return nil, nil
		}
		return s, &s.page
	})
	return r, len(r.Rules) > 0
}

// fixHeader plans the repair of the frontmatter and of the file's name. It has no Path if neither needs one.
func fixHeader(skill *model.Skill, manifest *layers.Manifest, only []string) Repair {
	found := toMend(skill.Facts(), manifest, only)
	if !slices.ContainsFunc(found, isFixable) {
		return Repair{}
	}
	contents, err := skill.Contents()
	if err != nil || !skill.Writable() || skill.Dialect == model.IR {
		return Repair{}
	}
	r := Repair{Path: skill.Path, NewPath: skill.Path, Before: contents.Data, After: contents.Data}
	if err := r.mend(skill.Source, manifest, only); err != nil {
		r.After, r.Rules, r.Left = r.Before, nil, []error{err}
		return r
	}
	if hasRule(found, rule.FileName) {
		if proper := filepath.Join(filepath.Dir(skill.Path), "SKILL.md"); !isTaken(proper, skill.Path) {
			r.NewPath, r.Rules = proper, append(r.Rules, string(rule.FileName))
		}
	}
	return r
}

func isFixable(d model.Diagnostic) bool {
	return rule.FileName.Is(d.Rule) || slices.ContainsFunc(fixers, func(f fixer) bool { return f.rule.Is(d.Rule) })
}

func hasRule(found []model.Diagnostic, id rule.ID) bool {
	return slices.ContainsFunc(found, func(d model.Diagnostic) bool { return id.Is(d.Rule) })
}

// isTaken allows for a disk on which the two names are one file.
func isTaken(path, own string) bool {
	theirs, err := os.Lstat(path)
	ours, _ := os.Lstat(own)
	return err == nil && !os.SameFile(theirs, ours)
}

// mend takes steps until none is left. An error means that the file should stay as it was.
func (r *Repair) mend(source model.Source, manifest *layers.Manifest, only []string) error {
	// A step mends every finding of one rule that the reader reaches, so a few are enough.
	const mostSteps = 16
	for range mostSteps {
		changed := r.step(model.Parse(source, r.After), manifest, only)
		for _, reason := range r.Left {
			if _, folds := errors.AsType[*foldError](reason); folds {
				return reason
			}
		}
		if !changed {
			return nil
		}
	}
	return errors.New("too many nested keys are broken to repair them safely; move the data into a resource file")
}

// step applies the first fixer that leaves what the reader understood as it was.
func (r *Repair) step(skill *model.Skill, manifest *layers.Manifest, only []string) bool {
	before, _ := skill.Contents() // Parse keeps them
	found, doc := toMend(skill.Facts(), manifest, only), frontmatter.Parse(before.Text)
	r.Left = nil
	for _, f := range fixers {
		if !hasRule(found, f.rule) {
			continue
		}
		file := textfile.Open(before.Data)
		r.Left = append(r.Left, f.fix(&file, doc, skill)...)
		data, err := file.Encode()
		if err != nil {
			r.Left = append(r.Left, err)
			continue
		}
		if bytes.Equal(data, before.Data) {
			continue
		}
		if !keepsTheMeaning(skill, model.Parse(skill.Source, data), f.rule) {
			const format = "a repair of %s would change the name, description or body; make the repair by hand"
			r.Left = append(r.Left, fmt.Errorf(format, f.rule))
			continue
		}
		r.After = data
		if !slices.Contains(r.Rules, string(f.rule)) {
			r.Rules = append(r.Rules, string(f.rule))
		}
		return true
	}
	return false
}

// keepsTheMeaning reports whether the repair of a rule left a parsed skill's name, description and body alone.
func keepsTheMeaning(skill, fixed *model.Skill, repaired rule.ID) bool {
	before, _ := skill.Contents() // Parse keeps them
	after, _ := fixed.Contents()
	// Quotes may bring to light a name or description that the reader had not reached.
	mayAppear := func(key string) bool { return repaired == rule.YAMLQuoting && skill.Field(key) == nil }
	sameName := fixed.Name == skill.OwnName() || mayAppear("name")
	sameDescription := fixed.Description == skill.Description || mayAppear("description")
	return sameName && sameDescription && after.Body == before.Body
}

// fixer mends the findings of one rule in a file, and returns the reasons for those that it leaves.
type fixer struct {
	rule rule.ID
	fix  func(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill) []error
}

// fixers are tried in order. Columns are only right once the tabs are gone,
// and a name is only known to be missing once every key can be read.
var fixers = []fixer{
	{rule: rule.YAMLTabs, fix: replaceTabs},
	{rule: rule.ByteOrderMark, fix: removeByteOrderMark},
	{rule: rule.FrontmatterMisplaced, fix: moveOpeningFence},
	{rule: rule.YAMLInvalid, fix: unindentClosingFence},
	{rule: rule.YAMLQuoting, fix: quoteBroken},
	{rule: rule.YAMLMisread, fix: quoteMisread},
	{rule: rule.NameMissing, fix: addName},
}

func replaceTabs(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill) []error {
	if err := checkUntabbed(doc); err != nil {
		return []error{err}
	}
	for i := doc.Open; i < doc.Close-1; i++ {
		file.Lines[i].Text = frontmatter.Untab([]string{file.Lines[i].Text})[0]
	}
	return nil
}

func removeByteOrderMark(file *textfile.Document, _ *frontmatter.Document, _ *model.Skill) []error {
	file.Format.BOM = false
	return nil
}

// moveOpeningFence removes the blank lines before the fence. Anything else there is the author's to move.
func moveOpeningFence(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill) []error {
	for i, line := range file.Lines[:doc.Open-1] {
		if strings.TrimSpace(line.Text) != "" {
			const format = "line %d stands before the opening ---, and would be lost; move it below the frontmatter"
			return []error{fmt.Errorf(format, i+1)}
		}
	}
	file.Lines = file.Lines[doc.Open-1:]
	file.Lines[0].Text = "---"
	return nil
}

func unindentClosingFence(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill) []error {
	isReported := slices.ContainsFunc(doc.Problems, func(p frontmatter.Problem) bool {
		return p.Fault == frontmatter.Invalid && p.Line == doc.Close
	})
	if isReported && doc.Close <= len(file.Lines) && strings.TrimSpace(file.Lines[doc.Close-1].Text) == "---" {
		file.Lines[doc.Close-1].Text = "---"
	}
	return nil
}

func quoteBroken(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill) []error {
	if hasRule(skill.Facts(), rule.YAMLTabs) {
		return nil
	}
	return doc.QuoteBroken(file, objectToFolding)
}

// quoteMisread mends one value, as that moves the lines of the other.
func quoteMisread(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill) []error {
	var left []error
	meant := map[string]string{"name": skill.OwnName(), "description": skill.Description}
	for _, key := range []string{"name", "description"} {
		field := skill.Field(key)
		if field == nil || field.Value.Style == frontmatter.Quoted {
			continue
		}
		if !isReportedAt(skill, rule.YAMLMisread, field.Line) {
			continue
		}
		err := doc.QuoteAs(file, meant[key], objectToFolding, pathOf(skill, field)...)
		if err == nil {
			break
		}
		left = append(left, err)
	}
	return left
}

func addName(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill) []error {
	path := []string{"name"}
	if field := skill.Field("name"); field != nil {
		path = pathOf(skill, field)
	} else if !isReportedAt(skill, rule.NameMissing, 1) {
		return nil // beside a misspelt key, the name that was meant may be another
	}
	if err := doc.SetFirst(file, skill.OwnName(), path...); err != nil {
		return []error{err}
	}
	return nil
}

func isReportedAt(skill *model.Skill, id rule.ID, line int) bool {
	return slices.ContainsFunc(skill.Facts(), func(d model.Diagnostic) bool { return id.Is(d.Rule) && d.Line == line })
}

// pathOf returns the path of a field that is at the top or, in a nested engine skill, under skill.
func pathOf(skill *model.Skill, field *model.Field) []string {
	if skill.Fields.Field(field.Key) == field {
		return []string{field.Key}
	}
	return []string{"skill", field.Key}
}

// Diff shows the repair, with paths as short writes them.
func (r Repair) Diff(short func(string) string) string {
	if r.IsNew || r.Mode != 0 {
		return changeset.Diff(short, r.edit())
	}
	text := func(data []byte) string {
		if utf8.Valid(data) {
			return string(data)
		}
		decoded, _ := textfile.Decode(data)
		return decoded
	}
	if unified := diff.Unified(short(r.Path), short(r.NewPath), text(r.Before), text(r.After)); unified != "" {
		return unified
	}
	return fmt.Sprintf("--- %s\n+++ %s\n", short(r.Path), short(r.NewPath))
}

func (r Repair) edit() changeset.Edit {
	return changeset.Edit{Path: r.Path, Before: r.Before, After: r.After, IsNew: r.IsNew, Mode: r.Mode}
}

// AddTo adds the steps of the repair to a set, which fails if the file has changed since the repair was planned.
func (r Repair) AddTo(set *changeset.Set) {
	set.Edit(r.edit())
	if r.NewPath != r.Path {
		// The step through another name also serves a disk on which the two names are one file.
		between := r.Path + ".renamed"
		set.Move(r.Path, between)
		set.Move(between, r.NewPath)
	}
}

// For returns the same repair for a file that holds the same bytes.
func (r Repair) For(twin string) Repair {
	newPath := twin
	if r.NewPath != r.Path {
		newPath = filepath.Join(filepath.Dir(twin), filepath.Base(r.NewPath))
	}
	return Repair{Path: twin, NewPath: newPath, Before: r.Before, After: r.After, Mode: r.Mode, Rules: r.Rules}
}
