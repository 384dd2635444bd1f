package survey

import (
	"cmp"
	"fmt"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/core/plugin"
	"skillbench/model"
)

// CopyFor returns the copy that the agent loads for one of our skills, which may be another file, or nil.
func (v *View) CopyFor(ours *model.Skill) *Copy {
	c := cmp.Or(v.Find(ours.Path), v.Find(ours.FullName()))
	// Where plugins have their own names, a plain skill is no copy of a plugin's.
	if c == nil && (ours.Plugin == "" || v.Profile.PluginHost == "") {
		c = cmp.Or(v.Find(ours.OwnName()), v.Find(ours.Folder()))
	}
	return c
}

// Disagreements says in sentences which agents would load another copy of a skill than ours, or drop ours.
func (s *Survey) Disagreements(ours *model.Skill) []string {
	var lines []string
	realPath := paths.Real(ours.Path)
	row, hasRow := s.RowOf(ours.Path)
	for i, v := range s.Views {
		c := v.CopyFor(ours)
		switch {
		case c != nil && c.State() == Ambiguous:
			lines = append(lines, v.Profile.Name+" "+c.Reason())
		case c != nil && c.Real != realPath:
			line := fmt.Sprintf("%s loads the %s copy, %s", v.Profile.Name, c.Origin, s.Env.Short(c.Path))
			lines = append(lines, line)
		case c == nil && hasRow && row.State(i) == Dropped:
			lines = append(lines, v.Profile.Name+" "+row.Cells[i].Reason())
		}
	}
	return lines
}

// Portability reports what the agents do to skills. A skill that an agent does
// not read here is judged as if it lay in that agent's folder.
func (s *Survey) Portability(skills []*model.Skill) []model.Diagnostic {
	var found []model.Diagnostic
	for _, skill := range skills {
		row, _ := s.RowOf(skill.Path)
		for i, c := range row.Cells {
			profile := s.Views[i].Profile
			if c == nil {
				c = profile.InspectSkill(s.Env, skill)
			}
			found = append(found, profile.Findings(c, skill.Path)...)
		}
	}
	return found
}

var ruleOfState = map[State]rule.ID{
	Dropped:   rule.AgentDrops,
	Altered:   rule.AgentAlters,
	Cut:       rule.AgentCuts,
	Ambiguous: rule.AgentCollision,
	Masked:    rule.AgentCollision,
}

// Findings returns a copy's notes as findings in the file at path.
func (p *Profile) Findings(c *Copy, path string) []model.Diagnostic {
	var found []model.Diagnostic
	for _, n := range c.Notes {
		id, isFault := ruleOfState[n.State]
		if !isFault {
			continue
		}
		place := model.Range{Path: path, Line: max(1, n.Line), Column: 1}
		found = append(found, place.Finding(id, p.Name+" "+n.Text).WithRemedy(""))
	}
	return found
}

// InspectSkill reads one of our skills as the agent would if it lay in one of its folders.
func (p *Profile) InspectSkill(env Env, skill *model.Skill) *Copy {
	data, err := env.Files.Read(skill.Path)
	c := &Copy{}
	switch {
	case err != nil: // Other rules report a file that cannot be read.
	case !skill.FileKind().Specified && p.PluginHost != plugin.Claude: // A command is Claude Code's alone.
	case skill.FileKind().Specified && skill.FileName() != SkillFile:
		c.Drop(1, "its file is not named SKILL.md")
	default:
		c = p.Inspect(env, skill.Path, data)
	}
	return c
}
