package authoring

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// LinkAt is a place in a Markdown file, whose text may be an unsaved buffer.
type LinkAt struct {
	Path, Text string
	// Line and Column count from 1, columns in characters.
	Line, Column int
}

// CreateLinked makes the file that the link at a place leads to, with a title if it is Markdown.
// If that file exists, it is only named. A link that leaves the skill's folder makes nothing.
func CreateLinked(s *layers.Snapshot, at LinkAt, getenv func(string) string) (Outcome, error) {
	target, isSpan, found := at.target()
	if !found {
		return Outcome{}, errors.New("this line has no link to a file")
	}
	owner := ownerOf(s, at.Path)
	if owner == nil {
		return Outcome{}, errors.New("this file belongs to no skill that can be changed")
	}
	dir := filepath.Dir(at.Path)
	if isSpan { // A path in backticks is read from the skill's folder.
		dir = filepath.Dir(owner.Path)
	}
	path := filepath.Join(dir, filepath.FromSlash(target))
	short := query.Place(s).Short(path)
	if paths.Exists(path) {
		return Outcome{Name: owner.Name, Path: path, Message: "opened " + short}, nil
	}
	if _, inside := paths.Within(owner.Dir(), realOnceMade(path)); !inside {
		return Outcome{}, fmt.Errorf("%s lies outside the folder of %s, so it is not created", target, owner.Name)
	}
	set := changeset.Set{Title: "the creation of " + short}
	set.Create(path, []byte(titleFor(path)), 0o644)
	return Outcome{Name: owner.Name, Path: path, Message: "created " + short}, set.Apply(getenv)
}

// target returns the file of the line's link that lies nearest to the column, or else of such a path in backticks.
func (at LinkAt) target() (target string, isSpan, found bool) {
	cursor := 0
	for line := range markdown.Lines(at.Text) {
		if runes := []rune(line.Text); line.Number == at.Line {
			cursor = line.Offset + len(string(runes[:max(0, min(at.Column-1, len(runes)))]))
		}
	}
	refs := markdown.Scan(at.Text)
	spans := slices.DeleteFunc(refs.Spans, func(span markdown.Ref) bool {
		return !strings.Contains(span.Text, "/") || strings.Contains(span.Text, " ")
	})
	nearest := len(at.Text) + 1
	for i, ref := range slices.Concat(refs.Links, spans) {
		file, isLocal := markdown.LocalPath(ref.Text)
		isFile := isLocal && filepath.Ext(file) != "" && !strings.Contains(file, `\`)
		distance := max(0, ref.Offset-cursor, cursor-ref.Offset-len(ref.Text))
		if ref.Line == at.Line && isFile && distance < nearest {
			target, isSpan, found, nearest = file, i >= len(refs.Links), true, distance
		}
	}
	return target, isSpan, found
}

// ownerOf returns the writable skill whose file this is, or else the one whose folder lies nearest around it.
func ownerOf(s *layers.Snapshot, path string) *model.Skill {
	var owner *model.Skill
	for _, skill := range query.Skills(s) {
		_, inside := paths.Within(filepath.Dir(skill.Path), path)
		switch {
		case !skill.Writable() || !inside:
		case skill.Path == path:
			return skill
		case owner == nil || len(filepath.Dir(skill.Path)) > len(filepath.Dir(owner.Path)):
			owner = skill
		}
	}
	return owner
}

// realOnceMade follows the links in as much of a path as exists.
func realOnceMade(path string) string {
	if paths.Exists(path) || filepath.Dir(path) == path {
		return paths.Real(path)
	}
	return filepath.Join(realOnceMade(filepath.Dir(path)), filepath.Base(path))
}

func titleFor(path string) string {
	stem, isMarkdown := strings.CutSuffix(filepath.Base(path), ".md")
	if !isMarkdown || stem == "" {
		return ""
	}
	title := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(stem))
	return "# " + strings.ToUpper(string(title[:1])) + string(title[1:]) + "\n\n"
}
