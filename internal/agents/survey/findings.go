package survey

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// Disagreements has a sentence for each agent in which a skill of ours does not simply win: it loads another copy or
// none, or does not offer the skill, or has a command of that name. The agents given as except are left out.
func (s *Survey) Disagreements(ours *model.Skill, except ...*Profile) []string {
	var lines []string
	row, hasRow := s.RowOf(ours.Path)
	unread := 0
	for i, v := range s.Views {
		var cell *Copy
		if hasRow {
			cell = row.Cells[i]
		}
		if slices.Contains(except, v.Profile) || ours.IsProtocol() {
			continue
		}
		if cell == nil && v.CopyFor(ours) == nil {
			unread++
		}
		if clause := v.dissent(ours, cell); clause != "" {
			lines = append(lines, s.Env.ShortIn(v.Profile.Name+" "+clause))
		}
	}
	if unread > 1 && unread == len(s.Views) && s.Env.Installation == nil && !ours.Bundled() {
		const format = "No agent looks in %s, so none loads the skill until it is installed"
		return []string{fmt.Sprintf(format, s.Views[0].folderOf(ours))}
	}
	return lines
}

// BriefDisagreements is Disagreements for a screen. The agents that come across no copy for one and the same reason
// share a sentence at the end, which does not list the folders that they read.
func (s *Survey) BriefDisagreements(ours *model.Skill, except ...*Profile) []string {
	row, hasRow := s.RowOf(ours.Path)
	var reasons []string
	agentsWith := map[string][]string{}
	told := slices.Clone(except)
	for i, v := range s.Views {
		comesAcross := hasRow && row.Cells[i] != nil || v.CopyFor(ours) != nil
		if comesAcross || slices.Contains(except, v.Profile) || ours.IsProtocol() || ours.Bundled() {
			continue
		}
		reason := v.whyUnread(ours)
		if off := v.TurnedOff()[ours.FullName()]; off != nil {
			reason += " (a setting turns off " + off.Path + ")"
		}
		if agentsWith[reason] == nil {
			reasons = append(reasons, reason)
		}
		agentsWith[reason] = append(agentsWith[reason], v.Profile.Name)
		told = append(told, v.Profile)
	}
	if len(told)-len(except) == len(s.Views) && s.Env.Installation == nil {
		return s.Disagreements(ours) // One sentence says that no agent looks there.
	}
	lines := s.Disagreements(ours, told...)
	for _, reason := range reasons {
		format := "%s does %s, and loads no copy"
		if len(agentsWith[reason]) > 1 {
			format = "%s do %s, and load no copy"
		}
		lines = append(lines, s.Env.ShortIn(fmt.Sprintf(format, words.And(agentsWith[reason]), reason)))
	}
	return lines
}

// Dissent is the one of the Disagreements that is about an agent, or "".
func (s *Survey) Dissent(agent *Profile, ours *model.Skill) string {
	var others []*Profile
	for _, v := range s.Views {
		if v.Profile != agent {
			others = append(others, v.Profile)
		}
	}
	return strings.Join(s.Disagreements(ours, others...), "")
}

// dissent goes on from the agent's name. Cell is the agent's reading of our file, or nil.
func (v *View) dissent(ours *model.Skill, cell *Copy) string {
	loaded := v.CopyFor(ours)
	if cell != nil && slices.Contains(v.Skills, cell) {
		loaded = cell
	}
	switch {
	case loaded == nil && cell != nil:
		return cell.Reason()
	case loaded == nil && ours.Bundled():
		return ""
	case loaded == nil:
		return "does " + v.whyUnread(ours) + ", and loads no copy; it reads " + strings.Join(v.nearRoots(), ", ")
	case loaded.State() == Ambiguous:
		return loaded.Reason()
	case loaded.Real == v.Env.Files.Real(ours.Path):
		return v.reservations(loaded)
	}
	reason := "it does " + v.whyUnread(ours)
	if cell != nil {
		reason = cmp.Or(cell.maskedFor, "it "+cell.Reason())
	}
	return fmt.Sprintf("loads the %s copy, %s: %s", loaded.Origin, v.Env.Short(loaded.Path), reason)
}

// whyUnread goes on from "does" or "do".
func (v *View) whyUnread(ours *model.Skill) string {
	if reason := v.leftOut[v.Env.Files.Real(ours.Path)]; reason != "" {
		return "not get the skill, because " + reason
	}
	if ours.Bundled() {
		return "not get the skills that are bundled with skillbench"
	}
	return "not look in " + v.folderOf(ours)
}

// folderOf returns the folder in which an agent would have to look to come across a skill.
func (v *View) folderOf(ours *model.Skill) string {
	dir := filepath.Dir(ours.Path)
	if ours.FileKind().OwnsFolder && !ours.AtRoot && ours.FileName() == SkillFile {
		dir = filepath.Dir(dir)
	}
	if dir == v.Env.Dir {
		return "the top folder of the project"
	}
	short := v.Env.Short(dir)
	if filepath.Base(short) == short {
		return "the folder " + short
	}
	return short
}

// reservations says what an author would not expect of a copy that loads, or returns "".
func (v *View) reservations(c *Copy) string {
	var clauses []string
	if isHidden := len(c.Entry) == 0 && !c.Manual || c.BarredBy != ""; isHidden {
		for _, note := range c.Notes {
			if note.State == Loads {
				clauses = append(clauses, note.Text)
			}
		}
	}
	if slices.Contains(v.Profile.Commands, c.Name) {
		clauses = append(clauses, v.builtinClash(c))
	}
	return strings.Join(clauses, "; it ")
}

func (v *View) builtinClash(c *Copy) string {
	if v.Profile.SkillsHideCommands {
		return "has a built-in command /" + c.Name + ", which this skill hides"
	}
	return "has a built-in command /" + c.Name + ", so the name may not call this skill"
}

var ruleOfState = map[State]rule.ID{
	Dropped:   rule.AgentDrops,
	Altered:   rule.AgentAlters,
	Cut:       rule.AgentCuts,
	Ambiguous: rule.AgentCollision,
	Masked:    rule.AgentCollision,
}

// Findings returns a copy's notes as findings in the file at path. That the user turned it off is no fault.
func (p *Profile) Findings(c *Copy, path string) []model.Diagnostic {
	if c.isSwitchedOff {
		return nil
	}
	var found []model.Diagnostic
	for _, n := range c.Notes {
		id, isFault := ruleOfState[n.State]
		if !isFault {
			continue
		}
		place := model.Range{Path: path, Line: max(1, n.Line), Column: 1}
		found = append(found, place.Finding(id, p.Name+" "+cmp.Or(n.finding, n.Text)).WithRemedy(""))
	}
	return found
}

// InspectSkill reads one of our skills as the agent would if it lay in one of its folders.
func (p *Profile) InspectSkill(env Env, skill *model.Skill) *Copy {
	data, err := env.Files.Read(skill.Path)
	c := &Copy{}
	switch {
	case err != nil: // Other rules report a file that cannot be read.
	case !skill.FileKind().Specified && !p.ReadsCommandFiles:
	case skill.FileKind().Specified && skill.FileName() != SkillFile:
		c.Drop(1, "its file is not named SKILL.md")
	default:
		c = p.Inspect(env, skill.Path, data)
	}
	return c
}
