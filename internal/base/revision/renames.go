package revision

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
)

// View returns the files of the revision by their absolute paths.
func (r *Revision) View() tree.Tree { return tree.Tree{Dir: r.Dir, Files: r.Files} }

// HeadView returns the files that the revision is compared with: those of the Head, or else the disk.
func (r *Revision) HeadView() tree.Tree {
	if r.Head == nil {
		return tree.Tree{}
	}
	return tree.Tree{Dir: r.Dir, Files: r.headFiles}
}

// Renames returns the present path of each removed text file that an added one has taken over.
// As for git, two files are one if they share at least half of their text, counted in whole lines.
func (r *Revision) Renames() map[string]string {
	removed := r.textsOf(Removed, r.View())
	if len(removed) == 0 {
		return nil
	}
	added := r.textsOf(Added, r.HeadView())
	renames, taken := plainMoves(removed, added), map[string]bool{}
	for _, to := range renames {
		taken[to] = true
	}
	removed = slices.DeleteFunc(removed, func(file *lineSet) bool { return renames[file.path] != "" })
	added = slices.DeleteFunc(added, func(file *lineSet) bool { return taken[file.path] })
	holders := map[string][]*lineSet{}
	for _, file := range removed {
		for line := range file.lines {
			holders[line] = append(holders[line], file)
		}
	}
	var candidates []rename
	for _, file := range added {
		candidates = append(candidates, file.origins(holders)...)
	}
	slices.SortFunc(candidates, rename.compare)
	for _, candidate := range candidates {
		if renames[candidate.from] == "" && !taken[candidate.to] {
			renames[candidate.from], taken[candidate.to] = candidate.to, true
		}
	}
	return renames
}

// plainMoves pairs the files that have kept their text and their name, as all files of a moved folder have.
// Where as many such files have gone as have come, they are paired in order of path.
func plainMoves(removed, added []*lineSet) map[string]string {
	group := func(files []*lineSet) map[string][]string {
		groups := map[string][]string{}
		for _, file := range files {
			key := file.hash + filepath.Base(file.path)
			groups[key] = append(groups[key], file.path)
		}
		return groups
	}
	moves, arrivals := map[string]string{}, group(added)
	for key, departures := range group(removed) {
		if len(departures) == len(arrivals[key]) {
			for i, from := range departures {
				moves[from] = arrivals[key][i]
			}
		}
	}
	return moves
}

// lineSet is the distinct lines of a file, and their length in all.
type lineSet struct {
	path  string
	hash  string
	lines map[string]bool
	size  int
}

func (r *Revision) textsOf(kind Kind, view tree.Tree) []*lineSet {
	const largestText = 1 << 20
	var files []*lineSet
	for _, change := range r.Changes {
		if change.Kind != kind {
			continue
		}
		data, _ := view.ReadLimit(change.Path, largestText) // A file that is not read resembles no other.
		text, _ := textfile.Decode(data)
		if len(data) == 0 {
			continue
		}
		file := &lineSet{path: change.Path, hash: textfile.Hash(data), lines: map[string]bool{}}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && !file.lines[line] {
				file.lines[line] = true
				file.size += len(line)
			}
		}
		files = append(files, file)
	}
	return files
}

// origins returns the removed files that this one may come from. Holders leads from a line to the files that had it.
func (added *lineSet) origins(holders map[string][]*lineSet) []rename {
	// A line that many files have, such as "---", points at none of them.
	const mostHolders = 32
	pointedAt := map[*lineSet]bool{}
	for line := range added.lines {
		if len(holders[line]) <= mostHolders {
			for _, file := range holders[line] {
				pointedAt[file] = true
			}
		}
	}
	var found []rename
	for removed := range pointedAt {
		shared := 0
		for line := range added.lines {
			if removed.lines[line] {
				shared += len(line)
			}
		}
		if likeness := float64(shared) / float64(max(added.size, removed.size)); likeness >= 0.5 {
			found = append(found, rename{from: removed.path, to: added.path, likeness: likeness})
		}
	}
	return found
}

type rename struct {
	from, to string
	likeness float64
}

// compare puts the likelier rename first. Of identical files, that is the one which keeps more of its path.
func (a rename) compare(b rename) int {
	if a.likeness != b.likeness {
		return cmp.Compare(b.likeness, a.likeness)
	}
	return cmp.Or(b.keptNames()-a.keptNames(), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}

func (a rename) keptNames() int {
	const separator = string(filepath.Separator)
	after := strings.Split(a.to, separator)
	isLost := func(name string) bool { return !slices.Contains(after, name) }
	return len(slices.DeleteFunc(strings.Split(a.from, separator), isLost))
}
