package review

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/layers"
	"skillbench/sip"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// matrix is the grid of every pair. Many skills are first shown by domain, and a cell of that grid opens its skills.
// Only the cells in view are judged.
type matrix struct {
	host     Host
	room     draw.Size
	snapshot *layers.Snapshot
	job      pane.Job
	report   composing.MatrixReport

	// opened is the cell of the grid of domains whose skills are shown, if one is.
	opened *domainCell
	// filter keeps the rows whose names hold its text.
	filter widget.Input
	typing bool

	// down and across are the skills of the rows and of the columns, unless the grid is of domains.
	down, across []composing.MatrixSkill
	rows         widget.List
	// column is the cursor's, and left the first in view.
	column, left int
}

// domainCell is a cell of the grid of domains, by its place and by its two domains.
type domainCell struct {
	row, column  int
	down, across string
}

func (v *matrix) showsDomains() bool {
	return v.report.Grouped && v.opened == nil && v.filter.Value() == ""
}

// size returns the number of rows and of columns.
func (v *matrix) size() (rows, columns int) {
	if v.showsDomains() {
		return len(v.report.Groups), len(v.report.Groups)
	}
	return len(v.down), len(v.across)
}

func (v *matrix) Sync(room draw.Size) {
	v.room = room
	v.fit()
	if s := v.host.Snapshot(); s != v.snapshot {
		v.snapshot = s
		pane.Latest(v.host, &v.job, func() composing.MatrixReport { return composing.Matrix(s, false) }, func(r composing.MatrixReport) {
			v.report = r
			v.chooseSkills()
		})
	}
}

// chooseSkills works out the rows and the columns from the opened cell and the filter.
func (v *matrix) chooseSkills() {
	v.down, v.across = v.report.Skills, v.report.Skills
	if v.opened != nil {
		v.down, v.across = v.membersOf(v.opened.down), v.membersOf(v.opened.across)
	}
	if typed := strings.ToLower(v.filter.Value()); typed != "" {
		v.down = slices.DeleteFunc(slices.Clone(v.down), func(skill composing.MatrixSkill) bool {
			return !strings.Contains(strings.ToLower(skill.Name), typed)
		})
	}
	if v.report.Grouped && v.opened == nil && len(v.down) > 0 {
		v.across = v.rivalsFirst(v.down[0])
	}
	v.fit()
}

func (v *matrix) membersOf(domain string) []composing.MatrixSkill {
	for _, group := range v.report.Groups {
		if group.Domain == domain {
			return group.Members
		}
	}
	return nil
}

// rivalsFirst returns all skills by domain, starting with the domain of one, where its contests are.
func (v *matrix) rivalsFirst(skill composing.MatrixSkill) []composing.MatrixSkill {
	var rivals, others []composing.MatrixSkill
	for _, group := range v.report.Groups {
		if group.Domain == string(skill.Domain()) {
			rivals = group.Members
		} else {
			others = append(others, group.Members...)
		}
	}
	return slices.Concat(rivals, others)
}

// fit keeps the cursor in the grid and in view.
func (v *matrix) fit() {
	rows, _ := v.size()
	v.rows.Resize(rows, v.grid().H)
	if _, columns := v.size(); columns > 0 {
		v.moveTo(v.column)
	}
}

func (v *matrix) moveTo(column int) {
	_, columns := v.size()
	v.column = max(0, min(column, columns-1))
	v.left = max(0, min(max(v.left, v.column-v.columnsInView()+1), v.column, columns-v.columnsInView()))
}

// selected returns the skills of the cursor's row and column, which may be the same.
func (v *matrix) selected() (a, b composing.MatrixSkill, ok bool) {
	if v.showsDomains() || len(v.down) == 0 || len(v.across) == 0 {
		return a, b, false
	}
	return v.down[v.rows.Cursor], v.across[v.column], true
}

func (v *matrix) openCell() {
	row, groups := v.rows.Cursor, v.report.Groups
	v.opened = &domainCell{row: row, column: v.column, down: groups[row].Domain, across: groups[v.column].Domain}
	v.rows.Cursor, v.column = 0, 0
	if v.opened.down == v.opened.across {
		v.column = 1 // The first cell pairs a skill with itself.
	}
	v.chooseSkills()
}

// stepBack drops the filter, or else returns to the grid of domains.
func (v *matrix) stepBack() {
	if v.typing || v.filter.Value() != "" {
		v.typing = false
		v.filter.Set("")
	} else {
		v.rows.Cursor, v.column = v.opened.row, v.opened.column
		v.opened = nil
	}
	v.chooseSkills()
}

func (v *matrix) Handler(a *action.Action) pane.Handler {
	switch {
	case a == action.Accept && v.typing:
		return pane.Do(func() { v.typing = false })
	case a == action.Cancel && (v.typing || v.filter.Value() != "" || v.opened != nil):
		return pane.Do(v.stepBack)
	case v.typing:
		return v.rows.Handler(a, true, func() {})
	}
	first, second, ok := v.selected()
	switch a {
	case action.OpenDomains:
		return pane.When(v.showsDomains(), v.openCell)
	case action.ComposePair:
		if v.showsDomains() {
			return pane.Handler{}
		}
		return pane.Unless(!ok || first.Name == second.Name, "this cell is not a pair of two different skills", func() {
			v.host.Compose(sip.Expression{{{Name: first.Name}, {Name: second.Name}}}.String())
		})
	case action.FilterRows:
		return pane.Do(func() { v.typing = true })
	case action.AcceptGuess:
		guesses := v.selectedGuesses()
		return pane.When(len(guesses) > 0, func() { manage.AcceptGuesses(v.host, guesses...) })
	case action.Left:
		return pane.Do(func() { v.moveTo(v.column - 1) })
	case action.Right:
		return pane.Do(func() { v.moveTo(v.column + 1) })
	}
	return v.rows.Handler(a, false, func() {})
}

func (v *matrix) selectedGuesses() []app.Guess {
	a, b, ok := v.selected()
	if !ok {
		return nil
	}
	return app.GuessesOf(a.Skill, b.Skill)
}

func (v *matrix) Typing() bool { return v.typing }

func (v *matrix) Type(msg tea.Msg) {
	changed := v.filter.Type(msg)
	if changed {
		v.rows.Cursor, v.column = 0, 0
		v.chooseSkills()
	}
}

func (v *matrix) Mouse(m pane.Mouse) {
	grid := v.grid()
	wasRow, wasColumn := v.rows.Cursor, v.column
	hit := v.rows.Mouse(m, grid)
	if !hit || m.Gesture != pane.Click || m.X < grid.X {
		return
	}
	v.moveTo(v.left + (m.X-grid.X)/v.cellWidth())
	if v.showsDomains() && wasRow == v.rows.Cursor && wasColumn == v.column {
		v.openCell()
	}
}
