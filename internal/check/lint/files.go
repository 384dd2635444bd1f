package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// conventional are the folders in which skills usually keep their files.
var conventional = []string{"references", "reference", "scripts", "assets", "resources", "templates"}

// ownedFiles are the resources of a skill, and what its pages say of them.
type ownedFiles struct {
	all []model.Resource
	// linked holds the paths that the skill's own file links to.
	linked map[string]bool
	// orphans are the pages that no text has mentioned so far.
	orphans []string
}

func filesOf(resources []model.Resource) ownedFiles {
	files := ownedFiles{all: resources, linked: map[string]bool{}}
	for _, r := range resources {
		if r.Refused == "" && path.Ext(r.Path) == ".md" && !isHousekeeping(r.Path) {
			files.orphans = append(files.orphans, r.Path)
		}
	}
	return files
}

func (f *ownedFiles) noteMentions(p *page) {
	f.orphans = slices.DeleteFunc(f.orphans, func(orphan string) bool {
		return f.linked[orphan] || orphan != p.relative && mentions(p.text, orphan)
	})
}

// checkResources runs once every page has been read.
func checkResources(s *subject) {
	for _, r := range s.files.all {
		const largest = 10_000
		switch estimate := tokens.Estimate(int(r.Size)); {
		case r.Refused != "":
			message := fmt.Sprintf("the resource %s %s, so it is never read", r.Path, r.Refused)
			s.report(s.atLine(1).Finding(rule.ResourceRefused, message), r.Path)
		case path.Ext(r.Path) == ".md" && estimate > largest && s.files.linked[r.Path]:
			s.report(s.atLine(1).Finding(rule.ResourceSize, r.Path+" has "+aboutTokens(estimate)), r.Path)
		}
	}
	if orphans := s.files.orphans; len(orphans) > 0 {
		message := "nothing mentions " + orphans[0] + andMore(len(orphans)-1)
		s.report(s.atLine(1).Finding(rule.ResourceOrphan, message), orphans[0])
	}
}

// mentions accepts the file's name, or its folder named as a whole.
func mentions(text, relative string) bool {
	if strings.Contains(text, path.Base(relative)) {
		return true
	}
	dir := path.Dir(relative)
	return dir != "." && containsAny(text, dir+"/`", dir+"/ ", dir+"/)", "`"+dir+"`")
}

func isHousekeeping(relative string) bool {
	name := strings.ToUpper(strings.TrimSuffix(path.Base(relative), ".md"))
	return slices.Contains([]string{"README", "LICENSE", "LICENCE", "CHANGELOG", "CONTRIBUTING", "NOTICE"}, name)
}

func (s *subject) has(relative string) bool {
	_, found := slices.BinarySearchFunc(s.files.all, relative, func(r model.Resource, p string) int {
		return strings.Compare(r.Path, p)
	})
	return found || !s.Bundled() && s.Beside(relative)
}

func checkLinks(s *subject, p *page) {
	if !p.isMain() {
		return
	}
	linked, resources := s.files.linked, s.files.all
	reported := 0
	for _, link := range s.refs.Links {
		target, local := markdown.LocalPath(link.Text)
		clean := path.Clean(target)
		// A bare word, as in [text](url), shows the form of a link.
		isBareWord := !strings.ContainsAny(strings.Trim(target, "."), `./\`)
		if !local || isBareWord || linked[clean] || reported == mostPerRule {
			continue
		}
		linked[clean] = true
		id := rule.LinkDead
		var fault string
		switch {
		case strings.Contains(target, `\`):
			fault = "has a backslash, which only Windows follows"
		case !s.has(clean):
			var known []string
			for _, r := range resources {
				known = append(known, r.Path)
			}
			fault = "is dead: there is no such file" + words.Hint(clean, known)
		case !filepath.IsLocal(clean):
			id, fault = rule.LinkOutside, "leaves the skill's folder"
		default:
			continue
		}
		reported++
		s.report(s.inBody(link.Offset, link.Text).Finding(id, "the link to "+target+" "+fault), clean)
	}
}

// withBackticks returns a code span as it is written, with as much after its text as before it.
func withBackticks(body string, span markdown.Ref) string {
	written := body[span.Offset:]
	margin := max(0, strings.Index(written, span.Text))
	return written[:min(len(written), len(span.Text)+2*margin)]
}

func checkPaths(s *subject, p *page) {
	if !p.isMain() {
		return
	}
	var reported []string
	for _, span := range s.refs.Spans {
		relative := strings.TrimPrefix(span.Text, "./")
		folder, _, nested := strings.Cut(relative, "/")
		isPattern := strings.ContainsAny(relative, " *<>{}[]$:#")
		if !nested || isPattern || !slices.Contains(conventional, folder) || path.Ext(relative) == "" {
			continue
		}
		if slices.Contains(reported, relative) || len(reported) == mostPerRule {
			continue
		}
		if !s.has(path.Clean(relative)) {
			reported = append(reported, relative)
			at := s.inBody(span.Offset, withBackticks(s.contents.Body, span))
			s.report(at.Finding(rule.PathMissing, relative+" is not among the skill's files"), relative)
		}
	}
}
