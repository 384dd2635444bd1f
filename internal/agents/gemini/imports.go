package gemini

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

const mostHops = 5

var atWord = work.LazyRegexp(`(?:^|[ \t\r\n])@([A-Za-z./][^ \t\r\n]*)`)

// expand adds a file after some text, with each @word replaced. Chain holds the imports that have led to the file.
func (c *contextFiles) expand(text preview.Text, file preview.Segment, root string, chain []string) {
	kind := survey.Instructions
	if len(chain) > 0 {
		kind = survey.Import
	}
	done, line := 0, file.Line
	for _, match := range atWord().FindAllStringSubmatchIndex(survey.WithoutCode(file.Text), -1) {
		before := survey.FileText(file.Path, line, file.Text[done:match[2]-len("@")])
		line += strings.Count(before.Text, "\n")
		done = match[3]
		at := survey.AtPath{Written: file.Text[match[2]:match[3]], Line: line}
		text = append(text, before)
		imported, instead := c.follow(at, file.Path, root, chain)
		if imported.Path == "" {
			text = append(text, instead)
			continue
		}
		c.Add(kind, file.Path, text...)
		opening := preview.Text{survey.Framef("<!-- Imported from: %s -->\n", at.Written)}
		c.expand(opening, imported, root, append(slices.Clip(chain), imported.Path))
		c.Append(survey.Framef("\n<!-- End of import from: %s -->", at.Written))
		text = nil
	}
	c.Add(kind, file.Path, append(text, survey.FileText(file.Path, line, file.Text[done:]))...)
}

// follow returns the file that an @word imports, or else what is sent in place of the word.
func (c *contextFiles) follow(at survey.AtPath, importer, root string, chain []string) (file, instead preview.Segment) {
	files := c.View.Env.Files
	target := at.From(importer)
	unchanged := survey.FileText(importer, at.Line, "@"+at.Written)
	comment := func(text string) preview.Segment {
		text = "<!-- " + text + " -->"
		return preview.Segment{Text: text, Origin: preview.Generated, Line: at.Line, Was: unchanged.Text}
	}
	fail := func(cause, message string) preview.Segment {
		reason := "replaces " + unchanged.Text + " with an error message, because " + cause
		c.Omit(target, reason)
		c.Report(rule.ImportLost, importer, at.Line, reason, "")
		return comment("Import failed: " + at.Written + " - " + message)
	}
	_, isInside := paths.Within(files.Real(root), files.Real(target))
	scheme, _, _ := strings.Cut(at.Written, "://")
	switch {
	case len(chain) == mostHops:
		if isInside && c.Has(target) {
			c.Omit(target, "follows imports for only five hops")
			c.Report(rule.ImportLost, importer, at.Line, "does not follow "+unchanged.Text+", which is the sixth hop",
				"import the file from one that is nearer to the start")
		}
		return file, unchanged
	case !isInside || scheme != at.Written && slices.Contains([]string{"file", "http", "https"}, scheme):
		return file, fail("it leads out of "+c.ShortPath(root), "Path traversal attempt")
	case slices.Contains(chain, target):
		c.Report(rule.ImportLost, importer, at.Line, "ends a cycle of imports at "+unchanged.Text,
			"remove the import that leads back")
		return file, comment("File already processed: " + at.Written)
	case files.IsDir(target):
		return file, fail("it is a folder", "EISDIR: illegal operation on a directory, read")
	case !c.Has(target):
		return file, fail("there is no such file",
			fmt.Sprintf("ENOENT: no such file or directory, access '%s'", target))
	case c.room <= 0:
		c.Report(rule.InstructionsCut, importer, 1, "imports more from here than fits a request; the rest is not shown",
			"import each file only once")
		return file, unchanged
	}
	file, isRead := c.Read(target)
	if !isRead {
		return preview.Segment{}, unchanged
	}
	const costOfReading = 4096
	c.room -= len(file.Text) + costOfReading
	return file, instead
}
