package agentgrid

import (
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/budget"
	"skillbench/internal/base/words"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// budgetPage is the table of descriptions. It is a dialog, so that no key leaves it without its question.
type budgetPage struct {
	host  Host
	read  func(side pane.Agents) *budget.Table
	table *budget.Table
	room  draw.Size
	rows  widget.List
	// field holds the selected row's description while it is typed, and untyped is what it was before.
	field    widget.Input
	untyped  string
	isTyping bool
	isSaving bool
	advice   advice
	advising pane.Job
}

// advice names the fewest descriptions that would fit at a length.
type advice struct {
	names  []string
	named  map[string]bool
	length int
}

func (t *Tab) openBudget() {
	wanted, column := t.wanted, t.column
	page := &budgetPage{host: t.host, read: func(side pane.Agents) *budget.Table {
		return budget.Open(side.Saved, look(side, wanted).survey.Views[column])
	}}
	page.load(func() { t.host.Open(page) })
}

func (p *budgetPage) load(then func()) {
	side := p.host.Agents()
	pane.Go(p.host, func() *budget.Table { return p.read(side) }, func(table *budget.Table) {
		p.table, p.isSaving = table, false
		p.Sync(p.room)
		p.advise()
		then()
	})
}

func (p *budgetPage) advise() {
	table := p.table.Clone()
	pane.Latest(p.host, &p.advising, func() advice {
		names, length := table.Fewest()
		return advice{names: names, named: words.SetOf(names), length: length}
	}, func(found advice) { p.advice = found })
}

// Sync implements pane.Pane.
func (p *budgetPage) Sync(room draw.Size) {
	p.room = room
	p.rows.Resize(len(p.table.Rows), p.listArea().H)
}

// Handler implements pane.Pane.
func (p *budgetPage) Handler(a *action.Action) pane.Handler {
	switch {
	case p.isSaving:
		return pane.Handler{}
	case a == action.SaveBudget:
		return pane.Do(func() { p.save(budget.Consent{}, func() {}) })
	case p.isTyping && a == action.Accept:
		return pane.Do(p.endTyping)
	case p.isTyping && a == action.Cancel:
		return pane.Do(func() {
			p.table.Set(p.rows.Cursor, p.untyped, p.table.Rows[p.rows.Cursor].IsManual)
			p.endTyping()
		})
	case a == action.Quit, a == action.Cancel:
		return pane.Do(p.leave)
	case a == action.UndoWrite && !p.isTyping:
		return pane.Do(p.offerUndo)
	case p.isTyping || len(p.table.Rows) == 0:
		return pane.Handler{}
	}
	row := p.table.Rows[p.rows.Cursor]
	switch {
	case a != action.EditDescription && a != action.MakeManual:
		return p.rows.Handler(a, false, func() {})
	case row.WhyFixed != "":
		return pane.Handler{Blocked: row.Name + " cannot be changed here: " + row.WhyFixed}
	case a == action.EditDescription:
		return pane.Do(func() {
			p.isTyping, p.untyped = true, row.Description
			p.field.Set(words.OneLine(row.Description))
		})
	}
	ignored := p.table.Agent.Name + " offers every skill to the model, whatever the skill's files say"
	return pane.Unless(!p.table.ObeysManual(), ignored, func() {
		p.table.Set(p.rows.Cursor, row.Description, !row.IsManual)
		p.advise()
	})
}

func (p *budgetPage) endTyping() {
	p.isTyping = false
	p.advise()
}

// Typing implements pane.Pane.
func (p *budgetPage) Typing() bool { return p.isTyping }

// Type implements pane.Pane.
func (p *budgetPage) Type(msg tea.Msg) {
	if p.isTyping && p.field.Type(msg) {
		p.table.Set(p.rows.Cursor, strings.TrimSpace(p.field.Value()), p.table.Rows[p.rows.Cursor].IsManual)
	}
}

// Mouse implements pane.Pane.
func (p *budgetPage) Mouse(m pane.Mouse) {
	if !p.isTyping {
		p.rows.Mouse(m, p.listArea())
	}
}

func (p *budgetPage) leave() {
	closePage := func() { p.host.Close(p) }
	changed := len(p.table.Changed())
	if changed == 0 {
		closePage()
		return
	}
	rows := content.Lines(themes.Text, "You have changed "+words.Count(changed, "row")+" since the last save.")
	widget.OpenDialog(p.host, "Save before leaving?", rows,
		widget.Choice{Key: "c", Label: "Go on editing"},
		widget.Choice{Key: "s", Label: "Save", Run: func() { p.save(budget.Consent{}, closePage) }},
		widget.Choice{Key: "d", Label: "Discard the changes", Run: closePage})
}

func (p *budgetPage) save(consent budget.Consent, then func()) {
	p.endTyping()
	table, getenv := p.table.Clone(), p.host.Agents().Env.Getenv
	changed := len(table.Changed())
	if changed == 0 {
		p.host.Say("no row has changed, so there is nothing to save")
		return
	}
	p.isSaving = true
	pane.Go(p.host, func() error { return table.Save(consent, getenv) }, func(err error) {
		p.isSaving = err == nil
		if unasked, needsConsent := errors.AsType[budget.UnaskedError](err); needsConsent {
			p.askConsent(unasked, consent, then)
			return
		}
		if err != nil {
			p.host.Fail(err)
			return
		}
		p.host.Reload(func() {
			p.host.Say(manage.Written("saved " + words.Count(changed, "skill")))
			p.load(then)
		})
	})
}

func (p *budgetPage) askConsent(unasked budget.UnaskedError, consent budget.Consent, then func()) {
	var rows []widget.Row
	short := p.host.Agents().Env.Short
	for _, path := range unasked.Newer {
		rows = append(rows, content.Say(draw.In(themes.Warn, short(path)+" has changed on disk meanwhile.")))
		consent.Newer = true
	}
	for _, path := range unasked.Foreign {
		rows = append(rows, content.Say(draw.In(themes.Warn, short(path)+" lies outside the project.")))
		consent.Foreign = true
	}
	rows = append(rows, content.Say(draw.Text("What you typed is still in the table.")))
	widget.OpenDialog(p.host, "Nothing was saved", rows,
		widget.Choice{Key: "n", Label: "Go back to the table"},
		widget.Choice{Key: "y", Label: "Put my changes into these files as they are now", Run: func() {
			p.save(consent, then)
		}})
}

// offerUndo looks at the rows only once its key is pressed, since every frame asks which keys apply.
func (p *budgetPage) offerUndo() {
	if len(p.table.Changed()) > 0 {
		p.host.Say("save or discard your changes first")
		return
	}
	p.host.Close(p)
	p.host.OfferUndo()
}
