package skills

import (
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// groupPage says what a plugin or folder is, and lists what it holds.
func (r request) groupPage() page {
	const mostListed = 200
	s := r.section
	rows := r.groupFacts()
	if rows != nil {
		rows = append(rows, widget.Row{})
	}
	rows = append(rows, content.Heading(draw.Title(s.contents())))
	for _, m := range s.matches[:min(len(s.matches), mostListed)] {
		skill := m.entry.Skill
		name := nameOf(spot{section: s, match: &m}).With(draw.Bold)
		cost := draw.Muted("  ~" + words.Count(costOf(skill), "token"))
		description := draw.Muted(opening(skill.Description, model.MaxDescriptionLength))
		rows = append(rows, linkToSkill(widget.Row{Line: append(name, cost)}, skill))
		rows = append(rows, content.Labelled(draw.Space(1), 4, description))
	}
	if more := len(s.matches) - mostListed; more > 0 {
		rows = append(rows, content.Say(draw.Muted("and "+words.Number(more)+" more in the list")))
	}
	return page{rows: rows, label: s.kind}
}

func (r request) groupFacts() []widget.Row {
	const labelWidth = 12
	g, short := r.section.group, query.Place(r.snapshot).Short
	var rows []widget.Row
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, content.Labelled(draw.Muted(label), labelWidth, draw.Text(text)))
		}
	}
	if g.folder != "" {
		add("folder", short(g.folder))
	}
	var manifests []widget.Row
	for _, p := range r.snapshot.Plugins() {
		if p.Name != g.plugin || p.Installed != g.installed || p.Dir == "" {
			continue
		}
		if manifests == nil {
			add("folder", short(p.Dir))
			add("version", p.Version)
			add("marketplace", p.Marketplace)
			manifests = []widget.Row{{}, content.Heading(draw.Title("Manifests"))}
		}
		if p.Manifest == "" {
			continue
		}
		row := content.Say(draw.Text(short(p.Manifest)), draw.Muted("  "+string(p.Host)))
		if p.Fails {
			row.Line = append(row.Line, draw.In(themes.Bad, "  refuses the plugin"))
		}
		manifests = append(manifests, linkToLine(row, pane.Place{Path: p.Manifest, Line: 1}))
	}
	if g.installed && g.documents == nil || g == bundledGroup {
		add("read-only", action.Override.Key(false)+" copies a skill into the project, where it can be changed")
	}
	return append(rows, manifests...)
}
