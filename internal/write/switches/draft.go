package switches

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// draft holds the files that a turn changes, under paths with no links in them.
type draft struct {
	view  *survey.View
	files []*changeset.Edit
	// byName has each file under the paths by which the agent knows it.
	byName map[string]*changeset.Edit
}

func draftOf(view *survey.View, settings []survey.Setting) (*draft, error) {
	d := &draft{view: view, byName: map[string]*changeset.Edit{}}
	for _, s := range settings {
		if err := d.set(s); err != nil {
			if errors.Is(err, errInvalid) {
				const format = "nothing was changed, because %s cannot be edited: %w; " +
					"skillbench context --agent %s names the line to mend"
				return nil, fmt.Errorf(format, view.Env.Short(s.File), err, view.Profile.ID)
			}
			const format = "nothing was changed, because %s cannot be edited: %w"
			return nil, fmt.Errorf(format, view.Env.Short(s.File), textfile.Cause(err))
		}
	}
	d.files = slices.DeleteFunc(d.files, func(f *changeset.Edit) bool { return bytes.Equal(f.Before, f.After) })
	return d, nil
}

func (d *draft) set(s survey.Setting) error {
	f, err := d.open(s.File)
	if err != nil {
		return err
	}
	f.After, err = Set(f.After, s)
	return err
}

func (d *draft) open(path string) (*changeset.Edit, error) {
	if f := d.byName[path]; f != nil {
		return f, nil
	}
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if d.view.CannotRead(path) && len(bytes.TrimSpace(f.Before)) > 0 {
		return nil, errInvalid
	}
	if at := slices.IndexFunc(d.files, func(other *changeset.Edit) bool { return other.Path == f.Path }); at >= 0 {
		f = d.files[at]
	} else {
		d.files = append(d.files, f)
	}
	d.byName[path] = f
	return f, nil
}

func readFile(path string) (*changeset.Edit, error) {
	data, err := textfile.Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return &changeset.Edit{Path: paths.Real(path), Before: data, After: data}, err
	}
	if _, err := os.Readlink(path); err == nil {
		return nil, errors.New("it is a link that leads nowhere; mend it, and try again")
	}
	return &changeset.Edit{Path: paths.Real(path), IsNew: true}, nil
}

// preview returns what the agent would see once the files are written.
func (d *draft) preview() *survey.View {
	env := d.view.Env
	env.Planned = map[string][]byte{}
	for path, f := range d.byName {
		if !bytes.Equal(f.Before, f.After) {
			env.Planned[path] = f.After
		}
	}
	return d.view.Profile.Load(env)
}

func (d *draft) edits() (edits []changeset.Edit) {
	for _, f := range d.files {
		edits = append(edits, *f)
	}
	return edits
}
