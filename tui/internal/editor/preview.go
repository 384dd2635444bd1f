package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/composing"
	"skillbench/internal/app/session"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tokens"
	"skillbench/internal/check/lint"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// mode is what the preview shows.
type mode int

const (
	exactMode mode = iota
	renderedMode
	compositionMode
)

var modeNames = []string{"Exact", "Rendered", "Composition"}

// livePreview is the right pane, and all else that is worked out from the buffer.
type livePreview struct {
	outcome
	mode     mode
	pager    widget.Pager
	markdown content.Renderer
	job      pane.Job
	// longestFinding decides how many rows the findings get. It is nil if there are none.
	longestFinding *model.Diagnostic
}

// outcome is what a job makes of the buffer.
type outcome struct {
	session.BufferReport
	rows []widget.Row
	// differences sums up how the text that is sent differs from the file.
	differences string
}

// previewRequest is all that the job needs.
type previewRequest struct {
	session    *session.Session
	file       session.Buffer
	doc        textfile.Document
	agent      *survey.Profile
	mode       mode
	expression string
	theme      themes.Theme
	width      int
	markdown   *content.Renderer
}

func (e *Editor) modes() []string {
	switch {
	case e.file.IsManifest:
		return []string{"Findings"}
	case e.file.Source == nil:
		return modeNames[:compositionMode]
	}
	return modeNames
}

func (e *Editor) nextPreview() {
	e.preview.mode = (e.preview.mode + 1) % mode(len(e.modes()))
	e.preview.pager.ScrollTo(0)
	e.refresh()
}

// refresh starts the job that checks the buffer and draws its preview.
func (e *Editor) refresh() {
	p := &e.preview
	_, area := e.areas()
	request := previewRequest{
		session:    e.host.Session(),
		file:       e.file,
		doc:        e.buffer.Document(),
		agent:      e.host.Chosen(),
		mode:       p.mode,
		expression: e.host.Expression(),
		theme:      e.host.Theme(),
		width:      area.Inner().W,
		markdown:   &p.markdown,
	}
	subject := fmt.Sprint(e.file.Path, p.mode)
	pane.LatestOn(e.host, &p.job, subject, request.answer, func(o outcome) {
		text, _ := e.areas()
		p.outcome = o
		p.longestFinding = longestOf(o.Findings)
		if now, _ := e.areas(); now != text {
			e.layout()
		}
		e.followCursor()
		e.tryRequests()
		e.tryWording()
	})
}

// followCursor points at the cursor's line in the preview, and scrolls that into view.
func (e *Editor) followCursor() {
	e.preview.pager.Set(pointAt(e.preview.rows, e.Place()))
	e.preview.pager.Reveal(e.Place())
}

func (r previewRequest) answer(ctx context.Context) outcome {
	r.file.Data = r.doc.Bytes()
	o := outcome{BufferReport: r.session.CheckBuffer(r.file, r.agent)}
	if o.Skill != nil {
		o.rows = r.skillRows(ctx, o.BufferReport)
	} else {
		o.rows = r.fileRows(ctx, o.BufferReport)
	}
	if sent := r.sentText(o.BufferReport); r.mode == exactMode && sent != nil {
		text, _ := textfile.Decode(r.file.Data)
		o.rows, o.differences = markDifferences(o.rows, sent, r.file.Path, text)
	}
	return o
}

// sentText returns all that the view sends when the file is used, or nil if it sends nothing.
func (r previewRequest) sentText(report session.BufferReport) (sent preview.Text) {
	if report.Skill != nil && r.agent == nil {
		sent, _ = preview.Skill(report.Skill, preview.SystemForm, nil) // The skill was parsed from memory.
	}
	for _, part := range report.Invocation.Parts {
		sent = append(sent, part.Text...)
	}
	for _, part := range slices.Concat(report.Delivery.Parts, report.Delivery.Started) {
		sent = append(sent, part.Text...)
	}
	return sent
}

// fileRows draws the preview of the manifest, of a document or of a resource.
func (r previewRequest) fileRows(ctx context.Context, report session.BufferReport) []widget.Row {
	switch {
	case r.file.IsManifest && len(report.Findings) == 0:
		return content.Lines(themes.Good, "The manifest has no problems. It takes effect when it is saved.")
	case r.file.IsManifest:
		return content.Findings(report.Findings)
	case r.mode == renderedMode:
		return r.markdown.Render(ctx, report.Body, pane.Place{Path: r.file.Path, Line: 1}, r.theme, r.width)
	case report.Document != nil && r.agent != nil:
		return content.Delivery(report.Delivery, report.Body)
	case report.Document != nil:
		note := content.Lines(themes.Muted, content.NoDocumentsInOwnView)
		return append(note, content.File(r.file.Path, report.Body)...)
	}
	return content.File(r.file.Path, report.Body)
}

func (r previewRequest) skillRows(ctx context.Context, report session.BufferReport) []widget.Row {
	skill := report.Skill
	switch {
	case r.mode == renderedMode:
		start := pane.Place{Path: skill.Path, Line: report.BodyLine}
		rows := content.Lines(themes.Muted, skill.Description+"\n")
		return append(rows, r.markdown.Render(ctx, report.Body, start, r.theme, r.width)...)
	case r.mode == compositionMode:
		return r.composition(report.Snapshot, skill)
	case r.agent != nil:
		return content.Invocation(report.Invocation, report.Refusal)
	}
	text, _ := preview.Skill(skill, preview.SystemForm, nil) // The skill was parsed from memory, so nothing is read.
	return content.Exact(text)
}

// composition draws the requests of the Compose tab's expression, or of the skill alone if that tab is empty.
func (r previewRequest) composition(snapshot *layers.Snapshot, skill *model.Skill) []widget.Row {
	text := r.expression
	if strings.TrimSpace(text) == "" {
		text = sip.Call{Name: skill.Name}.String()
	}
	rows := []widget.Row{content.Say(draw.Title(text))}
	composition, err := new(composing.Composer).Compose(snapshot, text, preview.Options{})
	if err != nil {
		return append(rows, content.Failure(err)...)
	}
	for _, d := range composition.Plan.Decisions {
		if d.Kind == sip.Owns {
			reason := draw.Muted(fmt.Sprintf(" (stage %d, rule %d)", d.Stage, d.Rule))
			rows = append(rows, content.Labelled(draw.Label(d.Domain), 9, draw.Text(composing.Outcome(d)), reason))
		}
	}
	for i, request := range composition.Requests {
		rows = append(rows, widget.Row{}, content.Say(draw.Title(composing.StageTitle(i+1))))
		rows = append(rows, content.Request(composing.Blocks(snapshot, request))...)
	}
	return rows
}

// counts sets the buffer's sizes against their limits.
func (p *livePreview) counts() draw.Line {
	var line draw.Line
	add := func(label string, n, limit int, over themes.Role) {
		value := draw.Text(fmt.Sprint(n))
		if limit > 0 && n > limit {
			label = "! " + label
			value = draw.In(over, fmt.Sprint(n)).With(draw.Bold)
		}
		line = append(line, draw.Muted(" "+label+" "), value)
		if limit > 0 {
			line = append(line, draw.Muted(fmt.Sprintf("/%d ", limit)))
		}
	}
	lines, estimate := strings.Count(p.Body, "\n")+1, tokens.Estimate(len(p.Body))
	if p.Skill == nil {
		add("lines", lines, 0, 0)
		add("~tokens", estimate, 0, 0)
	} else {
		add("description", utf8.RuneCountInString(p.Skill.Description), model.MaxDescriptionLength, themes.Bad)
		add("body: lines", lines, lint.AdvisedLines, themes.Warn)
		add("~tokens", estimate, lint.AdvisedTokens, themes.Warn)
	}
	return line
}
