package widget

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	// Key stands at the left, and Note at the right.
	Key, Note string
	// Group is a heading above the item, unless the item before has the same. A filtered menu has it as a note.
	Group string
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
	// matches are the rows. One whose Index is heading has only the text of a heading.
	matches fuzzy.Matches
	filter  Input
	list    List
	size    draw.Size
	// detailRows is the room kept for an item's Detail, or for why it is disabled.
	detailRows int
}

const heading = -1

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
		texts[i] = strings.Join([]string{item.Label, item.Group, item.Key, item.Note}, " ")
		if item.Group != "" && (i == 0 || m.items[i-1].Group != item.Group) {
			m.matches = append(m.matches, fuzzy.Match{Index: heading, Str: item.Group})
		}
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
	m.fit()
}

func (m *Menu) fit() {
	cursor := m.list.Cursor
	m.list = List{} // Scrolling anew from the top keeps the first heading in view.
	m.list.Resize(len(m.matches), m.listArea().H)
	m.list.Move(cursor)
	m.leaveHeading(1)
}

// leaveHeading moves the cursor on by a step if it is on a heading. From the first heading it always goes down.
func (m *Menu) leaveHeading(step int) {
	if m.list.Cursor == 0 {
		step = 1
	}
	if len(m.matches) > 0 && m.matches[m.list.Cursor].Index == heading {
		m.list.Move(m.list.Cursor + step)
	}
}

func (m *Menu) listArea() draw.Rect {
	return draw.Rect{X: 2, Y: 3, W: m.size.W - 4, H: m.size.H - 4 - m.detailRows}
}

// Sync implements pane.Pane.
func (m *Menu) Sync(room draw.Size) {
	const tallest = 36
	m.size = draw.Size{W: DialogWidth(room, 84), H: min(room.H, len(m.fixed)+4+m.detailRows, tallest)}
	m.fit()
}

// Handler implements pane.Pane.
func (m *Menu) Handler(a *action.Action) pane.Handler {
	switch a {
	case action.Accept:
		return pane.Unless(len(m.matches) == 0, "no entry matches what you typed", m.choose)
	case action.Cancel:
		return pane.Do(func() { m.host.Close(m) })
	}
	return m.list.Handler(a, a == action.Top || a == action.Bottom, func() { m.leaveHeading(pane.Step(a != action.Up)) })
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
	if hit && mouse.Gesture == pane.Click && m.matches[m.list.Cursor].Index != heading {
		m.choose()
		return
	}
	m.leaveHeading(1)
}

// View implements pane.Pane.
func (m *Menu) View() pane.Frame {
	area := m.listArea()
	field, cursor := m.filter.View(area.W - 2)
	const widestKeys = 13
	keyWidth := 0
	for _, item := range m.items {
		if item.Key != "" {
			keyWidth = max(keyWidth, min(draw.Width(item.Key), widestKeys)+1)
		}
	}
	rows := m.list.View(area.W, func(i, width int) draw.Line { return m.row(m.matches[i], keyWidth, width) })
	prompt := append(draw.Line{draw.Title("› ")}, field...)
	divider := draw.Rule(nil, area.W)
	block := append(draw.Block{prompt, divider}, rows.Fit(area.Size())...)
	if m.detailRows > 0 && len(m.matches) > 0 {
		item := m.items[m.matches[m.list.Cursor].Index]
		detail := draw.Line{draw.Muted(item.Detail), draw.In(themes.Warn, item.Blocked)}
		if isClipped := keyWidth+draw.Width(item.Label+item.Note)+3 > area.W; isClipped {
			detail = append(draw.Line{draw.Muted(item.Label + ". ")}, detail...)
		}
		block = slices.Concat(block, draw.Block{divider}, detail.Wrap(area.W, 0))
	}
	box := draw.Titled(m.title, true)
	isHeading := func(match fuzzy.Match) bool { return match.Index == heading }
	items := func(rows fuzzy.Matches) int { return len(slices.DeleteFunc(slices.Clone(rows), isHeading)) }
	box.Count = Position(items(m.matches[:m.list.Cursor]), items(m.matches))
	return pane.Frame{Block: box.Around(block, m.size), Cursor: &draw.Point{X: 4 + cursor, Y: 1}}
}

func (m *Menu) row(match fuzzy.Match, keyWidth, width int) draw.Line {
	if match.Index == heading {
		return draw.Rule(draw.Line{draw.Title(match.Str)}, width)
	}
	item, role := m.items[match.Index], themes.Text
	if item.Run == nil {
		role = themes.Muted
	}
	key := draw.Line{draw.In(themes.Accent, item.Key)}
	if keyWidth > 0 {
		key = append(key, draw.Space(max(1, keyWidth-key.Width())))
	}
	note := draw.Line{draw.In(themes.Accent, " "+item.Note)}
	if m.filter.Value() != "" && item.Group != "" {
		note = append(note, draw.Muted(item.Group))
	}
	return draw.Spread(append(key, Highlight(role, item.Label, match.MatchedIndexes)...), note.Clip(width/2), width)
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
