package skills

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// refsPage lists the skills that this one calls and those that call it, each with its lines.
func (r request) refsPage(ctx context.Context) (page, error) {
	report := app.RefsOf(ctx, r.snapshot, r.entry.Skill)
	uses, usedBy := callRows{request: r}, callRows{request: r}
	// Stale calls come first, as they ask for an edit.
	for _, found := range []bool{false, true} {
		for _, use := range report.Uses {
			if use.Found == found {
				uses.add(use, filepath.Dir(r.entry.Skill.Path))
			}
		}
	}
	for _, call := range report.UsedBy {
		usedBy.add(app.Use{Call: call, Found: true}, r.folderOf(call))
	}
	rows := slices.Concat(
		uses.section("Uses", "It calls no other skill."),
		[]widget.Row{{}},
		usedBy.section("Used by", "No other skill calls it."),
	)
	return page{rows: rows}, nil
}

// folderOf returns the folder of the skill that makes a call, or else that of the file which does.
func (r request) folderOf(call app.Call) string {
	if entry := r.snapshot.Entry(call.Name); entry != nil {
		return filepath.Dir(entry.Skill.Path)
	}
	return filepath.Dir(call.Path)
}

// callRows gathers calls under the name of the skill at their other end.
type callRows struct {
	request
	names  []string
	byName map[string][]widget.Row
}

// add takes a call, and the folder of the skill that makes it.
func (c *callRows) add(use app.Use, dir string) {
	if c.byName == nil {
		c.byName = map[string][]widget.Row{}
	}
	if c.byName[use.Name] == nil {
		c.names = append(c.names, use.Name)
		c.byName[use.Name] = []widget.Row{c.nameRow(use)}
	}
	file, inside := paths.Within(dir, use.Path)
	if !inside {
		file = filepath.Base(use.Path)
	}
	place := draw.Text(fmt.Sprintf("  %s:%d ", file, use.Line))
	row := widget.Row{Line: draw.Line{place, draw.Muted(use.Call.Remark())}, Hang: 4}
	c.byName[use.Name] = append(c.byName[use.Name], linkToLine(row, pane.Place{Path: use.Path, Line: use.Line}))
}

func (c *callRows) nameRow(use app.Use) widget.Row {
	if !use.Found {
		return content.Say(draw.In(themes.Warn, "! "+use.Name+": "+use.Remark()))
	}
	row := content.Say(draw.Title(use.Name))
	if entry := c.snapshot.Entry(use.Name); entry != nil {
		return linkToSkill(row, entry.Skill)
	}
	for _, document := range c.snapshot.Documents() {
		if document.Skill.Name == use.Name || document.Skill.FullName() == use.Name {
			return linkToSkill(row, document.Skill)
		}
	}
	return row
}

func (c *callRows) section(title, ifEmpty string) []widget.Row {
	if len(c.names) == 0 {
		return content.Section(draw.Title(title), content.Lines(themes.Muted, ifEmpty))
	}
	var rows []widget.Row
	for _, name := range c.names {
		rows = append(rows, c.byName[name]...)
	}
	return content.Section(draw.Title(fmt.Sprintf("%s · %d", title, len(c.names))), rows)
}
