package lint

import (
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
)

func relink(s *subject, p *page) (changes edits) {
	if p.isSample() {
		return nil
	}
	for _, link := range p.refs.Links {
		target, isFile := fileOf(link)
		if !isFile {
			continue
		}
		if _, found := s.reaches(p, target); found && !strings.Contains(target, `\`) {
			continue
		}
		if meant := s.sureMatch(p, target); meant != "" {
			link.Offset += p.bodyOffset
			mention, _ := link.Mention(p.text)
			changes = append(changes, mention.Respell(meant))
		}
	}
	return changes
}

// respellPaths corrects each path that the page's findings report, wherever the text promises that file.
func respellPaths(s *subject, p *page) (changes edits) {
	for m := range markdown.Words(p.body) {
		written, _ := plainPath(m.Path)
		isReported := func(f finding) bool { return rule.PathMissing.Is(f.Rule) && f.about == written }
		if !slices.ContainsFunc(p.found, isReported) || !strings.HasSuffix(p.body[:m.End], written) {
			continue
		}
		meant := s.sureMatch(&s.page, written)
		if meant == "" || strings.Contains(meant, " ") {
			continue
		}
		// A page that names both paths may mean two files.
		if isRespelt(written, meant) || s.isPromised(p, m, written) && !namesPath(p, meant) {
			changes = append(changes, p.replacing(m.End-len(written), m.End, meant))
		}
	}
	return changes
}

func namesPath(p *page, file string) bool {
	for m := range markdown.Words(p.body) {
		if written, _ := plainPath(m.Path); written == file {
			return true
		}
	}
	return false
}

// dropInstallFolders leaves most commands alone: they run in the user's project, and the agents share no variable
// for the skill's folder.
func dropInstallFolders(s *subject, p *page) (changes edits) {
	for m := range markdown.Words(p.body) {
		folder, inside, found := s.cutInstallFolder(m.Path)
		if found && !s.liesIn(folder) && p.givesToRead(m, inside) {
			changes = append(changes, p.replacing(m.Start, m.End, inside))
		}
	}
	return changes
}

func dropRepositoryFolders(s *subject, p *page) (changes edits) {
	for m := range markdown.Words(p.body) {
		written, isPlain := plainPath(m.Path)
		if !isPlain || written != m.Path || s.owns(written) || !s.isWrittenFromTop(p, m, written) {
			continue
		}
		if inside := s.insideFromTop(written); inside != "" && p.givesToRead(m, inside) {
			changes = append(changes, p.replacing(m.Start, m.End, inside))
		}
	}
	return changes
}

// givesToRead reports whether a sentence tells the model to read a page of the skill, whose path is a whole code span.
func (p *page) givesToRead(m markdown.Mention, inside string) bool {
	before, after := words.LineAround(p.body, m.Start, m.End, contextReach)
	isSpan := strings.Count(before, "`")%2 == 1 && strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
	isPage := markdown.IsFile(inside) && !isHousekeeping(inside) && path.Base(inside) != "SKILL.md"
	if !isSpan || !isPage || p.isInCodeBlock(m.Start) || isAboutInstalling(before, after) {
		return false
	}
	before = strings.ToLower(before)
	sentence := strings.FieldsFunc(before[strings.LastIndex(before, ". ")+1:], separatesWords)
	hasAny := func(verbs ...string) bool {
		return slices.ContainsFunc(sentence, func(word string) bool {
			return slices.Contains(verbs, strings.Trim(word, "*:"))
		})
	}
	// Another agent, which gets the sentence as its prompt, does not know the skill's folder.
	return hasAny("read", "see", "load", "consult", "follow", "refer") &&
		!hasAny("write", "append", "save", "edit", "update", "not", "never", "subagent", "agent")
}
