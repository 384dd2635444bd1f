package revision

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"skillbench/internal/base/paths"
)

// Submodule is a submodule that has changed, and whose files could not be compared.
type Submodule struct {
	// Path is absolute.
	Path string
	// Cause says what is missing, and how to get it.
	Cause error
}

var (
	errNoCheckout  = errors.New(`it is not checked out; run "git submodule update --init --recursive"`)
	errOtherCommit = errors.New(`it is not at the commit that this branch records; run "git submodule update"`)
	errNoObjects   = errors.New("this clone lacks the commit that it had at the revision; " +
		`check the submodule out with its history, and run "git fetch" in it`)
)

// compareSubmodule adds the changes within a submodule to those of the repository around it.
func (r *repository) compareSubmodule(outer *comparison, name string, suspects map[string]suspect) {
	inner, err := r.readSubmodule(name, suspects[name])
	if err != nil {
		outer.unexamined = append(outer.unexamined, Submodule{Path: r.path(name), Cause: err})
		return
	}
	for own, file := range inner.differing {
		// A file that the outer repository had, before its folder became a submodule, has been compared already.
		if full := name + "/" + own; suspects[full].former == (version{}) {
			outer.differing[full] = file
		}
	}
	for own := range inner.same {
		delete(outer.differing, name+"/"+own)
	}
	for _, own := range inner.present {
		outer.present = append(outer.present, name+"/"+own)
	}
	for _, own := range inner.leftOut {
		outer.leftOut = append(outer.leftOut, name+"/"+own)
	}
	outer.links = append(outer.links, inner.links...)
	outer.unexamined = append(outer.unexamined, inner.unexamined...)
}

func (r *repository) readSubmodule(name string, s suspect) (*comparison, error) {
	dir := r.path(name)
	info, err := os.Lstat(dir)
	isCheckedOut := err == nil && info.IsDir() && paths.Exists(r.path(name+"/.git"))
	isRecorded := s.indexed.mode == modeSubmodule
	switch {
	case !isCheckedOut && s.former == s.indexed:
		return &comparison{}, nil
	case !isCheckedOut && isRecorded:
		return nil, errNoCheckout
	case !isCheckedOut:
		return r.readRemovedSubmodule(name, s.former.hash)
	}
	inner, err := openRepository(dir)
	if err != nil {
		return nil, err
	}
	if isRecorded && s.former != s.indexed {
		if _, err := inner.git("merge-base", "--is-ancestor", s.indexed.hash, "HEAD"); err != nil {
			return nil, errOtherCommit
		}
		// The files must not be those of the revision still, as they are if the branch went back to an older commit.
		if inner.hashOf("HEAD") == s.former.hash {
			return nil, errOtherCommit
		}
	}
	if s.former.mode != modeSubmodule {
		emptyTree, err := inner.git("hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		return inner.compare(strings.TrimSpace(emptyTree))
	}
	if inner.hashOf(s.former.hash) == "" {
		return nil, errNoObjects
	}
	return inner.compare(s.former.hash)
}

// readRemovedSubmodule compares the disk with the objects that git keeps of a submodule after its removal.
func (r *repository) readRemovedSubmodule(name, commit string) (*comparison, error) {
	gitDir, err := r.git("rev-parse", "--git-path", "modules/"+name)
	if err != nil {
		return nil, err
	}
	store := &repository{top: r.top, gitDir: paths.Place{Dir: r.top}.Abs(strings.TrimSpace(gitDir))}
	listing, err := store.git("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, errNoObjects
	}
	c := &comparison{differing: map[string]*formerFile{}, same: map[string]bool{}}
	for _, record := range records(listing) {
		heading, own, _ := strings.Cut(record, "\t")
		// The fields are the mode, the type and the hash.
		fields := strings.Fields(heading)
		former := suspect{former: version{mode: fields[0], hash: fields[2]}}
		if former.isRepository() || !fs.ValidPath(own) {
			return nil, errNoObjects
		}
		if file := r.against(former, r.path(name+"/"+own), conversion{}); file != nil {
			c.differing[own] = file
		} else {
			c.same[own] = true
		}
	}
	return c, store.readBlobs(c.differing)
}
