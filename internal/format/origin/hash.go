package origin

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

const largestFolder = 64 << 20

// folder holds the regular files of a skill, by paths with forward slashes.
type folder map[string]file

type file struct {
	data       []byte
	executable bool
	// modified is the last change of the file or of the folder that holds it.
	modified time.Time
}

// readFolder skips what the installer's hash skips. It reads only a folder that holds a skill.
func readFolder(dir string) (folder, error) {
	if !paths.Exists(filepath.Join(dir, "SKILL.md")) {
		return nil, errors.New("the folder has no SKILL.md")
	}
	files, room := folder{}, int64(largestFolder)
	folderTimes := map[string]time.Time{}
	err := filepath.WalkDir(dir, func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			folderTimes[at] = info.ModTime()
			return nil
		}
		data, err := textfile.ReadLimit(at, room)
		room -= int64(len(data))
		relative, _ := paths.Within(dir, at)
		files[filepath.ToSlash(relative)] = file{
			data:       data,
			executable: info.Mode()&0o100 != 0,
			modified:   slices.MaxFunc([]time.Time{info.ModTime(), folderTimes[filepath.Dir(at)]}, time.Time.Compare),
		}
		return err
	})
	return files, err
}

// isOmitted recognises a file of the source that the installer does not copy.
func isOmitted(relative string) bool {
	return path.Base(relative) == "metadata.json" || isLitter(relative)
}

// isLitter recognises a file that appears without anybody's edit.
func isLitter(relative string) bool {
	return path.Base(relative) == ".DS_Store" || strings.Contains("/"+relative, "/__pycache__/")
}

func (f folder) without(isDropped func(relative string) bool) folder {
	kept := maps.Clone(f)
	maps.DeleteFunc(kept, func(relative string, _ file) bool { return isDropped(relative) })
	return kept
}

// withLineEnds returns the folder as git would check it out on another system.
func (f folder) withLineEnds(end string) folder {
	converted := folder{}
	for relative, each := range f {
		if _, isText := textfile.AsText(each.data); isText {
			each.data = bytes.ReplaceAll(each.data, []byte("\r\n"), []byte("\n"))
			each.data = bytes.ReplaceAll(each.data, []byte("\n"), []byte(end))
		}
		converted[relative] = each
	}
	return converted
}

func (f folder) isUntouchedSince(installed time.Time) bool {
	const timeToCopy = 2 * time.Second
	for _, each := range f.without(isLitter) {
		if each.modified.After(installed.Add(timeToCopy)) {
			return false
		}
	}
	return true
}

// matches reports whether the files have a hash of either kind that lock files hold.
func (f folder) matches(hash string) bool {
	has := func(version folder) bool {
		if len(hash) == 2*sha1.Size {
			return hex.EncodeToString(version.treeID()) == hash
		}
		return version.contentHash() == hash
	}
	clean := f.without(isLitter)
	return has(f) || has(clean) || has(clean.withLineEnds("\n")) || has(clean.withLineEnds("\r\n"))
}

// contentHash is the installer's own hash. It sorts as JavaScript's localeCompare does, and not by bytes.
func (f folder) contentHash() string {
	order := slices.Sorted(maps.Keys(f))
	slices.SortStableFunc(order, collate.New(language.English).CompareString)
	sum := sha256.New()
	for _, relative := range order {
		sum.Write([]byte(relative))
		sum.Write(f[relative].data)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// treeID is the id that git gives the folder.
func (f folder) treeID() []byte {
	entries, below := map[string][]byte{}, map[string]folder{}
	for relative, each := range f {
		name, rest, isNested := strings.Cut(relative, "/")
		switch {
		case isNested && below[name] == nil:
			below[name] = folder{rest: each}
		case isNested:
			below[name][rest] = each
		case each.executable:
			entries[name] = fmt.Appendf(nil, "100755 %s\x00%s", name, objectID("blob", each.data))
		default:
			entries[name] = fmt.Appendf(nil, "100644 %s\x00%s", name, objectID("blob", each.data))
		}
	}
	for name, inner := range below { // Git sorts a folder as if its name ended in a slash.
		entries[name+"/"] = fmt.Appendf(nil, "40000 %s\x00%s", name, inner.treeID())
	}
	var tree []byte
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		tree = append(tree, entries[name]...)
	}
	return objectID("tree", tree)
}

func objectID(kind string, data []byte) []byte {
	id := sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(data), data))
	return id[:]
}
