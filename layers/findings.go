package layers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// Diagnostics returns what loading found: LayerDiagnostics, and those of each
// entry, in order of place. The faults of installed plugins are not the user's to mend, and are left out.
func (s *Snapshot) Diagnostics() []model.Diagnostic {
	found := s.LayerDiagnostics()
	for _, entry := range s.entries {
		if entry.Skill.Kind == model.FromPlugin {
			continue
		}
		found = append(found, entry.Skill.Diagnostics...)
		for _, masked := range entry.Masked {
			if masked.Skill.Kind != model.FromPlugin {
				found = append(found, masked.Skill.Diagnostics...)
			}
		}
		found = append(found, s.Maskings(entry)...)
	}
	model.SortDiagnostics(found)
	return found
}

// LayerDiagnostics returns the findings that belong to no skill: those of the
// manifest, of folders and of links.
func (s *Snapshot) LayerDiagnostics() []model.Diagnostic {
	found := slices.Concat(s.layout.problems, s.tree.problems)
	if m := s.layout.manifest; m != nil && !s.tree.partial {
		found = append(found, s.lostRulings()...)
		for _, field := range m.Setting("domains").Pairs() {
			if !s.hasSkillCalled(field.Key) {
				message := fmt.Sprintf("the manifest declares a domain for %q, but no skill has that name", field.Key)
				unused := model.KeyRange(m.Path, &field).Finding(rule.Manifest, message).WithSeverity(model.Warning)
				found = append(found, unused.WithRemedy("correct the skill's name, or remove this line"))
			}
		}
	}
	return s.layout.manifest.Grade(found)
}

// hasSkillCalled reports whether a name is a skill's own name or its full one.
func (s *Snapshot) hasSkillCalled(name string) bool {
	if s.Entry(name) != nil || len(s.namesakes[name]) > 0 {
		return true
	}
	skill, _ := s.Lookup(name)
	return skill != nil && skill.FullName() == name
}

// Maskings returns a finding for each copy that an entry masks.
func (s *Snapshot) Maskings(entry *Entry) []model.Diagnostic {
	var found []model.Diagnostic
	stronger := entry.Copy
	for _, loser := range entry.Masked {
		found = append(found, s.masking(entry.Copy, stronger, loser))
		stronger = loser
	}
	return s.layout.manifest.Grade(found)
}

func (s *Snapshot) masking(winner, next, loser Copy) model.Diagnostic {
	name, short := winner.Skill.Name, s.options.place().Short
	oneLayer := next.rank == loser.rank || loser.Layer == Project && next.Layer == Project
	isHiddenByCommand := next.Skill.FileKind().NamedByPlace && !loser.Skill.FileKind().NamedByPlace
	switch {
	case oneLayer && isHiddenByCommand:
		const format = "the slash command %s has the same name, %s, so the model never gets this skill"
		message := fmt.Sprintf(format, short(next.Skill.Path), loser.Skill.FullName())
		return loser.start().Finding(rule.CommandHides, message).WithRelated(next.start())
	case oneLayer && s.Drifted(next, loser):
		const format = "this copy of %s differs from %s, so agents get different instructions under one name"
		drift := loser.start().Finding(rule.NameClash, fmt.Sprintf(format, name, short(next.Skill.Path)))
		remedy := SyncRemedy(name)
		if s.serveDifferentAgents(next, loser) {
			drift = drift.WithSeverity(model.Info)
			remedy += "; no change is needed if each is written for its own agent"
		}
		return drift.WithRelated(next.start()).WithRemedy(remedy)
	case oneLayer && !next.Skill.SameText(loser.Skill):
		const format = "the duplicate name %q is also used by %s in the same layer, which masks this copy: %s"
		message := fmt.Sprintf(format, name, short(next.Skill.Path), next.Beats(loser))
		clash := loser.start().Finding(rule.NameClash, message).WithRelated(next.start())
		if s.isDraft(loser) && !s.isDraft(next) {
			return clash.WithSeverity(model.Info).WithRemedy("no change is needed if this copy is only a draft")
		}
		return clash.WithRemedy("rename or delete one of the two skills")
	case winner.Skill.Broken() && !loser.Skill.Broken():
		const format = "this broken copy of %s still masks the working %s copy, %s"
		message := fmt.Sprintf(format, name, loser.origin(), short(loser.Skill.Path))
		broken := winner.start().Finding(rule.BrokenMask, message).WithRelated(loser.start())
		return broken.WithRemedy("correct the errors in this copy, or delete it so that the other copy is used")
	}
	const format = "%s masks the %s copy, %s: %s"
	message := fmt.Sprintf(format, name, loser.origin(), short(loser.Skill.Path), winner.Beats(loser))
	return winner.start().Finding(rule.Masked, message).WithRelated(loser.start()).WithRemedy("")
}

// SyncRemedy is the remedy for the copies of a skill that have drifted apart.
func SyncRemedy(name string) string {
	return "run skillbench sync " + words.ShellWord(name) + " to see the difference and to bring the copies together"
}

// Drifted reports whether two copies that differ are one skill of the project, kept in the folders of different agents.
// To delete either would take the skill from an agent.
func (s *Snapshot) Drifted(a, b Copy) bool {
	areAlike := a.Layer == Project && b.Layer == Project && a.Skill.Dialect == b.Skill.Dialect
	if !areAlike || a.Skill.SameText(b.Skill) || s.isDraft(a) || s.isDraft(b) {
		return false
	}
	return s.agentFolderOf(a) != s.agentFolderOf(b)
}

// agentFolderOf returns the hidden folder in which a copy of the project lies, such as .claude, or "".
func (s *Snapshot) agentFolderOf(c Copy) string {
	if top := filepath.Base(filepath.Dir(c.Root)); slices.Contains(agentFolders, top) {
		return top
	}
	top, _, _ := strings.Cut(s.layout.inProject(c), "/")
	if !strings.HasPrefix(top, ".") {
		return ""
	}
	return top
}

// serveDifferentAgents reports whether one of two copies lies in one agent's own folder, such as .cursor.
// Most agents read .agents and .claude, so those are nobody's own.
func (s *Snapshot) serveDifferentAgents(a, b Copy) bool {
	isOwn := func(folder string) bool { return folder != "" && folder != ".agents" && folder != ".claude" }
	return isOwn(s.agentFolderOf(a)) || isOwn(s.agentFolderOf(b))
}

// isDraft reports whether a copy lies below a folder at the top of the project, such as drafts or archive.
func (s *Snapshot) isDraft(c Copy) bool {
	if c.file == nil {
		return false
	}
	top, rest, _ := strings.Cut(s.layout.inProject(c), "/")
	return strings.Contains(rest, "/") && paths.NamesDrafts(top)
}

func (c Copy) start() model.Range { return model.Range{Path: c.Skill.Path, Line: 1, Column: 1} }
