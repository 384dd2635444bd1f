package calls

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// File is a text of a skill, in UTF-8 with LF line ends.
type File struct{ Path, Text string }

// HoldsCalls reports whether a file is prose that a model may read. Its path has forward slashes.
func HoldsCalls(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return (markdown.IsFile(file) || extension == ".txt" || extension == ".tmpl") && !IsHistory(file)
}

// IsHistory reports whether a file is a change log or a dated record, which speaks of names as they were.
func IsHistory(file string) bool {
	name := path.Base(file)
	_, notDated := time.Parse(time.DateOnly, name[:min(len(name), len(time.DateOnly))])
	return notDated == nil || strings.HasPrefix(name, "CHANGELOG") ||
		slices.Contains([]string{"RELEASE-NOTES.md", "VERSIONS.md", "HISTORY.md"}, name)
}

// Excerpt returns the line around a range of a text, cut short if it is long.
func Excerpt(text string, start, end int) string {
	const most = 32 // bytes on each side
	before, after := words.LineAround(text, start, end, reach)
	if len(before) > most {
		before = before[len(before)-most:]
		before = "…" + before[strings.IndexByte(before, ' ')+1:]
	}
	if len(after) > most {
		after = after[:max(0, strings.LastIndexByte(after[:most], ' '))] + "…"
	}
	return strings.Clone(strings.TrimSpace(strings.ToValidUTF8(before+text[start:end]+after, "")))
}

// Files reads the skill's own file, and then each resource that may hold calls. It leaves out what cannot be read.
func Files(skill *model.Skill) []File {
	contents, err := skill.Contents()
	if err != nil {
		return nil
	}
	files := []File{{Path: skill.Path, Text: contents.Text}}
	resources, _ := skill.Resources() // Lint reports a folder that cannot be listed.
	for _, resource := range resources {
		if !HoldsCalls(resource.Path) || resource.Size > textfile.MaxSize {
			continue
		}
		if text, isText := resource.Text(); isText {
			files = append(files, File{Path: resource.File(), Text: text})
		}
	}
	return files
}

// In returns every reference in one text of a skill, in order: calls, mentions, and those to the skill itself.
func (r *Resolver) In(from *model.Skill, file File) []Reference {
	found := Find(file.Text)
	if end := strings.Index(file.Text, "\n---"); end > 0 && strings.HasPrefix(file.Text, "---") {
		found = append(found, r.keys(from, file.Text[:end+1])...)
	}
	references := byCompany(r.Resolve(from, file.Path, merged(append(found, r.mentions(from, file.Text)...))))
	for i, reference := range references {
		references[i].Text = Excerpt(file.Text, reference.Start, reference.End)
	}
	return references
}

// Uses returns the references in a skill's files to other skills, and the stale ones.
func (r *Resolver) Uses(skill *model.Skill) []Reference {
	var uses []Reference
	for _, file := range Files(skill) {
		uses = append(uses, r.In(skill, file)...)
	}
	return slices.DeleteFunc(uses, func(reference Reference) bool { return same(reference.To, skill) })
}

// UsedBy returns the references to a skill in the files of every other winning skill, and in the documents.
// It reads all of them, unless the context ends first.
func (r *Resolver) UsedBy(ctx context.Context, skill *model.Skill) []Reference {
	var callers []*model.Skill
	for _, entry := range r.snapshot.Entries() {
		callers = append(callers, entry.Skill)
	}
	for _, document := range r.snapshot.Documents() {
		callers = append(callers, document.Skill)
	}
	names := append(skill.Aliases(), skill.OwnName(), skill.Folder())
	found := make([][]Reference, len(callers))
	work.Each(len(callers), func(_ *struct{}, i int) {
		from := callers[i]
		// A bundled text was written without knowledge of the user's skills, so its names are only examples.
		if same(from, skill) || from.Bundled() && !skill.Bundled() || ctx.Err() != nil {
			return
		}
		for _, file := range Files(from) {
			// A document that a skill also owns speaks for itself.
			_, isDocument := r.snapshot.Document(file.Path)
			if words.ContainsAny(file.Text, names...) && (!isDocument || file.Path == from.Path) {
				found[i] = append(found[i], r.In(from, file)...)
			}
		}
		found[i] = slices.DeleteFunc(found[i], func(reference Reference) bool { return !same(reference.To, skill) })
	})
	return slices.Concat(found...)
}
