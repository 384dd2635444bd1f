package changes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// CopyChange is one change, with the copies of a skill to which it was made.
type CopyChange struct {
	Paths  []string `json:"paths"`
	Notes  []string `json:"notes"`
	Grants []string `json:"grants"`
	Diff   string   `json:"diff"`
	Files  []File   `json:"files"`

	then, now version
}

// compare compares two versions of one copy, either of which may be nil. The names head the diff.
func (s *Set) compare(oldName, name string, then, now *model.Skill) CopyChange {
	c := CopyChange{then: versionOf(then), now: versionOf(now)}
	c.Diff = s.unified(oldName, name, c.then.text, c.now.text)
	c.Files = s.compareFiles(c.then.skill, c.now.skill)
	c.takeNotes()
	return c
}

func (c *CopyChange) takeNotes() {
	c.Notes, c.Grants = nil, nil
	if c.now.skill != nil {
		c.noteGrants()
	}
	if c.now.skill != nil && c.then.skill != nil {
		c.noteHeader()
		c.noteFiles()
	}
}

// leaveOut drops the files whose change is already told, and marks the rest as told.
func (c *CopyChange) leaveOut(isTold map[File]bool) {
	count := len(c.Files)
	c.Files = slices.DeleteFunc(c.Files, func(file File) bool { return isTold[file] })
	for _, file := range c.Files {
		isTold[file] = true
	}
	if shared := count - len(c.Files); shared > 0 {
		c.takeNotes()
		c.note("has the same change as a copy above in %s", words.Count(shared, "file"))
	}
}

func (c *CopyChange) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// essence is the same for two copies that have gained and lost the same lines, wherever those lines stand.
// It is empty if nothing has changed.
func (c *CopyChange) essence() string {
	parts := slices.Clone(c.Notes)
	for _, line := range diff.Split(joinDiffs(c.Diff, c.Files)) {
		if line.Kind == diff.Added || line.Kind == diff.Removed {
			parts = append(parts, line.Text)
		}
	}
	for _, file := range c.Files {
		parts = append(parts, file.Path)
	}
	return strings.Join(parts, "\n")
}

func joinDiffs(ofText string, files []File) string {
	diffs := []string{ofText}
	for _, file := range files {
		diffs = append(diffs, file.Diff)
	}
	return strings.Join(diffs, "")
}

// describeCopies compares each masked and each folded copy with its own past, since an agent may load any of them.
// Shown is the change to the winner, which the skill has already been told.
func (s *Set) describeCopies(c *Skill, pair Pair, shown CopyChange) {
	copies := pair.Now.EveryCopy()
	formers := s.formerCopies(pair)
	shownEssence := shown.essence()
	var alike []string
	places := map[string]int{}
	for _, each := range copies {
		// A new copy is held against the former winner, so that only what it adds to that one is news.
		former := cmp.Or(formers[each.Skill.Path], winnerOf(pair.Then))
		if each.Skill == pair.Now.Skill && former == winnerOf(pair.Then) {
			continue
		}
		name := s.Place.Short(each.Skill.Path)
		change := s.compare(name, name, former, each.Skill)
		essence := change.essence()
		at, isKnown := places[essence]
		switch {
		case essence == "" || essence == shownEssence && each.Skill == pair.Now.Skill:
		case essence == shownEssence:
			alike = append(alike, each.Skill.Path)
		case isKnown:
			c.Copies[at].Paths = append(c.Copies[at].Paths, each.Skill.Path)
		default:
			change.Paths, places[essence] = []string{each.Skill.Path}, len(c.Copies)
			c.Copies = append(c.Copies, change)
		}
	}
	if len(alike) > 0 {
		c.note("has the same change in %s", s.list(append([]string{c.Path}, alike...)))
	}
	isTold := map[File]bool{}
	for _, file := range shown.Files {
		isTold[file] = true
	}
	for i := range c.Copies {
		change := &c.Copies[i]
		change.leaveOut(isTold)
		if change.then.text == shown.then.text && change.now.text == shown.now.text {
			change.Diff = ""
		}
		c.noteCopy(*change, s.list(change.Paths))
	}
	if pair.Then != nil {
		s.notePlaces(c, pair, formers)
	}
}

func (c *Skill) noteCopy(change CopyChange, where string) {
	if change.Diff != "" {
		c.note("in %s: the text changes", where)
	}
	for _, note := range change.Notes {
		c.note("in %s: %s", where, note)
		if slices.Contains(change.Grants, note) {
			c.Grants = append(c.Grants, c.Notes[len(c.Notes)-1])
		}
	}
}

// formerCopies leads from the path of each present copy to the copy that it was, if it was one.
func (s *Set) formerCopies(pair Pair) map[string]*model.Skill {
	formers := map[string]*model.Skill{}
	if pair.Then == nil {
		return formers
	}
	present := map[string]string{}
	for _, is := range pair.Now.EveryCopy() {
		present[is.Skill.Path], present[realPath(is.Skill)] = is.Skill.Path, is.Skill.Path
	}
	for _, was := range pair.Then.EveryCopy() {
		if path := present[was.Skill.Path]; path != "" {
			formers[path] = was.Skill
		} else if path := present[s.Renames()[realPath(was.Skill)]]; path != "" {
			formers[path] = was.Skill
		}
	}
	return formers
}

// notePlaces tells of the copies and links that have come or gone, since they decide which agents have the skill.
func (s *Set) notePlaces(c *Skill, pair Pair, formers map[string]*model.Skill) {
	before, after := placesOf(pair.Then), placesOf(pair.Now)
	isTold := map[string]bool{pair.Then.Skill.Path: true, pair.Now.Skill.Path: true}
	for _, masked := range pair.Now.Masked {
		isTold[masked.Skill.Path] = len(pair.Now.Masked) > len(pair.Then.Masked)
	}
	if c.Change == Renamed {
		for path, former := range formers {
			isTold[path], isTold[former.Path] = true, true
		}
	}
	untold := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return isTold[path] })
	}
	if gained := untold(missingFrom(before, after)); len(gained) > 0 {
		c.note("is now also at %s", s.list(gained))
	}
	if lost := untold(missingFrom(after, before)); len(lost) > 0 {
		c.note("is no longer at %s", s.list(lost))
	}
}

func placesOf(entry *layers.Entry) []string {
	var places []string
	for _, each := range entry.Copies() {
		places = append(places, each.Skill.Path)
	}
	for _, place := range entry.Places {
		places = append(places, place.Path)
	}
	return places
}

func (s *Set) list(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.ToSlash(s.Place.Short(path))
	}
	return words.And(names)
}
