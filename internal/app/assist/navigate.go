package assist

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/unsaved"
	"skillbench/model"
)

// calls returns the places at which the document names a skill.
func (d *Document) calls() []calls.Reference {
	isProse := d.Kind == unsaved.Resource && calls.HoldsCalls(filepath.ToSlash(d.Path))
	if d.Kind != unsaved.SkillFile && !isProse {
		return nil
	}
	return d.view.Resolver().In(d.Skill, calls.File{Path: d.Path, Text: d.Text})
}

// callAt returns the call at a position. The slash before a name counts as part of the call.
func (d *Document) callAt(at Position) (calls.Reference, bool) {
	for _, call := range d.calls() {
		place := rangeOfCall(call)
		if call.Form == calls.Slash {
			place.Column--
		}
		if at.isIn(place) {
			return call, true
		}
	}
	return calls.Reference{}, false
}

// SkillAt returns the skill that is named at a position, by a call or by its own name line, and the range of its
// name there, without a plugin's prefix. The skill is nil if none is named.
func (d *Document) SkillAt(at Position) (*model.Skill, model.Range) {
	if d.Kind == unsaved.SkillFile {
		if field := d.Skill.Field("name"); field != nil && field.Line == at.Line {
			return d.Skill, nameRange(d.Skill)
		}
	}
	call, _ := d.callAt(at)
	place := rangeOfCall(call)
	if prefix := call.Prefix(); prefix != "" {
		place.Column += len(prefix + ":")
	}
	return call.To, place
}

// Definition returns the file that is linked at a position, or else the name of the skill that is called there.
// A bundled skill has no file, so for one of those it returns the text too.
func (d *Document) Definition(at Position) (place model.Range, bundledText string, found bool) {
	if file := d.fileAt(at); file != "" {
		return rangeOf(file, Position{Line: 1, Column: 1}, ""), "", true
	}
	skill, _ := d.SkillAt(at)
	if skill == nil {
		return model.Range{}, "", false
	}
	if skill.Bundled() {
		contents, _ := skill.Contents() // What is embedded can be read.
		bundledText = contents.Text
	}
	return nameRange(skill), bundledText, true
}

// fileAt returns the existing file whose path stands at a position, in a link or in backticks, or "".
func (d *Document) fileAt(at Position) string {
	if d.Skill == nil {
		return ""
	}
	refs := markdown.Scan(d.Text)
	for _, ref := range slices.Concat(refs.Links, refs.Spans) {
		start := ref.Offset + max(0, strings.Index(d.Text[ref.Offset:], ref.Text))
		target, isLocal := markdown.LocalPath(ref.Text)
		if ref.Line != at.Line || !isLocal || !at.isIn(d.rangeAt(start, ref.Text)) {
			continue
		}
		for _, from := range []string{d.Path, d.Skill.Path} {
			file := filepath.Join(filepath.Dir(from), filepath.FromSlash(target))
			if d.view.Files.Exists(file) && !d.view.Files.IsDir(file) {
				return file
			}
		}
	}
	return ""
}

// References returns the calls to the skill that is named at a position, or else to the skill whose file this is.
// With withName, the skill's own name line comes first. It reads the text of every skill.
func (d *Document) References(ctx context.Context, at Position, withName bool) []model.Range {
	skill, _ := d.SkillAt(at)
	if _, isCall := d.callAt(at); !isCall && d.Kind == unsaved.SkillFile {
		skill = d.Skill
	}
	if skill == nil {
		return nil
	}
	var places []model.Range
	name := nameRange(skill)
	for _, call := range d.callsTo(ctx, skill) {
		// A skill's own prose uses the words of its name all the time.
		isOwnWord := call.From.Path == skill.Path && call.Form == calls.Mention && call.Certainty == calls.Possible
		if place := rangeOfCall(call); !call.From.Bundled() && !isOwnWord && place != name {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, func(a, b model.Range) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
	if withName && !skill.Bundled() {
		places = slices.Insert(places, 0, name)
	}
	return places
}

// callsTo reads the open files from the editor, and the others from disk.
func (d *Document) callsTo(ctx context.Context, skill *model.Skill) []calls.Reference {
	resolver := d.view.Resolver()
	found := resolver.UsedBy(ctx, skill)
	for _, file := range calls.Files(skill) {
		found = append(found, resolver.In(skill, file)...)
	}
	for _, path := range d.editor.openPaths() {
		if open, _ := d.editor.Document(path); open != nil && open.session == d.session {
			found = slices.DeleteFunc(found, func(call calls.Reference) bool { return call.Path == open.Path })
			found = append(found, open.calls()...)
		}
	}
	leadsElsewhere := func(call calls.Reference) bool { return call.To == nil || call.To.Path != skill.Path }
	return slices.DeleteFunc(found, leadsElsewhere)
}
