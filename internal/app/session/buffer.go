package session

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/unsaved"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Buffer is a file's text as an editor holds it.
type Buffer struct {
	Path string
	Data []byte
	// Source is set if the file is a skill's own.
	Source *model.Source
	// Document is set if the file is an instruction file or a subagent.
	Document   *model.Source
	IsManifest bool
}

// BufferReport is what a buffer would mean if it were saved.
type BufferReport struct {
	// Body is a skill's body, or the whole text of any other file.
	Body     string
	Findings []model.Diagnostic
	// Repaired is the buffer with its fixes, if it has any.
	Repaired []byte

	// Document is set for an instruction file or a subagent, and Delivery too if an agent was given.
	Document *model.Skill
	Delivery app.Delivery

	// Skill and the fields below it are set only for a skill's own file.
	Skill *model.Skill
	// BodyLine is the line at which Body starts.
	BodyLine int
	// Snapshot holds Skill, and the other unsaved buffers.
	Snapshot *layers.Snapshot
	// Masking is a sentence that says why this file is not the one that the view loads, or "".
	Masking string
	// Invocation is what the agent would send for the skill, and Refusal why it would send nothing.
	Invocation survey.Invocation
	Refusal    error
}

// Open reads a file into a buffer. If that fails, the buffer still says what kind of file it is for.
func (s *Session) Open(path string) (Buffer, error) {
	saved := s.Saved()
	data, err := textfile.Read(path)
	buffer := Buffer{Path: path, Data: data}
	if _, c, isSkill := query.CopyAt(saved, path); isSkill {
		buffer.Source = &c.Skill.Source
	} else if c, isDocument := saved.Document(path); isDocument {
		buffer.Document = &c.Skill.Source
	}
	if manifest := saved.Manifest(); manifest != nil {
		buffer.IsManifest = manifest.Path == path
	}
	return buffer, err
}

// SetUnsaved has Snapshot show a skill, as CheckBuffer parsed it, in place of the file at path.
// With a nil skill, Snapshot shows the file again.
func (s *Session) SetUnsaved(path string, skill *model.Skill) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buffers[path] == skill {
		return
	}
	s.overlaid = nil
	if skill == nil {
		delete(s.buffers, path)
	} else {
		s.buffers[path] = skill
	}
}

// Snapshot returns the saved files with the unsaved buffers laid over them.
func (s *Session) Snapshot() *layers.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.overlaid == nil {
		s.overlaid = overlay(s.saved, s.buffers)
	}
	return s.overlaid
}

// snapshotWith is Snapshot with one more buffer, which the session does not keep.
func (s *Session) snapshotWith(skill *model.Skill) *layers.Snapshot {
	s.mu.Lock()
	saved, buffers := s.saved, maps.Clone(s.buffers)
	s.mu.Unlock()
	buffers[skill.Path] = skill
	return overlay(saved, buffers)
}

func overlay(snapshot *layers.Snapshot, buffers map[string]*model.Skill) *layers.Snapshot {
	for _, path := range slices.Sorted(maps.Keys(buffers)) {
		snapshot = snapshot.With(buffers[path])
	}
	return snapshot
}

// Index returns what a check of unsaved texts needs to know of the saved files. It is shared until a skill changes.
func (s *Session) Index() *unsaved.Index {
	s.mu.Lock()
	index := s.index
	s.mu.Unlock()
	return index()
}

// CheckBuffer lints a buffer, and adds the findings of an agent if one is given.
// It reads the files that the buffer refers to, and leaves the session as it is.
func (s *Session) CheckBuffer(buffer Buffer, agent *survey.Profile) BufferReport {
	view := s.Index().With(map[string][]byte{paths.Real(buffer.Path): buffer.Data})
	var report BufferReport
	var file unsaved.File
	if buffer.Source != nil {
		file = unsaved.File{Kind: unsaved.SkillFile, Path: buffer.Path, Skill: model.Parse(*buffer.Source, buffer.Data)}
		report = s.previewSkill(file.Skill, agent)
	} else {
		file = view.File(buffer.Path)
		report.Body, _ = textfile.Decode(buffer.Data)
	}
	if buffer.Document != nil {
		report.Document = model.Parse(*buffer.Document, buffer.Data)
	}
	if buffer.Document != nil && agent != nil {
		report.Delivery = s.View(agent).DeliveryOf(report.Document, buffer.Data)
		report.Findings = s.Saved().Manifest().Grade(report.Delivery.Surprises)
	}
	linted := s.View(agent).Relevant(view.Findings(file))
	isLinted := func(d model.Diagnostic) bool {
		isSame := func(other model.Diagnostic) bool { return other.Rule == d.Rule && other.Line == d.Line }
		return slices.ContainsFunc(linted, isSame)
	}
	report.Findings = slices.Concat(linted, slices.DeleteFunc(report.Findings, isLinted))
	model.SortDiagnostics(report.Findings)
	if repair, ok := view.Repair(file); ok && !bytes.Equal(repair.After, repair.Before) {
		report.Repaired = repair.After
	}
	return report
}

// previewSkill reports what a skill would be among the others, with only the agent's findings.
func (s *Session) previewSkill(skill *model.Skill, agent *survey.Profile) BufferReport {
	contents, _ := skill.Contents() // The skill was parsed from memory, so nothing is read.
	view := s.View(agent)
	snapshot := view.Arrange(s.snapshotWith(skill))
	report := BufferReport{Body: contents.Body, Skill: skill, BodyLine: contents.BodyLine, Snapshot: snapshot}
	if agent == nil {
		// The file is looked for, and not its name, which other plugins may share without masking it.
		if entry, _, found := query.CopyAt(snapshot, skill.Path); found && entry.Skill.Path != skill.Path {
			const format = "By skillbench's own order, the %s copy masks this one. An agent may still load it."
			report.Masking = fmt.Sprintf(format, query.OriginOf(snapshot, entry.Copy))
		}
		return report
	}
	var seen *survey.Copy
	seen, report.Invocation, report.Refusal = view.Survey.Try(agent, skill.Path, contents.Data, survey.Call{})
	report.Findings = agent.Findings(seen, skill.Path)
	if view.Withholds(skill.Path) {
		report.Masking = view.Survey.Dissent(agent, skill) + "."
	}
	return report
}

// Saving is the result of a save.
type Saving struct {
	// Holds is what the file holds afterwards: the new bytes, or another writer's if Err is textfile.ErrChanged.
	Holds []byte
	// Twins are the identical copies that were changed as well.
	Twins []string
	Err   error
}

// Save writes data to a file that held base, and to its identical copies, all or none. A file that is gone is made.
func (s *Session) Save(path string, base, data []byte) Saving {
	saving := Saving{Holds: data}
	set := changeset.Set{Title: "the saving of " + path}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		set.Create(paths.Real(path), data, 0o644)
	}
	set.Update(path, func(old []byte) ([]byte, error) {
		if !bytes.Equal(old, base) && !bytes.Equal(old, data) {
			saving.Holds = old
			return nil, textfile.ErrChanged
		}
		return data, nil
	})
	if !bytes.Equal(base, data) {
		saving.Twins = query.Twins(s.Saved(), path, base)
	}
	for _, twin := range saving.Twins {
		set.Replace(twin, base, data)
	}
	saving.Err = set.Apply(s.options.Getenv)
	return saving
}
