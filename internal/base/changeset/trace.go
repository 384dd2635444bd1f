package changeset

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

// trace is what one step did. Besides these, it may have the actions madeFolder and removedFolder:
//
//	placed     Path is new
//	replaced   the file at Path held Old, and got New. If it may hold credentials, Patch stands for both.
//	renamed    From went to Path
//	discarded  Path was Tree, and is gone
type trace struct {
	Action action      `json:"action"`
	Path   rawPath     `json:"path"`
	From   rawPath     `json:"from,omitempty"`
	Old    []byte      `json:"old,omitempty"`
	New    []byte      `json:"new,omitempty"`
	Patch  *Patch      `json:"patch,omitempty"`
	Tree   []node      `json:"tree,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
}

// node is a file, link or folder of a tree. Its Path is relative to the top, and a link's Data is its target.
type node struct {
	Path rawPath     `json:"path"`
	Mode fs.FileMode `json:"mode"`
	Data []byte      `json:"data,omitempty"`
}

// traces are the steps that an operation has taken.
type traces struct {
	list []trace
	size int
	// lack says why the steps cannot be taken back, or is "".
	lack string
}

var errTooLarge = fmt.Errorf("its files have more than the %d MB that are kept of one write", largestWrite>>20)

// add notes a step under paths that lead through no link, so that one file has one name.
func (t *traces) add(step trace) {
	step.Path = placeOf(string(step.Path))
	if step.From != "" {
		step.From = placeOf(string(step.From))
	}
	t.list = append(t.list, step)
	if t.size += len(step.Old) + len(step.New); t.size > largestWrite {
		t.lack = errTooLarge.Error()
	}
}

// addReplacement notes that a file has a new text.
func (t *traces) addReplacement(path string, old, now []byte) {
	step := trace{Action: replaced, Path: rawPath(path), Old: old, New: now}
	if mayHoldCredentials(path) {
		step.Old, step.New, step.Patch = nil, nil, PatchOf(old, now)
		for _, h := range step.Patch.Hunks {
			t.size += len(h.Old)
		}
	}
	t.add(step)
}

// mayHoldCredentials is true of the formats of the agents' settings, in which any value may be a password.
func mayHoldCredentials(path string) bool {
	isSettings := words.HasAnySuffix(strings.ToLower(path), ".json", ".jsonc", ".toml")
	return isSettings || paths.IsPrivate(filepath.ToSlash(path))
}

// textBefore returns what a replaced file held, if it still holds what the step left.
func (step trace) textBefore(now []byte) ([]byte, error) {
	if step.Patch != nil {
		return step.Patch.Revert(now)
	}
	if !bytes.Equal(now, step.New) {
		return nil, errChangedSince
	}
	return step.Old, nil
}

func placeOf(path string) rawPath {
	return rawPath(filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path)))
}

// addRemoval notes that path is gone. What it held still lies at aside.
func (t *traces) addRemoval(path, aside string) {
	var tree []node
	err := filepath.WalkDir(aside, func(file string, _ fs.DirEntry, err error) error {
		info, statErr := os.Lstat(file)
		if err = cmp.Or(err, statErr); err != nil {
			return err
		}
		if t.size += int(info.Size()); t.size > largestWrite {
			return errTooLarge
		}
		relative, _ := paths.Within(aside, file)
		found := node{Path: rawPath(relative), Mode: info.Mode()}
		if target, linkErr := os.Readlink(file); linkErr == nil {
			found.Data = []byte(target)
		} else if !info.IsDir() {
			found.Data, err = textfile.ReadLimit(file, largestWrite)
		}
		tree = append(tree, found)
		return err
	})
	if err != nil {
		t.lack = fmt.Sprintf("no copy of %s was kept: %v", path, textfile.Cause(err))
	}
	t.add(trace{Action: discarded, Path: rawPath(path), Tree: tree})
}

// takeBack adds the step that reverses a trace.
func (s *Set) takeBack(step trace) {
	path := string(step.Path)
	switch step.Action {
	case placed:
		s.Remove(path)
	case replaced:
		s.Update(path, step.textBefore)
	case renamed:
		s.Move(path, string(step.From))
	case discarded:
		s.add("write", path, func(j *journal, path string) error {
			return j.create(path, func(staged string) error { return writeTree(staged, step.Tree) })
		})
	case madeFolder:
		s.leaving = append(s.leaving, path)
		s.add("remove", path, (*journal).removeIfEmpty)
	case removedFolder:
		s.add("write", path, func(j *journal, dir string) error {
			if paths.IsDir(dir) {
				return nil
			}
			if err := j.makeFolders(dir); err != nil {
				return err
			}
			return os.Chmod(dir, step.Mode)
		})
	}
}

// removeIfEmpty leaves a folder that someone has filled since.
func (j *journal) removeIfEmpty(dir string) error {
	info, err := os.Lstat(dir)
	if entries, listErr := os.ReadDir(dir); err != nil || listErr != nil || !info.IsDir() || len(entries) > 0 {
		return nil
	}
	j.taken.add(trace{Action: removedFolder, Path: rawPath(dir), Mode: info.Mode().Perm()})
	return j.removeFolder(dir)
}

func writeTree(top string, tree []node) error {
	for _, n := range tree {
		var err error
		switch path := filepath.Join(top, string(n.Path)); {
		case n.Mode.IsDir():
			err = os.Mkdir(path, 0o700)
		case n.Mode.IsRegular():
			err = writeFile(path, bytes.NewReader(n.Data), n.Mode)
		default:
			err = os.Symlink(string(n.Data), path)
		}
		if err != nil {
			return err
		}
	}
	for _, n := range slices.Backward(tree) { // A folder may be read-only, so it gets its mode once it is filled.
		if n.Mode.IsDir() {
			if err := os.Chmod(filepath.Join(top, string(n.Path)), n.Mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// holding says what a file, link or folder held.
type holding struct {
	Path rawPath `json:"path"`
	Sum  string  `json:"sum"`
}

// behindLink is the sum of a path of which a folder has become a link. What lies there may serve other projects now.
const behindLink = "behind a link"

// holdingsOf describes all that lies now at the paths of some steps, and below them, in order of path.
func holdingsOf(steps []trace) []holding {
	sums := map[rawPath]string{}
	visit := func(path string, found fs.DirEntry, _ error) error {
		if _, isSeen := sums[rawPath(path)]; found != nil && !isSeen {
			sums[rawPath(path)] = sumOf(path, found)
		}
		return nil
	}
	for _, step := range steps {
		for _, top := range []rawPath{step.From, step.Path} {
			if _, isSeen := sums[top]; top == "" || isSeen {
				continue
			}
			if placeOf(string(top)) != top {
				sums[top] = behindLink
			} else if step.Action != madeFolder && step.Action != removedFolder {
				_ = filepath.WalkDir(string(top), visit) // What is missing holds nothing.
			}
		}
	}
	var held []holding
	for _, path := range slices.Sorted(maps.Keys(sums)) {
		held = append(held, holding{Path: path, Sum: sums[path]})
	}
	return held
}

// sumOf counts only the run bit of a mode, since git keeps no more of it.
func sumOf(path string, found fs.DirEntry) string {
	if target, err := os.Readlink(path); err == nil {
		return "link " + textfile.Hash([]byte(target))
	}
	info, err := found.Info()
	if err != nil || !info.Mode().IsRegular() {
		return found.Type().String()
	}
	hash, _ := hashFile(path) // A file that cannot be read has no hash, and is then never removed without a copy.
	return fmt.Sprintf("%o %s", info.Mode()&0o100, hash)
}

// firstChange names the first file that is not as it was left, or returns "".
func firstChange(left, now []holding) string {
	sums := map[rawPath]string{}
	for _, held := range now {
		if held.Sum == behindLink && !slices.Contains(left, held) {
			return string(held.Path) + " lies behind a link now"
		}
		sums[held.Path] = held.Sum
	}
	for _, held := range left {
		switch sum, exists := sums[held.Path]; {
		case !exists:
			return string(held.Path) + " was moved or deleted since"
		case sum != held.Sum:
			return string(held.Path) + " has changed since"
		}
		delete(sums, held.Path)
	}
	if len(sums) > 0 {
		return string(slices.Min(slices.Collect(maps.Keys(sums)))) + " was made since"
	}
	return ""
}
