package manage

import (
	"path/filepath"
	"strings"

	"skillbench/internal/app/shipping"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// BakeHandler handles the key that bakes a plan.
func BakeHandler(host ExportHost, plan *sip.Plan) pane.Handler {
	const contested = "two skills claim the same domain; press s to choose which wins, and then bake"
	return pane.Unless(len(plan.Contested()) > 0, contested, func() { askBake(host, plan) })
}

func askBake(host ExportHost, plan *sip.Plan) {
	checkName := func(name string) error { return authoring.Template{Name: authoring.NameFrom(name)}.Valid() }
	usual := "the project's skill folder"
	if root, err := shipping.UsualBakeFolder(host.Snapshot(), host.Viewed()); err == nil {
		usual = query.Place(host.Snapshot()).Short(root.Path)
	}
	widget.OpenForm(host, "Bake into one skill", []widget.Field{
		{Label: "Name", Help: "Type a name or a title. To bake a skill again, give its name.", Check: checkName},
		{Label: "Description", Help: "Say what the skill does, or leave this empty to describe it from its sources."},
		{Label: "Folder", Help: "Leave this empty for " + usual + ". Claude Code reads .claude/skills."},
	}, func(values []string) error {
		name := authoring.NameFrom(values[0])
		if err := (authoring.Template{Name: name, Description: values[1]}).Valid(); err != nil {
			return err
		}
		previewBake(host, shipping.BakeRequest{
			Subject:     plan.Expression.String(),
			Name:        name,
			Description: values[1],
			Out:         strings.TrimSpace(values[2]),
			View:        host.Viewed(),
			Getenv:      host.Getenv,
		})
		return nil
	})
}

// previewBake shows what would be written. Over edits that were made by hand, enter does not write.
func previewBake(host ExportHost, request shipping.BakeRequest) {
	s := host.Snapshot()
	trial := request
	trial.DryRun, trial.Force = true, true
	pane.Try(host, func() (shipping.BakeReport, error) { return shipping.Bake(s, trial) }, func(report shipping.BakeReport) {
		write := widget.Choice{Key: "w", Label: "Write it", Run: func() { writeBake(host, request) }}
		leave := widget.Choice{Key: "n", Label: "Cancel"}
		choices := []widget.Choice{write, leave}
		for _, file := range report.Files {
			request.Force = request.Force || file.Edited
		}
		if request.Force {
			write.Key, write.Label = "o", "Overwrite my edits"
			choices = []widget.Choice{leave, write}
		}
		widget.OpenDialog(host, "Bake "+report.Name, bakeRows(report), choices...)
	})
}

func bakeRows(report shipping.BakeReport) []widget.Row {
	rows := content.Lines(themes.Good, report.Message)
	add := func(label draw.Span, texts []string) {
		for _, text := range texts {
			rows = append(rows, content.Labelled(label, len("changed "), draw.Text(text)))
		}
	}
	add(draw.Muted("changed"), report.Changes)
	add(draw.In(themes.Warn, "note"), report.Notes)
	add(draw.In(themes.Warn, "limit"), report.Limits)
	rows = append(rows, content.Heading(draw.Title(filepath.Base(report.Path))))
	rows = append(rows, content.File("", report.Text)...)
	rows = append(rows, content.Heading(draw.Title(words.Count(len(report.Files), "file"))))
	for _, file := range report.Files {
		rows = append(rows, content.Labelled(draw.Muted(string(file.Change)), len("unchanged "), draw.Text(file.Path)))
	}
	return rows
}

// writeBake ends in a dialog, since the status line has no room for the agents that read the folder.
func writeBake(host ExportHost, request shipping.BakeRequest) {
	s := host.Snapshot()
	write := func() (shipping.BakeReport, error) { return shipping.Bake(s, request) }
	pane.Try(host, write, func(report shipping.BakeReport) {
		host.Say(Written(report.Status + " " + query.Place(s).Short(report.Path)))
		rows := content.Lines(themes.Good, report.Message)
		for _, note := range report.Notes {
			rows = append(rows, content.Labelled(draw.Muted("note"), len("note "), draw.Text(note)))
		}
		widget.OpenDialog(host, "Baked "+report.Name, rows, widget.Choice{Key: "c", Label: "Close"})
	})
}
