package tui

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// greet says once, at the start, where the skills come from.
func (m *workbench) greet() {
	var places []string
	plugins := 0
	for _, root := range m.saved.Roots() {
		place := placeNames[m.saved.Origin(root.Layer, root.Path)]
		switch {
		case root.Kind == layers.InstalledPlugin:
			plugins++
		case !root.Missing && place != "" && !slices.Contains(places, place):
			places = append(places, place)
		}
	}
	if plugins > 0 {
		places = append(places, words.Count(plugins, "installed plugin"))
	}
	greeting := "Read " + cmp.Or(words.And(places), "only the bundled skills")
	if count := len(m.saved.SetAside()); count > 0 {
		greeting += ", and set " + words.Count(count, "fixture") + " aside"
	}
	keys := action.Folders.Key(false) + " says more; " + action.NextAgent.Key(false) + " changes the agent."
	m.setStatus(themes.Muted, greeting+". "+keys)
}

var placeNames = map[string]string{
	string(layers.Project): "this project",
	layers.HomeFolder:      "your home folder",
	string(layers.Pack):    "its packs",
}

// warnOfLoadingProblems tells of the faults of the manifest and the folders whenever there are more than before.
func (m *workbench) warnOfLoadingProblems() {
	tally := lint.Count(m.saved.LayerDiagnostics())
	count := tally.Errors + tally.Warnings
	if count > m.folderErrors {
		notice := "✗ " + words.Count(count, "loading problem")
		if key := action.Folders.Key(m.focused().Typing()); key != "" {
			notice += "; press " + key + " to read more"
		}
		m.setStatus(themes.Bad, notice)
	}
	m.folderErrors = count
}

var rootNotes = map[layers.RootKind]string{
	layers.Searched:        " (searched for skills and plugins)",
	layers.CommandFolder:   " (slash commands)",
	layers.InstalledPlugin: " (an installed plugin; read-only)",
}

const labelWidth = len(layers.HomeFolder) + 2

func (m *workbench) openFolders() {
	short := query.Place(m.snapshot).Short
	const order = "skillbench reads these folders. In its own view, the first that has a skill of a name wins."
	rows := []widget.Row{content.Say(draw.Muted(order)), {}}
	for _, root := range m.snapshot.Roots() {
		path := short(root.Path)
		if root.Layer == layers.Bundled {
			path = "the skills that come with the program"
		} else if path == "." {
			path = "the current folder"
		}
		origin := draw.In(themes.RoleOf(root.Layer), m.snapshot.Origin(root.Layer, root.Path))
		row := content.Labelled(origin, labelWidth, draw.Text(path), draw.Muted(rootNotes[root.Kind]))
		if root.Missing {
			row.Line = draw.Line{draw.Muted(path + " (does not exist yet)")}
		}
		rows = append(rows, row)
	}
	if manifest := m.snapshot.Manifest(); manifest != nil {
		rows = append(rows, content.Labelled(draw.Muted("manifest"), labelWidth, draw.Text(short(manifest.Path))))
	}
	if m.live.polling != "" {
		rows = append(rows, widget.Row{}, content.Say(draw.In(themes.Warn, pollingNotice(m.live.polling))))
	}
	for _, d := range m.snapshot.LayerDiagnostics() {
		rows = append(rows, content.Heading(draw.Muted(short(d.Path))))
		rows = append(rows, content.Findings([]model.Diagnostic{d})...)
	}
	widget.OpenDialog(m, "Folders", append(rows, m.notReadRows()...))
}

// startOptions are given when the workbench is started, and have no key.
var startOptions = app.OptionNames{app.ReadAll: "--all", app.ChooseManifest: "--manifest"}

// notReadRows says which skills are left out, and lists the fixtures among them.
func (m *workbench) notReadRows() []widget.Row {
	notes := app.NotRead(m.snapshot, startOptions)
	if len(notes) == 0 {
		return nil
	}
	rows := content.Section(draw.Title("Not read"), content.Lines(themes.Text, strings.Join(notes, "\n")))
	for _, path := range m.snapshot.SetAside() {
		rows = append(rows, content.Labelled(draw.Muted("fixture"), labelWidth, draw.Text(query.Place(m.snapshot).Short(path))))
	}
	return append([]widget.Row{{}}, rows...)
}
