package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// unwrittenAnchor matches the anchors that work without a heading, and those that only show the form of a link.
var unwrittenAnchor = work.LazyRegexp(`^(|top|readme|l\d+(-l\d+)?|anchor|heading|section)$|[{}<>$/=]`)

// checkAnchors reports the links to a heading that the page itself, or another page of the project, does not have.
func checkAnchors(s *subject, p *page) {
	known, seen := map[string][]string{}, map[string]bool{}
	for _, link := range p.refs.Links {
		anchor := markdown.Anchor(link.Text)
		if anchor == "" || unwrittenAnchor().MatchString(anchor) || seen[link.Text] || len(seen) == mostPerRule {
			continue
		}
		file, _, _ := strings.Cut(link.Text, "#")
		anchors, isRead := known[file]
		if !isRead {
			anchors = s.anchorsAt(p, link)
			known[file] = anchors
		}
		if anchors == nil || slices.Contains(anchors, strings.TrimPrefix(anchor, "user-content-")) {
			continue
		}
		seen[link.Text] = true
		message := "the link to " + link.Text + " is dead: there is no such heading" + words.Hint(anchor, anchors)
		found := p.inBody(link.Offset, link.Text).Finding(rule.AnchorDead, message)
		// A reference is often a page of a website, whose anchors follow other rules than GitHub's.
		if !p.isMain() {
			found = found.WithSeverity(model.Info)
		}
		p.report(found, link.Text)
	}
}

// anchorsAt returns the anchors of the page that a link leads to. It returns nil if that is no page of the project.
func (s *subject) anchorsAt(p *page, link markdown.Ref) []string {
	if strings.HasPrefix(link.Text, "#") {
		return anchorsOf(p.body)
	}
	target, isFile := fileOf(link)
	if !isFile || !markdown.IsFile(target) {
		return nil
	}
	relative, _ := s.reaches(p, target)
	if relative == "SKILL.md" && s.OwnsFolder() {
		return anchorsOf(s.body)
	}
	data, isRead := s.readPage(relative)
	if !isRead {
		return nil
	}
	text, _ := textfile.Decode(data)
	return anchorsOf(text)
}

// readPage reads a resource, or a file of the project at a path that leaves the skill's folder.
func (s *subject) readPage(relative string) (data []byte, isRead bool) {
	if at := slices.IndexFunc(s.files.all, func(r model.Resource) bool { return r.Path == relative }); at >= 0 {
		data, err := s.files.all[at].Read()
		return data, err == nil
	}
	above := s.foldersAbove()
	if filepath.IsLocal(relative) || len(above) == 0 {
		return nil, false
	}
	top := above[len(above)-1]
	if len(above) == 1 {
		top = filepath.Dir(top) // Without a project, the skills beside this one are still its neighbours.
	}
	file := s.around.view.Real(filepath.Join(above[0], filepath.FromSlash(relative)))
	if _, inProject := paths.Within(top, file); !inProject {
		return nil, false
	}
	s.around.asked = append(s.around.asked, file)
	data, err := s.around.view.Read(file)
	return data, err == nil
}

func anchorsOf(text string) []string {
	sections := markdown.Sections(text, frontmatter.Parse(text).BodyLine)
	return append(markdown.Slugs(sections), markdown.ExplicitAnchors(text)...)
}
