package linting

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/check/changes"
	"skillbench/model"
)

// Direct returns the skills and the documents that the change itself touches.
func (r ChangesReport) Direct() []changes.Skill {
	isIndirect := func(skill changes.Skill) bool { return skill.Indirect }
	return slices.DeleteFunc(slices.Concat(r.Skills, r.Documents), isIndirect)
}

// Summary says in a sentence how many skills have changed, and by how many tokens.
func (r ChangesReport) Summary() string {
	counts := map[changes.Kind]int{}
	documents := map[changes.Kind][]*model.Skill{}
	for _, skill := range r.Skills {
		if !skill.Indirect {
			counts[skill.Change]++
		}
	}
	for _, document := range r.Documents {
		documents[document.Change] = append(documents[document.Change], document.File())
	}
	var parts []string
	for _, kind := range []changes.Kind{changes.Added, changes.Removed, changes.Renamed, changes.Changed} {
		switch {
		case counts[kind]+len(documents[kind]) == 0:
		case parts == nil || len(r.Documents) > 0:
			parts = append(parts, app.CountKinds(counts[kind], documents[kind])+" "+string(kind))
		default:
			parts = append(parts, words.Number(counts[kind])+" "+string(kind))
		}
	}
	if parts == nil && len(r.NotExamined) > 0 {
		return "No change was found in the skills that were examined."
	}
	if parts == nil {
		return "No skill has changed."
	}
	return fmt.Sprintf("%s: %s tokens, %s of them in descriptions (%s).",
		words.And(parts), Signed(r.TokenDelta), Signed(r.DescriptionTokenDelta), r.Tokenizer)
}

// Signed writes a gain with a plus.
func Signed(delta int) string {
	if delta > 0 {
		return "+" + words.Number(delta)
	}
	return words.Number(delta)
}

// Markdown writes the report as a comment on a pull request. Whatever comes from the repository is set as code,
// where it can be no link, image, tag or mention.
func (r ChangesReport) Markdown(withDiffs bool) string {
	var out markdown.Comment
	out.Add("## Skill changes\n\n%s %s\n", r.Compared(markdown.Span), r.Summary())
	out.List("", r.Notes)
	out.List("Not examined", r.NotExamined)
	out.List("No new version", r.UnchangedVersions)
	skills := r.Direct()
	grants := slices.Clone(r.Grants)
	for _, skill := range r.Skills {
		for _, grant := range skill.Grants {
			grants = append(grants, skill.Name+": "+grant)
		}
	}
	out.List("New permissions, scripts and hooks", grants)
	var budgets, findings []string
	for _, budget := range r.Budgets {
		budgets = append(budgets, budget.String())
	}
	out.List("Budgets", budgets)
	for _, d := range app.AtLeast(model.Warning, r.Diagnostics) {
		d.Path = filepath.ToSlash(r.Place.Short(d.Path))
		findings = append(findings, d.String())
	}
	out.List("New findings", findings)
	if len(skills) > 0 {
		out.Add("\n### Skills\n\n| Skill | Change | Tokens | Notes |\n|---|---|--:|---|\n")
	}
	for _, skill := range skills {
		notes := make([]string, len(skill.Notes))
		for i, note := range skill.Notes {
			notes[i] = markdown.Cell(note)
		}
		out.Add("| %s | %s | %s | %s |\n",
			markdown.Cell(skill.Name), skill.Change, Signed(skill.TokenDelta), strings.Join(notes, "<br>"))
	}
	for _, skill := range skills {
		if diff := skill.WholeDiff(); withDiffs && diff != "" {
			out.Add("\n%s\n\n<details><summary>Diff</summary>\n\n%s\n\n</details>\n",
				markdown.Span(skill.Name), markdown.Fenced("diff", diff))
		}
	}
	leftOut := words.Number(out.LeftOut()) + " of the rows and diffs"
	return out.End("To fit in a comment, this leaves out " + leftOut + ". `skillbench changes` prints everything.")
}
