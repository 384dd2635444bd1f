package revision

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // It is git's name for a file's contents.
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

// formerFile is a file that differs from the one on disk, as the revision has it.
type formerFile struct {
	version
	conversion
	name  string
	kind  Kind
	store *repository
	size  int64
	// data is nil until it is read.
	data []byte
}

// comparison is how a checkout differs from a commit. It has git's names for the files.
type comparison struct {
	differing map[string]*formerFile
	// same are those files of a removed submodule which the repository around it now holds unchanged.
	same map[string]bool
	// present are the files that git tracks or would track, and leftOut the changed ones that are kept off the disk.
	present, leftOut []string
	// links are the absolute paths of the tracked links.
	links      []string
	unexamined []Submodule
}

// compare finds the files that differ between a commit and the disk. Git compares the commit with its index, and the
// index is compared with the disk here, where no filter can run.
func (r *repository) compare(commit string) (*comparison, error) {
	var group errgroup.Group
	var staged map[string]version
	var untracked string
	group.Go(func() (err error) {
		staged, err = r.readStaged(commit)
		return err
	})
	group.Go(func() (err error) {
		untracked, err = r.git("ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	index, err := r.readIndex()
	touched := r.touchedAmong(index)
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	c := &comparison{}
	suspects := map[string]suspect{}
	for _, name := range records(untracked) {
		name, isRepository := strings.CutSuffix(name, "/")
		// A clone inside the checkout is as good as a new submodule. A linked work tree has a file in place of .git.
		suspects[name] = suspect{isClone: isRepository && paths.IsDir(r.path(name+"/.git"))}
		c.present = append(c.present, name)
	}
	for _, file := range touched {
		suspects[file.name] = suspect{former: file.version, indexed: file.version}
	}
	for name, former := range staged {
		suspects[name] = suspect{former: former, isClone: suspects[name].isClone}
	}
	for _, file := range index {
		c.present = append(c.present, file.name)
		if file.mode == modeLink {
			c.links = append(c.links, r.path(file.name))
		}
		if former, isStaged := staged[file.name]; isStaged {
			suspects[file.name] = suspect{former: former, indexed: file.version, leftOut: file.leftOut}
		} else if file.mode == modeSubmodule {
			suspects[file.name] = suspect{former: file.version, indexed: file.version}
		}
	}
	maps.DeleteFunc(suspects, func(name string, _ suspect) bool { return !fs.ValidPath(name) })
	c.differing = r.confirm(suspects)
	if err := r.readBlobs(c.differing); err != nil {
		return nil, err
	}
	for name, s := range suspects {
		if s.isRepository() {
			r.compareSubmodule(c, name, suspects)
		} else if s.leftOut {
			c.leftOut = append(c.leftOut, name)
		}
	}
	return c, nil
}

// readStaged returns the commit's version of each file that the index has otherwise.
func (r *repository) readStaged(commit string) (map[string]version, error) {
	out, err := r.git("diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", commit, "--")
	staged := map[string]version{}
	for rest := records(out); len(rest) >= 2; rest = rest[2:] {
		// The fields are the old mode, the new mode, the old hash, the new hash and a letter.
		fields := strings.Fields(strings.TrimPrefix(rest[0], ":"))
		if len(fields) < 3 || fields[0] == modeAbsent {
			staged[rest[1]] = version{}
		} else {
			staged[rest[1]] = version{mode: fields[0], hash: fields[2]}
		}
	}
	return staged, err
}

// touchedAmong returns the tracked files that may have changed since git last looked.
func (r *repository) touchedAmong(index []tracked) []tracked {
	var written time.Time
	if info, err := os.Stat(r.indexFile); err == nil {
		written = info.ModTime()
	}
	isTouched := make([]bool, len(index))
	work.Each(len(index), func(_ *struct{}, i int) {
		info, err := os.Lstat(r.top + string(filepath.Separator) + index[i].name)
		if err != nil {
			isTouched[i] = !index[i].leftOut
		} else {
			isTouched[i] = !index[i].looksUntouched(info, written) || r.hasOtherRunBit(index[i].version, info)
		}
	})
	var touched []tracked
	for i, file := range index {
		if isTouched[i] {
			touched = append(touched, file)
		}
	}
	return touched
}

// hasOtherRunBit reports whether git would record another run bit for a file than a version has.
func (r *repository) hasOtherRunBit(stored version, info fs.FileInfo) bool {
	isProgram := info.Mode()&0o100 != 0
	return info.Mode().IsRegular() && isProgram != (stored.mode == modeProgram) && r.keepsRunBits()
}

// keepsRunBits is false where git goes by its index, since the disk has no run bits or sets them all.
func (r *repository) keepsRunBits() bool {
	r.askFileMode.Do(func() {
		setting, _ := r.git("config", "--bool", "core.fileMode") // Git fails if it is not set, which means true.
		r.trustsFileMode = runtime.GOOS != "windows" && strings.TrimSpace(setting) != "false"
	})
	return r.trustsFileMode
}

// suspect is a file that may differ, with its versions in the commit and in the index.
type suspect struct {
	former, indexed version
	leftOut         bool
	// isClone is set for a repository that git does not track.
	isClone bool
}

func (s suspect) isRepository() bool {
	return s.former.mode == modeSubmodule || s.indexed.mode == modeSubmodule || s.isClone
}

// confirm returns those of the suspects that really differ on disk.
func (r *repository) confirm(suspects map[string]suspect) map[string]*formerFile {
	var names []string
	for name, s := range suspects {
		if !s.leftOut {
			names = append(names, name)
		}
	}
	conversions := r.conversionsOf(names)
	files := make([]*formerFile, len(names))
	work.Each(len(names), func(_ *struct{}, i int) {
		files[i] = r.against(suspects[names[i]], r.path(names[i]), conversions[names[i]])
	})
	differing := map[string]*formerFile{}
	for i, file := range files {
		if file != nil {
			differing[names[i]] = file
		}
	}
	return differing
}

// against compares the commit's version with what is at a path, and returns nil if they are the same.
func (r *repository) against(s suspect, path string, converted conversion) *formerFile {
	info, err := os.Lstat(path)
	existed := s.former != version{} && s.former.mode != modeSubmodule
	exists := err == nil && !info.IsDir()
	switch {
	case !existed && !exists:
		return nil
	case !existed:
		return &formerFile{kind: Added}
	case !exists:
		return &formerFile{version: s.former, kind: Removed}
	}
	file := &formerFile{version: s.former, conversion: converted, kind: Edited}
	isLink := info.Mode()&fs.ModeSymlink != 0
	if isLink || s.former.mode == modeLink {
		file.kind = Relinked
	}
	data, err := contentsOf(path, isLink)
	if err != nil {
		return file
	}
	if !s.former.holds(data) && !s.indexed.holds(data) {
		file.wantsCRLF = converted.mayConvertLineEnds && bytes.Contains(data, crlf) &&
			!s.former.holds(converted.asStored(data))
		data = file.asStored(data)
	}
	hasSameMode := s.indexed == version{} || s.indexed.mode == s.former.mode
	if s.former.holds(data) && hasSameMode && !r.hasOtherRunBit(s.former, info) {
		return nil
	}
	return file
}

// largestFile bounds what is read of one file. A larger one that was touched counts as changed.
const largestFile = 64 << 20

func contentsOf(path string, isLink bool) ([]byte, error) {
	if isLink {
		target, err := os.Readlink(path)
		return []byte(filepath.ToSlash(target)), err
	}
	return textfile.ReadLimit(path, largestFile)
}

// holds reports whether the version has exactly these bytes.
func (v version) holds(data []byte) bool {
	hash := sha1.New() //nolint:gosec // It is git's name for a file's contents.
	if len(v.hash) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil)) == v.hash
}
