package app

import (
	"fmt"
	"strings"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// Getenv looks up a variable of the environment, which says where the user's state is kept.
type Getenv = func(name string) string

// Author changes the skills of a snapshot. Each change first takes back what a killed one left half done.
type Author struct {
	Snapshot *layers.Snapshot
	Getenv   Getenv
	Now      func() time.Time
}

// Change is a write that was planned and shown.
type Change interface {
	Apply(getenv func(string) string) (authoring.Outcome, error)
}

// Apply makes a planned change.
func (a Author) Apply(change Change) (authoring.Outcome, error) {
	return a.write(func() (authoring.Outcome, error) { return change.Apply(a.Getenv) })
}

func (a Author) write(work func() (authoring.Outcome, error)) (authoring.Outcome, error) {
	recovered := changeset.Recover(a.Getenv)
	outcome, err := work()
	if err != nil && len(recovered) > 0 {
		err = fmt.Errorf("%s; %w", strings.Join(recovered, "; "), err)
	}
	outcome.Notes = append(outcome.Notes, recovered...)
	return outcome, err
}

// New writes a skill from a template into a folder of the project or a pack.
func (a Author) New(template authoring.Template, to layers.Root) (authoring.Outcome, error) {
	return a.write(func() (authoring.Outcome, error) { return authoring.New(a.Snapshot, template, to, a.Getenv) })
}

// Move moves an entry's winner into a folder of the project or a pack.
func (a Author) Move(entry *layers.Entry, to layers.Root) (authoring.Outcome, error) {
	return a.write(func() (authoring.Outcome, error) { return authoring.Move(a.Snapshot, entry.Copy, to, a.Getenv) })
}

// Init writes a manifest that names the folders in use.
func (a Author) Init() (authoring.Outcome, error) {
	return a.write(func() (authoring.Outcome, error) { return authoring.Init(a.Snapshot, a.Getenv) })
}

// CreateLinked makes the file that a link leads to. If the place has no text, its file is read.
func (a Author) CreateLinked(at authoring.LinkAt) (authoring.Outcome, error) {
	if at.Text == "" {
		at.Text = textfile.TextOf(at.Path)
	}
	return a.write(func() (authoring.Outcome, error) { return authoring.CreateLinked(a.Snapshot, at, a.Getenv) })
}

// Delete moves the files of a planned deletion to the user's trash.
func (a Author) Delete(deletion authoring.Deletion) (authoring.Outcome, error) {
	trash, err := authoring.UsersTrash(a.Getenv)
	if err != nil {
		return authoring.Outcome{}, err
	}
	return a.write(func() (authoring.Outcome, error) { return trash.Delete(deletion, a.Now()) })
}

// Restore undoes the last deletion of a name, or the last of all if the name is empty.
func (a Author) Restore(name string) (authoring.Outcome, error) {
	trash, err := authoring.UsersTrash(a.Getenv)
	if err != nil {
		return authoring.Outcome{}, err
	}
	return a.write(func() (authoring.Outcome, error) { return trash.Restore(a.Snapshot, name) })
}

// PlanDomain works out how to write a skill's domain into its file, or into the manifest. It writes nothing.
func PlanDomain(s *layers.Snapshot, e *layers.Entry, d model.Domain, inManifest bool) (authoring.Declarations, error) {
	if err := authoring.CheckDomain(d); err != nil {
		return authoring.Declarations{}, RequestError{Cause: err}
	}
	change, err := authoring.PlanDeclarations(s, []authoring.Declaration{{Entry: e, Domain: d}}, inManifest)
	if err != nil {
		return change, err
	}
	return change, change.Placed[0].Refusal
}

// PlanDeletion says what deleting an entry's winner would do, also to the skills that call it.
func PlanDeletion(s *layers.Snapshot, entry *layers.Entry) (authoring.Deletion, error) {
	deletion, err := authoring.PlanDeletion(s, entry.Copy)
	if err == nil {
		deletion.Dangling = danglingAfterDelete(s, entry)
	}
	return deletion, err
}
