package skills

import (
	"context"
	"fmt"

	"skillbench/internal/app"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// pageKind is one of the pages beside a skill.
type pageKind struct {
	name string
	// build runs in a job, so it may read files and take its time. Its context ends when the page is no longer
	// wanted. Its error is shown below its rows. Rows from linkToLine and linkToSkill can be followed.
	build func(request, context.Context) (page, error)
	// ofDocument, if set, builds the page of an instruction file or a subagent instead.
	ofDocument func(request, context.Context) (page, error)
	// opener, if set, is an action that turns to the page.
	opener *action.Action
	// slow pages say that they are loading, where the others leave the last page in view meanwhile.
	slow bool
}

// pages is the table of pages, in the order of their tabs. A new page is a file and a line here.
var pages = []pageKind{
	{name: textTitle, build: request.textPage, ofDocument: request.documentTextPage},
	{name: "Copies", build: request.layersPage, ofDocument: request.readersPage, opener: action.ShowLayers},
	{name: "Calls", build: request.refsPage, opener: action.ShowRefs, slow: true},
	{name: changesTitle, build: request.changesPage, opener: action.ShowChanges},
	{name: "Cost", build: request.costPage, opener: action.ShowCost, slow: true},
	{name: "Orders", build: request.ordersPage},
	{name: "Rivals", build: request.nearPage, ofDocument: request.onlyForSkillsPage, opener: action.ShowNear},
	{name: "Usage", build: request.usagePage, ofDocument: request.onlyForSkillsPage, opener: action.ShowUsage},
	{name: "Details", build: request.detailsPage, ofDocument: request.documentDetailsPage},
}

// request is all that a job needs to build a page.
type request struct {
	// snapshot has the winners of the view, and own those of skillbench's layers.
	snapshot, own *layers.Snapshot
	view          *app.View
	// entry is set for every page of the table. For a group's heading, section is set instead.
	entry    *layers.Entry
	section  *section
	kind     pageKind
	form     textForm
	resource string
	theme    themes.Theme
	width    int
	markdown *content.Renderer
	costs    *costMemo
	rivals   *rivalMemo
	usage    usageRead
	agents   pane.Agents
	inputs   map[string]string
	history  *history
	// problems are the findings of the Problems tab.
	problems []model.Diagnostic
}

// page is what the viewer shows. The copy key takes the text in exact, which the field what names.
type page struct {
	rows                     []widget.Row
	label, exact, what, hash string
}

// The tags of the rows that can be followed.
const (
	lineLink = iota + 1
	skillLink
	// nearLink is a skillLink on the Rivals page.
	nearLink
	// requestLink is a past request. The line of its place is the request's position in the list.
	requestLink
)

// linkToLine makes a row open the editor at a place, on enter or a click.
func linkToLine(row widget.Row, at pane.Place) widget.Row {
	row.From, row.Tag = at, lineLink
	return row.AsLink()
}

// linkToSkill makes a row move the list's cursor to a skill, on enter or a click.
func linkToSkill(row widget.Row, skill *model.Skill) widget.Row {
	row.From, row.Tag = pane.Place{Path: skill.Path, Line: 1}, skillLink
	return row.AsLink()
}

func (r request) onlyForSkillsPage(context.Context) (page, error) {
	text := "This page is for skills, and not for " + r.entry.Skill.FileKind().Noun + "s."
	return page{rows: content.Lines(themes.Muted, text)}, nil
}

func (r request) subject() string {
	switch {
	case isDocument(r.entry):
		return fmt.Sprint(r.entry.Skill.Path, "\n", r.kind.name, r.form)
	case r.entry != nil:
		return fmt.Sprint(r.entry.Skill.Name, "\n", r.kind.name, r.form, "\n", r.resource)
	case r.section != nil:
		return fmt.Sprint(r.section.group)
	}
	return ""
}

func (r request) build(ctx context.Context) page {
	var p page
	var err error
	switch {
	case r.resource != "":
		p, err = r.resourcePage()
	case isDocument(r.entry) && r.kind.ofDocument != nil:
		p, err = r.kind.ofDocument(r, ctx)
	case r.entry != nil:
		p, err = r.kind.build(r, ctx)
	case r.section != nil:
		p = r.groupPage()
	}
	if err != nil {
		p.rows = append(p.rows, content.Failure(err)...)
	}
	p.hash = textfile.Hash([]byte(p.exact))
	return p
}
