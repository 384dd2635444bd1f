package editor

import (
	"slices"
	"strings"

	"skillbench/internal/check/lint"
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
	before := line[:at.Offset]
	typed := before[strings.LastIndexAny(before, " [,")+1:]
	var words []string
	if key, _, isValue := strings.Cut(before, ": "); isValue {
		words = lint.ValuesFor(strings.TrimSpace(key))
		trimmed := strings.TrimSpace(before)
		valueIsDue := strings.ContainsAny(trimmed[len(trimmed)-1:], ":[,")
		if typed == "" && !asked && !valueIsDue {
			return
		}
	} else if strings.HasPrefix(strings.TrimSpace(before), "-") {
		words = lint.ValuesFor(e.keyAbove(at.Line))
	} else if (typed != "" || asked) && (typed == before || e.file.IsManifest) {
		words = e.keys()
	}
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, typed) })
	if !slices.Contains(words, typed) {
		e.completion = completion{words: words, typed: typed}
		e.completion.list.Resize(len(words), 7)
	}
}

func (e *Editor) keyAbove(line int) string {
	for ; line >= 0; line-- {
		if key, ok := strings.CutSuffix(strings.TrimSpace(e.buffer.Line(line)), ":"); ok {
			return key
		}
	}
	return ""
}

// keys returns the known keys that the file does not have yet.
func (e *Editor) keys() []string {
	known := lint.KnownKeys()
	if e.file.IsManifest {
		known = []string{"skills", "extensions", "skillbench", "project", "domains", "lint", "rules", "paths", "tools"}
	} else if e.file.Source == nil {
		return nil
	}
	var keys []string
	for _, key := range known {
		if e.preview.Skill == nil || e.preview.Skill.Fields.Field(key) == nil {
			keys = append(keys, key+": ")
		}
	}
	return keys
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
