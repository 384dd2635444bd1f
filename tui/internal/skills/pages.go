package skills

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// kind is one of the viewer's views.
type kind int

const (
	systemView kind = iota
	bodyView
	renderedView
	layersView
	detailsView
	kindCount
)

var kindNames = [kindCount]string{"System", "Body", "Rendered", "Layers", "Details"}

// request is all that a job needs to build a page.
type request struct {
	snapshot *layers.Snapshot
	entry    *layers.Entry
	kind     kind
	resource string
	theme    themes.Theme
	width    int
	markdown *content.Renderer
	agents   pane.Agents
	inputs   map[string]string
}

// page is what the viewer shows. The copy key takes the text in exact, which the field what names.
type page struct {
	rows                     []widget.Row
	label, exact, what, hash string
}

func (r request) subject() string {
	if r.entry == nil {
		return ""
	}
	return fmt.Sprint(r.entry.Skill.Name, r.kind, r.resource)
}

func (r request) build(ctx context.Context) page {
	if r.entry == nil {
		return page{}
	}
	var p page
	var err error
	if r.resource != "" {
		p, err = r.resourcePage()
	} else {
		p, err = r.skillPage(ctx)
	}
	if err != nil {
		p.rows = append(p.rows, content.Failure(err)...)
	}
	p.hash = textfile.Hash([]byte(p.exact))
	return p
}

func (r request) skillPage(ctx context.Context) (page, error) {
	form := preview.SystemForm
	if r.kind == bodyView {
		form = preview.BodyForm
	}
	skill, err := r.entry.Skill.Load()
	text, _ := preview.Skill(skill, form, r.inputs) // The preview fails only if Load did.
	p := page{exact: text.String(), what: fmt.Sprintf("the %s form of %s", form, skill.Name)}
	switch r.kind {
	case layersView:
		p.rows = r.layerStack(ctx)
		return p, nil
	case detailsView:
		p.rows = r.details()
		return p, nil
	case renderedView:
		contents, _ := skill.Contents()
		start := pane.Place{Path: skill.Path, Line: contents.BodyLine}
		p.rows = slices.Concat(
			content.Section(draw.Muted("rendered; not what is sent"), content.Lines(themes.Muted, skill.Description)),
			[]widget.Row{{}},
			r.markdown.Render(ctx, contents.Body, start, r.theme, r.width),
		)
	default:
		if r.agents.Chosen != nil && err == nil {
			return r.agentPage(skill), nil
		}
		p.label = "skillbench's own form"
		p.rows = content.Exact(text)
	}
	found := slices.Concat(lint.Skill(skill, r.snapshot.Manifest()), r.snapshot.Maskings(r.entry))
	grave := slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Severity == model.Info })
	if len(grave) > 0 {
		p.rows = append(content.Findings(grave), content.Section(draw.Muted(p.label), p.rows)...)
	}
	return p, err
}

// agentPage shows the skill as the chosen agent sends it: typed by the user, or in the body view loaded by the model.
func (r request) agentPage(skill *model.Skill) page {
	p := page{label: "as " + r.agents.Chosen.Name + " sends it", what: "what " + r.agents.Chosen.Name + " sends"}
	survey := r.agents.Survey()
	if row, found := survey.RowOf(skill.Path); found {
		p.rows = content.Verdict(survey.Verdict(row, slices.Index(agents.Profiles(), r.agents.Chosen)))
	}
	contents, _ := skill.Contents() // The skill is loaded, so nothing is read.
	call := agents.Call{ByModel: r.kind == bodyView}
	_, invocation, err := r.agents.Chosen.Try(r.agents.Env, skill.Path, contents.Data, call)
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

func (r request) details() []widget.Row {
	const labelWidth = 12
	details := app.Describe(r.snapshot, r.entry)
	path := query.Place(r.snapshot).Short(details.Path)
	rows := []widget.Row{content.Labelled(draw.Label(details.Layer), labelWidth, draw.Text(path))}
	for _, fact := range details.Facts(time.Now()) {
		oneLine := strings.Join(strings.Fields(fact.Text), " ")
		rows = append(rows, content.Labelled(draw.Muted(fact.Label), labelWidth, draw.Text(oneLine)))
	}
	if len(details.Diagnostics) > 0 {
		rows = append(rows, widget.Row{}, content.Heading(draw.Title("Findings")))
		rows = append(rows, content.Findings(details.Diagnostics)...)
	}
	rows = append(rows, widget.Row{}, content.Heading(draw.Title(words.Count(len(details.Resources), "resource"))))
	for _, resource := range details.Resources {
		note := draw.Muted("  " + sizeOf(resource))
		if resource.Refused != "" {
			note = draw.In(themes.Warn, "  "+resource.Refused+", and is never read")
		}
		rows = append(rows, widget.Row{Line: draw.Line{draw.Text(resource.Path), note}, Hang: 2})
	}
	return rows
}

func sizeOf(resource model.Resource) string { return words.Count(int(resource.Size), "byte") }
