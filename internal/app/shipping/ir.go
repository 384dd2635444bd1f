package shipping

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
)

// IRFile is a Skill IR that was read, under the name that the user gave its file.
type IRFile struct {
	Name     string
	Document ir.Document
	// Slips are the places where the file is not strict JSON.
	Slips []frontmatter.JSONSlip
}

// OpenIR reads an IR, and fails unless its version is known. The slips are set even then.
func OpenIR(s *layers.Snapshot, name string, data []byte) (IRFile, error) {
	file, err := readIR(s, name, data)
	if err != nil {
		return IRFile{}, err
	}
	return file, ir.CheckVersion(nil, file.Document.Value)
}

func readIR(s *layers.Snapshot, name string, data []byte) (IRFile, error) {
	document, slips, err := ir.Read(data)
	if err != nil {
		return IRFile{}, fmt.Errorf("%s: %w", name, err)
	}
	return IRFile{Name: name, Document: document, Slips: slips}, ir.CheckVersion(s.Manifest(), nil)
}

// readKnowledge reads one of the IR's knowledge files from the IR's folder, or else from the current one.
func (f IRFile) readKnowledge(s *layers.Snapshot, path string) (data []byte, err error) {
	place := query.Place(s)
	for _, dir := range []string{filepath.Dir(place.Abs(f.Name)), place.Dir} {
		// As a skill in that folder, the IR can read only what a skill may.
		skill := model.Parse(model.Source{Path: filepath.Join(dir, "skill.json"), AtRoot: true}, f.Document.Bytes())
		data, err = skill.ReadResource(path)
		if err == nil {
			break
		}
	}
	return data, err
}

// ValidationReport is the checklist of an IR.
type ValidationReport struct {
	Valid  bool       `json:"valid"`
	Checks []ir.Check `json:"checks"`
}

// ValidateIR checks the bytes of an IR's file.
func ValidateIR(s *layers.Snapshot, name string, data []byte) (ValidationReport, error) {
	file, err := readIR(s, name, data)
	if err != nil {
		return ValidationReport{}, err
	}
	checks := ir.Checklist(file.Document, file.Slips, s.Manifest(), func(path string) bool {
		if place := query.Place(s); path == file.Document.Text("provenance", "validated_against_fixtures") {
			return paths.Exists(filepath.Join(filepath.Dir(place.Abs(name)), path)) || paths.Exists(place.Abs(path))
		}
		_, err := file.readKnowledge(s, path)
		return err == nil
	})
	failed := slices.ContainsFunc(checks, func(check ir.Check) bool { return !check.Passed })
	return ValidationReport{Valid: !failed, Checks: checks}, nil
}

// ImportIR writes an IR as a skill's folder inside dir, or inside the project folder if dir is empty.
func ImportIR(s *layers.Snapshot, file IRFile, dir string, getenv app.Getenv) (authoring.Outcome, error) {
	contents, notes, err := file.Document.AsFolder(func(path string) ([]byte, error) {
		return file.readKnowledge(s, path)
	})
	if err != nil {
		return authoring.Outcome{}, err
	}
	if dir == "" {
		project, err := authoring.ProjectFolder(s)
		if err != nil {
			return authoring.Outcome{}, err
		}
		dir = project.Path
	}
	place := query.Place(s)
	folder := filepath.Join(place.Abs(dir), file.Document.Name())
	recovered, err := export.Import(place.Abs(file.Name), folder, contents, getenv)
	path := filepath.Join(folder, "SKILL.md")
	outcome := authoring.Outcome{
		Name:    file.Document.Name(),
		Path:    path,
		Message: "created " + place.Short(path),
		Notes:   append(recovered, notes...),
	}
	return outcome, err
}
