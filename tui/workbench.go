package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/base/paths"
	"skillbench/internal/write/drafts"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/agentgrid"
	"skillbench/tui/internal/compose"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/editor"
	"skillbench/tui/internal/evaltab"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/problems"
	"skillbench/tui/internal/review"
	"skillbench/tui/internal/runs"
	"skillbench/tui/internal/skills"
)

// tab is a pane in the header, with the action that opens it.
type tab struct {
	name string
	open *action.Action
	pane pane.Pane
}

// workbench is the Elm model. Its panes change it through their hosts, inside Update.
type workbench struct {
	options Options
	system  system
	size    draw.Size
	theme   themes.Theme
	painter *draw.Painter
	// themeChosen is set once the theme no longer follows the terminal.
	themeChosen bool

	session *session.Session
	// saved is the session's snapshot of the files. Snapshot also has the unsaved buffer, and the winners of the view.
	// Both are nil until the first scan ends.
	saved, snapshot *layers.Snapshot
	progress        scanProgress
	scanned         int
	live            liveness
	// folderErrors counts the faults of the manifest and the folders.
	folderErrors int

	view   viewing
	inputs map[string]string

	tabs     []tab
	current  int
	skills   *skills.Tab
	compose  *compose.Tab
	problems *problems.Tab
	review   *review.Tab
	runs     *runs.Tab
	grid     *agentgrid.Tab
	evals    *evaltab.Tab
	manager  manage.Manager
	// editor, if one is open, takes the place of the tab editorTab.
	editor    *editor.Editor
	editorTab int
	// desk holds all open files, of which editor is the one at the front.
	desk    editor.Desk
	drafts  drafts.Store
	dialogs []pane.Pane
	status  draw.Line

	// held are keys that wait, while holds is above zero, for the pane that they are meant for.
	held     []tea.Msg
	holds    int
	commands []tea.Cmd
	fatal    error
}

func newWorkbench(options Options, system system) (*workbench, error) {
	system.getenv = app.InProject(system.getenv, options.Layers)
	m := &workbench{
		options:     options,
		system:      system,
		themeChosen: options.Theme != "",
		progress:    make(scanProgress, 1),
	}
	var err error
	theme := themes.Default(true)
	if m.themeChosen {
		theme, err = themes.Named(options.Theme)
		if err != nil {
			return nil, err
		}
	}
	m.setTheme(theme)
	if err := m.view.choose(options.Agent); err != nil {
		return nil, err
	}

	options.Layers.Progress = m.progress.report
	m.session = session.New(session.Options{
		Layers:        options.Layers,
		Poll:          options.Poll,
		FollowCommits: true,
		Logger:        options.Logger,
		Getenv:        system.getenv,
		AgentOptions:  options.AgentOptions,
		Plugins:       options.Plugins,
		Installed:     options.Installed || len(options.Plugins) > 0,
	})
	draftDir, _ := paths.StateDir(system.getenv, "drafts") // The editor says so if there is no such folder.
	m.drafts = drafts.Store(draftDir)
	m.manager = manage.Manager{Host: m, Now: system.now, Getenv: system.getenv}

	// Only a tab that the root or another tab calls needs a field.
	m.skills = addTab(m, "Skills", action.GoSkills, skills.New(m, m.manager))
	m.compose = addTab(m, "Compose", action.GoCompose, compose.New(m, m.manager))
	m.grid = addTab(m, "Agents", action.GoAgents, agentgrid.New(m))
	m.problems = addTab(m, "Problems", action.GoProblems, problems.New(m))
	m.review = addTab(m, "Protocol", action.GoProtocol, review.New(m, m.manager))
	m.runs = addTab(m, "Run", action.GoRun, runs.New(m, system.getenv, m.compose.Order))
	m.evals = addTab(m, "Evals", action.GoEvals, evaltab.New(m))
	return m, nil
}

// addTab puts a pane at the end of the header, and returns it.
func addTab[P pane.Pane](m *workbench, name string, open *action.Action, p P) P {
	m.tabs = append(m.tabs, tab{name: name, open: open, pane: p})
	return p
}

// Init implements tea.Model.
func (m *workbench) Init() tea.Cmd {
	m.Start(tea.RequestBackgroundColor)
	m.load()
	return m.takeCommands()
}

// Update implements tea.Model.
func (m *workbench) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.handle(msg)
	return m, m.takeCommands()
}

func (m *workbench) takeCommands() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

func (m *workbench) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case pane.Done:
		msg()
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		if m.holds > 0 {
			m.held = append(m.held, msg)
		} else if m.focused().Typing() {
			m.focused().Type(msg)
		}
	case tea.MouseMsg:
		m.mouse(msg)
	case tea.WindowSizeMsg:
		m.size = draw.Size{W: msg.Width, H: msg.Height}
		m.sync()
	case tea.BackgroundColorMsg:
		if !m.themeChosen {
			m.setTheme(themes.Default(msg.IsDark()))
		}
	case tea.ModeReportMsg:
		if msg.Mode == ansi.ModeUnicodeCore {
			m.painter.Clusters = !msg.Value.IsNotRecognized() && !msg.Value.IsPermanentlyReset()
		}
	}
}

func (m *workbench) setTheme(theme themes.Theme) {
	clusters := m.painter != nil && m.painter.Clusters
	m.theme = theme
	m.painter = draw.NewPainter(theme)
	m.painter.Clusters = clusters
	m.sync()
}

// body is the area between the header and the status line.
func (m *workbench) body() draw.Rect {
	return draw.Rect{Y: 1, W: max(m.size.W, smallest.W), H: max(m.size.H, smallest.H) - 3}
}

// base returns the pane that lies below the dialogs.
func (m *workbench) base() pane.Pane {
	if m.editor != nil && m.editorTab == m.current {
		return m.editor
	}
	return m.tabs[m.current].pane
}

func (m *workbench) focused() pane.Pane {
	if len(m.dialogs) > 0 {
		return m.dialogs[len(m.dialogs)-1]
	}
	return m.base()
}

// sync brings the panes in view up to date. The others catch up when they are shown.
func (m *workbench) sync() {
	if m.saved == nil {
		return
	}
	for _, file := range m.desk.Files() {
		m.session.SetUnsaved(file.Path(), file.UnsavedSkill())
	}
	m.snapshot = m.view.arrange(m.session.Snapshot())
	for _, p := range append([]pane.Pane{m.base()}, m.dialogs...) {
		p.Sync(m.body().Size())
	}
}

func (m *workbench) show(p pane.Pane) {
	m.current = slices.IndexFunc(m.tabs, func(t tab) bool { return t.pane == p })
	m.sync()
}
