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

// checkPaths looks at the paths that a page names outside of links.
func checkPaths(s *subject, p *page) {
	if !p.isMarkdown || p.isSample() || isHousekeeping(p.relative) {
		return
	}
	seen := map[string]bool{}
	for _, link := range p.refs.Links {
		target, _ := fileOf(link)
		seen[path.Clean(target)] = true
	}
	var fromTop []mention
	missing := 0
	for m := range mentionsIn(p.body) {
		written, isPlain := plainPath(m.text)
		if !isPlain || written[0] == '.' || seen[written] || s.owns(written) {
			continue
		}
		switch _, after := lineAround(p.body, m); {
		case strings.HasPrefix(after, "]("), strings.HasPrefix(after, "`]("):
			continue // it is the text of a link, whose target counts
		case s.isWrittenFromTop(p, m, written):
			fromTop = append(fromTop, m)
		case paths.InResourceFolder(written) && missing < mostPerRule:
			if !s.reportIfMissing(p, m, written) {
				continue
			}
			missing++
		}
		seen[written] = true
	}
	if len(fromTop) > 0 {
		s.reportFromTop(p, fromTop[0], len(fromTop)-1)
	}
}

// reportIfMissing warns where the text plainly promises a file of the skill, and otherwise hints.
func (s *subject) reportIfMissing(p *page, m mention, written string) (reported bool) {
	if _, found := s.reaches(p, written); found || p.isInCodeBlock(m.offset) && !s.isReadInCode(p, m, written) {
		return false
	}
	before, after := lineAround(p.body, m)
	isQuoted := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
	isPromised := s.isPromised(p, m, written)
	if !isPromised && (!isQuoted || !p.isMain() || s.Dialect == model.Command) {
		return false
	}
	at := p.inBody(m.offset, m.text)
	if isQuoted {
		at = p.inBody(m.offset-1, "`"+m.text+"`")
	}
	hint := words.Hint(written, s.files.pathsFrom(&s.page))
	if meant := s.sureMatch(&s.page, written); meant != "" {
		hint = "; did you mean " + meant + "?"
	}
	d := at.Finding(rule.PathMissing, written+" is not among the skill's files"+hint)
	if !isPromised {
		d = d.WithSeverity(model.Info)
	}
	p.report(d, written)
	return true
}

// isReadInCode is true for a command that prints or copies a file from a folder that the skill has.
func (s *subject) isReadInCode(p *page, m mention, written string) bool {
	before, _ := lineAround(p.body, m)
	folder, _, _ := strings.Cut(written, "/")
	return s.owns(folder) && slices.Contains([]string{"cat", "cp", "read"}, strings.ToLower(strings.TrimSpace(before)))
}

func (s *subject) isPromised(p *page, m mention, written string) bool {
	before, after := lineAround(p.body, m)
	folder, _, _ := strings.Cut(written, "/")
	switch {
	case folder != "references" && folder != "reference" && folder != "assets":
		return false // scripts/ and templates/ are as often the user's
	case folder == "assets" && !s.owns(folder) && (!p.isMain() || isOfWebsite(written)):
		return false
	case s.Dialect == model.Command || s.teachesSkills() || isStandIn(written) || isIllustration(before, after):
		return false
	}
	const wrapped = 120 // the other skill's name may stand on the line above
	return !s.liesNearby(written, p.body[max(0, m.offset-len(before)-wrapped):m.offset]+after)
}

func isOfWebsite(file string) bool {
	return slices.Contains([]string{".css", ".scss", ".js", ".ts"}, path.Ext(file))
}

// teachesSkills is true for a skill about writing skills, whose paths are those of the skills to be written.
func (s *subject) teachesSkills() bool {
	name := strings.ToLower(s.OwnName())
	return strings.Contains(name, "skill") &&
		containsAny(name, "creat", "writ", "develop", "build", "author", "mak", "template", "improv", "review", "design")
}

// isIllustration reports whether the words around a path make it an example, an output or an option.
func isIllustration(before, after string) bool {
	before, after = strings.ToLower(before), strings.ToLower(after)
	if containsAny(after, "if it exists", "if present", "if available", "(optional", "(planned", "coming soon") {
		return true
	}
	sentence := before[strings.LastIndex(before, ". ")+1:]
	if containsAny(before, "e.g.", "for example", "such as") || strings.HasPrefix(strings.TrimSpace(sentence), "if `") {
		return true
	}
	if containsAny(sentence, "see ", "read ", "refer", "load ", "consult") {
		return false
	}
	return containsAny(sentence, "example:", "example**", "examples**", "like ", "creat", "save", "write ", "writes ",
		"written", "generate", "output", "store", "add ", "move ", "produce")
}

// liesNearby reports whether a path leads to a file from a folder above the skill, or from a skill that the line names.
func (s *subject) liesNearby(written, line string) bool {
	above := s.foldersAbove()
	if len(above) < 2 {
		return false
	}
	if slices.ContainsFunc(above[1:], func(dir string) bool { return s.existsIn(dir, written) }) {
		return true
	}
	for word := range strings.FieldsFuncSeq(line, separatesWords) {
		mayBeName := strings.Contains(word, "-") || containsAny(line, "`"+word+"`", word+" skill", word+"'s")
		if mayBeName && s.existsIn(above[1], word+"/"+written) {
			return true
		}
	}
	return false
}

// isInCodeBlock reports whether a byte of the body lies in fenced code.
func (p *page) isInCodeBlock(offset int) bool {
	if p.fences == nil {
		p.fences = []int{}
		for line := range markdown.Lines(p.body) {
			if line.Kind == markdown.FenceOpen || line.Kind == markdown.FenceClose {
				p.fences = append(p.fences, line.Offset)
			}
		}
	}
	passed, _ := slices.BinarySearch(p.fences, offset)
	return passed%2 == 1
}

// liesAtTop reports whether a path leads to something from the top of the repository, which is not the skill's folder.
func (s *subject) liesAtTop(relative string) bool {
	above := s.foldersAbove()
	return len(above) > 1 && filepath.IsLocal(relative) && s.existsIn(above[len(above)-1], relative)
}
