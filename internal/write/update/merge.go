// Package update merges the changes of an original into its override, three ways. Planning only reads. A merge with
// an unsettled conflict cannot be written, and one that was written can be undone.
package update

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/plumbing"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/model"
)

// Side says which version settles a conflict.
type Side string

// The ways to settle a conflict. Both puts your lines before theirs.
const (
	Yours  Side = "yours"
	Theirs Side = "theirs"
	Both   Side = "both"
)

// Conflict is a place that both sides have changed, each in its own way.
type Conflict struct {
	Path string `json:"path"`
	// Line is where the conflict starts in the merged file. It is 0 if the whole file is in conflict.
	Line   int    `json:"line"`
	Yours  string `json:"yours"`
	Theirs string `json:"theirs"`
	// Taken is empty until the user has decided.
	Taken Side `json:"taken,omitempty"`
}

// Place names the conflict's file and line.
func (c *Conflict) Place() string {
	if c.Line == 0 {
		return c.Path
	}
	return fmt.Sprint(c.Path, ":", c.Line)
}

// Merge is a planned merge. Set Taken in each of its Conflicts, and then call Settle.
type Merge struct {
	Conflicts []*Conflict

	sides *override.Sides
	files []mergedFile
}

// mergedFile is either a whole result, a conflict about the whole file, or the pieces of a text.
type mergedFile struct {
	path      string
	result    *override.File
	pieces    []plumbing.Piece
	conflicts []*Conflict
}

// Plan merges each file that the original has changed.
func Plan(sides *override.Sides) (*Merge, error) {
	m := &Merge{sides: sides}
	for _, path := range sides.Changed() {
		file, err := m.mergeFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot merge %s: %w", path, err)
		}
		m.files = append(m.files, file)
		m.Conflicts = append(m.Conflicts, file.conflicts...)
	}
	return m, nil
}

func (m *Merge) versions(path string) (base, yours, theirs *override.File) {
	return m.sides.Base[path], m.sides.Yours[path], m.sides.Theirs[path]
}

func (m *Merge) mergeFile(path string) (mergedFile, error) {
	base, yours, theirs := m.versions(path)
	baseText, isBaseText := base.Text()
	yourText, isYourText := yours.Text()
	theirText, isTheirText := theirs.Text()
	if countMarkers(theirText) > max(countMarkers(baseText), countMarkers(yourText)) {
		return mergedFile{}, errors.New("the original has the markers of an unsettled conflict; settle that one first")
	}
	file := mergedFile{path: path}
	switch {
	case yours.SameContent(theirs), base.SameContent(theirs):
		file.result = m.withRunBit(path, yours)
		return file, nil
	case yours.SameContent(base) && (!isYourText || !isTheirText || bytes.Equal(yours.Data, base.Data)):
		file.result = m.withRunBit(path, theirs)
		return file, nil
	case !isYourText || !isTheirText || base != nil && !isBaseText:
		return m.wholeConflict(path), nil
	}
	pieces, err := plumbing.Merge(ended(baseText), ended(yourText), ended(theirText))
	if err != nil {
		return file, err
	}
	file.pieces = pieces
	line := 1
	for _, piece := range pieces {
		if piece.IsConflict {
			file.conflicts = append(file.conflicts, &Conflict{Path: path, Line: line, Yours: piece.Yours, Theirs: piece.Theirs})
		}
		line += strings.Count(piece.Text+piece.Yours, "\n")
	}
	// Two changes that are far apart can still clash, as when both add the same key to the frontmatter.
	if file.conflicts == nil {
		if _, err := m.resultOf(file); err != nil {
			return m.wholeConflict(path), nil
		}
	}
	return file, nil
}

func (m *Merge) wholeConflict(path string) mergedFile {
	shown := func(file *override.File) string {
		text, _ := file.Text()
		return ended(cmp.Or(text, file.Summary()))
	}
	_, yours, theirs := m.versions(path)
	return mergedFile{path: path, conflicts: []*Conflict{{Path: path, Yours: shown(yours), Theirs: shown(theirs)}}}
}

// withRunBit returns a file with the run bit of the side that changed it.
func (m *Merge) withRunBit(path string, file *override.File) *override.File {
	base, yours, theirs := m.versions(path)
	if file == nil || yours == nil || theirs == nil {
		return file
	}
	wasExecutable := base != nil && base.Executable
	return &override.File{Data: file.Data, Executable: mergeFlag(wasExecutable, yours.Executable, theirs.Executable)}
}

func mergeFlag(base, yours, theirs bool) bool {
	if yours == base {
		return theirs
	}
	return yours
}

func ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// countMarkers counts the conflicts that are written into a text, other than as examples in a code block.
func countMarkers(text string) (count int) {
	isInFence := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			isInFence = !isInFence
		} else if !isInFence && strings.HasPrefix(line, "<<<<<<< ") {
			count++
		}
	}
	return count
}

// Unsettled counts the conflicts that the user has yet to decide.
func (m *Merge) Unsettled() int {
	return len(slices.DeleteFunc(slices.Clone(m.Conflicts), func(c *Conflict) bool { return c.Taken != "" }))
}

// Settle returns the change that the merge makes, once each conflict is decided.
func (m *Merge) Settle() (*Change, error) {
	if count := m.Unsettled(); count > 0 {
		return nil, fmt.Errorf("the merge has %s; nothing was written", words.Count(count, "unsettled conflict"))
	}
	change := &Change{sides: m.sides, was: override.Files{}, now: override.Files{}}
	for _, file := range m.files {
		result, err := m.resultOf(file)
		if err != nil {
			return nil, fmt.Errorf("%w; nothing was written", err)
		}
		if yours := m.sides.Yours[file.path]; !yours.Same(result) {
			change.was[file.path], change.now[file.path] = yours, result
		}
	}
	return change, nil
}

func (m *Merge) resultOf(file mergedFile) (*override.File, error) {
	base, yours, theirs := m.versions(file.path)
	switch {
	case file.pieces != nil:
	case file.conflicts == nil:
		return file.result, nil
	case file.conflicts[0].Taken == Both:
		return nil, fmt.Errorf("%s is in conflict as a whole, so only yours or theirs can be taken", file.path)
	case file.conflicts[0].Taken == Theirs:
		return m.withRunBit(file.path, theirs), nil
	default:
		return m.withRunBit(file.path, yours), nil
	}
	text := file.text()
	if mergeFlag(lacksLastEnd(base), lacksLastEnd(yours), lacksLastEnd(theirs)) {
		text = strings.TrimSuffix(text, "\n")
	}
	data, err := savedLike(yours.Data, text)
	if err != nil {
		return nil, fmt.Errorf("%s cannot hold the merged text: %w", file.path, err)
	}
	if file.path == override.OwnFile && m.isInvalid(data) && !m.isInvalid(yours.Data) && !m.isInvalid(theirs.Data) {
		return nil, fmt.Errorf("these choices would break the frontmatter of %s; take yours or theirs there", file.path)
	}
	return m.withRunBit(file.path, &override.File{Data: data}), nil
}

func (m *Merge) isInvalid(data []byte) bool {
	skill := model.Parse(m.sides.Skill.Source, data)
	return skill.Invalid() || len(skill.Fields.Duplicates()) > 0
}

func (f mergedFile) text() string {
	var text strings.Builder
	conflicts := f.conflicts
	for _, piece := range f.pieces {
		text.WriteString(piece.Text)
		if !piece.IsConflict {
			continue
		}
		if conflicts[0].Taken != Theirs {
			text.WriteString(piece.Yours)
		}
		if conflicts[0].Taken != Yours {
			text.WriteString(piece.Theirs)
		}
		conflicts = conflicts[1:]
	}
	return text.String()
}

func lacksLastEnd(file *override.File) bool {
	text, _ := file.Text()
	return ended(text) != text
}

// savedLike encodes a text with the encoding and the line ends of an existing file.
func savedLike(existing []byte, text string) ([]byte, error) {
	doc := textfile.Open(existing)
	doc.Lines = textfile.SplitLines(strings.ReplaceAll(text, "\n", doc.EndNear(0)))
	return doc.Encode()
}
