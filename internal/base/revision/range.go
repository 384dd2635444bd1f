package revision

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// OpenRange is Open, except that it also takes two commits, as git diff does: "A..B" compares B with A, and "A...B"
// compares B with the commit at which it left A. A side that is left out is HEAD, but "BRANCH..." is as for Open.
// Nothing of a range is read from the working tree.
func OpenRange(dir, name string) (*Revision, error) {
	baseName, headName, isRange := strings.Cut(name, "..")
	if !isRange || headName == "." || strings.HasPrefix(name, ":/") {
		return Open(dir, name)
	}
	headName, wantsMergeBase := strings.CutPrefix(headName, ".")
	repo, err := repositoryAround(dir)
	if err != nil {
		return nil, err
	}
	base, head := Commit{Name: cmp.Or(baseName, "HEAD")}, Commit{Name: cmp.Or(headName, "HEAD")}
	for _, commit := range []*Commit{&base, &head} {
		if commit.Hash = repo.hashOf(commit.Name); commit.Hash == "" {
			return nil, repo.missing(commit.Name)
		}
	}
	out, err := repo.git("merge-base", base.Hash, head.Hash)
	shared := strings.TrimSpace(out)
	switch {
	case !wantsMergeBase:
		base.Diverged = shared != base.Hash && !repo.isShallow
	case err == nil:
		base.Hash, base.MergeBase = shared, true
	case repo.isShallow:
		return nil, fmt.Errorf("this shallow clone lacks the commit at which %s left %s; %s",
			head.Name, base.Name, deepen)
	default:
		return nil, fmt.Errorf("%s and %s have no commit in common; write two dots to compare them as they are",
			base.Name, head.Name)
	}
	return repo.between(base, head)
}

var errSubmoduleInRange = errors.New("a range does not look into submodules; run the command in the submodule")

func (r *repository) between(base, head Commit) (*Revision, error) {
	was, err := r.versionsAt(base.Hash)
	if err != nil {
		return nil, err
	}
	is, err := r.versionsAt(head.Hash)
	if err != nil {
		return nil, err
	}
	opened := &Revision{Commit: base, Head: &head, Dir: r.top}
	before, after, changed := map[string]*formerFile{}, map[string]*formerFile{}, map[string]*formerFile{}
	all := maps.Clone(was)
	maps.Copy(all, is)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		old, present := was[name], is[name]
		if old != present && (old.mode == modeSubmodule || present.mode == modeSubmodule) {
			opened.Unexamined = append(opened.Unexamined, Submodule{Path: r.path(name), Cause: errSubmoduleInRange})
		}
		if present.isFile() {
			after[name] = &formerFile{version: present}
			opened.Present = append(opened.Present, name)
		}
		if present.mode == modeLink {
			opened.Links = append(opened.Links, r.path(name))
		}
		switch {
		case old.isFile() && old == present:
			before[name] = after[name]
			continue
		case old.isFile():
			before[name] = &formerFile{version: old}
			changed[name] = before[name]
		case !present.isFile():
			continue
		}
		opened.Changes = append(opened.Changes, Change{Path: r.path(name), Kind: kindBetween(old, present)})
	}
	if err := cmp.Or(r.readBlobs(after), r.readBlobs(changed)); err != nil {
		return nil, err
	}
	opened.Files, opened.headFiles = newStoredTree(r, before), newStoredTree(r, after)
	return opened, nil
}

func (v version) isFile() bool { return v != version{} && v.mode != modeSubmodule }

func kindBetween(old, present version) Kind {
	switch {
	case !old.isFile():
		return Added
	case !present.isFile():
		return Removed
	case old.mode == modeLink || present.mode == modeLink:
		return Relinked
	}
	return Edited
}

// versionsAt lists all that a commit holds.
func (r *repository) versionsAt(commit string) (map[string]version, error) {
	listing, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit)
	versions := map[string]version{}
	for _, record := range records(listing) {
		heading, name, _ := strings.Cut(record, "\t")
		// The fields are the mode, the type and the hash.
		if fields := strings.Fields(heading); len(fields) == 3 && fs.ValidPath(name) {
			versions[name] = version{mode: fields[0], hash: fields[2]}
		}
	}
	return versions, err
}

// newStoredTree returns an overlay that hides the whole working tree.
func newStoredTree(repo *repository, files map[string]*formerFile) *overlay {
	stored := newOverlay(repo, files)
	stored.hidesDisk = true
	return stored
}
