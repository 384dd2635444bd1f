package tui

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// folders says what is read and what is set aside, with shorter and shorter paths until they fit.
func (m *workbench) folders(width int) draw.Line {
	var aside draw.Line
	const roomForBoth = 48
	if count := len(m.snapshot.SetAside()); count > 0 && width >= roomForBoth {
		aside = draw.Line{draw.In(themes.Border, " · "), draw.Muted(words.Count(count, "fixture") + " set aside")}
	}
	room := width - aside.Width()
	var line draw.Line
	for longest := max(room, 8); longest >= 8; longest = longest * 3 / 4 {
		line = m.rootsLine(longest, longest < room)
		if line.Width() <= room {
			break
		}
	}
	return append(line.Clip(room), aside...).Clip(width)
}

// rootsLine names each layer's folders in at most longest columns each. Installed plugins are only counted.
func (m *workbench) rootsLine(longest int, abridged bool) draw.Line {
	roots := slices.DeleteFunc(m.snapshot.Roots(), func(r layers.Root) bool { return r.Missing })
	var line draw.Line
	for i, root := range roots {
		if i > 0 && isPlugin(root) && isPlugin(roots[i-1]) {
			continue
		}
		if i > 0 {
			line = append(line, draw.In(themes.Border, " › "))
		}
		switch {
		case root.Layer == layers.Bundled:
			line = append(line, draw.Label(root.Layer))
		case isPlugin(root):
			plugins := slices.DeleteFunc(slices.Clone(roots), func(r layers.Root) bool { return !isPlugin(r) })
			line = append(line, draw.In(themes.RoleOf(root.Layer), words.Count(len(plugins), "installed plugin")))
		default:
			if i == 0 || roots[i-1].Layer != root.Layer {
				line = append(line, draw.Label(root.Layer), draw.Space(1))
			}
			line = append(line, draw.Line{draw.Muted(m.rootName(root, abridged))}.ClipLeft(longest)...)
		}
	}
	return line
}

func isPlugin(root layers.Root) bool { return root.Kind == layers.InstalledPlugin }

func (m *workbench) rootName(root layers.Root, abridged bool) string {
	path := query.Place(m.snapshot).Short(root.Path)
	switch {
	case root.Kind == layers.Searched:
		return filepath.Base(root.Path) + "/**"
	case path == ".":
		return "this folder"
	case abridged && filepath.Dir(path) != ".":
		return strings.TrimSuffix(path, "/skills") // The rest of the path tells the folders apart.
	}
	return path
}

var rootNotes = map[layers.RootKind]string{
	layers.Searched:        " (searched for skills and plugins)",
	layers.CommandFolder:   " (slash commands)",
	layers.InstalledPlugin: " (an installed plugin; read-only)",
}

func (m *workbench) openFolders() {
	short := query.Place(m.snapshot).Short
	const order = "skillbench reads these folders. If two have a skill of the same name, the one listed first wins."
	rows := []widget.Row{content.Say(draw.Muted(order)), {}}
	for _, root := range m.snapshot.Roots() {
		path := short(root.Path)
		if root.Layer == layers.Bundled {
			path = "the skills that come with the program"
		} else if path == "." {
			path = "the current folder"
		}
		row := content.Labelled(draw.Label(root.Layer), 10, draw.Text(path), draw.Muted(rootNotes[root.Kind]))
		if root.Missing {
			row.Line = draw.Line{draw.Muted(path + " (does not exist yet)")}
		}
		rows = append(rows, row)
	}
	if manifest := m.snapshot.Manifest(); manifest != nil {
		rows = append(rows, content.Labelled(draw.Muted("manifest"), 10, draw.Text(short(manifest.Path))))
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
		rows = append(rows, content.Labelled(draw.Muted("fixture"), 10, draw.Text(query.Place(m.snapshot).Short(path))))
	}
	return append([]widget.Row{{}}, rows...)
}
