package rename

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/override"
)

func isBakeRecord(path string) bool { return filepath.Base(path) == baked.RecordFile }

// planBakes keeps baked skills renewable. It runs once the other edits are known.
func (p *planner) planBakes() {
	for _, path := range p.reach.files {
		if !isBakeRecord(path) {
			continue
		}
		was, _ := textfile.Read(path)
		record, err := baked.Parse(was)
		if err != nil {
			continue // Lint reports a record that cannot be read.
		}
		names := p.renameSource(&record)
		if names > 0 {
			const format = "%s was baked from this skill; run skillbench bake %[1]s afterwards to renew it"
			p.Notes = append(p.Notes, fmt.Sprintf(format, filepath.Base(filepath.Dir(path))))
		}
		if hasEdits := p.acceptEdits(&record, filepath.Dir(path)); hasEdits || names > 0 {
			p.Edits = append(p.Edits, Edit{Path: path, Count: names, Was: was, Now: record.Bytes()})
		}
	}
}

// renameSource gives the skill its new name where a record has it as a source, and counts those places.
func (p *planner) renameSource(record *baked.Record) (count int) {
	renamed := func(name string) string {
		if name == p.Old || strings.HasSuffix(name, ":"+p.Old) {
			count++
			return strings.TrimSuffix(name, p.Old) + p.New
		}
		return name
	}
	oldFullName := p.Old
	if p.skill.Plugin != "" {
		oldFullName = p.skill.Plugin + ":" + p.Old
	}
	at := slices.IndexFunc(record.Sources, func(source baked.Fingerprint) bool { return source.Name == oldFullName })
	if at < 0 {
		return 0
	}
	source := &record.Sources[at]
	words := strings.Split(record.Expression, " ")
	for i, word := range words {
		called := strings.TrimRight(strings.TrimPrefix(word, "/"), "?!")
		if strings.HasPrefix(word, "/") && slices.Contains(source.CalledAs, called) {
			words[i] = strings.Replace(word, called, renamed(called), 1)
		}
	}
	record.Expression = strings.Join(words, " ")
	source.Name = renamed(source.Name)
	for i, called := range source.CalledAs {
		source.CalledAs[i] = renamed(called)
	}
	return count
}

// acceptEdits records what the rename does to the files of a baked skill, so that they do not pass for edits by hand.
func (p *planner) acceptEdits(record *baked.Record, dir string) (hasEdits bool) {
	for _, edit := range p.Edits {
		relative, _ := filepath.Rel(dir, edit.Path) // Both paths are absolute.
		if file := filepath.ToSlash(relative); record.Files[file] == baked.Hash(edit.Was) {
			record.Files[file] = baked.Hash(edit.Now)
			hasEdits = true
		}
	}
	return hasEdits
}

// planBases lets the overrides of the renamed skill find their original again.
func (p *planner) planBases() {
	for _, skill := range override.WithBases(p.snapshot) {
		sides, err := override.Read(p.snapshot, skill)
		path := override.BasePath(skill.Path)
		if err != nil || sides.Original.Skill.Path != p.skill.Path || override.CheckPlace(path) != nil {
			continue
		}
		base, _ := override.ParseBase(sides.Stored) // Read has parsed the same bytes.
		base.Original.Name = strings.TrimSuffix(base.Original.Name, p.Old) + p.New
		p.Edits = append(p.Edits, Edit{Path: path, Count: 1, Was: sides.Stored, Now: base.Bytes()})
	}
}

// baselineIn returns the baseline of lint that a file holds, or nil.
func baselineIn(path, text string) lint.Baseline {
	if !strings.Contains(text, `"fingerprint"`) || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil
	}
	baseline, _ := lint.ParseBaseline([]byte(text), filepath.Dir(path)) // An error means that it is some other file.
	return baseline
}

// planBaseline keeps the accepted findings accepted. It runs once the other edits are known.
func (p *planner) planBaseline(path string, was []byte) error {
	text, _ := textfile.Decode(was)
	edited := map[string]bool{}
	for _, edit := range p.Edits {
		edited[edit.Path] = true
	}
	followed, count := baselineIn(path, text).Follow(lint.Renaming{
		Names:    append(slices.Clip(p.oldNames), p.New),
		After:    p.afterMoves,
		IsEdited: func(file string) bool { return edited[file] },
	})
	if count == 0 {
		return nil
	}
	doc := textfile.Open(was)
	lines := string(followed.Format(filepath.Dir(p.afterMoves(path))))
	if doc.Lines[0].End == "\r\n" {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	doc.Lines = textfile.SplitLines(lines)
	now, err := doc.Encode()
	p.Edits = append(p.Edits, Edit{Path: path, Count: count, Was: was, Now: now})
	return err
}
