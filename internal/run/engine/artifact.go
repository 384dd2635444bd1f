package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/encode"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/toolset"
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
func (p *preparation) export(m *member, fields *model.Value) func(context.Context, *turn) (string, error) {
	place := frontmatter.Option(fields, "path", "file").String()
	p.refuse(m.skill, checkTemplates(fields))
	if place != "" && !m.box.Writes {
		p.refuse(m.skill, fmt.Errorf("it exports to %s, but its sandbox is read-only; set security.sandbox: standard, or leave the path out", place))
	}
	return func(_ context.Context, t *turn) (string, error) {
		name, err := t.scope.Text(place)
		content, contentErr := t.scope.Text(cmp.Or(frontmatter.Option(fields, "content", "template"), &model.Value{Text: "{{output}}"}).Text)
		if err := t.unlessDryRun(cmp.Or(err, contentErr)); err != nil {
			return "", err
		}
		file, err := t.artifactPath(name)
		if err == nil && strings.Count(name, "/") > strings.Count(place, "/") {
			err = fmt.Errorf("a value would move the export %s to another folder", place)
		}
		if err == nil && (sameFile(file, m.skill.Path) || sameFile(file+capsuleSuffix, m.skill.Path)) {
			err = fmt.Errorf("the export %s is refused: it would replace the skill itself; choose another path", name)
		}
		if err != nil {
			return "", err
		}
		if t.order.DryRun {
			t.tell(Acted, "export to "+file)
			return "", nil
		}
		hashes, err := m.skill.Hashes()
		if err != nil {
			return "", err
		}
		data := []byte(t.secrets.hide(content))
		about := encode.JSON(capsule{formatVersion, t.ID, m.skill.Name, filepath.Base(file), textfile.Hash(data), hashes})
		set := changeset.Set{Title: "the export of " + file}
		set.Write(file, data, 0o644)
		set.Write(file+capsuleSuffix, append(about, '\n'), 0o644)
		if err := set.Apply(t.getenv); err != nil {
			return "", err
		}
		t.tell(Wrote, file)
		t.tell(Wrote, file+capsuleSuffix)
		return "", nil
	}
}

// sameFile reports whether two paths lead to one file, by links of either kind.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

const capsuleSuffix = ".capsule.json"

func (t *turn) artifactPath(name string) (string, error) {
	if name == "" {
		dir, err := paths.StateDir(t.getenv, "artifacts")
		file := filepath.Join(dir, t.ID, fmt.Sprintf("%d-%s.txt", t.number, toolset.WireName(t.skill.Name)))
		for paths.Exists(file) { // a second export of one stage
			file = strings.TrimSuffix(file, ".txt") + "+.txt"
		}
		return file, err
	}
	file := filepath.Join(t.box.Workspace, name)
	for _, written := range []string{name, name + capsuleSuffix} {
		// Each part of the path is checked, because a link that leads nowhere yet has no real path.
		for part := filepath.Clean(written); part != "." && filepath.IsLocal(part); part = filepath.Dir(part) {
			if info, err := os.Lstat(filepath.Join(t.box.Workspace, part)); err == nil && info.Mode()&os.ModeSymlink != 0 {
				return "", errors.New("the export " + name + " is refused: it would be written through a link")
			}
		}
	}
	if _, ok := sourcesOf(t.member).visible(name); !ok || !filepath.IsLocal(name) {
		return "", errors.New("the export " + name + " is refused: it is hidden, or outside the workspace")
	}
	return file, nil
}
