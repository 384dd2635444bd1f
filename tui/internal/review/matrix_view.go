package review

import (
	"fmt"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

const (
	// aboutRows is the least room under the grid for a rule, and for what is known of the selected cell.
	aboutRows = 6
	// namedCell fits a domain's name above a sign and a count.
	namedCell = 11
	// widestNamedCell fits most names of skills.
	widestNamedCell = 28
	// countedCell is the narrowest cell that shows a count.
	countedCell = 8
	// wideMatrix is the width from which a row has room for its skill's domain.
	wideMatrix = 76
)

func (v *matrix) labelWidth() int {
	switch {
	case v.showsDomains():
		return 16
	case v.room.W >= wideMatrix:
		return min(44, v.room.W*45/100)
	}
	return v.room.W * 40 / 100
}

// grid is where the cells are: under the columns' heads, and above the lines about the selected cell.
func (v *matrix) grid() draw.Rect {
	x := 4 + v.labelWidth()
	rows, _ := v.size()
	return draw.Rect{X: x, Y: 2, W: v.room.W - 2 - x, H: max(1, min(rows, v.bodyHeight()-aboutRows))}
}

// bodyHeight is the room that the grid shares with the lines about the selected cell.
func (v *matrix) bodyHeight() int { return v.room.H - 3 - len(v.legend()) }

// cellWidth fits the largest number that heads a column, or a domain's name if all of those fit.
func (v *matrix) cellWidth() int {
	_, columns := v.size()
	if v.showsDomains() {
		return min(namedCell, max(3, (v.room.W-6-v.labelWidth())/columns))
	}
	if v.namesColumns() {
		return min(widestNamedCell, (v.room.W-6-v.labelWidth())/columns)
	}
	return max(3, len(fmt.Sprint(columns))+1)
}

// namesColumns reports whether the columns are so few that each has room for its skill's name.
func (v *matrix) namesColumns() bool {
	_, columns := v.size()
	return columns > 0 && (v.room.W-6-v.labelWidth())/columns >= namedCell
}

func (v *matrix) columnsInView() int { return max(1, v.grid().W/v.cellWidth()) }

func (v *matrix) View() pane.Frame {
	width := v.room.W - 4
	_, columns := v.size()
	end := min(columns, v.left+v.columnsInView())
	header := draw.Line{draw.Space(2 + v.labelWidth())}
	for column := v.left; column < end; column++ {
		header = append(header, v.head(column)...)
	}
	rows := v.rows.View(width, func(row, _ int) draw.Line {
		line := v.rowLabel(row).Fit(v.labelWidth())
		for column := v.left; column < end; column++ {
			cell := v.cell(row, column).Fit(v.cellWidth())
			if row == v.rows.Cursor && column == v.column {
				cell = draw.Line{draw.Title(cell.String()).With(draw.Reverse)} // One colour makes it one cursor.
			}
			line = append(line, cell...)
		}
		return line
	})
	about := draw.Block{draw.Rule(nil, width)}
	for _, line := range v.about() {
		about = append(about, line.Wrap(width, 2)...)
	}
	block := slices.Concat(draw.Block{header}, rows.Fit(draw.Size{W: width, H: v.grid().H}),
		about.Fit(draw.Size{W: width, H: max(0, v.bodyHeight()-v.grid().H)}), v.legend())
	box := draw.Titled(v.title(), true)
	var frame pane.Frame
	if v.typing || v.filter.Value() != "" {
		field, column := v.filter.View(16)
		box.Foot = append(draw.Line{draw.In(themes.Accent, "skill ")}, field...)
		if v.typing {
			frame.Cursor = &draw.Point{X: 8 + column, Y: v.room.H - 1}
		}
	}
	if end-v.left < columns {
		box.Count = draw.Line{draw.Muted(fmt.Sprintf("column %d of %d", v.column+1, columns))}
	}
	frame.Block = box.Around(block, v.room)
	return frame
}

func (v *matrix) title() string {
	switch {
	case v.showsDomains():
		return "Pairs of " + words.Count(v.report.Count, "skill") + ", by domain"
	case v.opened != nil:
		return v.opened.down + " with " + v.opened.across
	}
	return "Every pair, used together"
}

// head returns a column's name or number, or as much of its domain as fits.
func (v *matrix) head(column int) draw.Line {
	width := v.cellWidth()
	text := fmt.Sprintf("%2d", column+1)
	if v.showsDomains() {
		text = fmt.Sprintf("%.*s", width-1, v.report.Groups[column].Domain)
	} else if v.namesColumns() {
		text = words.Excerpt(v.across[column].Name, width-1)
	}
	if column == v.column {
		return draw.Line{draw.Title(text)}.Fit(width)
	}
	return draw.Line{draw.Muted(text)}.Fit(width)
}

func (v *matrix) rowLabel(row int) draw.Line {
	width := v.labelWidth() - 1
	if v.showsDomains() {
		group := v.report.Groups[row]
		return draw.Spread(draw.Line{draw.Label(group.Domain)}, draw.Line{draw.Muted(fmt.Sprint(len(group.Members)))}, width)
	}
	skill := v.down[row]
	name := draw.Line{draw.Text(skill.Name)}
	// A row has a number only if the column of that number is the same skill.
	if !v.namesColumns() && len(v.down) == len(v.across) && v.across[row].Name == skill.Name {
		name = append(draw.Line{draw.Muted(fmt.Sprintf("%*d ", v.cellWidth()-1, row+1))}, name...)
	}
	if v.room.W < wideMatrix {
		return name.Clip(width)
	}
	return append(name.Fit(width-content.DomainWidth), draw.Space(1), content.Domain(skill.Skill))
}

func (v *matrix) cell(row, column int) draw.Line {
	if !v.showsDomains() {
		if v.down[row].Name == v.across[column].Name {
			return nil
		}
		return draw.Line{signOf(v.down[row].With(v.across[column]))}
	}
	a, b := v.report.Groups[row], v.report.Groups[column]
	verdict, count := v.report.Between(a, b).Gravest()
	if count == 0 {
		return nil
	}
	restsOnGuess := verdict != sip.Undeclared && len(a.Guessed)+len(b.Guessed) > 0
	cell := draw.Line{signOf(composing.Judgement{Verdict: verdict, Guessed: restsOnGuess})}
	if v.cellWidth() >= countedCell {
		cell = append(cell, draw.Muted(" "+inFourColumns(count)))
	}
	return cell
}

// inFourColumns writes a count, in thousands or millions if it is large.
func inFourColumns(count int) string {
	switch {
	case count < 10_000:
		return fmt.Sprint(count)
	case count < 1_000_000:
		return fmt.Sprint(count/1000, "k")
	}
	return fmt.Sprint(count/1_000_000, "M")
}

func signOf(j composing.Judgement) draw.Span {
	return draw.In(themes.RoleOf(j.Verdict), fmt.Sprintf("%2s", j.Sign()))
}

// about describes the selected cell.
func (v *matrix) about() []draw.Line {
	if v.showsDomains() {
		return v.aboutDomains(v.report.Groups[v.rows.Cursor], v.report.Groups[v.column])
	}
	a, b, ok := v.selected()
	if !ok {
		return []draw.Line{{draw.Muted("No skill is here.")}}
	}
	pair := draw.Line{draw.Text(a.Name + " "), content.Domain(a.Skill)}
	if a.Name != b.Name {
		judgement := a.With(b)
		verdict := draw.In(themes.RoleOf(judgement.Verdict), judgement.String()).With(draw.Bold)
		pair = append(pair, draw.Text(" + "+b.Name+" "), content.Domain(b.Skill), draw.Muted(" → "), verdict)
	}
	lines := []draw.Line{pair}
	for _, g := range v.selectedGuesses() {
		evidence := draw.Line{content.GuessedDomain(g.Domain), draw.Muted(" from " + g.Evidence())}
		lines = append(lines, evidence.Clip(v.room.W-4))
	}
	return lines
}

func (v *matrix) aboutDomains(a, b composing.DomainGroup) []draw.Line {
	counts := v.report.Between(a, b).Counts()
	if counts == "" {
		counts = "no pair"
	}
	pair := draw.Line{draw.Label(a.Domain), draw.Text(" + "), draw.Label(b.Domain)}
	lines := []draw.Line{append(pair, draw.Muted(" → "), draw.Text(counts))}
	groups := slices.CompactFunc([]composing.DomainGroup{a, b}, func(a, b composing.DomainGroup) bool { return a.Domain == b.Domain })
	room := (v.bodyHeight() - v.grid().H - 3) / len(groups)
	for _, group := range groups {
		lines = append(lines, v.members(group, room)...)
	}
	return lines
}

// members lists a group's skills with the words behind their guesses, or sums them up if there are too few rows.
func (v *matrix) members(group composing.DomainGroup, rows int) []draw.Line {
	const fewestRows = 6
	width := v.room.W - 4
	if rows < fewestRows {
		return []draw.Line{draw.Line{draw.Label(group.Domain), draw.Muted(": " + group.Summary())}.Clip(width)}
	}
	lines := []draw.Line{{draw.Space(1)}}
	shown := group.Members[:min(len(group.Members), rows-2)]
	for _, skill := range shown {
		line := append(draw.Line{content.Domain(skill.Skill)}.Fit(content.DomainWidth), draw.Text(skill.Name))
		if skill.Guess.Domain != "" {
			line = append(line, draw.Muted(", from "+skill.Guess.Evidence()))
		}
		lines = append(lines, line.Clip(width))
	}
	if more := len(group.Members) - len(shown); more > 0 {
		lines = append(lines, draw.Line{draw.Space(content.DomainWidth), draw.Muted("and " + words.Number(more) + " more")})
	}
	return lines
}

// legend explains the signs, on as many lines as that takes.
func (v *matrix) legend() draw.Block {
	var entries []draw.Line
	for _, verdict := range sip.Verdicts() {
		sign := draw.In(themes.RoleOf(verdict), composing.VerdictSign(verdict))
		entries = append(entries, draw.Line{sign, draw.Muted(" " + verdict.String())})
	}
	entries = append(entries, draw.Line{draw.Text(app.GuessMark), draw.Muted(" guessed")})
	return draw.Flow(entries, v.room.W-4)
}
