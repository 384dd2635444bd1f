package lint

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

func checkLinks(s *subject, p *page) {
	if p.isSample() || strings.HasPrefix(strings.ToUpper(p.relative), "CHANGELOG") {
		return
	}
	checkAnchors(s, p)
	seen, reported := map[string]bool{}, 0
	for _, link := range p.refs.Links {
		target, isFile := fileOf(link)
		if !isFile || seen[path.Clean(target)] {
			continue
		}
		seen[path.Clean(target)] = true
		relative, found := s.reaches(p, target)
		if p.isMain() {
			s.files.linked[relative] = true
		}
		at := func() model.Range { return p.inBody(link.Offset, link.Text) }
		switch {
		case reported == mostPerRule:
			continue
		case !found || strings.Contains(target, `\`):
			p.report(s.deadLink(p, target, at()), path.Clean(target))
		case !filepath.IsLocal(relative) && p.isMain():
			p.report(at().Finding(rule.LinkOutside, "the link to "+target+" leaves the skill's folder"), relative)
		default:
			continue
		}
		reported++
	}
}

// fileOf returns the path that a link names. A bare word, as in [text](url), only shows the form of a link.
func fileOf(link markdown.Ref) (target string, isFile bool) {
	target, isLocal := markdown.LocalPath(link.Text)
	return target, isLocal && !markdown.IsBareWord(target)
}

func (s *subject) deadLink(p *page, target string, at model.Range) model.Diagnostic {
	fault := "is dead: there is no such file"
	if strings.Contains(target, `\`) {
		fault = "has a backslash, which only Windows follows"
	}
	message := "the link to " + target + " " + fault
	if meant := s.sureMatch(p, target); meant != "" {
		d := at.Finding(rule.LinkDead, message+"; did you mean "+meant+"?")
		d.HasOneRepair = true
		return d.WithRemedy("write " + meant)
	}
	if s.liesAtTop(path.Clean(target)) {
		message = "the link to " + target + " is dead: that path starts at the top of the repository, not at this file"
		return at.Finding(rule.LinkDead, message)
	}
	d := at.Finding(rule.LinkDead, message+words.Hint(path.Clean(target), s.files.pathsFrom(p)))
	if isStandIn(target) || !p.isMain() && !s.promises(p, target) {
		return d.WithSeverity(model.Info)
	}
	return d
}

// promises reports whether a dead link in a reference plainly means a page of a skill. Most others
// came along with documentation that was copied from a website, or speak of the user's project.
func (s *subject) promises(p *page, target string) bool {
	relative := path.Join(path.Dir(p.relative), target)
	switch {
	case path.Base(target) == "SKILL.md", paths.InResourceFolder(strings.TrimLeft(target, "./")) && path.Ext(target) != "":
		return true
	case !filepath.IsLocal(relative) || path.Ext(target) != ".md" || isHousekeeping(target):
		return false
	}
	return path.Dir(relative) == "." || s.owns(path.Dir(relative))
}

// isStandIn recognises a path that only shows where a real one would go.
func isStandIn(target string) bool {
	lower := strings.ToLower(target)
	stem := strings.TrimSuffix(path.Base(lower), path.Ext(lower))
	return words.ContainsAny(lower, "path/to", "...", "…", "xxx", "yyyy", "your-", "your_", "[", "|") ||
		slices.Contains([]string{"x", "foo", "bar", "file", "filename", "name", "link", "url", "image", "topic"}, stem)
}

// sureMatch returns the one file of the skill that a dead link must mean, as a path from the page, or "".
func (s *subject) sureMatch(p *page, target string) string {
	slashed := path.Clean(strings.ReplaceAll(target, `\`, "/"))
	if _, found := s.reaches(p, slashed); found {
		return slashed
	}
	// A link that climbs out of the skill may mean a namesake in another skill, unless it names no folder there.
	climbs := !filepath.IsLocal(path.Join(path.Dir(p.relative), slashed))
	if climbs && !s.owns(strings.TrimLeft(slashed, "./")) {
		return ""
	}
	known := s.files.pathsFrom(p)
	for _, resembles := range []func(written, known string) bool{isRespelt, hasMoved, isMistyped} {
		matches := slices.DeleteFunc(slices.Clone(known), func(file string) bool { return !resembles(slashed, file) })
		if len(matches) == 1 && !isSiblingOfLinked(p, slashed, matches[0]) {
			return matches[0]
		}
		if len(matches) > 0 {
			return ""
		}
	}
	return ""
}

// isRespelt allows for letter case, and for _ in the place of -.
func isRespelt(written, known string) bool {
	return len(written) == len(known) &&
		strings.EqualFold(strings.ReplaceAll(written, "_", "-"), strings.ReplaceAll(known, "_", "-"))
}

// hasMoved allows for another folder, unless many folders have a file of that name.
func hasMoved(written, known string) bool {
	name := path.Base(written)
	isCommon := isHousekeeping(name) || strings.HasPrefix(strings.ToLower(name), "index.")
	return !isCommon && isRespelt(name, path.Base(known))
}

// isMistyped allows for one letter too many or too few, or two that are swapped.
// One letter in the place of another may well be another file, as plan-a.md and plan-b.md are.
func isMistyped(written, known string) bool {
	const shortest = len("abcd.md")
	if len(path.Base(written)) < shortest || path.Ext(written) != path.Ext(known) {
		return false
	}
	at := 0
	for at < min(len(written), len(known)) && written[at] == known[at] {
		at++
	}
	a, b := written[at:], known[at:]
	if len(a) < 2 || len(b) < 2 || strings.ContainsAny(a[:1]+b[:1], "0123456789") {
		return false
	}
	return a[1:] == b || a == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}

// isSiblingOfLinked is true if a page links to both java/setup.md and go/setup.md, which are meant to be two files.
func isSiblingOfLinked(p *page, written, match string) bool {
	from, to := path.Dir(written), path.Dir(match)
	if from == "." || to == "." || from != to && words.WithinOneSlip(from, to) || isRespelt(written, match) {
		return false
	}
	return slices.ContainsFunc(p.refs.Links, func(link markdown.Ref) bool {
		target, _ := fileOf(link)
		return path.Clean(target) == match
	})
}
