package revision

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // It is git's name for a file's contents.
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

// formerFile is a file that differs from the one on disk, as the revision has it.
type formerFile struct {
	version
	name string
	kind Kind
	// wantsCRLF is set if git wrote the file on disk with CRLF, as it would have written this version.
	wantsCRLF bool
	size      int64
	// data is nil until it is read.
	data []byte
}

// compare finds the files that differ between a commit and the disk, by git's names for them. Git compares the
// commit with its index, and the index is compared with the disk here, where no filter can run.
func (r *repository) compare(commit string, folderSize func(string) int) (map[string]*formerFile, error) {
	var group errgroup.Group
	var staged map[string]version
	group.Go(func() (err error) {
		staged, err = r.readStaged(commit)
		return err
	})
	index, err := r.readIndex()
	touched := r.touchedAmong(index)
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	untracked, err := r.findUntracked(index, touched, folderSize)
	if err != nil {
		return nil, err
	}
	suspects := map[string]suspect{}
	for _, name := range untracked {
		suspects[name] = suspect{}
	}
	for _, file := range touched {
		suspects[file.name] = suspect{former: file.version, indexed: file.version}
	}
	for name, former := range staged {
		suspects[name] = suspect{former: former}
	}
	for _, file := range index {
		if former, isStaged := staged[file.name]; isStaged {
			suspects[file.name] = suspect{former: former, indexed: file.version, leftOut: file.leftOut}
		}
	}
	return r.confirm(suspects), nil
}

// readStaged returns the commit's version of each file that the index has otherwise.
func (r *repository) readStaged(commit string) (map[string]version, error) {
	out, err := r.git("diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", commit, "--")
	staged := map[string]version{}
	records := strings.Split(out, "\x00")
	for ; len(records) >= 2; records = records[2:] {
		// The fields are the old mode, the new mode, the old hash, the new hash and a letter.
		fields := strings.Fields(strings.TrimPrefix(records[0], ":"))
		if len(fields) < 3 || fields[0] == modeAbsent {
			staged[records[1]] = version{}
		} else {
			staged[records[1]] = version{mode: fields[0], hash: fields[2]}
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
		isTouched[i] = err != nil && !index[i].leftOut || err == nil && !index[i].looksUntouched(info, written)
	})
	var touched []tracked
	for i, file := range index {
		if isTouched[i] {
			touched = append(touched, file)
		}
	}
	return touched
}

// suspect is a file that may differ, with its versions in the commit and in the index.
type suspect struct {
	former, indexed version
	leftOut         bool
}

// confirm returns those of the suspects that really differ on disk.
func (r *repository) confirm(suspects map[string]suspect) map[string]*formerFile {
	var names []string
	for name, s := range suspects {
		if !s.leftOut && s.former.mode != modeSubmodule && s.indexed.mode != modeSubmodule && fs.ValidPath(name) {
			names = append(names, name)
		}
	}
	files := make([]*formerFile, len(names))
	work.Each(len(names), func(_ *struct{}, i int) { files[i] = suspects[names[i]].against(r.path(names[i])) })
	differing := map[string]*formerFile{}
	for i, file := range files {
		if file != nil {
			differing[names[i]] = file
		}
	}
	return differing
}

// against compares the commit's version with what is at a path, and returns nil if they are the same.
func (s suspect) against(path string) *formerFile {
	info, err := os.Lstat(path)
	existed, exists := s.former != version{}, err == nil && !info.IsDir()
	switch {
	case !existed && !exists:
		return nil
	case !existed:
		return &formerFile{kind: Added}
	case !exists:
		return &formerFile{version: s.former, kind: Removed}
	}
	file := &formerFile{version: s.former, kind: Edited}
	isLink := info.Mode()&fs.ModeSymlink != 0
	if isLink || s.former.mode == modeLink {
		file.kind = Relinked
	}
	data, err := contentsOf(path, isLink)
	if err != nil {
		return file
	}
	if bytes.Contains(data, crlf) && !s.former.holds(data) && !s.indexed.holds(data) {
		file.wantsCRLF = true
		data = bytes.ReplaceAll(data, crlf, lf)
	}
	hasSameMode := s.indexed == version{} || s.indexed.mode == s.former.mode
	if s.former.holds(data) && hasSameMode {
		return nil
	}
	return file
}

var crlf, lf = []byte("\r\n"), []byte("\n")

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
