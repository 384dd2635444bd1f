package editor

import (
	"slices"
	"strings"

	"skillbench/internal/app/complete"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/buffer"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// completion is the frontmatter keys or values on offer for the word at the cursor.
type completion struct {
	words []string
	typed string
	list  widget.List
}

// suggest offers keys once a letter is typed, and values at once. With asked it offers all keys.
func (e *Editor) suggest(asked bool) {
	at := e.buffer.Cursor()
	line := e.buffer.Line(at.Line)
	if !e.area.stateAt(at.Line).InYAML() || strings.Trim(line[at.Offset:], " ]") != "" {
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
	if !slices.Contains(words, cursor.Typed) {
		e.completion = completion{words: words, typed: cursor.Typed}
		e.completion.list.Resize(len(words), 7)
	}
}

func (e *Editor) completionHandler(a *action.Action) pane.Handler {
	c := &e.completion
	switch {
	case a == action.Suggest:
		return pane.Do(func() {
			e.suggest(true)
			e.sayUnless(len(c.words) > 0, "there is nothing to complete here")
		})
	case len(c.words) == 0:
		return pane.Handler{}
	case a == action.Complete:
		word := c.words[c.list.Cursor]
		at := e.buffer.Cursor()
		start := buffer.Pos{Line: at.Line, Offset: at.Offset - len(c.typed)}
		return pane.Do(func() {
			e.buffer.Move(start, true)
			e.insert(word)
		})
	case a == action.Cancel:
		return pane.Do(func() { *c = completion{} })
	}
	return c.list.Handler(a, true, func() {})
}

func (c *completion) view() draw.Block {
	width := 0
	for _, word := range c.words {
		width = max(width, len(word)+2)
	}
	rows := c.list.View(width, func(i, _ int) draw.Line { return draw.Line{draw.Text(c.words[i])} })
	return draw.Box{}.Around(rows, draw.Size{W: width + 4, H: len(rows) + 2})
}
