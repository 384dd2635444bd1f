package authoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Deletion is a planned removal of a copy.
type Deletion struct {
	Copy layers.Copy
	// Files are what goes, and Next says which copy wins afterwards.
	Files []string
	Next  string
	// Dangling says which calls in other skills then lead to nothing. The use case fills it in.
	Dangling []string
	// folder is set if the files go as one folder. Shared is set, as the user reads it, if their folder stays.
	folder, shared string
	// links are those of the Files that lead to the skill from elsewhere in the project, whose folder is project.
	links   []string
	project string
	// base is the file that keeps the original of an override.
	base string
}

// PlanDeletion says what deleting a copy would do.
func PlanDeletion(s *layers.Snapshot, c layers.Copy) (Deletion, error) {
	name := c.Skill.Name
	if c.Layer == layers.Bundled {
		return Deletion{}, fmt.Errorf("%s is bundled and cannot be deleted; --no-bundled leaves the bundled skills out", name)
	}
	if c.Skill.Kind == model.FromPlugin {
		return Deletion{}, fmt.Errorf("%s belongs to an installed plugin and cannot be deleted; "+
			"turn the plugin off, or uninstall it in its agent", c.Skill.FullName())
	}
	b, err := belongingsOf(s, c)
	if err != nil {
		return Deletion{}, err
	}
	d := Deletion{Copy: c, Next: "no copy of " + name + " is left", project: query.Root(s)}
	d.base = b.baseOf(c.Skill)
	for _, entry := range slices.Concat(b.extras, b.own) {
		d.Files = append(d.Files, filepath.Join(b.dir, entry))
	}
	if dir := filepath.Dir(c.Skill.Path); b.whole {
		d.folder = dir
	} else if c.Skill.OwnsFolder() && !isLink(c.Skill.Path) {
		d.shared = query.Place(s).Short(dir)
	}
	isDeleted := func(other layers.Copy) bool { return other.Skill.Path == c.Skill.Path }
	if left := slices.DeleteFunc(s.Entry(name).Copies(), isDeleted); len(left) > 0 {
		d.Next = nameOfCopy(s, left[0]) + " is used in its place"
	}
	links := linksTo(s, c)
	d.links = slices.Compact(slices.Sorted(maps.Values(links)))
	d.Files = append(d.Files, d.links...)
	if stays := leftBehind(s, c.Skill, links); stays != nil {
		if len(s.Entry(name).Masked) == 0 {
			d.Next = ""
		}
		d.Next = strings.TrimPrefix(d.Next+"; "+strings.Join(stays, "; "), "; ")
	}
	if hidden := hiddenPlace(s, c, b.entry()); hidden != "" {
		d.Next += "; " + hidden
	}
	return d, nil
}

// Trash is the folder that holds deleted skills until the user empties it.
type Trash struct {
	dir    string
	getenv func(string) string
}

const (
	trashVersion = 1
	recordName   = "record.json"
)

// record says where the files of one deletion came from.
type record struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Path    string `json:"path"`
	// Files are the original paths, of files or folders. The nth is kept as files/n.
	Files []string `json:"files"`
	// Project is the folder from which the skill was deleted, which may lie in a pack that other projects share.
	Project string `json:"project,omitempty"`
}

// readRecord returns the record of the deletion in dir, unless it is unreadable or of another version.
func readRecord(dir string) (r record, ok bool) {
	data, err := textfile.Read(filepath.Join(dir, recordName))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	return r, err == nil && r.Version == trashVersion
}

// keptAt returns where the nth file of the deletion in dir is kept.
func keptAt(dir string, n int) string { return filepath.Join(dir, "files", strconv.Itoa(n)) }

// Delete moves a copy's files into the trash.
func (t Trash) Delete(d Deletion, now time.Time) (Outcome, error) {
	skill := d.Copy.Skill
	r := record{Version: trashVersion, Name: skill.Name, Path: skill.Path, Files: d.Files, Project: d.project}
	if d.folder != "" {
		r.Files = append([]string{d.folder}, d.links...)
	}
	if d.base != "" {
		r.Files = append([]string{d.base}, r.Files...)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return Outcome{}, err
	}
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return Outcome{}, err
	}
	dir := filepath.Join(t.dir, store.NameAt(now))
	set := changeset.Set{Title: "the deletion of " + skill.Name}
	set.Create(filepath.Join(dir, recordName), data, 0o600)
	for n, file := range r.Files {
		set.Move(file, keptAt(dir, n))
		set.Prune(filepath.Dir(file), d.Copy.Root)
	}
	if err := set.Apply(t.getenv); err != nil {
		return Outcome{}, err
	}
	notes := append([]string{d.Next}, d.Dangling...)
	if d.shared != "" {
		notes = append(notes, leftIn(filepath.Dir(skill.Path), d.shared)...)
	}
	message := fmt.Sprintf("deleted %s (%s)", skill.Name, words.Count(len(d.Files), "file"))
	return Outcome{Name: skill.Name, Path: skill.Path, Message: message, Notes: notes}, nil
}

// planReturn moves what is kept back to its place. A folder that exists again is filled, and nothing is overwritten.
func planReturn(set *changeset.Set, kept, place string) {
	entries, err := os.ReadDir(kept)
	if err != nil || isLink(kept) || isLink(place) || !paths.IsDir(place) {
		set.Move(kept, place)
		return
	}
	for _, entry := range entries {
		planReturn(set, filepath.Join(kept, entry.Name()), filepath.Join(place, entry.Name()))
	}
}

// Restore undoes the last deletion in the snapshot's folders, of the given name if there is one.
func (t Trash) Restore(s *layers.Snapshot, name string) (Outcome, error) {
	entries, _ := os.ReadDir(t.dir) // A missing folder holds no deletions.
	for _, entry := range slices.Backward(entries) {
		dir := filepath.Join(t.dir, entry.Name())
		r, ok := readRecord(dir)
		if !ok || name != "" && r.Name != name || !belongsTo(s, r.Path) {
			continue
		}
		isOthers := r.Project != "" && r.Project != query.Root(s) && !query.InProject(s, r.Project)
		if name == "" && isOthers && !query.InProject(s, r.Path) {
			continue // Another project deleted it from a shared pack, so it comes back only by its name.
		}
		set := changeset.Set{Title: "the restoring of " + r.Name}
		for n, file := range r.Files {
			if kept := keptAt(dir, n); paths.Exists(kept) { // A deletion without a journal may have stopped half way.
				planReturn(&set, kept, file)
			}
		}
		set.Remove(dir)
		if err := set.Apply(t.getenv); err != nil {
			return Outcome{}, err
		}
		message := "restored " + query.Place(s).Short(r.Path)
		return Outcome{Name: r.Name, Path: r.Path, Message: message, Notes: standing(s, r.Name, r.Path)}, nil
	}
	if name != "" {
		return Outcome{}, fmt.Errorf("no skill named %s was deleted from these folders", name)
	}
	return Outcome{}, errors.New("nothing was deleted from these folders")
}

// belongsTo also counts the current folder, which stops being a layer with its last skill.
func belongsTo(s *layers.Snapshot, path string) bool {
	_, here := paths.Within(s.Options().Dir, path)
	return here || query.Holds(s, path)
}

// UsersTrash returns the trash in the user's state folder.
func UsersTrash(getenv func(string) string) (Trash, error) {
	dir, err := paths.StateDir(getenv, "trash")
	return Trash{dir: dir, getenv: getenv}, err
}
