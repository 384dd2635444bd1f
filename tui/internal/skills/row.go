package skills

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

const (
	costWidth = 6
	// wideRow is the least width at which a row has room for a description.
	wideRow      = 54
	roomForSigns = 4
)

// heading draws the row of a group, with the number of its entries and their cost.
func (l *list) heading(s *section, width int, selected bool) draw.Line {
	arrow := "▼ "
	if l.outline.isFolded(s) {
		arrow = "▶ "
	}
	after := draw.Line{draw.Muted(" " + words.Number(len(s.matches)))}
	if mark, has := problemSign(s.problems); has {
		after = append(after, draw.Space(1), mark.span())
	}
	role := themes.RoleOf(s.group.layer)
	title := draw.Line{draw.In(role, s.title).With(draw.Bold)}
	room := width - costWidth - after.Width() - draw.Width(arrow)
	if s.group.folder != "" {
		title = title.ClipLeft(room)
	}
	left := append(draw.Line{draw.In(role, arrow)}, title.Clip(room)...)
	if selected {
		left = left.With(draw.Reverse)
	}
	left = append(left, after...)
	kind := draw.Line{draw.Muted(" " + s.kind + " ")}
	saysNothing := s.kind == s.title || s.group.documents != nil
	if saysNothing || width < wideRow && !s.group.installed || left.Width()+kind.Width()+costWidth > width {
		kind = nil
	}
	line := draw.Spread(left, append(kind, costColumn(role, s.tokens)), width)
	if selected {
		return line.With(draw.Selected)
	}
	return line
}

// row draws an entry: its name and signs, its description where there is room, its label and its cost.
func (l *list) row(at spot, marked []string, width int) draw.Line {
	skill := at.entry().Skill
	name := nameOf(at)
	if i := slices.Index(marked, skill.Name); i >= 0 {
		name = append(draw.Line{draw.In(themes.Accent, fmt.Sprintf("%d✓", i+1))}, name...)
	}
	var signs draw.Line
	for _, s := range l.signsOf(at.entry()) {
		signs = append(signs, draw.Space(1), s.span())
	}
	label := l.label(skill)
	columns := slices.Concat(label, l.usage.column(skill, l.host.Viewed()))
	columns = append(columns, costColumn(themes.Muted, costOf(skill)))
	_, isSurveyed := l.host.Viewed().StateOf(skill.Path)
	const narrowestName = 20
	if room := width - columns.Width() - signs.Width(); room < min(name.Width(), narrowestName) && !isSurveyed {
		columns = columns[len(label):] // The name matters more than the label, which the Details page has too.
	}
	left := append(name.Clip(width-columns.Width()-signs.Width()), signs...)
	if width >= wideRow {
		left = append(left, draw.Space(max(2, min(width*45/100, l.outline.nameWidth+roomForSigns)-left.Width())))
		left = append(left, l.summary(at.match, width-left.Width()-columns.Width())...)
	}
	return draw.Spread(left, columns, width)
}

// nameOf returns an entry's name. Below its plugin's heading, it needs no prefix.
func nameOf(at spot) draw.Line {
	skill := at.entry().Skill
	name := skill.Name
	var offsets []int
	if found := at.match.found; found != nil && found.name != "" {
		name, offsets = found.name, found.offsets
	} else if at.section.headed {
		name = skill.OwnName()
	}
	if skill.FileKind() == model.CommandKind {
		return append(draw.Line{draw.In(themes.Violet, "/")}, widget.Highlight(themes.Violet, name, offsets)...)
	}
	return widget.Highlight(themes.Text, name, offsets)
}

// label returns the one word that says most about how a skill is used. A skill that simply loads needs none.
func (l *list) label(skill *model.Skill) draw.Line {
	state, isSurveyed := l.host.Viewed().StateOf(skill.Path)
	position := l.host.Viewed().PositionOf(skill.Path)
	switch {
	case position == survey.Off:
		return draw.Line{draw.In(themes.Orange, " "+string(position)).With(draw.Bold)}
	case position == survey.ManualOnly && state != survey.Masked:
		return draw.Line{draw.In(themes.Orange, " "+manualLabel)}
	case isSurveyed && state != survey.Loads:
		return draw.Line{draw.Space(1), draw.Label(state)}
	case !skill.FileKind().Listed || isSurveyed && position == survey.On:
		return nil
	case query.IsManual(skill):
		return draw.Line{draw.In(themes.Orange, " "+manualLabel)}
	case !isSurveyed && skill.SIP.Domain != "":
		return draw.Line{draw.Space(1), draw.Label(skill.SIP.Domain)}
	}
	return nil
}

// summary returns the line in which a search of the text found its phrase, or else the description.
// It returns no more than a few letters past width.
func (l *list) summary(m *match, width int) draw.Line {
	if m.found == nil || m.found.line == 0 {
		return draw.Line{draw.Muted(opening(m.entry.Skill.Description, width))}
	}
	text := draw.Line{draw.Muted(m.found.text)}
	if pattern := widget.SmartCase(l.filter.Value()); pattern != nil {
		if at := pattern.FindStringIndex(text.String()); at != nil {
			const lead = 10
			fromPhrase := draw.Width(text.String()[at[0]:])
			text = text.Restyle(at[0], at[1], themes.Accent, draw.Underline).ClipLeft(max(width, fromPhrase+lead))
		}
	}
	return append(draw.Line{draw.Muted(fmt.Sprintf("%d: ", m.found.line))}, text...).Clip(width)
}

// opening returns the words at the start of a text on one line, up to the first that passes width.
func opening(text string, width int) string {
	var taken []string
	for word := range strings.FieldsSeq(text) {
		if width < 0 {
			break
		}
		taken = append(taken, word)
		width -= draw.Width(word)
	}
	return strings.Join(taken, " ")
}

func costColumn(role themes.Role, tokens int) draw.Span {
	return draw.In(role, fmt.Sprintf("%*s", costWidth, shortNumber(tokens)))
}

// shortNumber writes a number in at most four characters, such as 870, 1.2k, 45k and 3.1M.
func shortNumber(n int) string {
	switch value := float64(n); {
	case n < 1_000:
		return fmt.Sprint(n)
	case n < 9_950:
		return fmt.Sprintf("%.1fk", value/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", value/1e3)
	case n < 9_950_000:
		return fmt.Sprintf("%.1fM", value/1e6)
	default:
		return fmt.Sprintf("%.0fM", value/1e6)
	}
}

const manualLabel = "manual"
