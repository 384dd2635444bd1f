package tui

import (
	"fmt"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/layers"
	"skillbench/tui/internal/pane"
)

// viewing is the view, which a job works out. The header and the panes turn to a new one together, once it is ready.
type viewing struct {
	shown *app.View
	// wanted is the agent whose view is asked for, or nil for skillbench's own. It means nothing until isChosen is set.
	wanted   *survey.Profile
	isChosen bool
	// waiting is what was asked for while the wanted view was not shown yet.
	waiting              []func()
	looking, remembering pane.Job

	// arranged is own with the winners of the view in, and is kept while both stay the same.
	own, arranged *layers.Snapshot
	in            *app.View
}

func (v *viewing) isPending() bool { return !v.isChosen || v.wanted != v.shown.Agent }

func (v *viewing) arrange(own *layers.Snapshot) *layers.Snapshot {
	if v.own != own || v.in != v.shown {
		v.own, v.in = own, v.shown
		v.arranged = v.shown.Arrange(own)
	}
	return v.arranged
}

// choose takes the ID of the view to start in. Without one, the session chooses.
func (v *viewing) choose(id string) (err error) {
	v.shown, v.isChosen = &app.View{}, id != ""
	if id != "" && id != app.OwnView {
		v.wanted, err = agents.ProfileOf(id)
	}
	return err
}

// Viewed returns the view that the header names.
func (m *workbench) Viewed() *app.View { return m.view.shown }

// Chosen returns the agent whose view is shown, or nil for skillbench's own.
func (m *workbench) Chosen() *survey.Profile { return m.view.shown.Agent }

// InView calls then once the view that was asked for is shown, since it decides which file a key acts on.
func (m *workbench) InView(then func()) {
	if !m.view.isPending() {
		then()
		return
	}
	m.view.waiting = append(m.view.waiting, then, m.HoldKeys())
}

// look works out the wanted view of the files as they are now.
func (m *workbench) look() {
	v, session := &m.view, m.session
	wanted, isChosen := v.wanted, v.isChosen
	pane.Latest(m, &v.looking, func() *app.View {
		if !isChosen {
			return session.View(session.OpeningAgent())
		}
		return session.View(wanted)
	}, func(view *app.View) {
		isNew := view != v.shown && (view.Agent != nil || v.shown.Agent != nil)
		staysAtTop := !v.isChosen && len(v.waiting) == 0 && m.editor == nil && m.skills.IsAtTop()
		v.wanted, v.isChosen = view.Agent, true
		if isNew {
			v.shown = view
			m.problems.Check()
			m.sync()
		}
		if isNew && staysAtTop {
			m.skills.ToTop() // The first skill may have another winner now, far down the list.
		}
		waiting := v.waiting
		v.waiting = nil
		for _, then := range waiting {
			then()
		}
	})
}

// views returns the agents, and then nil for skillbench's own view.
func views() []*survey.Profile { return append(slices.Clone(agents.Profiles()), nil) }

func (m *workbench) nextView() {
	cycle := views()
	m.turnToView(cycle[(slices.Index(cycle, m.view.wanted)+1)%len(cycle)])
}

func (m *workbench) turnToView(next *survey.Profile) {
	m.view.wanted, m.view.isChosen = next, true
	if next == nil {
		m.Say("showing skills as skillbench itself sends them")
	} else {
		m.Say("showing skills as " + next.Name + " " + next.Version + " sends them")
	}
	m.look()
	session := m.session
	pane.Latest(m, &m.view.remembering, func() error { return session.RememberView(next) }, func(err error) {
		if err != nil {
			m.Fail(fmt.Errorf("the choice of view holds only until you quit: %w", err))
		}
	})
}
