package lint

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/diff"
	"skillbench/internal/frontmatter"
	"skillbench/internal/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// Repair is the change to one file that mends its fixable findings.
type Repair struct {
	// NewPath differs from Path if the file is to be renamed.
	Path, NewPath string
	Before, After []byte
	Rules         []string
}

// Fix plans a skill's repair, by splicing. It returns false if there is
// nothing to do. Rules that the manifest switches off are left alone.
func Fix(skill *model.Skill, manifest *layers.Manifest) (Repair, bool) {
	const mostSteps = 200
	if !slices.ContainsFunc(skill.Diagnostics, func(d model.Diagnostic) bool { return fixers[d.Rule] != nil || d.Rule == "file-name" }) {
		return Repair{}, false
	}
	contents, err := skill.Contents()
	if err != nil || skill.FS != nil || skill.Dialect == model.IR {
		return Repair{}, false
	}
	r := Repair{Path: skill.Path, NewPath: skill.Path, Before: contents.Data, After: contents.Data}
	for range mostSteps {
		if !r.step(model.Parse(skill.Source, r.After), manifest) {
			break
		}
	}
	if slices.ContainsFunc(manifest.Grade(skill.Diagnostics), func(d model.Diagnostic) bool { return d.Rule == "file-name" }) {
		if proper := filepath.Join(filepath.Dir(skill.Path), "SKILL.md"); !isTaken(proper, skill.Path) {
			r.NewPath, r.Rules = proper, append(r.Rules, "file-name")
		}
	}
	return r, len(r.Rules) > 0
}

// isTaken allows for a disk on which the two names are one file.
func isTaken(path, own string) bool {
	theirs, err := os.Lstat(path)
	ours, _ := os.Lstat(own)
	return err == nil && !os.SameFile(theirs, ours)
}

// step applies the first fix that leaves what the reader understood as it was.
func (r *Repair) step(skill *model.Skill, manifest *layers.Manifest) bool {
	before, _ := skill.Contents()
	found := slices.Clone(manifest.Grade(skill.Diagnostics))
	// Columns are only right once the tabs are gone.
	slices.SortStableFunc(found, func(a, b model.Diagnostic) int { return strings.Index(b.Rule, "tabs") - strings.Index(a.Rule, "tabs") })
	for _, d := range found {
		fix := fixers[d.Rule]
		if fix == nil {
			continue
		}
		file := textfile.Open(before.Data)
		fix(&file, frontmatter.Parse(before.Text), skill, d.Line)
		fixed := model.Parse(skill.Source, file.Bytes())
		after, _ := fixed.Contents()
		if bytes.Equal(after.Data, before.Data) || fixed.Name != skill.Name || fixed.Description != skill.Description || after.Body != before.Body {
			continue
		}
		r.After = after.Data
		if !slices.Contains(r.Rules, d.Rule) {
			r.Rules = append(r.Rules, d.Rule)
		}
		return true
	}
	return false
}

type fixer func(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill, line int)

var fixers = map[string]fixer{
	"byte-order-mark": func(file *textfile.Document, _ *frontmatter.Document, _ *model.Skill, _ int) { file.Format.BOM = false },
	"frontmatter-misplaced": func(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill, _ int) {
		file.Lines = file.Lines[doc.Open-1:]
		file.Lines[0].Text = "---"
	},
	"yaml-invalid": func(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill, line int) {
		if line == doc.Close && strings.TrimSpace(file.Lines[line-1].Text) == "---" {
			file.Lines[line-1].Text = "---"
		}
	},
	"yaml-tabs": func(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill, _ int) {
		for i := doc.Open; i < doc.Close-1; i++ {
			file.Lines[i].Text = frontmatter.Untab([]string{file.Lines[i].Text})[0]
		}
	},
	"yaml-quoting": func(file *textfile.Document, doc *frontmatter.Document, _ *model.Skill, line int) {
		for _, p := range doc.Problems {
			if p.Fault == frontmatter.Unquoted && p.Line == line {
				quote(file, doc, p.Field, p.Field.Value.Text)
			}
		}
	},
	"yaml-misread": func(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill, line int) {
		for key, text := range map[string]string{"name": skill.Name, "description": skill.Description} {
			if field := skill.Field(key); field != nil && field.Line == line && field.Value.Style != frontmatter.Quoted {
				quote(file, doc, field, text)
			}
		}
	},
	"name-missing": func(file *textfile.Document, doc *frontmatter.Document, skill *model.Skill, line int) {
		// Beside a misspelt key, the name that was meant may be another.
		if field := skill.Field("name"); field != nil && doc.Fields.Style != frontmatter.Flow {
			rewrite(file, doc, field, frontmatter.Quote(skill.Name))
		} else if pairs := doc.Fields.Pairs(); line == 1 && doc.Fields.Style != frontmatter.Flow && (len(pairs) == 0 || pairs[0].Column == 1) {
			file.Splice(doc.Open, doc.Open, "name: "+frontmatter.Quote(skill.Name))
		}
	},
}

func quote(file *textfile.Document, doc *frontmatter.Document, field *frontmatter.Field, text string) {
	if _, ownLine := doc.Written(field); ownLine || field.Value.Style == frontmatter.Raw {
		rewrite(file, doc, field, frontmatter.DoubleQuote(text))
	}
}

// rewrite leaves lines with invalid bytes alone, as writing them would encode them anew.
func rewrite(file *textfile.Document, doc *frontmatter.Document, field *frontmatter.Field, value string) {
	edit, err := doc.Rewrite(field, value)
	if err == nil && !slices.ContainsFunc(file.Lines[edit.From-1:edit.To-1], func(l textfile.Line) bool { return !utf8.ValidString(l.Text) }) {
		file.Splice(edit.From-1, edit.To-1, edit.Lines...)
	}
}

// Diff shows the repair, with paths as short writes them.
func (r Repair) Diff(short func(string) string) string {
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

// Apply writes the repair, unless the file has changed since it was planned.
func (r Repair) Apply() error {
	if !bytes.Equal(r.Before, r.After) {
		if err := textfile.Replace(r.Path, r.Before, r.After); err != nil {
			return err
		}
	}
	if r.NewPath == r.Path {
		return nil
	}
	if isTaken(r.NewPath, r.Path) {
		return fmt.Errorf("cannot rename %s: SKILL.md exists beside it", r.Path)
	}
	return os.Rename(r.Path, r.NewPath)
}
