package widget

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Item is a choice of a Menu.
type Item struct {
	Label string
	// Note stands at the right, such as a key. Group stands at the left.
	Note, Group string
	// Detail is shown while the item is selected.
	Detail string
	pane.Handler
}

// Menu is a dialog with a list of choices and a fuzzy filter.
type Menu struct {
	// More, if set, returns further items for the text in the filter.
	More func(typed string) []Item

	host  pane.Host
	title string
	// items are the fixed ones, and then those from More.
	fixed, items []Item
	matches      fuzzy.Matches
	filter       Input
	list         List
	size         draw.Size
	// detailRows is the room kept for an item's Detail, or for why it is disabled.
	detailRows int
}

// OpenMenu opens a menu.
func OpenMenu(host pane.Host, title string, items []Item) *Menu {
	m := &Menu{host: host, title: title, fixed: items, filter: Input{Placeholder: "type to filter"}}
	if slices.ContainsFunc(items, func(i Item) bool { return i.Detail+i.Blocked != "" }) {
		m.detailRows = 3
	}
	m.match()
	host.Open(m)
	return m
}

func (m *Menu) match() {
	m.items = m.fixed
	if typed := m.filter.Value(); typed != "" && m.More != nil {
		m.items = slices.Concat(m.fixed, m.More(typed))
	}
	texts := make([]string, len(m.items))
	m.matches = nil
	for i, item := range m.items {
		texts[i] = item.Label + " " + item.Group + " " + item.Note
		m.matches = append(m.matches, fuzzy.Match{Index: i})
	}
	if query := m.filter.Value(); query != "" {
		m.matches = fuzzy.Find(query, texts)
		// A label that holds the very words comes before scattered letters.
		whole := SmartCase(query)
		slices.SortStableFunc(m.matches, func(a, b fuzzy.Match) int {
			return len(whole.FindString(m.items[b.Index].Label)) - len(whole.FindString(m.items[a.Index].Label))
		})
	}
	m.list.Cursor = 0
	m.list.Resize(len(m.matches), m.listArea().H)
}

func (m *Menu) listArea() draw.Rect {
	return draw.Rect{X: 2, Y: 3, W: m.size.W - 4, H: m.size.H - 4 - m.detailRows}
}

// Sync implements pane.Pane.
func (m *Menu) Sync(room draw.Size) {
	m.size = draw.Size{W: min(room.W-2, 84), H: min(room.H, len(m.fixed)+4+m.detailRows, 30)}
	m.list.Resize(len(m.matches), m.listArea().H)
}

// Handler implements pane.Pane.
func (m *Menu) Handler(a *action.Action) pane.Handler {
	switch a {
	case action.Accept:
		return pane.Unless(len(m.matches) == 0, "no entry matches what you typed", m.choose)
	case action.Cancel:
		return pane.Do(func() { m.host.Close(m) })
	}
	return m.list.Handler(a, a == action.Top || a == action.Bottom, func() {})
}

func (m *Menu) choose() {
	item := m.items[m.matches[m.list.Cursor].Index]
	if item.Run == nil {
		m.host.Fail(errors.New(item.Blocked))
		return
	}
	m.host.Close(m)
	item.Run()
}

// Typing implements pane.Pane.
func (m *Menu) Typing() bool { return true }

// Type implements pane.Pane.
func (m *Menu) Type(msg tea.Msg) {
	changed := m.filter.Type(msg)
	if changed {
		m.match()
	}
}

// Mouse implements pane.Pane.
func (m *Menu) Mouse(mouse pane.Mouse) {
	hit := m.list.Mouse(mouse, m.listArea())
	if hit && mouse.Gesture == pane.Click {
		m.choose()
	}
}

// View implements pane.Pane.
func (m *Menu) View() pane.Frame {
	area := m.listArea()
	field, cursor := m.filter.View(area.W - 2)
	groupWidth := 0
	for _, item := range m.items {
		groupWidth = max(groupWidth, draw.Width(item.Group))
	}
	rows := m.list.View(area.W, func(i, width int) draw.Line {
		item, role := m.items[m.matches[i].Index], themes.Text
		if item.Run == nil {
			role = themes.Muted
		}
		left := Highlight(role, item.Label, m.matches[i].MatchedIndexes)
		if groupWidth > 0 {
			left = append(draw.Line{draw.Muted(item.Group)}.Fit(groupWidth+2), left...)
		}
		return draw.Spread(left, draw.Line{draw.In(themes.Accent, " "+item.Note)}.Clip(width/2), width)
	})
	prompt := append(draw.Line{draw.Title("› ")}, field...)
	divider := draw.Rule(nil, area.W)
	block := append(draw.Block{prompt, divider}, rows.Fit(area.Size())...)
	if m.detailRows > 0 && len(m.matches) > 0 {
		item := m.items[m.matches[m.list.Cursor].Index]
		detail := draw.Line{draw.Muted(item.Detail), draw.In(themes.Warn, item.Blocked)}
		if isClipped := groupWidth+draw.Width(item.Label+item.Note)+5 > area.W; isClipped {
			detail = append(draw.Line{draw.Muted(item.Label + ". ")}, detail...)
		}
		block = slices.Concat(block, draw.Block{divider}, detail.Wrap(area.W, 0))
	}
	box := draw.Titled(m.title, true)
	box.Count = Position(m.list.Cursor, len(m.matches))
	return pane.Frame{Block: box.Around(block, m.size), Cursor: &draw.Point{X: 4 + cursor, Y: 1}}
}

// Position says where a cursor is, such as "3 of 12".
func Position(cursor, count int) draw.Line {
	return draw.Line{draw.Muted(fmt.Sprintf("%d of %d", min(cursor+1, count), count))}
}

// Highlight returns text with the characters at the given byte offsets set off.
func Highlight(role themes.Role, text string, offsets []int) draw.Line {
	var line draw.Line
	start := 0
	for _, at := range offsets {
		if at < start || at >= len(text) {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		found := draw.In(themes.Accent, text[at:at+size]).With(draw.Underline)
		line = append(line, draw.In(role, text[start:at]), found)
		start = at + size
	}
	return append(line, draw.In(role, text[start:]))
}
