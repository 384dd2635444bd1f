package assist

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/check/calls"
	"skillbench/model"
)

// Position is a place between two characters.
type Position struct{ Line, Column int }

func (p Position) isIn(r model.Range) bool {
	return p.Line == r.Line && p.Column >= r.Column && p.Column <= r.EndColumn
}

func (d *Document) lines() []string { return strings.Split(d.Text, "\n") }

// around returns the lines above a position, and the text of its own line before and after it.
func (d *Document) around(at Position) (above []string, before, after string) {
	lines := d.lines()
	index := min(at.Line, len(lines)) - 1
	line := []rune(lines[index])
	column := min(at.Column-1, len(line))
	return lines[:index], string(line[:column]), string(line[column:])
}

// rangeOf returns the range of a word that starts at a position.
func rangeOf(path string, start Position, word string) model.Range {
	return model.Range{
		Path:      path,
		Line:      start.Line,
		Column:    start.Column,
		EndLine:   start.Line,
		EndColumn: start.Column + utf8.RuneCountInString(word),
	}
}

// rangeAt returns the range of a word that starts at a byte of the text.
func (d *Document) rangeAt(offset int, word string) model.Range {
	before := d.Text[:offset]
	inLine := before[strings.LastIndexByte(before, '\n')+1:]
	start := Position{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(inLine) + 1}
	return rangeOf(d.Path, start, word)
}

func rangeOfCall(call calls.Reference) model.Range {
	return rangeOf(call.Path, Position{Line: call.Line, Column: call.Column}, call.Name)
}

// nameRange returns where a skill's file gives its name, or the start of the file if it gives none.
func nameRange(skill *model.Skill) model.Range {
	contents, _ := skill.Contents() // A file that cannot be read has no lines.
	lines := strings.Split(contents.Text, "\n")
	if field := skill.Field("name"); field != nil && field.Line <= len(lines) {
		key, value, _ := strings.Cut(lines[field.Line-1], ":")
		if lead, _, found := strings.Cut(value, skill.OwnName()); found {
			column := utf8.RuneCountInString(key+":"+lead) + 1
			return rangeOf(skill.Path, Position{Line: field.Line, Column: column}, skill.OwnName())
		}
	}
	return rangeOf(skill.Path, Position{Line: 1, Column: 1}, "")
}
