package changes

import (
	"cmp"
	"fmt"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// DocumentPairs returns the instruction files and the subagents that may have changed, each in an entry of its own.
func (s *Set) DocumentPairs() []Pair {
	var pairs []Pair
	isPaired := map[string]bool{}
	for _, was := range s.Then.Documents() {
		is, exists := s.Now.Document(was.Skill.Path)
		if !exists {
			is, exists = s.Now.Document(s.Renames()[realPath(was.Skill)])
		}
		if !exists || isPaired[is.Skill.Path] {
			pairs = append(pairs, Pair{Then: &layers.Entry{Copy: was}})
			continue
		}
		isPaired[is.Skill.Path] = true
		isMoved := was.Skill.Path != is.Skill.Path
		if isMoved || !was.Skill.SameText(is.Skill) && s.touched[realPath(is.Skill)] {
			pairs = append(pairs, Pair{Then: &layers.Entry{Copy: was}, Now: &layers.Entry{Copy: is}})
		}
	}
	for _, is := range s.Now.Documents() {
		if !isPaired[is.Skill.Path] {
			pairs = append(pairs, Pair{Now: &layers.Entry{Copy: is}})
		}
	}
	return pairs
}

// textOfDocument returns what a model may get of a document. A file that holds credentials gets one line.
func textOfDocument(document *model.Skill) string {
	contents, err := document.Contents()
	switch {
	case err != nil:
		return "(not read)\n"
	case paths.IsPrivate(document.FileName()):
		return fmt.Sprintf("(%d bytes, SHA-256 %s)\n", len(contents.Data), textfile.Hash(contents.Data))
	case document.FileKind().Started && document.Field("description") != nil:
		return document.Name + ": " + document.Description + "\n\n" + contents.Body + "\n"
	}
	return cmp.Or(contents.Body, "(empty)") + "\n"
}

// grantsOfSubagent tells what a subagent may use that it could not before.
func grantsOfSubagent(was, is *model.Skill) []string {
	if was == nil {
		// A new subagent's list of tools only narrows those that the agent has anyway.
		return widenings(nil, settingsInHeader(is.Fields))
	}
	return widenings(settingsInHeader(was.Fields, toolsKey), settingsInHeader(is.Fields, toolsKey))
}
