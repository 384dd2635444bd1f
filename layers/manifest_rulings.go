package layers

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/manifestfile"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/core/ruling"
	"skillbench/model"
)

// Ruling is the user's decision between two lines, which the manifest keeps.
type Ruling = ruling.Ruling

func (l *layout) readRulings(rulings *model.Value) {
	for _, entry := range rulings.Pairs() {
		if rulings.Get(entry.Key) != entry.Value {
			continue // The key is given twice, which is reported already.
		}
		l.checkKeys(entry.Value, manifestfile.Keys[manifestfile.Ruling]())
		l.checkKeys(entry.Value.Get("line"), manifestfile.Keys[manifestfile.RuledLine]())
		l.checkKeys(entry.Value.Get("over"), manifestfile.Keys[manifestfile.RuledLine]())
		read, err := ruling.Parse(entry)
		if err != nil {
			message := fmt.Sprintf("ruling %s is ignored, since %s", entry.Key, err)
			l.complain(model.Error, entry.Line, message, "correct the ruling, or "+howToRemove(entry.Key))
			continue
		}
		l.manifest.rulings = append(l.manifest.rulings, read)
	}
}

func howToRemove(id string) string { return "run skillbench settle --remove " + words.ShellWord(id) }

// Rulings returns the manifest's rulings, with their lines where they stand today. A line that the winner of its
// name lacks is looked for in the other copies, since an agent may load one of those. Each call reads their files.
func (s *Snapshot) Rulings() []Ruling {
	return s.findRulings(func(*model.Skill) bool { return true })
}

// RulingsAmong returns the rulings that are in force among some skills, or between one of them and an instruction file.
func (s *Snapshot) RulingsAmong(skills []*model.Skill) []Ruling {
	isWanted := func(skill *model.Skill) bool {
		return skill != nil && slices.ContainsFunc(skills, func(other *model.Skill) bool { return other.Path == skill.Path })
	}
	isElsewhere := func(line ruling.Line) bool { return line.IsGone() || line.Path != s.fileOf(line).Path }
	return slices.DeleteFunc(s.findRulings(isWanted), func(r Ruling) bool {
		return slices.ContainsFunc(r.Lines, isElsewhere)
	})
}

// findRulings leaves out each ruling on a skill that is not wanted. A skill that is gone is nil.
func (s *Snapshot) findRulings(isWanted func(*model.Skill) bool) (found []Ruling) {
	if s.Manifest() == nil {
		return nil
	}
	isUnwanted := func(line ruling.Line) bool { return !line.IsInstructions && !isWanted(s.fileOf(line)) }
	texts := map[*model.Skill]*ruling.Text{}
	for _, r := range s.Manifest().rulings {
		if slices.ContainsFunc(r.Lines, isUnwanted) {
			continue
		}
		r.Lines = slices.Clone(r.Lines)
		for i, line := range r.Lines {
			for n, file := range s.copiesOf(line) {
				if texts[file] == nil {
					texts[file] = ruling.Read(file)
				}
				if inCopy := texts[file].Find(line.Kept); n == 0 || !inCopy.IsGone() {
					r.Lines[i] = inCopy
				}
				if !r.Lines[i].IsGone() {
					break
				}
			}
		}
		found = append(found, r)
	}
	return found
}

// copiesOf returns the file that a line names, and then the other copies of it that an agent may load.
func (s *Snapshot) copiesOf(line ruling.Line) []*model.Skill {
	file := s.fileOf(line)
	if file == nil {
		return nil
	}
	files := []*model.Skill{file}
	if !line.IsInstructions {
		for _, c := range s.Entry(file.Name).EveryCopy()[1:] {
			if !c.Skill.Bundled() {
				files = append(files, c.Skill)
			}
		}
	}
	return files
}

// fileOf returns the skill or the instruction file that a line names, or nil. A skill may have entered or left a plugin.
func (s *Snapshot) fileOf(line ruling.Line) *model.Skill {
	name := line.Kept.Name
	if line.IsInstructions {
		for _, document := range s.Documents() {
			if document.Skill.FullName() == name && document.Skill.FileKind().Counted == model.ItsText {
				return document.Skill
			}
		}
		return nil
	}
	if skill, _ := s.Lookup(name); skill != nil && (skill.FullName() == name || skill.OwnName() == name) {
		return skill
	}
	_, own, _ := strings.Cut(name, ":")
	if entry := s.Entry(own); entry != nil && entry.Skill.Plugin == "" {
		return entry.Skill
	}
	return nil
}

// lostRulings returns a finding for each line of a ruling that is gone.
func (s *Snapshot) lostRulings() (found []model.Diagnostic) {
	for _, r := range s.Rulings() {
		for _, line := range r.Lines {
			// Other people who use the manifest do not have the private file of its author.
			if !line.IsGone() || line.Path == "" && line.Kept.Digest != "" {
				continue
			}
			cause := fmt.Sprintf("%s no longer says “%s”", line.Skill, words.Shorten(line.Text, 80))
			switch {
			case line.Path == "" && line.IsInstructions:
				cause = "the instruction file " + line.Skill + " is not found"
			case line.Path == "":
				cause = "the skill " + line.Skill + " is not found"
			case line.Text == "":
				cause = "its line is no longer in " + line.Skill
			}
			at := model.Range{Path: s.Manifest().Path, Line: r.ManifestLine, Column: 1}
			finding := at.Finding(rule.RulingLost, fmt.Sprintf("ruling %s has no effect, since %s", r.ID, cause))
			found = append(found, finding.WithRemedy(howToRemove(r.ID)+", and settle the lines of today if they conflict"))
		}
	}
	return found
}
