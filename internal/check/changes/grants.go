package changes

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/claude"
	"skillbench/internal/base/revision"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// noteGrants tells what the copy may run or use that it could not before.
func (c *CopyChange) noteGrants() {
	was, is := c.then.skill, c.now.skill
	grants := slices.Concat(
		missingFrom(toolGrants(was), toolGrants(is)),
		widenings(settingsOfSkill(was), settingsOfSkill(is)),
	)
	for _, command := range missingFrom(loadCommands(was), loadCommands(is)) {
		grants = append(grants, "new command that runs when the skill is loaded: "+command)
	}
	if was != nil && query.IsManual(was) && !query.IsManual(is) {
		grants = append(grants, "the model may now start it")
	}
	switch kind := is.FileKind(); {
	case kind.Started:
		grants = grantsOfSubagent(was, is)
	case !kind.Listed:
		grants = nil // An agent runs nothing in an instruction file, and takes no permission from one.
	}
	for _, grant := range grants {
		c.Grants = append(c.Grants, excerpt(grant))
	}
	for _, file := range c.Files {
		switch {
		case file.IsScript && file.Change == Added:
			c.Grants = append(c.Grants, "new script: "+file.Path)
		case file.IsScript && file.unseen != "":
			c.Grants = append(c.Grants, file.unseen)
		case file.IsScript && file.Change == Changed:
			c.Grants = append(c.Grants, "changed script: "+file.Path)
		}
	}
	c.Notes = append(c.Notes, c.Grants...)
}

func toolGrants(skill *model.Skill) []string {
	if skill == nil {
		return nil
	}
	var grants []string
	for _, tool := range skill.Tools {
		grants = append(grants, "new tool permission: "+tool)
	}
	return grants
}

func loadCommands(skill *model.Skill) []string {
	if skill == nil {
		return nil
	}
	var commands []string
	contents, _ := skill.Contents() // A skill that cannot be read runs nothing.
	for _, command := range claude.InlineCommands(contents.Body) {
		commands = append(commands, command.Text)
	}
	return commands
}

func settingsOfSkill(skill *model.Skill) []setting {
	if skill == nil {
		return nil
	}
	return settingsInHeader(skill.Fields)
}

// Grants tells what the plugins and the agents' settings in the repository may run or use that they could not before,
// and which rules of lint let more pass.
func (s *Set) Grants() []string {
	if len(s.Revision.Changes) == 0 {
		return nil
	}
	found := s.survey()
	grants := s.LoosenedRules()
	for _, file := range found.configs {
		if !s.touched[file.path] && !s.touched[file.real] {
			continue
		}
		before, _ := file.read(s.Revision.View(), found.formerPath(file.path)) // All is new after an unreadable file.
		after, err := file.read(s.head(), file.path)
		lines := widenings(before, after)
		if err != nil {
			lines = []string{"cannot be read, so what it grants or bans is not known: " + err.Error()}
		}
		for _, line := range lines {
			grants = append(grants, s.short(file.path)+": "+excerpt(line))
		}
	}
	runners := found.scripts()
	for _, change := range s.Revision.Changes {
		runner, isRun := runners[change.Path]
		if !isRun {
			continue
		}
		former := found.formerPath(change.Path)
		switch {
		case !s.Revision.View().Exists(former):
			grants = append(grants, s.short(change.Path)+": new script "+runner)
		case change.Kind == revision.Edited && s.hasSameBytes(change.Path):
			grants = append(grants, s.short(change.Path)+": changed only the run bit of the script "+runner)
		case former == change.Path || textAt(s.Revision.View(), former) != textAt(s.head(), change.Path):
			grants = append(grants, s.short(change.Path)+": changed script "+runner)
		}
	}
	return grants
}

func (s *Set) hasSameBytes(file string) bool {
	before, errBefore := s.Revision.View().Read(file)
	after, errAfter := s.head().Read(file)
	return errBefore == nil && errAfter == nil && bytes.Equal(before, after)
}

func isInside(dir, path string) bool {
	return strings.HasPrefix(path, dir+string(filepath.Separator))
}
