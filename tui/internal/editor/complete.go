package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/app/assist"
	"skillbench/internal/app/complete"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/buffer"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// completion is the keys, values, paths, headings or names on offer for the word at the cursor.
type completion struct {
	words []string
	typed string
	list  widget.List
}

// suggest offers keys once a letter is typed, and values at once. With asked it offers all keys.
func (e *Editor) suggest(asked bool) {
	at := e.buffer.Cursor()
	line := e.buffer.Line(at.Line)
	if !e.area.stateAt(at.Line).InYAML() {
		e.suggestInBody(asked)
		return
	}
	defer func() { e.sayUnless(!asked || len(e.completion.words) > 0, nothingToComplete) }()
	if strings.Trim(line[at.Offset:], " ]") != "" {
		return
	}
	above := make([]string, at.Line)
	for i := range above {
		above[i] = e.buffer.Line(i)
	}
	cursor := complete.CursorAt(above, line[:at.Offset])
	var words []string
	switch {
	case cursor.Typed == "" && !asked && !cursor.IsDue:
	case e.file.IsManifest:
		words = cursor.InManifest()
	case e.file.Source != nil:
		words = cursor.InFrontmatter(e.preview.Skill)
	}
	e.offer(words, cursor.Typed)
}

const nothingToComplete = "there is nothing to complete here"

func (e *Editor) offer(words []string, typed string) {
	if !slices.Contains(words, typed) {
		e.completion = completion{words: words, typed: typed}
		e.completion.list.Resize(len(words), 7)
	}
}

// suggestInBody offers what the language server would. Unasked, it does so only in a link, a call or a path.
func (e *Editor) suggestInBody(asked bool) {
	at, version := e.buffer.Cursor(), e.buffer.Version()
	line := e.buffer.Line(at.Line)
	before := line[:at.Offset]
	next, _ := utf8.DecodeRuneInString(line[at.Offset:])
	isInWord := unicode.IsLetter(next) || unicode.IsDigit(next)
	if !asked && (isInWord || !assist.InvitesCompletion(before)) {
		return
	}
	files, path, docs := e.host.Session(), e.file.Path, e.host.Desk().documents()
	position := assist.Position{Line: at.Line + 1, Column: utf8.RuneCountInString(before) + 1}
	find := func() assist.Completion { return assist.CompleteIn(files, textsOf(docs), path, position) }
	pane.Latest(e.host, &e.completing, find, func(found assist.Completion) {
		if e.buffer.Version() != version || e.buffer.Cursor() != at {
			return
		}
		var words []string
		for _, offer := range found.Offers {
			words = append(words, offer.Text)
		}
		start := len(before)
		for range found.Typed.EndColumn - found.Typed.Column {
			_, size := utf8.DecodeLastRuneInString(before[:start])
			start -= size
		}
		e.offer(words, before[start:])
		e.sayUnless(!asked || len(e.completion.words) > 0, nothingToComplete)
	})
}

func (e *Editor) completionHandler(a *action.Action) pane.Handler {
	c := &e.completion
	switch {
	case a == action.Suggest:
		return pane.Do(func() { e.suggest(true) })
	case len(c.words) == 0:
		return pane.Handler{}
	case a == action.Complete:
		word := c.words[c.list.Cursor]
		at := e.buffer.Cursor()
		start := buffer.Pos{Line: at.Line, Offset: at.Offset - len(c.typed)}
		return pane.Do(func() {
			e.buffer.Move(start, true)
			e.insert(word)
			e.suggest(false)
		})
	case a == action.Cancel:
		return pane.Do(func() { *c = completion{} })
	}
	return c.list.Handler(a, true, func() {})
}

func (c *completion) view() draw.Block {
	width := 0
	for _, word := range c.words {
		width = max(width, draw.Width(word)+2)
	}
	rows := c.list.View(width, func(i, _ int) draw.Line { return draw.Line{draw.Text(c.words[i])} })
	return draw.Box{}.Around(rows, draw.Size{W: width + 4, H: len(rows) + 2})
}
