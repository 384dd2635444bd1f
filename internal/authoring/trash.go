package authoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"skillbench/internal/paths"
	"skillbench/internal/spelling"
	"skillbench/internal/textfile"
	"skillbench/internal/userdirs"
	"skillbench/internal/workspace"
	"skillbench/layers"
)

// Deletion is a planned removal of a copy.
type Deletion struct {
	Copy layers.Copy
	// Files are what goes, and Next says which copy wins afterwards.
	Files []string
	Next  string
}

// PlanDeletion says what deleting a copy would do.
func PlanDeletion(s *layers.Snapshot, c layers.Copy) (Deletion, error) {
	name := c.Skill.Name
	if c.Layer == layers.Bundled {
		return Deletion{}, fmt.Errorf("%s is bundled and cannot be deleted; --no-bundled leaves that layer out", name)
	}
	b, err := belongingsOf(s, c)
	d := Deletion{Copy: c, Next: "no copy of " + name + " is left"}
	for _, entry := range b.own {
		d.Files = append(d.Files, filepath.Join(b.dir, entry))
	}
	if left := slices.DeleteFunc(s.Entry(name).Copies(), func(o layers.Copy) bool { return o.Skill.Path == c.Skill.Path }); len(left) > 0 {
		d.Next = fmt.Sprintf("the %s copy, %s, wins next", left[0].Layer, workspace.Place(s).Short(left[0].Skill.Path))
	}
	return d, err
}

// Trash is the folder that holds deleted skills until the user empties it.
type Trash string

const (
	trashVersion = 1
	recordName   = "record.json"
)

// record says where the files of one deletion came from.
type record struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Path    string `json:"path"`
	// Files are the original paths. The nth is kept as files/n.
	Files []string `json:"files"`
}

func (r record) moves(dir string) []move {
	moves := make([]move, len(r.Files))
	for i, file := range r.Files {
		moves[i] = move{file, filepath.Join(dir, "files", strconv.Itoa(i))}
	}
	return moves
}

// Delete moves a copy's files into the trash.
func (t Trash) Delete(d Deletion, now time.Time) (Outcome, error) {
	skill := d.Copy.Skill
	r := record{trashVersion, skill.Name, skill.Path, d.Files}
	dir := filepath.Join(string(t), now.UTC().Format("20060102T150405.000000000"))
	data, err := json.Marshal(r)
	if err != nil {
		return Outcome{}, err
	}
	if err := os.MkdirAll(string(t), 0o700); err != nil {
		return Outcome{}, err
	}
	if err := create([]newFile{{filepath.Join(dir, recordName), data, 0o600}}); err != nil {
		return Outcome{}, err
	}
	if err := moveAll(r.moves(dir)); err != nil {
		return Outcome{}, errors.Join(err, os.Remove(filepath.Join(dir, recordName)))
	}
	prune(r.moves(dir), d.Copy.Root)
	return Outcome{skill.Name, skill.Path, fmt.Sprintf("deleted %s (%s)", skill.Name, spelling.Count(len(d.Files), "file")), []string{d.Next}}, nil
}

// Restore undoes the last deletion in the snapshot's folders, of the given name if there is one.
func (t Trash) Restore(s *layers.Snapshot, name string) (Outcome, error) {
	entries, _ := os.ReadDir(string(t)) // no folder, no deletions
	for _, entry := range slices.Backward(entries) {
		dir := filepath.Join(string(t), entry.Name())
		var r record
		if data, err := textfile.Read(filepath.Join(dir, recordName)); err != nil || json.Unmarshal(data, &r) != nil || r.Version != trashVersion {
			continue
		}
		if name != "" && r.Name != name || !belongsTo(s, r.Path) {
			continue
		}
		var back []move
		for _, m := range r.moves(dir) {
			if paths.Exists(m.To) { // a kill may have stopped the deletion half way
				back = append(back, move{m.To, m.From})
			}
		}
		if err := moveAll(back); err != nil {
			return Outcome{}, err
		}
		return Outcome{r.Name, r.Path, "restored " + workspace.Place(s).Short(r.Path), standing(s, r.Name, r.Path)}, os.RemoveAll(dir)
	}
	if name != "" {
		return Outcome{}, fmt.Errorf("no skill named %s was deleted from these folders", name)
	}
	return Outcome{}, errors.New("nothing was deleted from these folders")
}

// belongsTo also counts the current folder, which stops being a layer with its last skill.
func belongsTo(s *layers.Snapshot, path string) bool {
	_, here := paths.Within(s.Options().Dir, path)
	return here || workspace.Holds(s, path)
}

// UsersTrash returns the one among the user's state.
func UsersTrash(getenv func(string) string) (Trash, error) {
	dir, err := userdirs.State(getenv, "trash")
	return Trash(dir), err
}
