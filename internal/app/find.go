package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/words"
	"skillbench/internal/check/changes"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Match is the winning skill that a name led to.
type Match struct {
	*layers.Entry
	Asked string
	By    model.FoundBy
}

// Find resolves a name as a user types it, with or without a slash.
func Find(s *layers.Snapshot, name string) (Match, error) {
	if name == model.ProtocolName && s.Entry(name) == nil { // The protocol serves without being listed.
		bundled := layers.Copy{Skill: s.Protocol(), Layer: layers.Bundled, Root: string(layers.Bundled)}
		return Match{Entry: &layers.Entry{Copy: bundled}, Asked: name, By: model.ByName}, nil
	}
	skill, by, err := s.Find(name)
	if err != nil && len(name) > 1 && name[0] == '/' {
		skill, by, err = s.Find(name[1:])
	}
	if err != nil {
		return Match{}, err
	}
	return Match{Entry: s.Entry(skill.Name), Asked: name, By: by}, nil
}

// FindAnyKind is Find, which also takes the name or the path of an instruction file or a subagent.
// A skill of exactly that name comes first.
func FindAnyKind(s *layers.Snapshot, name string) (Match, error) {
	if document, isDocument := query.FindDocument(s, name); isDocument && s.Entry(name) == nil {
		return Match{Entry: &layers.Entry{Copy: document}, Asked: name, By: model.ByName}, nil
	}
	return Find(s, name)
}

// FindToChange is Find for an action that changes the skill. It takes no prefix for a name,
// because a slip of the keyboard must not change another skill.
func FindToChange(s *layers.Snapshot, name, action string) (Match, error) {
	if skill, by, _ := s.Find(name); by == model.ByPrefix {
		return Match{}, fmt.Errorf("%s needs a skill's whole name; did you mean %s?", action, skill.Name)
	}
	return Find(s, name)
}

// Note says how the skill was found. It is empty if there is no skill, or if its exact name was given.
func (m Match) Note() string {
	if m.Entry == nil || m.By == model.ByName || m.Asked == m.Skill.FullName() {
		return ""
	}
	return fmt.Sprintf("%s is taken to mean %s, found by %s", m.Asked, m.Skill.Name, m.By)
}

// CallsSkillsAt reports whether every name in an expression is found at a path, and at least one skill lies there.
func CallsSkillsAt(text, path string, options layers.Options) bool {
	expression, err := sip.Parse(text)
	if err != nil || !paths.Exists(path) {
		return false
	}
	options.Path = path
	s, err := layers.Load(options)
	if err != nil {
		return false
	}
	liesThere := false
	for _, call := range slices.Concat(expression...) {
		skill, _, err := s.Find(call.Name)
		if unknown, _ := errors.AsType[*model.NameError](err); unknown != nil && !unknown.Ambiguous {
			return false
		}
		liesThere = liesThere || err != nil || !skill.Bundled()
	}
	return liesThere
}

// Since reads the layers of a snapshot at a git revision, which is named as for revision.Open.
// The result has the skills of that time as Then.
func Since(s *layers.Snapshot, name string) (*changes.Set, error) {
	opened, err := revision.Open(CheckoutOf(s), name)
	if err != nil {
		return nil, err
	}
	return changes.Since(opened, s), nil
}

// CheckoutOf returns a path in the repository that is meant: the first that was named, or else the current folder.
func CheckoutOf(s *layers.Snapshot) string {
	options := s.Options()
	named := slices.Concat([]string{options.Path, options.Manifest}, options.Projects, []string{"."})
	return query.Place(s).Abs(cmp.Or(named...))
}

// CountKinds counts skills and documents in words, such as "3 skills, 1 instruction file and 2 subagents".
func CountKinds(skills int, documents []*model.Skill) string {
	var counts []string
	if skills > 0 || len(documents) == 0 {
		counts = append(counts, words.Count(skills, model.SkillKind.Noun))
	}
	byKind := map[*model.FileKind]int{}
	for _, document := range documents {
		byKind[document.FileKind()]++
	}
	for _, kind := range []*model.FileKind{model.InstructionsKind, model.SubagentKind} {
		if byKind[kind] > 0 {
			counts = append(counts, words.Count(byKind[kind], kind.Noun))
		}
	}
	return words.And(counts)
}
