package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
)

// isWrittenFromTop reports whether a path finds its file only for someone who stands at the top of the repository.
func (s *subject) isWrittenFromTop(p *page, m markdown.Mention, written string) bool {
	if s.isUsedInPlace() || !s.liesAtTop(written) {
		return false
	}
	if _, found := s.reaches(p, written); found {
		return false
	}
	before, after := words.LineAround(p.body, m.Start, m.End, contextReach)
	if isComment(before) || words.ContainsAny(after, " repo ", " repo.", " repository") || p.isUnderInstalling(m.Start) {
		return false // the reader is told to stand in the repository
	}
	if s.insideFromTop(written) != "" {
		return p.isMain() || usesFile(before)
	}
	// Any project may have a docs/setup.md, so the text must give the file to the model, or have it run.
	folder, _, _ := strings.Cut(written, "/")
	isUsers := slices.Contains([]string{"src", "test", "tests", "app", "lib", "config"}, folder)
	return !isUsers && !isHousekeeping(written) && !isIllustration(before, after) && usesFile(before)
}

// isUnderInstalling reports whether a byte of the body lies in a section on installing or developing the skill.
func (p *page) isUnderInstalling(offset int) bool {
	start := strings.LastIndex(p.body[:offset], "\n## ")
	title, _, _ := strings.Cut(p.body[start+1:], "\n")
	return start >= 0 && words.ContainsAny(strings.ToLower(title), "installation", "contribut", "maintain")
}

// usesFile reports whether the words before a path have the file read or run.
func usesFile(before string) bool {
	last := strings.Fields(strings.ToLower(strings.Trim(before, " `\"'@(")))
	if len(last) == 0 {
		return true
	}
	return slices.ContainsFunc(last[max(0, len(last)-4):], func(word string) bool {
		return slices.Contains(usingWords, strings.Trim(word, "`*:!$(\"'"))
	})
}

var usingWords = []string{
	"run", "bash", "sh", "python", "python3", "node", "bun", "npx", "tsx", "ruby", "source", "cat", "cp", "execute",
	"read", "see", "load", "follow", "use", "consult", "refer", "open", "apply", "call",
}

// insideFromTop returns the path from the skill's folder of a path from the top, if that leads into the skill.
func (s *subject) insideFromTop(written string) string {
	above := s.foldersAbove()
	inside, isInside := paths.Within(above[0], filepath.Join(above[len(above)-1], written))
	if !isInside || !s.owns(filepath.ToSlash(inside)) {
		return ""
	}
	return filepath.ToSlash(inside)
}

func (s *subject) reportFromTop(p *page, first markdown.Mention, others int) {
	written, _ := plainPath(first.Path)
	message := written + andMore(others)
	message += " is found only from the top of this repository, so it will not be found once the skill is installed"
	d := p.inBody(first.Start, first.Path).Finding(rule.RepositoryPath, message)
	switch inside := s.insideFromTop(written); {
	case inside != "":
		d = d.WithRemedy(remedyFromSkill(inside))
	case !s.FileKind().OwnsFolder || s.Plugin != "":
		d = d.WithRemedy("move the file into the skill, or into the plugin and start its path with ${CLAUDE_PLUGIN_ROOT}")
	}
	p.report(d, "")
}
