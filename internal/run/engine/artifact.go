package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/toolset"
	"skillbench/internal/format/runspec"
	"skillbench/model"
)

// capsule says what an artifact is and where it came from.
type capsule struct {
	Version int          `json:"version"`
	Run     string       `json:"run"`
	Skill   string       `json:"skill"`
	File    string       `json:"file"`
	SHA256  string       `json:"sha256"`
	Source  model.Hashes `json:"skill_hashes"`
}

// export writes the output, with its hashes beside it: at a path in the workspace, or else among the user's state.
func (t *turn) export(m *member, declared *runspec.Export) error {
	name, nameErr := t.scope.Text(declared.Path)
	content, contentErr := t.scope.Text(declared.Content)
	if err := t.unlessDry(cmp.Or(nameErr, contentErr)); err != nil {
		return err
	}
	file, err := t.artifactPath(m, name)
	switch {
	case err != nil:
		return err
	case strings.Count(name, "/") > strings.Count(declared.Path, "/"):
		return fmt.Errorf("a value would move the export %s to another folder", declared.Path)
	case sameFile(file, m.skill.Path) || sameFile(file+capsuleSuffix, m.skill.Path):
		return fmt.Errorf("the export %s is refused: it would replace the skill itself; choose another path", name)
	case t.isDry:
		t.tell(Acted, "export to "+file)
		return nil
	}
	hashes, err := m.skill.Hashes()
	if err != nil {
		return err
	}
	data := []byte(t.run.keys.Hide(content))
	about := encode.JSON(capsule{
		Version: formatVersion,
		Run:     t.run.ID,
		Skill:   m.skill.Name,
		File:    filepath.Base(file),
		SHA256:  textfile.Hash(data),
		Source:  hashes,
	})
	changes := &changeset.Set{Title: "the export of " + file}
	changes.Write(file, data, 0o644)
	changes.Write(file+capsuleSuffix, append(about, '\n'), 0o644)
	if err := t.run.effects.Write(changes); err != nil {
		return err
	}
	t.tell(Wrote, file)
	t.tell(Wrote, file+capsuleSuffix)
	return nil
}

// sameFile reports whether two paths lead to one file, by links of either kind.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

const capsuleSuffix = ".capsule.json"

func (t *turn) artifactPath(m *member, name string) (string, error) {
	if name == "" {
		dir, err := paths.StateDir(t.run.getenv, "artifacts")
		file := filepath.Join(dir, t.run.ID, fmt.Sprintf("%d-%s.txt", t.number, toolset.WireName(m.skill.Name)))
		for paths.Exists(file) { // One stage may export twice.
			file = strings.TrimSuffix(file, ".txt") + "+.txt"
		}
		return file, err
	}
	file := filepath.Join(m.box.Workspace, name)
	for _, written := range []string{name, name + capsuleSuffix} {
		// Each part of the path is checked, because a link that leads nowhere yet has no real path.
		for part := filepath.Clean(written); part != "." && filepath.IsLocal(part); part = filepath.Dir(part) {
			info, err := os.Lstat(filepath.Join(m.box.Workspace, part))
			if err == nil && info.Mode()&os.ModeSymlink != 0 {
				return "", errors.New("the export " + name + " is refused: it would be written through a link")
			}
		}
	}
	if _, ok := sourcesOf(m).visible(name); !ok || !filepath.IsLocal(name) {
		return "", errors.New("the export " + name + " is refused: it is hidden, or outside the workspace")
	}
	return file, nil
}
