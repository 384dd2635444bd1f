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
	owners := query.OwnersIn(s).Of(at.Path)
	if owners == nil || !owners[0].Writable() {
		return Outcome{}, errors.New("this file belongs to no skill that can be changed")
	}
	owner, dir := owners[0], filepath.Dir(at.Path)
	if isSpan { // A path in backticks is read from the skill's folder.
		dir = filepath.Dir(owner.Path)
	}
	path := filepath.Join(dir, filepath.FromSlash(target))
	short := query.Place(s).Short(path)
	if paths.Exists(path) {
		return Outcome{Name: owner.Name, Path: path, Message: "opened " + short}, nil
	}
	if _, inside := paths.Within(owner.Dir(), paths.Real(path)); !inside {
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

func titleFor(path string) string {
	stem, isMarkdown := strings.CutSuffix(filepath.Base(path), ".md")
	if !isMarkdown || stem == "" {
		return ""
	}
	title := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(stem))
	return "# " + strings.ToUpper(string(title[:1])) + string(title[1:]) + "\n\n"
}
