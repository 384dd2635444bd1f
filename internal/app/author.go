package app

import (
	"time"

	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// Getenv looks up a variable of the environment, which says where the user's state is kept.
type Getenv = func(name string) string

// NewSkill writes a skill from a template into the project or a pack.
func NewSkill(s *layers.Snapshot, template authoring.Template, to string, getenv Getenv) (authoring.Outcome, error) {
	if err := template.Valid(); err != nil {
		return authoring.Outcome{}, RequestError{Cause: err}
	}
	root, err := authoring.FindFolder(s, to)
	if err != nil {
		return authoring.Outcome{}, err
	}
	return authoring.New(s, template, root, getenv)
}

// Move moves an entry's winner into the project or a pack.
func Move(s *layers.Snapshot, entry *layers.Entry, to string, getenv Getenv) (authoring.Outcome, error) {
	root, err := authoring.FindFolder(s, to)
	if err != nil {
		return authoring.Outcome{}, err
	}
	return authoring.Move(s, entry.Copy, root, getenv)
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

// DeleteRequest asks to move an entry's winner to the trash.
type DeleteRequest struct {
	Entry *layers.Entry
	// Confirm, if set, is shown the plan first, and stops it by returning an error.
	Confirm func(authoring.Deletion) error
	Now     func() time.Time
	Getenv  Getenv
}

// PlanDeletion says what deleting an entry's winner would do, also to the skills that call it.
func PlanDeletion(s *layers.Snapshot, entry *layers.Entry) (authoring.Deletion, error) {
	deletion, err := authoring.PlanDeletion(s, entry.Copy)
	if err == nil {
		deletion.Dangling = danglingAfterDelete(s, entry)
	}
	return deletion, err
}

// Delete moves a skill to the user's trash.
func Delete(s *layers.Snapshot, request DeleteRequest) (authoring.Outcome, error) {
	trash, err := authoring.UsersTrash(request.Getenv)
	if err != nil {
		return authoring.Outcome{}, err
	}
	deletion, err := PlanDeletion(s, request.Entry)
	if err == nil && request.Confirm != nil {
		err = request.Confirm(deletion)
	}
	if err != nil {
		return authoring.Outcome{}, err
	}
	return trash.Delete(deletion, request.Now())
}

// Restore undoes the last deletion of a name, or the last of all if the name is empty.
func Restore(s *layers.Snapshot, name string, getenv Getenv) (authoring.Outcome, error) {
	trash, err := authoring.UsersTrash(getenv)
	if err != nil {
		return authoring.Outcome{}, err
	}
	return trash.Restore(s, name)
}
