package editor

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents"
	"skillbench/internal/app"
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
	tokens   int
	job      pane.Job
	counting pane.Job
}

// outcome is what a job makes of the buffer.
type outcome struct {
	rows  []widget.Row
	found []model.Diagnostic
	skill *model.Skill
	body  string
	// repaired is the buffer with its fixes, if it has any.
	repaired []byte
	// masked says which copy wins instead, if one does.
	masked string
}

// question is all that the job needs.
type question struct {
	file       File
	doc        textfile.Document
	saved      *layers.Snapshot
	mode       mode
	expression string
	theme      themes.Theme
	width      int
	markdown   *content.Renderer
	agents     pane.Agents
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

func (e *Editor) refresh() {
	p := &e.preview
	_, area := e.areas()
	q := question{e.file, e.buffer.Document(), e.host.Saved(), p.mode, e.host.Expression(), e.host.Theme(), area.Inner().W, &p.markdown, pane.Agents{}}
	if e.host.Chosen() != nil {
		q.agents = e.host.Agents()
	}
	subject := fmt.Sprint(e.file.Path, p.mode)
	pane.LatestOn(e.host, &p.job, subject, q.answer, func(o outcome) {
		p.outcome = o
		p.pager.Set(o.rows)
		e.followCursor()
		pane.Latest(e.host, &p.counting, func() int { return tokens.Count(o.body) }, func(n int) { p.tokens = n })
	})
}

func (e *Editor) followCursor() {
	e.preview.pager.Reveal(pane.Place{Path: e.file.Path, Line: e.buffer.Cursor().Line + 1})
}

func (q question) answer(ctx context.Context) outcome {
	data := q.doc.Bytes()
	if q.file.Source != nil {
		return q.ofSkill(ctx, model.Parse(*q.file.Source, data))
	}
	text, _ := textfile.Decode(data)
	o := outcome{body: text}
	switch {
	case q.file.IsManifest:
		o.found = layers.CheckManifest(q.file.Path, data, q.saved.Options().Home)
		o.rows = content.Findings(o.found)
		if len(o.found) == 0 {
			o.rows = content.Lines(themes.Good, "The manifest is sound. It takes effect when it is saved.")
		}
	case q.mode == renderedMode:
		o.rows = q.markdown.Render(ctx, text, pane.Place{Path: q.file.Path, Line: 1}, q.theme, q.width)
	default:
		o.rows = content.File(q.file.Path, text)
	}
	return o
}

func (q question) ofSkill(ctx context.Context, skill *model.Skill) outcome {
	contents, _ := skill.Contents() // it was parsed from memory
	snapshot := q.saved.With(skill)
	o := outcome{skill: skill, body: contents.Body, found: lint.Skill(skill, snapshot.Manifest())}
	if repair, ok := lint.Fix(skill, snapshot.Manifest()); ok && string(repair.After) != string(repair.Before) {
		o.repaired = repair.After
	}
	if entry := snapshot.Entry(skill.Name); entry != nil && entry.Skill.Path != skill.Path {
		o.masked = fmt.Sprintf("This copy does not win: the %s copy masks it.", entry.Layer)
	}
	if agent := q.agents.Chosen; agent != nil {
		seen, invocation, err := agent.Try(q.agents.Env, skill.Path, contents.Data, agents.Call{})
		o.found = append(o.found, agent.Findings(seen, skill.Path)...)
		model.SortDiagnostics(o.found)
		if q.mode == exactMode {
			o.rows = content.Invocation(invocation, err)
			return o
		}
	}
	switch q.mode {
	case renderedMode:
		o.rows = append(content.Lines(themes.Muted, skill.Description+"\n"), q.markdown.Render(ctx, contents.Body, pane.Place{Path: skill.Path, Line: contents.BodyLine}, q.theme, q.width)...)
	case compositionMode:
		o.rows = q.composition(snapshot, skill)
	default:
		text, _ := preview.Skill(skill, preview.SystemForm, nil)
		o.rows = content.Exact(text)
	}
	return o
}

func (q question) composition(snapshot *layers.Snapshot, skill *model.Skill) []widget.Row {
	text := q.expression
	if strings.TrimSpace(text) == "" {
		text = sip.Call{Name: skill.Name}.String()
	}
	rows := []widget.Row{content.Say(draw.Title(text))}
	composition, err := new(app.Composer).Compose(snapshot, text, preview.Options{})
	if err != nil {
		return append(rows, content.Failure(err)...)
	}
	for _, d := range composition.Plan.Decisions {
		if d.Kind == sip.Owns {
			rows = append(rows, content.Labelled(draw.Label(d.Domain), 9, draw.Text(app.Outcome(d)), draw.Muted(fmt.Sprintf(" (stage %d, rule %d)", d.Stage, d.Rule))))
		}
	}
	for i, request := range composition.Requests {
		rows = append(append(rows, widget.Row{}, content.Say(draw.Title(app.StageTitle(i+1)))), content.Request(app.Blocks(snapshot, request))...)
	}
	return rows
}

// counts sets the buffer's sizes against their limits.
func (p *livePreview) counts() draw.Line {
	var line draw.Line
	add := func(label string, n, limit int, over themes.Role) {
		value := draw.Text(fmt.Sprint(n))
		if limit > 0 && n > limit {
			label, value = "! "+label, draw.In(over, fmt.Sprint(n)).With(draw.Bold)
		}
		line = append(line, draw.Muted(" "+label+" "), value)
		if limit > 0 {
			line = append(line, draw.Muted(fmt.Sprintf("/%d ", limit)))
		}
	}
	lines := strings.Count(p.body, "\n") + 1
	if p.skill == nil {
		add("lines", lines, 0, 0)
		add("tokens", p.tokens, 0, 0)
	} else {
		add("description", utf8.RuneCountInString(p.skill.Description), model.MaxDescriptionLength, themes.Bad)
		add("lines", lines, lint.AdvisedLines, themes.Warn)
		add("tokens", p.tokens, lint.AdvisedTokens, themes.Warn)
	}
	return append(line, draw.Muted(" ("+tokens.Tokenizer+")"))
}
