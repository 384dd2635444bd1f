package agents

import (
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
	top := s.Top()
	held := skillsHeld(s, top)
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

// Main returns the first of the agents that a project uses, or nil if it uses none.
func Main(s *layers.Snapshot) *survey.Profile {
	if used := UsedBy(s); len(used) > 0 {
		return used[0]
	}
	return nil
}

// skillsHeld counts the project's skills and commands in each agent's folders and plugins.
// An agent with a plugin that ships none has the count 0.
func skillsHeld(s *layers.Snapshot, top string) map[*survey.Profile]int {
	held := map[*survey.Profile]int{}
	for _, shipped := range s.Plugins() {
		if p, err := ProfileOf(string(shipped.Host)); err == nil && !shipped.Installed {
			held[p] += len(shipped.Skills) + len(shipped.Commands)
		}
	}
	count := func(path string) {
		for _, p := range profiles {
			if bearsSign(p, top, path) {
				held[p]++
			}
		}
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			if c.Layer == layers.Project {
				count(c.Skill.Path)
			}
		}
		for _, place := range entry.Places {
			if _, inProject := paths.Within(top, place.Path); inProject && place.Kind == layers.Link {
				count(place.Path)
			}
		}
	}
	return held
}

// bearsSign reports whether a path is one of an agent's signs, or lies in one. The folders above top say nothing.
func bearsSign(p *survey.Profile, top, path string) bool {
	slashed := filepath.ToSlash(strings.TrimPrefix(path, top))
	return slices.ContainsFunc(p.Signs, func(sign string) bool {
		before, after, found := strings.Cut(slashed, sign)
		return found && strings.HasSuffix(before, "/") && (after == "" || after[0] == '/')
	})
}
