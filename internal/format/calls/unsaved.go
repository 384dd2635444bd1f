package calls

import (
	"slices"

	"skillbench/model"
)

// With returns a resolver in which unsaved skills stand in for their files, or join the others if they have none yet.
// It shares all that this resolver has gathered, so it costs the same in a collection of any size.
func (r *Resolver) With(unsaved ...*model.Skill) *Resolver {
	next := *r
	next.unsaved = nil
	for _, skill := range unsaved {
		names := append(skill.Aliases(), skill.OwnName(), skill.FullName(), skill.Folder())
		next.unsaved = append(next.unsaved, unsavedSkill{skill: skill, names: names})
	}
	return &next
}

// unsavedSkill is a skill in an editor, with the names that call it.
type unsavedSkill struct {
	skill *model.Skill
	names []string
}

// called returns the skills that answer to a name.
func (r *Resolver) called(name string) []*model.Skill {
	skills := r.names().called[name]
	for _, u := range r.unsaved {
		at := slices.IndexFunc(skills, func(saved *model.Skill) bool { return same(saved, u.skill) })
		switch {
		case at < 0 && slices.Contains(u.names, name):
			skills = append([]*model.Skill{u.skill}, skills...)
		case at < 0:
		case slices.Contains(u.names, name) || skills[at].OwnName() == u.skill.OwnName():
			skills = slices.Clone(skills)
			skills[at] = u.skill
		default:
			skills = slices.Delete(slices.Clone(skills), at, at+1)
		}
	}
	return skills
}

// SkillKeys returns the keys of frontmatter whose values are names of skills.
func SkillKeys() []string { return skillKeys }
