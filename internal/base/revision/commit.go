package revision

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// Commit is the commit that a name led to.
type Commit struct {
	Hash string `json:"commit"`
	// Name is what was asked for, or the main branch if nothing was.
	Name string `json:"name"`
	// MergeBase is set if the commit is the one at which HEAD left the branch of that name.
	MergeBase bool `json:"merge_base"`
	// Diverged is set if HEAD does not descend from the commit, so that the other branch's work looks taken back.
	Diverged bool `json:"diverged"`
}

// String names the commit for people, as in "the merge base with main (1a2b3c4)".
func (c Commit) String() string {
	short := c.Hash[:min(7, len(c.Hash))]
	switch {
	case c.MergeBase:
		return "the merge base with " + c.Name + " (" + short + ")"
	case strings.HasPrefix(c.Hash, c.Name):
		return short
	}
	return c.Name + " (" + short + ")"
}

const deepen = `run "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'", ` +
	`or give actions/checkout "fetch-depth: 0"`

func (r *repository) find(name string) (Commit, error) {
	head := r.hashOf("HEAD")
	if head == "" {
		return Commit{}, errors.New("this branch has no commit yet, so there is no revision to compare with; " +
			"commit first")
	}
	if name == "" {
		return r.leftMainBranch()
	}
	branch, wantsMergeBase := strings.CutSuffix(strings.TrimSuffix(name, "HEAD"), "...")
	if !wantsMergeBase {
		branch = name
	}
	hash := r.hashOf(branch)
	switch {
	case hash == "":
		return Commit{}, r.missing(branch)
	case wantsMergeBase:
		return r.mergeBase(branch, hash)
	case hash == head || r.isShallow:
		return Commit{Hash: hash, Name: name}, nil
	}
	_, err := r.git("merge-base", "--is-ancestor", hash, head)
	return Commit{Hash: hash, Name: name, Diverged: err != nil}, nil
}

// hashOf returns the hash of the commit that a name leads to, or "".
func (r *repository) hashOf(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "^") {
		return ""
	}
	// All that follows ":/" is a pattern for a commit's message.
	if !strings.HasPrefix(name, ":/") {
		name += "^{commit}"
	}
	out, _ := r.git("rev-parse", "--verify", "--quiet", name) // It fails for a name that it does not know.
	return strings.TrimSpace(out)
}

func (r *repository) missing(name string) error {
	switch {
	case strings.Contains(name, ".."):
		return fmt.Errorf("%q is a range, but the files on disk are compared with one revision; "+
			`name that one, or write "BRANCH..." for the merge base with a branch`, name)
	case r.hashOf("origin/"+name) != "":
		return fmt.Errorf("there is no revision %q in this clone; did you mean origin/%s?", name, name)
	case r.isShallow:
		return fmt.Errorf("there is no revision %q in this shallow clone; %s", name, deepen)
	}
	if hint := words.Hint(name, r.branches().names); hint != "" {
		return fmt.Errorf("there is no revision %q%s", name, hint)
	}
	return fmt.Errorf(`there is no revision %q; name a branch, a tag or a commit, or get it with "git fetch"`, name)
}

// mergeBase returns the newest commit that HEAD shares with any of the tips, which stand for the named branch.
func (r *repository) mergeBase(branch string, tips ...string) (Commit, error) {
	out, err := r.git(append([]string{"merge-base", "HEAD"}, tips...)...)
	switch {
	case err == nil:
		return Commit{Hash: strings.TrimSpace(out), Name: branch, MergeBase: true}, nil
	case r.isShallow:
		return Commit{}, fmt.Errorf("this shallow clone lacks the commit at which HEAD left %s; %s", branch, deepen)
	}
	return Commit{}, fmt.Errorf("HEAD and %s have no commit in common; name the revision to compare with", branch)
}

// branchList holds the branches of a clone and of its origin, by their short names.
type branchList struct {
	names []string
	refs  map[string]string
	// current is checked out, and usual is the one that origin/HEAD names, without "origin/". Both may be "".
	current, usual string
}

func (r *repository) branches() branchList {
	list := branchList{refs: map[string]string{}}
	const format = "--format=%(refname) %(HEAD)%(symref)"
	out, _ := r.git("for-each-ref", format, "refs/heads", "refs/remotes/origin") // Without a list there is no branch.
	for line := range strings.Lines(out) {
		ref, mark, _ := strings.Cut(line, " ")
		name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
		list.names, list.refs[name] = append(list.names, name), ref
		switch mark = strings.TrimSpace(mark); {
		case mark == "*":
			list.current = name
		case name == "origin/HEAD":
			list.usual = strings.TrimPrefix(mark, "refs/remotes/origin/")
		}
	}
	return list
}

// leftMainBranch looks at both the local main branch and origin's, since either may lag behind.
func (r *repository) leftMainBranch() (Commit, error) {
	list := r.branches()
	candidates := []string{"main", "master"}
	// In a clone of one branch, or of a checkout, origin/HEAD may name the very branch that is under review.
	if list.usual != list.current {
		candidates = slices.Insert(candidates, 0, list.usual)
	} else if !r.isShallow {
		candidates = append(candidates, list.usual)
	}
	for _, branch := range candidates {
		var names, tips []string
		for _, name := range []string{branch, "origin/" + branch} {
			if ref := list.refs[name]; ref != "" {
				names, tips = append(names, name), append(tips, ref)
			}
		}
		if len(tips) > 0 {
			return r.mergeBase(names[0], tips...)
		}
	}
	if r.isShallow {
		return Commit{}, errors.New("this shallow clone has no main branch to compare with; " + deepen)
	}
	return Commit{}, errors.New("there is no main branch to compare with (origin/HEAD, main or master); " +
		"name a revision, such as HEAD")
}
