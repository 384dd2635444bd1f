// Package editor edits a skill, a resource or the manifest beside a live
// preview of the unsaved text.
package editor

import (
	"cmp"
	"path/filepath"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/session"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/drafts"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/buffer"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the editor needs of the root model.
type Host interface {
	pane.Host
	Session() *session.Session
	Getenv(name string) string
	// Chosen is the agent whose view is shown, or nil for skillbench's own.
	Chosen() *survey.Profile
	Copy(what, text string)
	// Refresh reads a path again that was just written, and puts news on the status line.
	Refresh(path, news string)
	// Expression is what the Compose tab holds.
	Expression() string
	// StepBack returns to the last link of the desk's Trail. Without one, it leaves the editor.
	StepBack()
	Desk() *Desk
	// Edit brings a file to the front, and opens it if need be.
	Edit(at pane.Place)
	CloseFile(file *Editor)
	// HoldKeys makes keys wait until release is called.
	HoldKeys() (release func())
	// Reload reads every file again, and then calls then.
	Reload(then func())
	// NameSaved is told that a skill's file was saved with another name than it had.
	NameSaved(path, oldName string)
	FollowLink(at authoring.LinkAt, arrived func(*Editor))
}

// Editor is a pane with one open file.
type Editor struct {
	host Host
	// file is the file as it was opened.
	file   session.Buffer
	buffer *buffer.Buffer
	area   area
	room   draw.Size
	split  widget.Split

	disk       disk
	preview    livePreview
	requests   testRequests
	wording    wording
	completion completion
	completing pane.Job
	// moves are the moves of sections that have changed this buffer.
	moves   []*move
	find    widget.Input
	finding bool
	// selecting is set while the mouse drags a selection.
	selecting bool
}

// New opens a file with the cursor on a line, counted from 1.
func New(host Host, store drafts.Store, file session.Buffer, line int) *Editor {
	e := &Editor{
		host:   host,
		file:   file,
		buffer: buffer.New(file.Data),
		disk:   disk{store: store, base: file.Data},
	}
	e.area = area{buffer: e.buffer, goal: -1, states: []content.Syntax{{}}}
	switch strings.ToLower(filepath.Ext(file.Path)) {
	case ".yaml", ".yml", ".json":
		e.area.states[0] = content.DataSyntax()
	}
	e.GoTo(line)
	return e
}

// Path returns the path of the open file.
func (e *Editor) Path() string { return e.file.Path }

// Text returns the buffer in UTF-8 with LF line ends.
func (e *Editor) Text() string {
	text, _ := textfile.Decode(e.buffer.Document().Bytes())
	return text
}

// GoTo puts the cursor on a line, with a few lines above it in view. Near the start, all lines above it are in view.
func (e *Editor) GoTo(line int) {
	e.buffer.Move(buffer.Pos{Line: line - 1}, false)
	const nearStart, context = 12, 4
	e.area.top = rowPos{}
	if at := e.buffer.Cursor().Line; at > nearStart {
		e.area.top.line = at - context
	}
}

// UnsavedSkill returns the skill or the document in the buffer, or nil if the buffer is saved or holds neither.
func (e *Editor) UnsavedSkill() *model.Skill {
	if !e.Unsaved() {
		return nil
	}
	return cmp.Or(e.preview.Skill, e.preview.Document)
}

// Sync implements pane.Pane.
func (e *Editor) Sync(room draw.Size) {
	e.room = room
	e.layout()
	e.checkDisk()
	e.refresh()
	e.prepareRequests()
	e.prepareWording()
}

func (e *Editor) areas() (text, preview draw.Rect) {
	return e.split.Layout(draw.Rect{W: e.room.W, H: e.requestsArea().Y}, e.room.W*55/100)
}

func (e *Editor) layout() {
	text, preview := e.areas()
	if text.W > 0 {
		e.area.size = text.Inner().Size()
	}
	e.preview.pager.Resize(preview.Inner().Size())
	e.area.reveal()
}

// act runs something that may move the cursor or change the text, and then catches up with it.
func (e *Editor) act(do func()) {
	version := e.buffer.Version()
	do()
	e.layout() // The test requests come and go with the cursor.
	e.completion = completion{}
	if e.buffer.Version() != version {
		e.area.goal = -1
		e.refresh()
		e.keepDraft()
	} else {
		e.followCursor()
		e.tryWording()
	}
}

// Handler implements pane.Pane.
func (e *Editor) Handler(a *action.Action) pane.Handler {
	if handler := e.findHandler(a); handler.Applies() || e.finding {
		return handler
	}
	if handler := e.completionHandler(a); handler.Applies() {
		return handler
	}
	edit := func(do func()) pane.Handler { return pane.Do(func() { e.act(do) }) }
	from, to := e.buffer.Selection()
	switch a {
	case action.Save:
		return pane.Do(func() { e.save(func() {}) })
	case action.LeaveEditor:
		return pane.Do(e.host.StepBack)
	case action.Outline:
		return pane.Do(e.openOutline)
	case action.MoveSection:
		return pane.Do(func() { e.moveSection(e.buffer.Cursor().Line + 1) })
	case action.SwitchFile:
		return pane.Do(e.openFiles)
	case action.Undo:
		return pane.Do(e.undo)
	case action.Redo:
		return pane.Do(e.redo)
	case action.SelectAll:
		return edit(e.selectAll)
	case action.CopySelection:
		return pane.When(from != to, e.copy)
	case action.Cut:
		return pane.Unless(from == to, "nothing is selected", e.cut)
	case action.Paste:
		const empty = "nothing was copied here; paste other text with the terminal's own key"
		copied := e.host.Desk().clipboard
		return pane.Unless(copied == "", empty, func() { e.insert(copied) })
	case action.NextProblem:
		return pane.Unless(len(e.preview.Findings) == 0, "there are no findings", func() { e.act(e.nextFinding) })
	case action.OpenLink:
		return pane.Do(e.followLink)
	case action.FixBuffer:
		const nothing = "this text has no finding that can be fixed automatically"
		if e.preview.job.Busy() {
			return pane.Handler{Blocked: "the text is still being checked; press the key again"}
		}
		return pane.Unless(e.preview.Repaired == nil, nothing, func() { e.replace(e.preview.Repaired) })
	case action.NextPreview:
		return pane.When(!e.file.IsManifest, e.nextPreview)
	case action.PreviewUp, action.PreviewDown:
		return pane.Do(func() {
			if step := pane.Step(a == action.PreviewDown); !e.scrollRequests(step) {
				e.preview.pager.Scroll(step * e.area.size.H / 2)
			}
		})
	case action.ZoomEditor:
		return e.split.Handler(action.Zoom, e.layout)
	}
	return pane.Handler{}
}

func (e *Editor) sayUnless(done bool, text string) {
	if !done {
		e.host.Say(text)
	}
}

func (e *Editor) insert(text string) {
	e.act(func() { e.buffer.Insert(text) })
}

// replace puts other text in place of the whole buffer, as one edit.
func (e *Editor) replace(data []byte) {
	e.act(func() { e.buffer.Replace(data) })
}

func (e *Editor) selectAll() {
	e.buffer.Move(buffer.Pos{}, false)
	e.buffer.Move(e.buffer.End(), true)
}

func (e *Editor) cut() {
	e.copy()
	e.insert("")
}

func (e *Editor) copy() {
	selected := e.buffer.Selected()
	e.host.Desk().clipboard = selected
	e.host.Copy("the selection", textfile.Repair(selected))
}

func (e *Editor) nextFinding() {
	next := e.preview.Findings[0]
	for _, d := range e.preview.Findings {
		if d.Line > e.buffer.Cursor().Line+1 {
			next = d
			break
		}
	}
	e.buffer.Move(buffer.Pos{Line: next.Line - 1}, false)
	for range next.Column - 1 {
		if to := e.buffer.Right(e.buffer.Cursor()); to.Line == next.Line-1 {
			e.buffer.Move(to, false)
		}
	}
}

func (e *Editor) findHandler(a *action.Action) pane.Handler {
	searchFrom := func(backwards bool) func() {
		return func() {
			from, to := e.buffer.Selection()
			if !backwards {
				from = to
			}
			e.search(from, backwards)
		}
	}
	switch a {
	case action.Find:
		return pane.Do(func() {
			e.find.Set("")
			e.finding = true
		})
	case action.Accept, action.Cancel:
		return pane.When(e.finding, func() { e.finding = false })
	case action.FindNext, action.FindPrevious:
		noSearch := "there is no search to go on with; press " + action.Find.Key(true) + " to start one"
		return pane.Unless(e.find.Value() == "", noSearch, searchFrom(a == action.FindPrevious))
	case action.Down, action.Up:
		return pane.When(e.finding, searchFrom(a == action.Up))
	}
	return pane.Handler{}
}

func (e *Editor) search(from buffer.Pos, backwards bool) {
	if pattern := widget.SmartCase(e.find.Value()); pattern != nil {
		e.act(func() { e.sayUnless(e.buffer.Find(pattern, from, backwards), "no match") })
	}
}

// Mouse implements pane.Pane.
func (e *Editor) Mouse(m pane.Mouse) {
	text, preview := e.areas()
	dragging := e.split.Mouse(m, text, preview)
	e.split.Right = false // The keys stay with the text.
	inner := text.Inner()
	switch {
	case dragging:
		e.layout()
	case m.Gesture == pane.Click && text.Contains(m.Point), m.Gesture == pane.Drag && e.selecting:
		e.selecting = true
		e.finding = false
		e.area.goal = -1
		row := e.area.step(e.area.top, m.Y-inner.Y)
		to := e.area.posAt(row, m.X-inner.X-e.area.gutter())
		e.act(func() { e.buffer.Move(to, m.Gesture == pane.Drag) })
	case m.Gesture == pane.Release:
		e.selecting = false
	case e.requestsArea().Contains(m.Point):
		e.scrollRequests(m.Scroll())
	case preview.Contains(m.Point):
		e.preview.pager.Scroll(m.Scroll())
	default:
		e.area.top = e.area.step(e.area.top, m.Scroll())
	}
}
