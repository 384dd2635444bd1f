package switches

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// file is a file of settings, before and after a turn.
type file struct {
	// Path has no links in it.
	Path          string
	isNew         bool
	before, after []byte
}

// draft holds the files that a turn changes.
type draft struct {
	view  *survey.View
	files []*file
	// byName has each file under the paths by which the agent knows it.
	byName map[string]*file
}

func draftOf(view *survey.View, settings []survey.Setting) (*draft, error) {
	d := &draft{view: view, byName: map[string]*file{}}
	for _, s := range settings {
		if err := d.set(s); err != nil {
			const format = "nothing was changed, because %s cannot be edited: %w"
			return nil, fmt.Errorf(format, view.Env.Short(s.File), textfile.Cause(err))
		}
	}
	d.files = slices.DeleteFunc(d.files, func(f *file) bool { return bytes.Equal(f.before, f.after) })
	return d, nil
}

func (d *draft) set(s survey.Setting) error {
	f, err := d.open(s.File)
	if err != nil {
		return err
	}
	f.after, err = Set(f.after, s)
	return err
}

func (d *draft) open(path string) (*file, error) {
	if f := d.byName[path]; f != nil {
		return f, nil
	}
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if d.view.CannotRead(path) && len(bytes.TrimSpace(f.before)) > 0 {
		return nil, errInvalid
	}
	if at := slices.IndexFunc(d.files, func(other *file) bool { return other.Path == f.Path }); at >= 0 {
		f = d.files[at]
	} else {
		d.files = append(d.files, f)
	}
	d.byName[path] = f
	return f, nil
}

func readFile(path string) (*file, error) {
	data, err := textfile.Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return &file{Path: paths.Real(path), before: data, after: data}, err
	}
	if _, err := os.Readlink(path); err == nil {
		return nil, errors.New("it is a link that leads nowhere; mend it, and try again")
	}
	return &file{Path: paths.Real(path), isNew: true}, nil
}

// preview returns what the agent would see once the files are written.
func (d *draft) preview() *survey.View {
	env := d.view.Env
	env.Planned = map[string][]byte{}
	for path, f := range d.byName {
		if !bytes.Equal(f.before, f.after) {
			env.Planned[path] = f.after
		}
	}
	return d.view.Profile.Load(env)
}
