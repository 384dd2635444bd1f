package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// AtPath is an @path in an instruction file.
type AtPath struct {
	// Written is the path without its @, and End is the offset after it.
	Written   string
	Line, End int
	// IsAlone is set if its line has nothing else.
	IsAlone bool
}

// From returns the absolute path that is meant in a file.
func (a AtPath) From(importer string) string {
	if filepath.IsAbs(a.Written) {
		return filepath.Clean(a.Written)
	}
	return filepath.Join(filepath.Dir(importer), a.Written)
}

var atPath = work.LazyRegexp(`(?:^|[^\w@])@([^\s@]+)`)

// AtPaths returns each @word outside code that has a dot or a slash, without the punctuation after it.
func AtPaths(file preview.Segment) []AtPath {
	var found []AtPath
	for line := range markdown.Lines(file.Text) {
		if line.Kind != markdown.Prose || !strings.Contains(line.Text, "@") {
			continue
		}
		prose := WithoutCode(line.Text)
		for _, at := range atPath().FindAllStringSubmatchIndex(prose, -1) {
			written := strings.TrimRight(prose[at[2]:at[3]], `.,;:!?)]}"'`)
			if strings.ContainsAny(written, "./") {
				found = append(found, AtPath{
					Written: written,
					Line:    file.Line + line.Number - 1,
					End:     line.Offset + at[2] + len(written),
					IsAlone: strings.TrimSpace(line.Text) == "@"+written,
				})
			}
		}
	}
	return found
}

// WithoutCode returns a text of the same length, in which each @ between two equal runs of backticks is a backtick.
func WithoutCode(text string) string {
	const longestRun = 64
	var out strings.Builder
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return out.String() + text
		}
		end := start + 1
		opening := text[start:min(len(text), start+longestRun)]
		for run := len(opening) - len(strings.TrimLeft(opening, "`")); run > 0; run-- {
			if at := strings.Index(text[start+run:], opening[:run]); at >= 0 {
				end = start + run + at + run
				break
			}
		}
		out.WriteString(text[:start])
		out.WriteString(strings.ReplaceAll(text[start:end], "@", "`"))
		text = text[end:]
	}
}

// OmitImports lists what the given parts import, for an agent that does not follow imports there. It reads none of it.
func (d *Draft) OmitImports(parts []RequestPart) {
	for _, part := range parts {
		for _, text := range part.Text {
			if text.Origin == preview.FromFile && (part.Kind == Instructions || part.Kind == Rule) {
				d.omitImportsOf(text)
			}
		}
	}
}

func (d *Draft) omitImportsOf(file preview.Segment) {
	file.Text = textfile.ToLF(file.Text) // What the author meant does not depend on the line ends.
	for _, at := range AtPaths(file) {
		target := at.From(file.Path)
		if strings.HasPrefix(at.Written, "~/") {
			target = d.View.Env.Abs(at.Written)
		}
		isSent := func(part RequestPart) bool { return part.Path == target }
		if !d.IsFile(target) || slices.ContainsFunc(d.Parts, isSent) {
			continue
		}
		d.Omit(target, "does not follow the imports in "+d.ShortPath(file.Path))
		// In a sentence, the path still tells the model where to look. GEMINI.md is written for an agent that imports.
		if at.IsAlone && filepath.Base(file.Path) != GeminiFile && d.isNew("imports\x00"+file.Path) {
			d.Report(rule.ImportLost, file.Path, at.Line, "does not follow @"+at.Written+" or any other import here",
				"put the text in this file, or say in a sentence when the model should read the other one")
		}
	}
}
