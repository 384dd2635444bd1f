package assist

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app/complete"
	"skillbench/internal/app/schemas"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/lint"
	"skillbench/internal/check/unsaved"
	"skillbench/layers"
	"skillbench/model"
)

// Hover explains the key or the call at a position, in Markdown. The text is "" if there is neither.
func (d *Document) Hover(at Position) (string, model.Range) {
	if path, place, isKey := d.keyAt(at); isKey && !d.IsDocument() {
		return d.explainKey(path), place
	}
	if skill, place := d.SkillAt(at); skill != nil {
		return d.explainSkill(skill), place
	}
	if call, isCall := d.callAt(at); isCall {
		return explainStale(call), rangeOfCall(call)
	}
	return "", model.Range{}
}

// isInYAML reports whether a line belongs to the manifest, or lies between the fences of a skill's frontmatter.
func (d *Document) isInYAML(line int) bool {
	if d.Kind != unsaved.SkillFile {
		return d.Kind == unsaved.Manifest
	}
	doc := frontmatter.Parse(d.Text)
	if doc.Open == 0 || line <= doc.Open {
		return false
	}
	// A key that is half typed may seem to end frontmatter that has no closing fence yet.
	lines := d.lines()
	isClosed := doc.Close > 0 && doc.Close <= len(lines) && strings.TrimSpace(lines[doc.Close-1]) == "---"
	return line < doc.Close || !isClosed && line == doc.Close
}

// keyAt returns the key at a position, after the keys that enclose it.
func (d *Document) keyAt(at Position) (path []string, place model.Range, isKey bool) {
	above, before, after := d.around(at)
	line := before + after
	written, _, hasColon := strings.Cut(line, ":")
	key := strings.TrimLeft(written, " \t-")
	indent := utf8.RuneCountInString(written) - utf8.RuneCountInString(key)
	place = rangeOf(d.Path, Position{Line: at.Line, Column: indent + 1}, key)
	if !hasColon || key == "" || key[0] == '#' || !at.isIn(place) || !d.isInYAML(at.Line) {
		return nil, model.Range{}, false
	}
	path = append(complete.KeysAbove(above, line), strings.Trim(key, `"' `))
	return path, place, d.Kind == unsaved.Manifest || len(path) == 1
}

func (d *Document) explainKey(path []string) string {
	if d.Kind == unsaved.Manifest {
		return schemas.At(schemas.Manifest(), path...).Description
	}
	key := path[0]
	text := markdown.Span(key) + ": " + lint.MeaningOf(key) + "\n"
	for _, agent := range agents.Profiles() {
		fact := agent.FactOf(key)
		evidence := string(fact.Evidence)
		if fact.Evidence == survey.Measured {
			evidence += " on " + agent.Version
		}
		text += fmt.Sprintf("\n- **%s** %s (%s).", agent.Name, fact.Text, evidence)
	}
	return text
}

// explainSkill says which copy of a skill's name wins, from which layer, and what it costs.
func (d *Document) explainSkill(skill *model.Skill) string {
	name, file := markdown.Span(skill.FullName()), markdown.Span(d.short(skill.Path))
	originOf := func(c layers.Copy) string { return d.session.Saved().Origin(c.Layer, c.Skill.Path) }
	var lines []string
	switch entry, own, isSaved := d.view.CopyAt(skill.Path); {
	case !skill.FileKind().Listed:
		lines = append(lines, fmt.Sprintf("%s is the %s at %s.", name, skill.FileKind().Noun, file))
	case !isSaved:
		lines = append(lines, fmt.Sprintf("%s, at %s, is not among the saved skills of the layers.", name, file))
	case entry.Skill != own.Skill:
		const format = "%s, in the **%s** layer, is masked by %s in the **%s** layer."
		winner := markdown.Span(d.short(entry.Skill.Path))
		lines = append(lines, fmt.Sprintf(format, name, originOf(own), winner, originOf(entry.Copy)))
	default:
		lines = append(lines, fmt.Sprintf("%s wins from the **%s** layer: %s", name, originOf(own), file))
		for _, loser := range entry.Masked {
			lost := markdown.Span(d.short(loser.Skill.Path))
			lines = append(lines, fmt.Sprintf("It masks the %s copy, %s.", originOf(loser), lost))
		}
	}
	lines = append(lines, "It costs "+costOf(skill)+".")
	if skill.Description != "" {
		const longest = 400
		lines = append(lines, markdown.Fenced("text", words.Shorten(skill.Description, longest)))
	}
	return strings.Join(lines, "\n\n")
}

func explainStale(call calls.Reference) string {
	kind := model.SkillKind
	if call.Form == calls.Subagent {
		kind = model.SubagentKind
	}
	text := "There is no " + kind.Noun + " named " + markdown.Span(call.Name) + "."
	if call.Meant != nil {
		text += " Did you mean " + markdown.Span(call.Spelling()) + "?"
	}
	return text
}
