package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// conventional are the folders in which skills usually keep their files.
var conventional = []string{"references", "reference", "scripts", "assets", "resources", "templates"}

func checkFiles(s *subject) {
	resources, err := s.Resources()
	if err != nil {
		s.at("file-unreadable", 0, err.Error())
		return
	}
	linked := checkLinks(s, resources)
	checkPaths(s, resources)
	var orphans []string
	for _, r := range resources {
		const largest = 10_000
		switch estimate := tokens.Estimate(int(r.Size)); {
		case r.Refused != "":
			s.at("resource-refused", 0, fmt.Sprintf("the resource %s %s, so it is never read", r.Path, r.Refused))
		case path.Ext(r.Path) != ".md":
		case estimate > largest && linked[r.Path]:
			s.at("resource-size", 0, fmt.Sprintf("%s has about %s tokens, estimated from its bytes", r.Path, words.Number(estimate/100*100)))
		case !linked[r.Path] && !mentions(s.contents.Text, r.Path) && !isHousekeeping(r.Path):
			orphans = append(orphans, r.Path)
		}
	}
	orphans = unmentionedByPages(orphans, resources)
	if len(orphans) > 0 {
		s.at("resource-orphan", 0, "nothing mentions "+orphans[0]+andMore(len(orphans)-1))
	}
}

// mentions accepts the file's name, or its folder named as a whole.
func mentions(text, relative string) bool {
	if strings.Contains(text, path.Base(relative)) {
		return true
	}
	dir := path.Dir(relative)
	return dir != "." && (strings.Contains(text, dir+"/`") || strings.Contains(text, dir+"/ ") || strings.Contains(text, dir+"/)") || strings.Contains(text, "`"+dir+"`"))
}

func isHousekeeping(relative string) bool {
	name := strings.ToUpper(strings.TrimSuffix(path.Base(relative), ".md"))
	return slices.Contains([]string{"README", "LICENSE", "LICENCE", "CHANGELOG", "CONTRIBUTING", "NOTICE"}, name)
}

func unmentionedByPages(orphans []string, resources []model.Resource) []string {
	const mostRead = 100
	for i, page := range resources {
		if len(orphans) == 0 || i == mostRead {
			break
		}
		if path.Ext(page.Path) == ".md" {
			data, _ := page.Read() // a page that cannot be read mentions nothing
			orphans = slices.DeleteFunc(orphans, func(orphan string) bool { return orphan != page.Path && mentions(string(data), orphan) })
		}
	}
	return orphans
}

func (s *subject) has(resources []model.Resource, relative string) bool {
	_, found := slices.BinarySearchFunc(resources, relative, func(r model.Resource, p string) int { return strings.Compare(r.Path, p) })
	if found || s.Bundled() {
		return found
	}
	return paths.Exists(filepath.Join(s.Dir(), relative)) || paths.Exists(filepath.Join(filepath.Dir(s.Path), relative))
}

func checkLinks(s *subject, resources []model.Resource) (linked map[string]bool) {
	linked = map[string]bool{}
	reported := 0
	for _, link := range s.refs.Links {
		target, local := markdown.LocalPath(link.Text)
		clean := path.Clean(target)
		// A bare word, as in [text](url), shows the form of a link.
		if !local || linked[clean] || !strings.ContainsAny(strings.Trim(target, "."), "./\\") || reported == mostPerRule {
			continue
		}
		linked[clean] = true
		switch {
		case strings.Contains(target, `\`):
			s.inBody("link-dead", link.Offset, fmt.Sprintf("the link to %s has a backslash, which only Windows follows", target))
		case !s.has(resources, clean):
			var known []string
			for _, r := range resources {
				known = append(known, r.Path)
			}
			s.inBody("link-dead", link.Offset, fmt.Sprintf("the link to %s is dead: there is no such file%s", target, words.Hint(clean, known)))
		case !filepath.IsLocal(clean):
			s.inBody("link-outside", link.Offset, fmt.Sprintf("the link to %s leaves the skill's folder", target))
		default:
			continue
		}
		reported++
	}
	return linked
}

func checkPaths(s *subject, resources []model.Resource) {
	var reported []string
	for _, span := range s.refs.Spans {
		relative := strings.TrimPrefix(span.Text, "./")
		folder, _, nested := strings.Cut(relative, "/")
		if !nested || !slices.Contains(conventional, folder) || path.Ext(relative) == "" || strings.ContainsAny(relative, " *<>{}[]$:#") {
			continue
		}
		if !slices.Contains(reported, relative) && len(reported) < mostPerRule && !s.has(resources, path.Clean(relative)) {
			reported = append(reported, relative)
			s.inBody("path-missing", span.Offset, relative+" is not among the skill's files")
		}
	}
}
