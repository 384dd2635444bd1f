package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/layers"
)

// UsedBy returns the agents that a project uses, as its folders, files, settings and plugin manifests show.
// The one whose folders or manifests hold most of the project's skills comes first.
func UsedBy(s *layers.Snapshot) []*survey.Profile {
	held, _ := skillsHeld(s)
	return usedBy(s, held)
}

func usedBy(s *layers.Snapshot, held map[*survey.Profile]int) []*survey.Profile {
	top := s.Top()
	files := tree.Tree{Dir: s.Options().Revision.Dir, Files: s.Options().Revision.Files}
	var used []*survey.Profile
	for _, p := range profiles {
		liesAtTop := func(sign string) bool { return top != "" && files.Exists(filepath.Join(top, sign)) }
		isItsDocument := func(c layers.Copy) bool {
			return c.Layer == layers.Project && bearsSign(p, top, c.Skill.Path)
		}
		_, holdsAny := held[p]
		if holdsAny || slices.ContainsFunc(p.Signs, liesAtTop) || slices.ContainsFunc(s.Documents(), isItsDocument) {
			used = append(used, p)
		}
	}
	slices.SortStableFunc(used, func(a, b *survey.Profile) int { return held[b] - held[a] })
	return used
}

// Main returns the agent whose folders and plugins hold most of the skills, those of the home folder included. It is
// one that the project uses, if there is any. Otherwise the home folder decides only if the project has no skills.
func Main(s *layers.Snapshot, hasOwnSkills bool) *survey.Profile {
	inProject, inHome := skillsHeld(s)
	among := usedBy(s, inProject)
	if among == nil && hasOwnSkills {
		return profiles[0]
	}
	if among == nil {
		among = profiles
	}
	return slices.MaxFunc(among, func(a, b *survey.Profile) int {
		return cmp.Compare(inProject[a]+inHome[a], inProject[b]+inHome[b])
	})
}

// skillsHeld counts the skills and commands in each agent's folders and plugins. A link counts for the folder that has
// it. An agent with a plugin of the project that ships none has the count 0.
func skillsHeld(s *layers.Snapshot) (inProject, inHome map[*survey.Profile]int) {
	inProject, inHome = map[*survey.Profile]int{}, map[*survey.Profile]int{}
	for _, shipped := range s.Plugins() {
		if p, err := ProfileOf(string(shipped.Host)); err == nil && !shipped.Installed {
			inProject[p] += len(shipped.Skills) + len(shipped.Commands)
		}
	}
	top, homes := s.Top(), homeFolders(s)
	count := func(path string, isProjects bool) {
		holdsPath := func(dir string) bool { return strings.HasPrefix(path, dir) }
		for _, p := range profiles {
			if isProjects && bearsSign(p, top, path) {
				inProject[p]++
			} else if !isProjects && slices.ContainsFunc(homes[p], holdsPath) {
				inHome[p]++
			}
		}
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			count(c.Skill.Path, c.Layer == layers.Project)
		}
		for _, place := range entry.Places {
			if _, isInside := paths.Within(top, place.Path); place.Kind == layers.Link {
				count(place.Path, isInside)
			}
		}
	}
	return inProject, inHome
}

// homeFolders returns each agent's folders in the home folder, each with a separator at its end.
func homeFolders(s *layers.Snapshot) map[*survey.Profile][]string {
	env, folders := envOf(s), map[*survey.Profile][]string{}
	for _, p := range profiles {
		view := survey.View{Profile: p, Env: env}
		own := []string{filepath.Dir(filepath.Join(view.AgentHome(), p.Settings.Own[0]))}
		for _, sign := range p.Signs {
			own = append(own, filepath.Join(env.Home, sign))
		}
		for _, dir := range own {
			folders[p] = append(folders[p], dir+string(filepath.Separator))
		}
	}
	return folders
}

// bearsSign reports whether a path is one of an agent's signs, or lies in one. The folders above top say nothing.
func bearsSign(p *survey.Profile, top, path string) bool {
	slashed := filepath.ToSlash(strings.TrimPrefix(path, top))
	return slices.ContainsFunc(p.Signs, func(sign string) bool {
		before, after, found := strings.Cut(slashed, sign)
		return found && strings.HasSuffix(before, "/") && (after == "" || after[0] == '/')
	})
}
