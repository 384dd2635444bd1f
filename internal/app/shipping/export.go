package shipping

import (
	"errors"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/query"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// The faults of an export's name. A front adds how the name is given there.
var (
	ErrNeedsName = errors.New("a composition needs a name of its own")
	ErrNameStyle = errors.New("the name is not lower-case words joined by hyphens")
)

// ExportRequest asks for a skill or a composition in the form of another platform.
type ExportRequest struct {
	// Subject is the name of a skill, or an expression.
	Subject string
	Target  string
	// Name and Description replace those of the skill.
	Name, Description string
	Options           export.Options
	// Destination's folder may be relative. If it is empty, nothing is written.
	Destination export.Destination
}

// ExportReport names the files of an export, and what the target cannot express.
type ExportReport struct {
	Name   string         `json:"name"`
	Target string         `json:"target"`
	DryRun bool           `json:"dry_run"`
	Files  []ExportedFile `json:"files"`
	Lost   []Loss         `json:"lost"`
	// Filled says what the target needs and the skill does not give, so that the export has a placeholder for it.
	Filled []string `json:"filled"`
	// Removed and Kept are the files in the export's folders that it does not make.
	Removed []string `json:"removed"`
	Kept    []string `json:"kept"`

	// Match and Diagnostics are about the subject, and are set even if the export then fails.
	Match       app.Match          `json:"-"`
	Diagnostics []model.Diagnostic `json:"-"`
	// Result holds the files, for a front that shows them before it writes them.
	Result export.Result `json:"-"`
	Notes  []string      `json:"-"`
}

// ExportedFile is one file of an export.
type ExportedFile struct {
	Path string `json:"path"`
	Size int    `json:"size"`
	// AsAsked is the path below the destination as the request spelled it.
	AsAsked string `json:"-"`
}

// Loss is something that an export does not carry over.
type Loss struct {
	Message string `json:"message"`
}

// Export converts the subject, and writes it to the destination.
func Export(s *layers.Snapshot, request ExportRequest) (ExportReport, error) {
	report := ExportReport{Target: request.Target, DryRun: request.Destination.DryRun}
	target := slices.Index(export.IDs(), request.Target)
	if target < 0 {
		return report, app.BadRequest("there is no target %q; use %s", request.Target, words.Or(export.IDs()))
	}
	if request.Name != "" && request.Name != ir.Kebab(request.Name) {
		return report, ErrNameStyle
	}
	source, err := report.readSubject(s, request)
	if err != nil {
		return report, err
	}
	result, err := export.Targets()[target].Export(source, request.Options)
	if err != nil {
		return report, err
	}
	destination := request.Destination
	destination.Dir = query.Place(s).Abs(destination.Dir)
	var written export.Written
	if request.Destination.Dir != "" {
		written, err = result.Write(destination)
		if err != nil {
			return report, err
		}
	}
	report.Result, report.Filled = result, result.Filled
	report.Name = ir.Kebab(source.IR.Name())
	report.Notes = written.Notes(request.Destination.Dir, destination.DryRun)
	report.addFiles(destination.Dir, request.Destination.Dir, result, written)
	return report, nil
}

// readSubject returns the source of an export, and notes what is wrong with it.
func (r *ExportReport) readSubject(s *layers.Snapshot, request ExportRequest) (export.Source, error) {
	subject := request.Subject
	stages, err := sip.Parse(subject)
	if err == nil && len(stages) == 1 && len(stages[0]) == 1 && stages[0][0].Args == "" {
		subject = stages[0][0].Name // One skill is no composition.
	}
	if !sip.IsExpression(subject) {
		r.Match, err = app.Find(s, subject)
		if err != nil {
			return export.Source{}, err
		}
		r.Diagnostics = app.AtLeast(model.Error, r.Match.Skill.Diagnostics)
		r.noteDangling(s, r.Match.Skill)
		return export.OfSkill(s, r.Match.Skill, request.Name, request.Description)
	}
	plan, err := sip.Compose(subject, s)
	if err != nil {
		return export.Source{}, app.InText(subject, err)
	}
	r.Diagnostics = app.AtLeast(model.Warning, plan.Diagnostics)
	if request.Name == "" {
		return export.Source{}, ErrNeedsName
	}
	r.noteDangling(s, composing.MembersOf(plan)...)
	return export.OfComposition(s, plan, request.Name, request.Description)
}

func (r *ExportReport) noteDangling(s *layers.Snapshot, exported ...*model.Skill) {
	for _, line := range app.DanglingInExport(s, exported) {
		r.Lost = append(r.Lost, Loss{Message: line})
	}
}

func (r *ExportReport) addFiles(dir, dirAsAsked string, result export.Result, written export.Written) {
	for _, file := range result.Files {
		r.Files = append(r.Files, ExportedFile{
			Path:    filepath.Join(dir, file.Path),
			Size:    len(file.Data),
			AsAsked: filepath.Join(dirAsAsked, file.Path),
		})
	}
	for _, lost := range result.Lost {
		r.Lost = append(r.Lost, Loss{Message: lost})
	}
	for _, file := range written.Removed {
		r.Removed = append(r.Removed, filepath.Join(dir, file))
	}
	for _, file := range written.Kept {
		r.Kept = append(r.Kept, filepath.Join(dir, file))
	}
}
