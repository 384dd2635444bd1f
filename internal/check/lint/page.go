package lint

import (
	"path"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/model"
)

// largestPage is the size above which a file is taken for data, and is not read.
const largestPage = 1 << 20

// page is a text file of a skill: its own file, a reference, a script or any other text that it owns.
type page struct {
	document
	// relative is the path from the skill's folder, with forward slashes. It is "" for the skill's own file.
	relative   string
	isMarkdown bool
	// body is the text after the skill's frontmatter, and the whole text of any other file.
	// It starts at the byte bodyOffset of the text, on the line bodyLine.
	body                 string
	bodyOffset, bodyLine int
	// isEmbedded is set for an IR, whose body is one line of JSON.
	isEmbedded bool
	// refs are the links and code spans of the body, if that is Markdown.
	refs markdown.Refs
	// fences holds the offset of each line that opens or closes code, once isInCodeBlock has needed it.
	fences []int
}

func mainPage(skill *model.Skill, contents model.Contents) page {
	p := page{
		document:   document{path: skill.Path, text: contents.Text},
		isMarkdown: true,
		body:       contents.Body,
		bodyLine:   contents.BodyLine,
		isEmbedded: skill.Dialect == model.IR,
		refs:       markdown.Scan(contents.Body),
	}
	for range contents.BodyLine - 1 {
		p.bodyOffset += strings.IndexByte(p.text[p.bodyOffset:], '\n') + 1
	}
	return p
}

// resourcePage reads a resource, or returns nil if it is large or not text.
func resourcePage(resource model.Resource) *page {
	extension := strings.ToLower(path.Ext(resource.Path))
	if resource.Size == 0 || resource.Size > largestPage || isBinaryExtension(extension) {
		return nil
	}
	text, isText := resource.Text()
	if !isText {
		return nil
	}
	return pageOf(resource, text)
}

func pageOf(resource model.Resource, text string) *page {
	p := &page{document: document{path: resource.File(), text: text}, relative: resource.Path, body: text, bodyLine: 1}
	if markdown.IsFile(resource.Path) {
		p.isMarkdown, p.refs = true, markdown.Scan(text)
	}
	return p
}

func isBinaryExtension(extension string) bool {
	switch extension {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".ttf", ".otf", ".woff", ".woff2", ".zip", ".gz",
		".tgz", ".jar", ".mp3", ".mp4", ".wav", ".docx", ".xlsx", ".pptx", ".pyc", ".wasm", ".so", ".dll", ".exe":
		return true
	}
	return false
}

// isMain reports whether the page is the skill's own file.
func (p *page) isMain() bool { return p.relative == "" }

// inBody returns the range of the text that stands at a byte of the body. If the text is ""
// or is spelt differently there, as an escaped link is, only the start is known.
func (p *page) inBody(offset int, text string) model.Range {
	if p.isEmbedded {
		return p.at(p.bodyOffset)
	}
	start := min(p.bodyOffset+offset, len(p.text))
	if text == "" || !strings.HasPrefix(p.text[start:], text) {
		return p.at(start)
	}
	return p.between(start, start+len(text))
}

// checkPages reads each text of the skill once, and gives it to the pageChecks.
func checkPages(s *subject) {
	resources, err := s.Resources()
	if err != nil {
		s.report(s.atLine(1).Finding(rule.FileUnreadable, err.Error()), "")
	}
	s.files = filesOf(resources)
	s.checkPage(&s.page)
	for _, resource := range resources {
		if p := resourcePage(resource); p != nil {
			checkLineEnds(s, resource, p)
			s.checkPage(p)
			s.found = append(s.found, p.found...)
		}
	}
	checkResources(s)
}

func (s *subject) checkPage(p *page) {
	for _, check := range pageChecks {
		check(s, p)
	}
	s.markRepairs(p)
	s.files.noteMentions(p)
}
