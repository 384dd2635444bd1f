package layers

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// loadUntil returns a snapshot that is sure of one name's winner and of nothing
// else. It returns nil if the answer for that name involves other skills: those
// that a slip may have meant, a successor, or one of another spelling.
func loadUntil(name string, options Options, plan *layout, progress func(int)) *Snapshot {
	if otherSpelling[name] != "" || strings.Contains(name, ":") {
		return nil
	}
	scanner := newScanner(options.files(), nil, nil)
	scanner.goal, scanner.progress = &goal{name: name, literal: isLiteral(name)}, progress
	scanned := scanner.scan(plan)
	scanned.partial = true
	s := resolve(options, plan, scanned, nil)
	entry := s.Entry(name)
	if entry == nil || entry.Skill.Lifecycle().Deprecated {
		return nil
	}
	// Whether a SKILL.md at the top of a root owns that folder depends on the other skills.
	if entry.file != nil && entry.file.mayOwnRoot() {
		return nil
	}
	// A file that was left out may be a plain skill, which beats a plugin's, or the original of this one.
	if scanner.goal.reached && (entry.Skill.Plugin != "" || !plan.isOriginal(entry.Copy)) {
		return nil
	}
	return s
}

// goal is the name at whose winner a scan may stop.
type goal struct {
	name    string
	literal bool
	// claimed is set once a file that was kept has the name, and reached once no other can beat that.
	claimed, reached bool

	mutex sync.Mutex
	best  *file // of the level that is being listed
}

// isLiteral reports whether YAML can spell a name in no other way than as it is, escapes aside.
func isLiteral(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '\'' })
}

// ruledOut reports whether a file is sure to have another name, without parsing it.
func (g *goal) ruledOut(source model.Source, data []byte) bool {
	if g == nil || !g.literal || !bytes.HasPrefix(data, []byte("---\n")) {
		return false
	}
	head, _, _ := bytes.Cut(data, []byte("\n---\n"))
	return bytes.IndexByte(head, '\\') < 0 && !bytes.Contains(head, []byte(g.name)) && source.Folder() != g.name
}

// isNameOf is false for a backup, which a later file may still beat.
func (g *goal) isNameOf(f *file) bool {
	return f.skill != nil && f.skill.Name == g.name && !isBackup(f.skill)
}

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
	return g.best != nil && g.best.path < paths.Child(f.path, "")
}

// listUntilGoal lists a level of real folders, all equally deep, that no link
// precedes. If the goal's winner is among them, it leaves out the folders that
// come too late to beat it.
func (s *scanner) listUntilGoal(level []*folder) {
	skipped := make([]bool, len(level))
	work.Each(len(level), func(disk *textfile.Scanner, i int) {
		skipped[i] = s.goal.beats(level[i])
		if skipped[i] {
			return
		}
		s.list(disk, level[i])
		for _, f := range level[i].files {
			if s.goal.isNameOf(f) && s.roots[f.rank].admits(f.skill) && !s.seenFiles[f.real] {
				s.goal.offer(f)
			}
		}
	})
	s.goal.reached = s.goal.best != nil && !slices.ContainsFunc(level, (*folder).hasLink)
	if s.goal.reached {
		return
	}
	work.Each(len(level), func(disk *textfile.Scanner, i int) {
		if skipped[i] {
			s.list(disk, level[i])
		}
	})
}

func (f *folder) hasLink() bool {
	return slices.ContainsFunc(f.files, func(found *file) bool { return found.pointsTo != "" }) ||
		slices.ContainsFunc(f.entries, func(e textfile.Entry) bool { return e.Type == fs.ModeSymlink })
}
