package assist

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app/session"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/check/unsaved"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Editor is the files that an editor has open, and the collections to which they belong. It is for one goroutine.
type Editor struct {
	// Folders are the real paths of the folders that the editor has open.
	Folders []string

	options session.Options
	// texts holds each open file, by real path.
	texts map[string][]byte
	// workspaces are loaded when a file first needs them, and are kept by the folder from which they search.
	workspaces map[string]*workspace
	// lifetime ends the watches of the workspaces.
	lifetime context.Context
	changed  chan struct{}
}

// NewEditor returns an editor with nothing open. It follows the disk until ctx ends.
func NewEditor(ctx context.Context, options session.Options) *Editor {
	return &Editor{
		lifetime:   ctx,
		options:    options,
		texts:      map[string][]byte{},
		workspaces: map[string]*workspace{},
		changed:    make(chan struct{}, 1),
	}
}

// Changed signals that files have changed on disk, so that the findings of any open file may have too.
func (e *Editor) Changed() <-chan struct{} { return e.changed }

// SetText notes what the editor holds for the file at an absolute path.
func (e *Editor) SetText(path, text string) { e.texts[paths.Real(path)] = []byte(text) }

// Close lets the disk speak for a file again.
func (e *Editor) Close(path string) { delete(e.texts, paths.Real(path)) }

// Reload reads paths again, or all files if none is given, and does not wait for the watch.
func (e *Editor) Reload(changed ...string) {
	for _, w := range e.workspaces {
		w.session.Reload(changed...)
		w.catchUp()
	}
}

// Document is a file that skillbench has something to say about, at one moment.
type Document struct {
	unsaved.File
	// Text is in UTF-8 with LF line ends.
	Text string

	editor  *Editor
	session *session.Session
	saved   *savedState
	view    *unsaved.View
}

// Document returns the file at a path. It returns nil for a file that belongs to no skill and is no manifest.
func (e *Editor) Document(path string) (*Document, error) {
	w, err := e.workspaceOf(path)
	if w == nil {
		return nil, err
	}
	d := &Document{editor: e, session: w.session, saved: w.state()}
	d.view = d.saved.index.With(e.texts)
	if d.File = d.view.File(path); d.Kind == unsaved.Unrelated {
		return nil, nil
	}
	data, err := d.view.Files.Read(path)
	if err != nil && d.Kind != unsaved.SkillFile { // A skill that cannot be read has a finding that says so.
		return nil, nil
	}
	d.Text, _ = textfile.Decode(data)
	return d, nil
}

// workspaceOf returns the collection by which a file is judged, or nil if it can belong to none.
func (e *Editor) workspaceOf(path string) (*workspace, error) {
	named := e.options.Layers
	if named.Path != "" || named.Manifest != "" || len(named.Projects)+len(named.Packs) > 0 {
		return e.workspaceIn(named.Dir)
	}
	real := paths.Real(path)
	isInFolder := slices.ContainsFunc(e.Folders, func(folder string) bool {
		_, inside := paths.Within(folder, real)
		return inside
	})
	if !isInFolder {
		// The file may lie in a pack of one of the editor's folders.
		for _, folder := range e.Folders {
			if w, err := e.workspaceIn(folder); err == nil && w.state().index.Holds(path) {
				return w, nil
			}
		}
	}
	if dir := e.topAbove(real); dir != "" {
		return e.workspaceIn(dir)
	}
	return nil, nil
}

// topAbove returns the nearest folder above a file that the editor has open, or that has a manifest or is a repository.
// Failing those, it is the folder in which the file's skill has its neighbours, or "" for a file of no skill.
func (e *Editor) topAbove(path string) string {
	for _, dir := range paths.Ancestors(filepath.Dir(path)) {
		holds := func(name string) bool { return paths.Exists(filepath.Join(dir, name)) }
		if slices.Contains(e.Folders, dir) || holds(layers.ManifestName) || holds(".git") {
			return dir
		}
	}
	dir := filepath.Dir(path)
	dialect := model.DialectOf(filepath.Base(path))
	if file := query.SkillFileAbove(tree.WithTexts(path, e.texts), path); file != "" {
		dir = filepath.Dir(filepath.Dir(file))
	} else if document, served := layers.DocumentAt(path); document != "" {
		dir = served
	} else if (dialect == "" || dialect == model.Flat) && !unsaved.IsManifest(path) {
		return ""
	}
	for !paths.IsDir(dir) && dir != filepath.Dir(dir) { // A new file's folder may not exist yet.
		dir = filepath.Dir(dir)
	}
	return dir
}

func (e *Editor) workspaceIn(dir string) (*workspace, error) {
	if w := e.workspaces[dir]; w != nil {
		return w, nil
	}
	options := e.options
	options.Layers.Dir = dir
	w, err := openWorkspace(e.lifetime, options, e.changed)
	if err != nil {
		return nil, err
	}
	e.workspaces[dir] = w
	return w, nil
}

// openPaths returns the real paths of the open files, in order.
func (e *Editor) openPaths() []string { return slices.Sorted(maps.Keys(e.texts)) }

// Reach tells which other open files an edit of this one may bear on.
type Reach struct {
	// Skill is the path of the skill's own file. An edit bears on the other files of that skill.
	Skill string
	// Names are those by which the skill is called. If they change, so may the findings of any file.
	Names string
}

// Reach returns what other files depend on.
func (d *Document) Reach() Reach {
	if d.Skill == nil {
		return Reach{}
	}
	return Reach{Skill: d.Skill.Path, Names: strings.Join(append(d.Skill.Aliases(), d.Skill.FullName()), " ")}
}
