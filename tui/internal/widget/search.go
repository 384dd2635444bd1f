package widget

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// SmartCase returns a pattern for literal text, which ignores case unless the
// text has a capital. It is nil for no text.
func SmartCase(text string) *regexp.Regexp {
	if text == "" {
		return nil
	}
	flags := ""
	if text == strings.ToLower(text) {
		flags = "(?i)"
	}
	return regexp.MustCompile(flags + regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
}

// search is a Pager's query and the rows that match it.
type search struct {
	input   Input
	typing  bool
	pattern *regexp.Regexp
	rows    []int
	at      int
}

func (s *search) find(rows []Row) {
	s.pattern = SmartCase(s.input.Value())
	s.rows = nil
	for i := 0; s.pattern != nil && i < len(rows); i++ {
		if s.pattern.MatchString(rows[i].Line.String()) {
			s.rows = append(s.rows, i)
		}
	}
	s.at = max(0, min(s.at, len(s.rows)-1))
}

func (s *search) current() (row int, ok bool) {
	if len(s.rows) == 0 {
		return 0, false
	}
	return s.rows[s.at], true
}

func (s *search) highlight(row int, line draw.Line) draw.Line {
	if s.pattern == nil {
		return line
	}
	role, attr := themes.Warn, draw.Underline|draw.Bold
	if current, ok := s.current(); ok && current == row {
		attr = draw.Reverse
	}
	for _, at := range s.pattern.FindAllStringIndex(line.String(), 200) {
		line = line.Restyle(at[0], at[1], role, attr)
	}
	return line
}

func (s *search) view(width int) (line draw.Line, cursor int, shown bool) {
	if !s.typing && s.pattern == nil {
		return nil, 0, false
	}
	count := draw.Muted("")
	if len(s.rows) > 0 {
		count = draw.Muted(fmt.Sprintf(" %d of %d", s.at+1, len(s.rows)))
	} else if s.pattern != nil {
		count = draw.In(themes.Bad, " no match")
	}
	field, cursor := s.input.View(max(1, min(width-20, draw.Width(s.input.Value())+1)))
	return slices.Concat(draw.Line{draw.Title("/")}, field, draw.Line{count}), cursor + 1, true
}

// Typing reports whether a search is being typed.
func (p *Pager) Typing() bool { return p.search.typing }

// Type edits the search, and shows its first match from the top of the view on.
func (p *Pager) Type(msg tea.Msg) {
	changed := p.search.input.Type(msg)
	if changed {
		p.search.find(p.rows)
		first, _ := slices.BinarySearch(p.search.rows, p.top.row)
		p.showMatch(first)
	}
}

// EndSearch drops the search.
func (p *Pager) EndSearch() {
	p.search, p.wrapped = search{}, nil
}

func (p *Pager) showMatch(n int) {
	p.wrapped = nil
	count := len(p.search.rows)
	if count == 0 {
		return
	}
	p.search.at = Round(n, count)
	row := p.search.rows[p.search.at]
	if bottom := p.step(p.top, p.size.H-1); row < p.top.row || row >= bottom.row {
		p.top = position{row: row}
		p.Scroll(-min(2, p.size.H/3))
	}
}

func (p *Pager) searchHandler(a *action.Action) pane.Handler {
	s := &p.search
	switch a {
	case action.Accept:
		return pane.When(s.typing, func() { s.typing = false })
	case action.Cancel:
		return pane.When(s.typing || s.pattern != nil, p.EndSearch)
	case action.Search:
		return pane.When(!s.typing, func() {
			p.EndSearch()
			s.typing = true
		})
	case action.NextMatch:
		return pane.When(!s.typing && s.pattern != nil, func() { p.showMatch(s.at + 1) })
	case action.PrevMatch:
		return pane.When(!s.typing && s.pattern != nil, func() { p.showMatch(s.at - 1) })
	}
	return pane.Handler{}
}
