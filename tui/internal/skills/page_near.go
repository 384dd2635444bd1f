package skills

import (
	"context"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

// rivalMemo keeps the index of one snapshot, so that moving the cursor does not build it again.
type rivalMemo struct {
	lock     sync.Mutex
	snapshot *layers.Snapshot
	index    *rank.Index
}

func (m *rivalMemo) of(s *layers.Snapshot) *rank.Index {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.snapshot != s {
		m.snapshot, m.index = s, inspect.Competitors(s)
	}
	return m.index
}

// nearPage lists the skills that compete for this one's requests, and then the skill itself.
func (r request) nearPage(context.Context) (page, error) {
	var rows []widget.Row
	for _, near := range inspect.Neighbours(r.rivals.of(r.snapshot), r.entry.Skill) {
		shared := draw.Line{draw.Muted("    shares "), draw.In(themes.Accent, strings.Join(near.Shared, ", "))}
		rows = append(rows, r.nearRow(near.Name, near.Path), widget.Row{Line: shared, Hang: 4})
	}
	if rows == nil {
		rows = content.Lines(themes.Muted, "No skill that a model may choose has a word of this description.")
	}
	return page{rows: slices.Concat(
		content.Section(draw.Title("Competes with"), rows),
		[]widget.Row{{}},
		content.Section(draw.Title("This skill"), []widget.Row{r.nearRow(r.entry.Skill.Name, r.entry.Skill.Path)}),
		[]widget.Row{{}},
		content.Lines(themes.Muted, inspect.WordMatchNotice),
	)}, nil
}

func (r request) nearRow(name, path string) widget.Row {
	row := content.Say(draw.Title(name))
	if state, isKnown := r.view.StateOf(path); isKnown && state != survey.Loads {
		row.Line = append(row.Line, draw.Space(1), draw.Label(state))
	}
	row.From, row.Tag = pane.Place{Path: path, Line: 1}, nearLink
	return row.AsLink()
}

// nearEntry returns the skill under the cursor of the Rivals page, or nil on any other page.
func (v *viewer) nearEntry() *layers.Entry {
	link, has := v.pager.Link()
	if !has || link.Tag != nearLink || v.entry == nil {
		return nil
	}
	entry, _, _ := query.CopyAt(v.host.Snapshot(), link.From.Path)
	return entry
}

// compareWith shows the selected skill beside another, with the words that they share set off.
func (v *viewer) compareWith(other *model.Skill) {
	own, snapshot, view := v.entry.Skill, v.host.Snapshot(), v.host.Viewed()
	pane.Try(v.host, func() (sides [2][]draw.Line, err error) {
		var shared []string
		for _, near := range inspect.Neighbours(v.rivals.of(snapshot), own) {
			if near.Path == other.Path {
				shared = near.Shared
			}
		}
		for i, skill := range []*model.Skill{own, other} {
			if sides[i], err = comparedSide(snapshot, view, skill, shared); err != nil {
				break
			}
		}
		return sides, err
	}, func(sides [2][]draw.Line) {
		layOut := func(width int) []widget.Row { return sideBySide(sides, width) }
		widget.OpenFittedDialog(v.host, own.Name+" and "+other.Name, layOut)
	})
}

// comparedSide returns a skill's paragraphs. Each side has the same ones before its body, so that they line up.
func comparedSide(s *layers.Snapshot, view *app.View, skill *model.Skill, shared []string) ([]draw.Line, error) {
	contents, err := skill.Contents()
	if err != nil {
		return nil, err
	}
	facts := draw.Line{draw.Muted("~" + words.Count(costOf(skill), "token"))}
	if state, isKnown := view.StateOf(skill.Path); isKnown {
		facts = append(facts, draw.Muted(", "), draw.Label(state))
	}
	side := []draw.Line{
		{draw.Title(skill.Name)},
		{draw.Muted(query.Place(s).Short(skill.Path))},
		facts,
		nil,
		wordmatch.WithWords(words.OneLine(inspect.RankEntry(skill).Description), shared),
		nil,
	}
	for line := range strings.Lines(strings.TrimSpace(contents.Body)) {
		side = append(side, draw.Line{draw.Text(strings.TrimRight(line, "\r\n"))})
	}
	return side, nil
}

// linedUp is how many paragraphs at the start of each side of a comparison stand level with the other's.
const linedUp = 6

func sideBySide(sides [2][]draw.Line, width int) []widget.Row {
	var rows []widget.Row
	for at := range linedUp {
		rows = append(rows, content.SideBySide(sides[0][at:at+1], sides[1][at:at+1], width)...)
	}
	return append(rows, content.SideBySide(sides[0][linedUp:], sides[1][linedUp:], width)...)
}
