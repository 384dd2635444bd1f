package changes

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// NotExamined names whatever may have changed without the comparison seeing it, and says why.
func (s *Set) NotExamined() []string {
	var unseen []string
	for _, submodule := range s.Revision.Unexamined {
		unseen = append(unseen, s.describeSubmodule(submodule))
	}
	unseen = append(unseen, s.withoutHistory(s.Now.Entries())...)
	unseen = append(unseen, s.withoutHistory(s.projectDocuments())...)
	isRead := map[string]bool{}
	for _, entry := range slices.Concat(s.Then.Entries(), s.Now.Entries()) {
		for _, each := range entry.EveryCopy() {
			isRead[realPath(each.Skill)] = true
		}
	}
	var unread []string
	for _, change := range s.Revision.Changes {
		if isSkillFile(change.Path) && !isRead[change.Path] {
			unread = append(unread, s.short(change.Path))
		}
	}
	var leftOut []string
	for _, path := range s.Revision.LeftOut {
		if isSkillFile(path) {
			leftOut = append(leftOut, s.short(path))
		}
	}
	unseen = appendFiles(unseen, "changed, but set aside or in no layer that was read", unread)
	return appendFiles(unseen, "changed, but kept off the disk by a sparse checkout", leftOut)
}

func (s *Set) projectDocuments() (entries []*layers.Entry) {
	for _, document := range s.Now.Documents() {
		if document.Layer == layers.Project {
			entries = append(entries, &layers.Entry{Copy: document})
		}
	}
	return entries
}

// NotExaminedOf is NotExamined for one skill.
func (s *Set) NotExaminedOf(entry *layers.Entry) []string {
	unseen := s.withoutHistory([]*layers.Entry{entry})
	for _, submodule := range s.Revision.Unexamined {
		if slices.ContainsFunc(entry.EveryCopy(), func(c layers.Copy) bool { return holds(submodule, c.Skill) }) {
			unseen = append(unseen, s.describeSubmodule(submodule))
		}
	}
	return unseen
}

func (s *Set) describeSubmodule(submodule revision.Submodule) string {
	return "the submodule " + s.short(submodule.Path) + ", which has changed, because " + submodule.Cause.Error()
}

func holds(submodule revision.Submodule, skill *model.Skill) bool {
	_, isInside := paths.Within(submodule.Path, realPath(skill))
	return isInside
}

// withoutHistory names the copies of which the repository stores no version.
func (s *Set) withoutHistory(entries []*layers.Entry) []string {
	isStored := make(map[string]bool, len(s.Revision.Present))
	for _, name := range s.Revision.Present {
		isStored[name] = true
	}
	var ignored []string
	outside := 0
	for _, entry := range entries {
		for _, each := range entry.EveryCopy() {
			name, isInside := paths.Within(s.Revision.Dir, realPath(each.Skill))
			isInSubmodule := func(submodule revision.Submodule) bool { return holds(submodule, each.Skill) }
			switch {
			case each.Skill.Bundled() || slices.ContainsFunc(s.Revision.Unexamined, isInSubmodule):
			case !isInside:
				outside++
			case !isStored[filepath.ToSlash(name)] && !s.touched[realPath(each.Skill)]:
				ignored = append(ignored, s.short(realPath(each.Skill)))
			}
		}
	}
	unseen := appendFiles(nil, "ignored by git", ignored)
	if outside > 0 {
		unseen = append(unseen, words.Count(outside, "skill")+" outside the repository")
	}
	return unseen
}

func appendFiles(unseen []string, why string, files []string) []string {
	if len(files) == 0 {
		return unseen
	}
	return append(unseen, words.Some(files, mostNamed, "other file")+" ("+why+")")
}

func isSkillFile(path string) bool {
	dialect := model.DialectOf(filepath.Base(path))
	return dialect != "" && dialect != model.Flat
}
