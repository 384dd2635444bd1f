package layers

import (
	"io/fs"
	"slices"
	"sync"

	"skillbench/internal/parallel"
	"skillbench/internal/textfile"
)

// goal is the name at whose winner a scan may stop, and the best claim on it so far.
type goal struct {
	name, archetype string

	mutex sync.Mutex
	best  *file
}

func (g *goal) claimedBy(f *file) bool { return f.skill.Name == g.name && f.skill.IsSkill() }

func (g *goal) offer(f *file) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.best == nil || f.path < g.best.path {
		g.best = f
	}
}

// beats reports whether the best claim wins over any file in a folder of its own level.
func (g *goal) beats(f *folder) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.best != nil && g.best.path < join(f.path, "")
}

// standsAlone is false if the answer for the name involves other skills: a
// successor, or the names to suggest in place of a hidden one.
func (g *goal) standsAlone() bool {
	skill := g.best.skill
	return !skill.Lifecycle().Deprecated && (g.archetype == "" || skill.VisibleTo(g.archetype))
}

// listUntilGoal lists a level of real folders, all equally deep, that no link
// precedes. It reports whether the goal's winner is among them, and only then
// leaves out the folders that come too late to beat it.
func (s *scanner) listUntilGoal(level []*folder) bool {
	skipped := make([]bool, len(level))
	parallel.Each(len(level), func(disk *textfile.Scanner, i int) {
		if skipped[i] = s.goal.beats(level[i]); skipped[i] {
			return
		}
		s.list(disk, level[i])
		for _, f := range level[i].files {
			if s.goal.claimedBy(f) && !s.seenFiles[f.real] {
				s.goal.offer(f)
			}
		}
	})
	if s.goal.best != nil && s.goal.standsAlone() && !slices.ContainsFunc(level, (*folder).hasLink) {
		return true
	}
	parallel.Each(len(level), func(disk *textfile.Scanner, i int) {
		if skipped[i] {
			s.list(disk, level[i])
		}
	})
	return false
}

func (f *folder) hasLink() bool {
	return slices.ContainsFunc(f.entries, func(e textfile.Entry) bool { return e.Type == fs.ModeSymlink })
}
