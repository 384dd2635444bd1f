package skills

import (
	"context"
	"slices"
	"time"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// about draws the box below the list, which says in words what the selected row says in signs.
func (l *list) about(area draw.Rect) draw.Block {
	var box draw.Box
	var facts draw.Line
	var text draw.Line
	inner := area.Inner()
	switch here := l.current(); {
	case here.isHeading():
		s := here.section
		box.Title = draw.Line{draw.Text(s.title).With(draw.Bold)}.ClipLeft(inner.W)
		box.Foot = estimate(s.tokens)
		facts = draw.Line{draw.In(themes.RoleOf(s.group.layer), s.kind)}
		if mark, has := problemSign(s.problems); has {
			facts = withFact(facts, mark.fact())
		}
		text = draw.Line{draw.Muted(s.contents())}
	case here.match != nil:
		entry := here.entry()
		box.Title = draw.Line{draw.Text(entry.Skill.FullName()).With(draw.Bold)}.ClipLeft(inner.W)
		box.Foot = estimate(costOf(entry.Skill))
		facts = standing(entry.Skill, content.Origin(l.catalog.snapshot, entry.Copy))
		for _, mark := range l.signsOf(entry) {
			facts = withFact(facts, mark.fact())
		}
		text = l.summary(here.match, inner.W*inner.H)
	}
	lines := slices.Concat(facts.Wrap(inner.W, 0), text.Wrap(inner.W, 0))
	if last := inner.H - 1; last >= 0 && len(lines) > inner.H {
		lines[last] = append(lines[last].Slice(0, min(lines[last].Width(), inner.W-1)), draw.Muted("…"))
	}
	return box.Around(lines, area.Size())
}

// standing says where a skill comes from, and who may invoke it.
func standing(skill *model.Skill, origin draw.Span) draw.Line {
	facts := draw.Line{origin}
	if skill.Kind == model.FromPlugin {
		facts = withFact(facts, draw.Muted("read-only"))
	}
	if kind := skill.FileKind(); kind != model.SkillKind {
		facts = withFact(facts, draw.In(themes.Violet, kind.Name))
	}
	if query.IsManual(skill) {
		facts = withFact(facts, draw.In(themes.Orange, "only you invoke it"))
	}
	return facts
}

func withFact(facts draw.Line, fact draw.Span) draw.Line {
	return append(facts, draw.In(themes.Border, " · "), fact)
}

func estimate(tokens int) draw.Line {
	return draw.Line{draw.Muted("~" + words.Count(tokens, "token"))}
}

// contents counts the section's files of each kind.
func (s *section) contents() string {
	var counts []string
	kinds := []*model.FileKind{model.SkillKind, model.CommandKind, model.InstructionsKind, model.SubagentKind}
	for _, kind := range kinds {
		noun := kind.Noun
		if kind.Listed {
			noun = kind.Name
		}
		if s.perKind[kind] > 0 {
			counts = append(counts, words.Count(s.perKind[kind], noun))
		}
	}
	return words.And(counts)
}

func (r request) detailsPage(context.Context) (page, error) {
	const labelWidth = 13
	details := inspect.Describe(r.snapshot, r.entry)
	if r.view.Agent != nil {
		details.Diagnostics = slices.Concat(r.entry.Skill.Diagnostics, r.maskings())
	}
	path := query.Place(r.snapshot).Short(details.Path)
	rows := []widget.Row{content.Labelled(content.Origin(r.snapshot, r.entry.Copy), labelWidth, draw.Text(path))}
	for _, fact := range details.Facts(time.Now()) {
		oneLine := words.OneLine(fact.Text)
		rows = append(rows, content.Labelled(draw.Muted(fact.Label), labelWidth, draw.Text(oneLine)))
	}
	if len(details.Diagnostics) > 0 {
		rows = append(rows, widget.Row{}, content.Heading(draw.Title("Findings")))
		rows = append(rows, content.Findings(details.Diagnostics)...)
	}
	rows = append(rows, widget.Row{}, content.Heading(draw.Title(words.Count(len(details.Resources), "resource"))))
	for _, resource := range details.Resources {
		note := draw.Muted("  " + sizeOf(resource))
		if resource.Refused != "" {
			note = draw.In(themes.Warn, "  "+resource.Refused+", and is never read")
		}
		rows = append(rows, widget.Row{Line: draw.Line{draw.Text(resource.Path), note}, Hang: 2})
	}
	return r.pageOf(r.entry.Skill, rows), nil
}

func sizeOf(resource model.Resource) string { return words.Count(int(resource.Size), "byte") }
