package export

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// Destination says where and how an export is written.
type Destination struct {
	Dir string
	// Force allows replacing files that differ, and removing those of an earlier export.
	Force bool
	// DryRun looks at the folder and changes nothing. A file that differs is then no error.
	DryRun bool
	// Getenv tells where the journal of unfinished writes is kept.
	Getenv func(string) string
}

// Written says what else happened in the folder. Paths are relative to it.
type Written struct {
	// Removed are files of an earlier export that this one no longer makes.
	Removed []string
	// Kept are files that lie among those of the export, and are no part of it.
	Kept []string
	// Recovered says what was done about operations that were interrupted earlier.
	Recovered []string
}

// Write puts all of the files into the folder, or none. It never writes to what the export was made from.
func (r Result) Write(to Destination) (Written, error) {
	var written Written
	if !to.DryRun {
		written.Recovered = changeset.Recover(to.Getenv)
	}
	sources := newGuard(r.origins)
	for _, f := range r.Files {
		if err := checkPlace(sources, to.Dir, f.Path); err != nil {
			return written, err
		}
	}
	set := changeset.Set{Title: "the writing of " + to.Dir}
	written.Removed, written.Kept = r.leftovers(to, sources)
	for _, file := range written.Removed {
		path := filepath.Join(to.Dir, file)
		set.Remove(path)
		set.Prune(filepath.Dir(path), to.Dir)
	}
	for _, f := range r.Files {
		path := filepath.Join(to.Dir, f.Path)
		switch {
		case !paths.Exists(path):
			set.Create(path, f.Data, f.mode())
		case holds(path, f.Data):
		case to.Force || to.DryRun:
			set.Write(path, f.Data, f.mode())
		default:
			return written, fmt.Errorf("%s exists and differs; choose another folder, or pass --force", path)
		}
	}
	if to.DryRun {
		return written, nil
	}
	return written, set.Apply(to.Getenv)
}

func checkPlace(sources guard, dir, file string) error {
	path := filepath.Join(dir, file)
	if err := sources.check(path); err != nil {
		return err
	}
	if _, inside := paths.Within(paths.Real(dir), paths.Real(path)); !inside {
		return fmt.Errorf("%s is a link out of %s; remove it", path, dir)
	}
	return nil
}

const largestFile = 1 << 30

func holds(path string, data []byte) bool {
	old, err := textfile.ReadLimit(path, largestFile)
	return err == nil && bytes.Equal(old, data)
}

// leftovers sorts the other files in the export's folders. Only one that an earlier export lists, and that nobody
// has edited since, may be removed.
func (r Result) leftovers(to Destination, sources guard) (removed, kept []string) {
	made := map[string]bool{}
	var earlier map[string]string
	for _, f := range r.Files {
		made[f.Path] = true
		if f.Path == installNote && to.Force {
			// A missing note lists nothing.
			old, _ := textfile.ReadLimit(filepath.Join(to.Dir, installNote), largestFile)
			earlier = earlierInventory(string(old), string(f.Data))
		}
	}
	unedited := func(file string) bool {
		if earlier[file] == "" || checkPlace(sources, to.Dir, file) != nil {
			return false
		}
		data, err := textfile.ReadLimit(filepath.Join(to.Dir, file), largestFile)
		return err == nil && digest(data) == earlier[file]
	}
	for _, folder := range r.folders {
		// A folder that is not there, or cannot be listed, has nothing to remove.
		_ = fs.WalkDir(os.DirFS(to.Dir), folder, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fs.SkipDir
			case entry.IsDir() && paths.IsSkipped(entry.Name()):
				return fs.SkipDir
			case entry.IsDir() || made[file]:
			case entry.Type().IsRegular() && unedited(file):
				removed = append(removed, file)
			default:
				kept = append(kept, file)
			}
			return nil
		})
	}
	return removed, kept
}

// Notes says in sentences what Written holds, with dir before each path.
func (w Written) Notes(dir string, dryRun bool) []string {
	notes := slices.Clone(w.Recovered)
	verb := "removed"
	if dryRun {
		verb = "would remove"
	}
	for _, file := range w.Removed {
		notes = append(notes, verb+" "+filepath.Join(dir, file)+", which the skill no longer has")
	}
	for _, file := range w.Kept {
		path := filepath.Join(dir, file)
		notes = append(notes, "kept "+path+", which is not part of this export; remove the file if it is out of date")
	}
	return notes
}

// Import writes the files of a new skill into dir, or none. It replaces nothing, and stays out of the folder of
// irFile, which the files were made from. It returns what was done about operations that were interrupted earlier.
func Import(irFile, dir string, contents map[string][]byte, getenv func(string) string) ([]string, error) {
	if folder, err := os.Stat(dir); err == nil {
		for _, file := range []string{irFile, paths.Real(irFile)} {
			if source, err := os.Stat(filepath.Dir(file)); err == nil && os.SameFile(folder, source) {
				return nil, fmt.Errorf("%s would be written into the source, %s; choose another folder with --out",
					dir, irFile)
			}
		}
	}
	set := changeset.Set{Title: "the import of " + irFile}
	recovered := changeset.Recover(getenv)
	// The skill's own file comes last, so that a watcher never sees the skill without its resources.
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(contents)), func(file string) bool { return file == "SKILL.md" })
	for _, file := range append(files, "SKILL.md") {
		if err := checkPlace(newGuard(nil), dir, file); err != nil {
			return recovered, err
		}
		if path := filepath.Join(dir, file); file == "SKILL.md" || !holds(path, contents[file]) {
			set.Create(path, contents[file], 0o644)
		}
	}
	return recovered, set.Apply(getenv)
}
