package app

import (
	"fmt"
	"time"

	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/rename"
	"skillbench/layers"
)

// RenameReport is a rename that was planned, and unless it is a dry run also made.
type RenameReport struct {
	rename.Plan
	DryRun bool   `json:"dry_run"`
	Diff   string `json:"diff"`
}

// PlanRename says what a rename would change, and changes nothing.
func PlanRename(s *layers.Snapshot, request rename.Request) (RenameReport, error) {
	if err := (authoring.Template{Name: request.New}).Valid(); err != nil {
		return RenameReport{}, RequestError{Cause: err}
	}
	plan, err := rename.Make(s, request)
	if err != nil {
		return RenameReport{}, err
	}
	return RenameReport{Plan: *plan, DryRun: true, Diff: plan.Diff(query.Place(s).Short)}, nil
}

// ApplyRename makes a planned rename. It fails, and changes nothing, if one of its files was changed since.
func ApplyRename(report RenameReport, now time.Time, getenv Getenv) (RenameReport, error) {
	if err := rename.UsersHistory(getenv).Apply(&report.Plan, now); err != nil {
		return report, err
	}
	report.DryRun = false
	for i, line := range report.Left {
		report.Left[i].Path = report.After(line.Path)
	}
	return report, nil
}

// UndoRename takes back the last rename in the snapshot's repository or folders.
func UndoRename(s *layers.Snapshot, getenv Getenv) (authoring.Outcome, error) {
	history := rename.UsersHistory(getenv)
	dirs := []string{query.Root(s)}
	for _, root := range authoring.Folders(s, layers.Project) {
		dirs = append(dirs, root.Path)
	}
	if path := s.Options().Path; path != "" {
		dirs = append(dirs, query.Place(s).Abs(path))
	}
	undone, err := history.Undo(dirs)
	if err != nil {
		return authoring.Outcome{}, err
	}
	message := fmt.Sprintf("undid the rename: %s is %s again", undone.New, undone.Old)
	return authoring.Outcome{Name: undone.Old, Path: undone.Path, Message: message}, nil
}
