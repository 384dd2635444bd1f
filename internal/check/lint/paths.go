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
	var fromTop []markdown.Mention
	missing := 0
	for m := range markdown.Words(p.body) {
		written, isPlain := plainPath(m.Path)
		if !isPlain || written[0] == '.' || seen[written] || s.owns(written) {
			continue
		}
		switch _, after := words.LineAround(p.body, m.Start, m.End, contextReach); {
		case strings.HasPrefix(after, "]("), strings.HasPrefix(after, "`]("):
			continue // it is the text of a link, whose target counts
		case s.isWrittenFromTop(p, m, written):
			fromTop = append(fromTop, m)
		case (paths.InResourceFolder(written) || p.isToldToRead(m, written)) && missing < mostPerRule:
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

// isToldToRead reports whether the skill's own file gives the model a page, in a folder that seems to be the skill's.
func (p *page) isToldToRead(m markdown.Mention, written string) bool {
	folder, _, _ := strings.Cut(written, "/")
	if !p.isMain() || !markdown.IsFile(written) || !instructionFolders[folder] {
		return false
	}
	before, _ := words.LineAround(p.body, m.Start, m.End, contextReach)
	return strings.TrimSpace(before) != "`" && usesFile(before)
}

var instructionFolders = words.Set("prompts steps phases workflows guides instructions playbooks rubrics checklists")

// reportIfMissing warns where the text plainly promises a file of the skill, and otherwise hints.
func (s *subject) reportIfMissing(p *page, m markdown.Mention, written string) (reported bool) {
	if _, found := s.reaches(p, written); found || p.isInCodeBlock(m.Start) && !s.isReadInCode(p, m, written) {
		return false
	}
	before, after := words.LineAround(p.body, m.Start, m.End, contextReach)
	isQuoted := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
	isPromised := s.isPromised(p, m, written)
	if !isPromised && (!isQuoted || !p.isMain() || !s.FileKind().OwnsFolder) {
		return false
	}
	at := p.inBody(m.Start, m.Path)
	if isQuoted {
		at = p.inBody(m.Start-1, "`"+m.Path+"`")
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
func (s *subject) isReadInCode(p *page, m markdown.Mention, written string) bool {
	before, _ := words.LineAround(p.body, m.Start, m.End, contextReach)
	folder, _, _ := strings.Cut(written, "/")
	return s.owns(folder) && slices.Contains([]string{"cat", "cp", "read"}, strings.ToLower(strings.TrimSpace(before)))
}

func (s *subject) isPromised(p *page, m markdown.Mention, written string) bool {
	before, after := words.LineAround(p.body, m.Start, m.End, contextReach)
	folder, _, _ := strings.Cut(written, "/")
	switch {
	case folder != "references" && folder != "reference" && folder != "assets":
		return false // scripts/ and templates/ are as often the user's
	case folder == "assets" && !s.owns(folder) && (!p.isMain() || isOfWebsite(written)):
		return false
	case !s.FileKind().OwnsFolder || s.teachesSkills() || isStandIn(written) || isIllustration(before, after):
		return false
	}
	const wrapped = 120 // the other skill's name may stand on the line above
	return !s.liesNearby(written, p.body[max(0, m.Start-len(before)-wrapped):m.Start]+after)
}

func isOfWebsite(file string) bool {
	return slices.Contains([]string{".css", ".scss", ".js", ".ts"}, path.Ext(file))
}

// teachesSkills is true for a skill about writing skills, whose paths are those of the skills to be written.
func (s *subject) teachesSkills() bool {
	name := strings.ToLower(s.OwnName())
	return strings.Contains(name, "skill") &&
		words.ContainsAny(name, "creat", "writ", "develop", "build", "author", "mak", "template", "improv", "review", "design")
}

// isIllustration reports whether the words around a path make it an example, an output or an option.
func isIllustration(before, after string) bool {
	before, after = strings.ToLower(before), strings.ToLower(after)
	if words.ContainsAny(after, "if it exists", "if present", "if available", "(optional", "(planned", "coming soon") {
		return true
	}
	sentence := before[strings.LastIndex(before, ". ")+1:]
	if words.ContainsAny(before, "e.g.", "for example", "such as") || strings.HasPrefix(strings.TrimSpace(sentence), "if `") {
		return true
	}
	if words.ContainsAny(sentence, "see ", "read ", "refer", "load ", "consult") {
		return false
	}
	return words.ContainsAny(sentence, "example:", "example**", "examples**", "like ", "creat", "save", "write ", "writes ",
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
		mayBeName := strings.Contains(word, "-") || words.ContainsAny(line, "`"+word+"`", word+" skill", word+"'s")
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
		for _, line := range markdown.Fences(p.body) {
			p.fences = append(p.fences, line.Offset)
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

// contextReach is how many bytes around a path or a secret are read for what they say of it.
const contextReach = 300

// skillFolderVariables are the ways in which authors write the skill's own folder.
var skillFolderVariables = []string{
	"./", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/", "${SKILL_DIR}/", "$SKILL_DIR/",
}

// plainPath returns the relative path of the file that a mention names, or false for a pattern or a folder.
func plainPath(word string) (string, bool) {
	for _, variable := range skillFolderVariables {
		word = strings.TrimPrefix(word, variable)
	}
	dot := strings.LastIndexByte(word, '.')
	hasExtension := dot > strings.LastIndexByte(word, '/')+1 && dot < len(word)-1 && word[dot+1] > '9'
	isPlain := hasExtension && word[0] != '/' && !strings.ContainsAny(word, "~${}<>*@%:")
	return word, isPlain && strings.Contains(word, "/")
}
