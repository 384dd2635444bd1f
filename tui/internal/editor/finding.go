package editor

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
)

// findingFor returns the gravest finding on a line, else the gravest of all, else nil.
func (e *Editor) findingFor(line int) *model.Diagnostic {
	var onLine, anywhere *model.Diagnostic
	for i := range e.preview.Findings {
		d := &e.preview.Findings[i]
		if anywhere == nil || d.Severity.Outranks(anywhere.Severity) {
			anywhere = d
		}
		if d.Line == line && (onLine == nil || d.Severity.Outranks(onLine.Severity)) {
			onLine = d
		}
	}
	return cmp.Or(onLine, anywhere)
}

// findingRows is the room for a finding, above the line of counts. It fits the longest of the file's findings,
// so that the text does not jump as the cursor moves.
func (e *Editor) findingRows() int {
	rows := 1
	if e.room.W < 120 && e.room.H >= 16 {
		rows = 2
	}
	if longest := e.preview.longestFinding; longest != nil {
		rows = max(rows, min(len(wrapFinding(*longest, e.room.W, len(longest.Message))), e.room.H/4))
	}
	return rows
}

func longestOf(findings []model.Diagnostic) *model.Diagnostic {
	if len(findings) == 0 {
		return nil
	}
	longest := slices.MaxFunc(findings, func(a, b model.Diagnostic) int {
		return cmp.Compare(len(a.Message)+len(a.Remedy), len(b.Message)+len(b.Remedy))
	})
	return &longest
}

// findingView shows the finding at the cursor, else that the file is masked, else the gravest finding.
func (e *Editor) findingView() draw.Block {
	here := e.buffer.Cursor().Line + 1
	shown := e.findingFor(here)
	switch {
	case e.preview.Masking != "" && !e.disk.gone && (shown == nil || shown.Line != here):
		text := draw.In(themes.Warn, " "+e.preview.Masking)
		return draw.Line{draw.Space(1), content.Sign(model.Warning), text}.Wrap(e.room.W, 3)
	case shown == nil:
		return draw.Block{{draw.In(themes.Good, " ✓"), draw.Muted(" no findings")}}
	}
	// Where the rows cannot hold all of it, the message gives way to the remedy.
	const shortestMessage, step = 24, 8
	rows := e.findingRows()
	for length := min(len(shown.Message), rows*e.room.W); ; length -= step {
		if block := wrapFinding(*shown, e.room.W, length); len(block) <= rows || length <= shortestMessage {
			return block
		}
	}
}

// wrapFinding draws a finding with its remedy, and with at most length columns of its message.
func wrapFinding(d model.Diagnostic, width, length int) draw.Block {
	role := themes.RoleOf(d.Severity)
	line := draw.Line{draw.Space(1), content.Sign(d.Severity), draw.In(role, fmt.Sprintf(" %d: ", d.Line))}
	line = append(line, draw.Line{draw.In(role, d.Message)}.Clip(length)...)
	if d.Remedy != "" {
		line = append(line, draw.Muted("; fix: "+d.Remedy))
	}
	return line.Wrap(width, 3)
}
