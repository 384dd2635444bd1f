package skills

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

const textTitle = "Text"

// textForm is one of the ways in which the Text page shows a file.
type textForm int

const (
	// sentForm is what the model gets when the user types the skill's name.
	sentForm textForm = iota
	// secondForm is what an agent sends when its model chooses the skill, and otherwise the body or the file alone.
	secondForm
	renderedForm
	formCount
)

// formNames returns what the forms of an entry are called in a view.
func formNames(entry *layers.Entry, view *app.View) []string {
	switch {
	case isDocument(entry):
		return []string{"sent", "file", "rendered"}
	case view.Agent != nil:
		return []string{"typed", "chosen", "rendered"}
	}
	return []string{"sent", "body", "rendered"}
}

func (r request) textPage(ctx context.Context) (page, error) {
	switch r.form {
	case sentForm:
		return r.exactPage(preview.SystemForm)
	case secondForm:
		return r.exactPage(preview.BodyForm)
	}
	return r.renderedPage(ctx)
}

func (r request) exactPage(form preview.Form) (page, error) {
	skill, err := r.entry.Skill.Load()
	if r.view.Agent != nil && err == nil && !skill.IsProtocol() {
		return r.agentPage(skill, survey.Call{ByModel: form == preview.BodyForm}), nil
	}
	text, _ := preview.Skill(skill, form, r.inputs) // The preview fails only if Load did.
	p := page{rows: content.Exact(text), label: "as skillbench sends it", exact: text.String(), what: formOf(skill, form)}
	return r.belowFindings(p, skill), err
}

func (r request) renderedPage(ctx context.Context) (page, error) {
	skill, err := r.entry.Skill.Load()
	contents, _ := skill.Contents() // It fails only if Load did.
	start := pane.Place{Path: skill.Path, Line: contents.BodyLine}
	rows := slices.Concat(
		content.Section(draw.Muted("a model gets the raw text"), content.Lines(themes.Muted, skill.Description)),
		[]widget.Row{{}},
		r.markdown.Render(ctx, contents.Body, start, r.theme, r.width),
	)
	return r.belowFindings(r.pageOf(skill, rows), skill), err
}

// pageOf returns a page of rows about a skill, on which the copy key takes the skill's exact text in the view.
func (r request) pageOf(skill *model.Skill, rows []widget.Row) page {
	if r.view.Agent != nil {
		loaded, _ := skill.Load() // A file that cannot be read has nothing to copy.
		sent := r.agentPage(loaded, survey.Call{})
		return page{rows: rows, exact: sent.exact, what: sent.what}
	}
	text, _ := preview.Skill(skill, preview.SystemForm, r.inputs) // A file that cannot be read has nothing to copy.
	return page{rows: rows, exact: text.String(), what: formOf(skill, preview.SystemForm)}
}

// maskings returns those findings about the copies of the entry that hold in the view.
func (r request) maskings() []model.Diagnostic {
	if own := r.own.Entry(r.entry.Skill.Name); own != nil {
		return r.view.Relevant(r.own.Maskings(own))
	}
	return nil
}

func formOf(skill *model.Skill, form preview.Form) string {
	return fmt.Sprintf("the %s form of %s", form, skill.Name)
}

// belowFindings puts the skill's errors and warnings at the top of a page.
func (r request) belowFindings(p page, skill *model.Skill) page {
	found := slices.Concat(lint.Skill(skill, r.snapshot.Manifest()), r.maskings())
	grave := slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Severity == model.Info })
	for i := range grave {
		if grave[i].Severity == model.Warning {
			grave[i].Remedy = "" // The text matters more here, and the Problems tab has the remedy.
		}
	}
	if len(grave) > 0 {
		p.rows = append(content.Findings(grave), content.Section(draw.Muted(p.label), p.rows)...)
	}
	return p
}

// agentPage shows the skill as the chosen agent sends it: typed by the user, or chosen by the model.
func (r request) agentPage(skill *model.Skill, call survey.Call) page {
	p := page{label: "as " + r.view.Name() + " sends it", what: "what " + r.view.Name() + " sends"}
	if verdict := r.view.Verdict(skill.Path); verdict.State != survey.Loads || len(verdict.Reasons) > 1 {
		p.rows = content.Verdict(verdict) // That a skill simply loads is no news.
	}
	occasion := "Sent when the user types its name"
	if call.ByModel {
		occasion = "Sent when the model chooses it"
	}
	if r.view.Withholds(skill.Path) {
		occasion = "Not sent. If it were loaded, this would be its text"
	} else if r.view.AsIfInstalled() {
		occasion += ", once it is installed"
	}
	p.rows = append(p.rows, content.Say(draw.Muted(occasion+":")))
	contents, _ := skill.Contents() // The skill is loaded, so nothing is read.
	_, invocation, err := r.view.Survey.Try(r.view.Agent, skill.Path, contents.Data, call)
	p.rows = append(p.rows, content.Invocation(invocation, err)...)
	if err == nil {
		p.exact = invocation.Longest()
	}
	return p
}

func (r request) resourcePage() (page, error) {
	skill := r.entry.Skill
	data, err := skill.ReadResource(r.resource)
	if err != nil {
		return page{}, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		notice := "This file is not text. It has " + words.Count(len(data), "byte") + "."
		return page{rows: content.Lines(themes.Muted, notice)}, nil
	}
	path := skill.Path
	if dir := skill.Dir(); dir != "" {
		path = filepath.Join(dir, r.resource)
	}
	return page{rows: content.File(path, string(data)), label: "resource", exact: string(data), what: r.resource}, nil
}
