// Package shipping holds the use cases that make something of a skill for others: bakes, exports and the IR.
package shipping

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/bake"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// BakeRequest asks to write a composition as one Agent Skill, or to renew such a skill.
type BakeRequest struct {
	Names app.OptionNames
	// Subject is an expression or a sentence. Without a Name, it names the baked skill to renew.
	Subject           string
	Name, Description string
	// To names a layer's folder, and Out any folder of skills. Without either, a baked skill stays where
	// it is, and a new one goes to the project.
	To, Out string
	// View, if it is an agent's, chooses the project's folder that the agent reads.
	View *app.View
	// Force allows overwriting edits that were made by hand.
	Force, DryRun bool
	Getenv        app.Getenv
}

// BakeReport says what a bake wrote, and what an agent cannot do with it.
type BakeReport struct {
	Name string `json:"name"`
	// Path is that of SKILL.md.
	Path       string `json:"path"`
	Expression string `json:"expression"`
	// Status is created, renewed or unchanged.
	Status  string              `json:"status"`
	DryRun  bool                `json:"dry_run"`
	Message string              `json:"message"`
	Sources []baked.Fingerprint `json:"sources"`
	Files   []bake.FileChange   `json:"files"`
	// Text is that of SKILL.md.
	Text string `json:"text"`
	// Changes say in what the sources differ from those of the earlier bake.
	Changes []string `json:"changes"`
	Limits  []string `json:"limits"`
	// ReadBy names the agents that read the folder.
	ReadBy      []string           `json:"read_by"`
	Notes       []string           `json:"notes"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

// EditedError refuses a bake that would overwrite edits made by hand. A front adds how to force it.
type EditedError struct {
	Name  string
	Files []string
}

func (e EditedError) Error() string {
	const format = "%s was edited by hand since it was baked, in %s, so nothing was written"
	return fmt.Sprintf(format, e.Name, words.And(e.Files))
}

// bakeOrder is a request with its plan and its folder worked out.
type bakeOrder struct {
	bake.Recipe
	dir string
	// sources is the snapshot in which the copies to bake win.
	sources *layers.Snapshot
	// earlier is the record in dir. Its version is 0 if there is none.
	earlier baked.Record
}

// Bake writes or renews a baked skill.
func Bake(s *layers.Snapshot, request BakeRequest) (BakeReport, error) {
	prepare := orderOfComposition
	if request.Name == "" {
		prepare = orderOfRenewal
	}
	order, err := prepare(s, request)
	if err != nil {
		return BakeReport{}, err
	}
	order.Description = cmp.Or(strings.TrimSpace(request.Description), order.earlier.Description)
	if err := (authoring.Template{Name: order.Name, Description: order.Description}).Valid(); err != nil {
		return BakeReport{}, app.RequestError{Cause: err}
	}
	skill, err := bake.Make(cmp.Or(order.sources, s), order.Recipe)
	if err != nil {
		return BakeReport{}, err
	}
	writing, err := skill.Into(order.dir, order.earlier)
	if err != nil {
		return BakeReport{}, err
	}
	if edited := writing.Edited(); edited != nil && !request.Force {
		return BakeReport{}, EditedError{Name: order.Name, Files: edited}
	}
	if !request.DryRun && writing.IsNeeded() {
		if err := writing.Apply(request.Getenv); err != nil {
			return BakeReport{}, err
		}
	}
	report := order.report(s, skill, writing, request.DryRun)
	if paths.Exists(report.Path) {
		report.addReception(authoring.ReceptionOf(s, order.Name, report.Path, request.Getenv))
	} else {
		env := survey.Env{Place: query.Place(s), Getenv: request.Getenv}
		report.addReception(authoring.ExpectedReception(env, filepath.Dir(order.dir)))
	}
	return report, nil
}

func orderOfComposition(s *layers.Snapshot, request BakeRequest) (order bakeOrder, err error) {
	order.Name = request.Name
	if err := (authoring.Template{Name: order.Name}).Valid(); err != nil {
		return order, app.RequestError{Cause: err}
	}
	text := query.AsExpression(s, request.Subject)
	order.Plan, err = new(composing.Composer).Plan(s, text)
	if err == nil && order.Plan.IsSentence() {
		// A sentence is one use of the composition. What is baked and recorded is the expression that it means.
		text = order.Plan.Expression.String()
		order.Plan, err = sip.Compose(text, s)
	}
	if err != nil {
		return order, app.InText(text, err)
	}
	root, err := bakeFolder(s, request, order.Name)
	if err != nil {
		return order, err
	}
	order.dir = filepath.Join(root.Path, order.Name)
	if !paths.Exists(order.dir) {
		return order, authoring.Template{Name: order.Name}.Check(s, root)
	}
	if order.earlier, err = bake.RecordIn(order.dir); err != nil {
		const format = "%s exists, and is not a baked skill that can be replaced (%w); choose another name, " +
			"or delete it"
		return order, fmt.Errorf(format, query.Place(s).Short(order.dir), err)
	}
	if order.earlier.Expression != order.Plan.Expression.String() {
		order.earlier.Description = "" // It described another composition.
	}
	return order, nil
}

// bakeFolder returns the folder that holds the folder of the baked skill.
func bakeFolder(s *layers.Snapshot, request BakeRequest, name string) (layers.Root, error) {
	if request.Out != "" {
		return layers.Root{Path: query.Place(s).Abs(request.Out)}, nil
	}
	if request.To != "" {
		return authoring.FindFolder(s, request.To)
	}
	for _, entry := range s.Namesakes(name) {
		if skill := entry.Skill; skill.Writable() && skill.Folder() == name && skill.Beside(baked.RecordFile) {
			return layers.Root{Path: filepath.Dir(filepath.Dir(skill.Path))}, nil
		}
	}
	return UsualBakeFolder(s, request.View)
}

// UsualBakeFolder returns the folder for a new baked skill. A publisher's stays among the skills that are published.
func UsualBakeFolder(s *layers.Snapshot, view *app.View) (layers.Root, error) {
	if view == nil || view.Agent == nil || view.AsIfInstalled() {
		return authoring.ProjectFolder(s)
	}
	return authoring.ProjectFolderFor(s, view.Seen)
}

func orderOfRenewal(s *layers.Snapshot, request BakeRequest) (order bakeOrder, err error) {
	if order.dir, err = folderToRenew(s, request); err != nil {
		return order, err
	}
	order.Name = filepath.Base(order.dir)
	order.earlier, err = bake.RecordIn(order.dir)
	if errors.Is(err, bake.ErrNotBaked) {
		const format = "%s is not a baked skill, because %w; to bake a new skill, give an expression and %s"
		return order, fmt.Errorf(format, query.Place(s).Short(order.dir), err, request.Names.Of(app.NameBake))
	}
	if err != nil {
		const format = "%s cannot be renewed: %w; restore that file, or delete the skill and bake it again"
		return order, fmt.Errorf(format, order.Name, err)
	}
	if order.sources, err = order.earlier.Arrange(s); err == nil {
		order.Plan, err = order.earlier.Plan(order.sources)
	}
	if err != nil {
		const format = "%s cannot be renewed, and stays as it is: %w; correct that, " +
			"or bake another expression with %[4]s %[1]s (the expression was '%[3]s')"
		return order, fmt.Errorf(format, order.Name, err, order.earlier.Expression, request.Names.Of(app.NameBake))
	}
	return order, nil
}

func folderToRenew(s *layers.Snapshot, request BakeRequest) (string, error) {
	name := strings.TrimPrefix(request.Subject, "/")
	if strings.ContainsAny(name, " \t\n|+") {
		return "", ErrNeedsName
	}
	if request.To != "" || request.Out != "" {
		root, err := bakeFolder(s, request, name)
		return filepath.Join(root.Path, name), err
	}
	if dir := query.Place(s).Abs(request.Subject); paths.Exists(filepath.Join(dir, baked.RecordFile)) {
		return dir, nil
	}
	match, err := app.FindToChange(s, name, "bake")
	switch {
	case err != nil:
		return "", err
	case sip.IsExpression(request.Subject) && !baked.Is(match.Skill):
		return "", ErrNeedsName
	case !match.Skill.Writable() || !match.Skill.OwnsFolder():
		return "", fmt.Errorf("%s is not one of your baked skills; to bake a new skill, give an expression and %s",
			name, request.Names.Of(app.NameBake))
	}
	return match.Skill.Dir(), nil
}

func (o bakeOrder) report(s *layers.Snapshot, skill bake.Skill, writing *bake.Writing, dryRun bool) BakeReport {
	report := BakeReport{
		Name:        o.Name,
		Path:        filepath.Join(o.dir, skill.Files[0].Path),
		Expression:  o.Plan.Expression.String(),
		DryRun:      dryRun,
		Files:       writing.Files,
		Text:        string(skill.Files[0].Data),
		Limits:      skill.Limits,
		Diagnostics: app.AtLeast(model.Warning, o.Plan.Diagnostics),
	}
	for _, source := range skill.Sources {
		report.Sources = append(report.Sources, source.Fingerprint)
	}
	verb := func(done, wouldDo string) string {
		if dryRun {
			return wouldDo
		}
		return done
	}
	where := query.Place(s).Short(o.dir)
	switch {
	case o.earlier.Version == 0:
		report.Status = "created"
		report.Message = fmt.Sprintf("%s %s into %s, %s",
			verb("baked", "would bake"), report.Expression, where, words.Count(len(skill.Files), "file"))
	case writing.IsNeeded():
		report.Status = "renewed"
		report.Message = fmt.Sprintf("%s %s from %s", verb("renewed", "would renew"), where, report.Expression)
		report.Changes = o.earlier.Changes(skill.Sources)
		if o.earlier.Expression != report.Expression {
			report.Changes = slices.Insert(report.Changes, 0, "its expression was "+o.earlier.Expression)
		}
	default:
		report.Status = "unchanged"
		report.Message = where + " is up to date"
	}
	if edited := writing.Edited(); edited != nil {
		report.Notes = append(report.Notes, verb("overwrote", "would overwrite")+" the edits in "+words.And(edited))
	}
	return report
}

func (r *BakeReport) addReception(reception authoring.Reception) {
	r.ReadBy = reception.ReadBy
	r.Notes = append(r.Notes, reception.Remarks()...)
	note := "that folder is read by " + words.And(reception.ReadBy)
	switch {
	case reception.ReadBy == nil:
		note = "no agent reads that folder from here; most read .agents/skills, and Claude Code reads .claude/skills"
	case reception.NotReadBy != nil:
		note += ", and not by " + words.Or(reception.NotReadBy)
	}
	r.Notes = append(r.Notes, note)
}
