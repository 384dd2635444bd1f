package editor

import (
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/model"
	"skillbench/tui/internal/pane"
)

// Place returns the line of the cursor.
func (e *Editor) Place() pane.Place {
	return pane.Place{Path: e.file.Path, Line: e.buffer.Cursor().Line + 1}
}

// Spot is where the cursor stood in a file.
type Spot struct {
	pane.Place
	offset int
}

// Spot returns where the cursor stands.
func (e *Editor) Spot() Spot { return Spot{Place: e.Place(), offset: e.buffer.Cursor().Offset} }

// Return puts the cursor on a spot of the open file, or near it if the text has changed since.
func (e *Editor) Return(to Spot) {
	e.GoTo(to.Line)
	for at := e.buffer.Cursor(); at.Offset < to.offset; at = e.buffer.Cursor() {
		next := e.buffer.Right(at)
		if next.Line != at.Line || next == at {
			break
		}
		e.buffer.Move(next, false)
	}
}

// followLink opens the file that the link at the cursor leads to.
func (e *Editor) followLink() {
	doc, cursor := e.buffer.Document(), e.buffer.Cursor()
	text, _ := textfile.Decode(doc.Bytes())
	column := len([]rune(doc.Lines[cursor.Line].Text[:cursor.Offset])) + 1
	link := authoring.LinkAt{Path: e.file.Path, Text: text, Line: cursor.Line + 1, Column: column}
	target := targetNear(e.buffer.Line(cursor.Line), cursor.Offset)
	if strings.HasPrefix(target, "#") {
		e.host.Desk().Trail = append(e.host.Desk().Trail, e.Spot())
		e.goToAnchor(markdown.Anchor(target))
		return
	}
	e.host.FollowLink(link, func(arrived *Editor) { arrived.goToAnchor(markdown.Anchor(target)) })
}

// targetNear returns the target of the first link of a line that ends after an offset, else of its last.
func targetNear(line string, offset int) (target string) {
	for _, link := range markdown.Scan(line).Links {
		target = link.Text
		if offset <= link.Offset+strings.Index(line[link.Offset:], link.Text)+len(link.Text) {
			break
		}
	}
	return target
}

// goToAnchor puts the cursor on the heading that an anchor names.
func (e *Editor) goToAnchor(anchor string) {
	if anchor == "" {
		return
	}
	text := e.Text()
	sections := markdown.Sections(text, frontmatter.Parse(text).BodyLine)
	if at := slices.Index(markdown.Slugs(sections), anchor); at >= 0 {
		e.act(func() { e.GoTo(sections[at].Line) })
	} else {
		e.host.Say("this file has no heading #" + anchor)
	}
}

// noticeNewName tells the host of a save that gave a skill another name.
func (e *Editor) noticeNewName(before, after []byte) {
	if e.preview.Skill == nil {
		return
	}
	source := e.preview.Skill.Source
	if oldName := model.ParseHeader(source, before).Name; oldName != model.ParseHeader(source, after).Name {
		e.host.NameSaved(e.file.Path, oldName)
	}
}
