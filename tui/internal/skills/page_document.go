package skills

import (
	"context"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// isDocument reports whether a row is that of an instruction file or a subagent, which claims no name in the layers.
func isDocument(entry *layers.Entry) bool { return entry != nil && !entry.Skill.FileKind().Listed }

func (r request) documentTextPage(ctx context.Context) (page, error) {
	switch r.form {
	case sentForm:
		return r.sentPage(ctx)
	case secondForm:
		return r.filePage(ctx)
	}
	return r.renderedDocumentPage(ctx)
}

// sentPage shows a document as the agent in view sends it, or says why that agent does not.
func (r request) sentPage(ctx context.Context) (page, error) {
	if r.view.Agent == nil {
		p, err := r.filePage(ctx)
		p.rows = append(content.Lines(themes.Muted, content.NoDocumentsInOwnView), p.rows...)
		return p, err
	}
	contents, err := r.entry.Skill.Contents()
	if err != nil {
		return page{}, err
	}
	delivery := r.view.DeliveryOf(r.entry.Skill, contents.Data)
	p := page{
		rows:  slices.Concat(r.graveFindings(), content.Delivery(delivery, contents.Text)),
		label: "as " + r.view.Name() + " sends it",
		exact: delivery.Text(),
		what:  "what " + r.view.Name() + " sends",
	}
	return p, nil
}

func (r request) filePage(context.Context) (page, error) {
	document := r.entry.Skill
	contents, err := document.Contents()
	rows := slices.Concat(r.graveFindings(), content.File(document.Path, contents.Text))
	return page{rows: rows, label: "the file as it is", exact: contents.Text, what: document.Name}, err
}

func (r request) renderedDocumentPage(ctx context.Context) (page, error) {
	contents, err := r.entry.Skill.Contents()
	start := pane.Place{Path: r.entry.Skill.Path, Line: contents.BodyLine}
	rows := r.markdown.Render(ctx, contents.Body, start, r.theme, r.width)
	return page{rows: rows, label: "a model gets the raw text"}, err
}

// readersPage says whether the agent in view sends a document, and beneath that whether each other agent does.
func (r request) readersPage(context.Context) (page, error) {
	var rows, others []widget.Row
	for _, agent := range agents.Profiles() {
		verdict := content.Verdict(r.agents.ViewOf(agent).SavedDeliveryOf(r.entry.Skill).Verdict)
		if agent == r.view.Agent {
			rows = append(verdict, widget.Row{}, content.Heading(draw.Title("Elsewhere")))
		} else {
			others = append(others, verdict...)
		}
	}
	return page{rows: append(rows, others...)}, nil
}

func (r request) documentDetailsPage(context.Context) (page, error) {
	const labelWidth = 13
	document := r.entry.Skill
	path := draw.Text(query.Place(r.snapshot).Short(document.Path))
	rows := []widget.Row{content.Labelled(content.Origin(r.snapshot, r.entry.Copy), labelWidth, path)}
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, content.Labelled(draw.Muted(label), labelWidth, draw.Text(words.OneLine(text))))
		}
	}
	add("kind", document.FileKind().Noun)
	add("plugin", document.Plugin)
	add("description", document.Description)
	add("tools", words.And(document.Tools))
	add("size", words.Count(document.Size, "byte"))
	if found := r.findings(document.Path); len(found) > 0 {
		rows = slices.Concat(rows, []widget.Row{{}, content.Heading(draw.Title("Findings"))}, content.Findings(found))
	}
	return page{rows: rows}, nil
}

func (r request) graveFindings() []widget.Row {
	isHint := func(d model.Diagnostic) bool { return d.Severity == model.Info }
	return content.Findings(slices.DeleteFunc(r.findings(r.entry.Skill.Path), isHint))
}

// findings returns what the Problems tab lists for a file.
func (r request) findings(path string) []model.Diagnostic {
	var found []model.Diagnostic
	for _, d := range r.problems {
		if d.Path == path {
			found = append(found, d)
		}
	}
	return found
}
