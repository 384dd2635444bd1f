package manage

import (
	"bytes"
	"errors"
	"path/filepath"

	"skillbench/internal/app/shipping"
	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/query"
	"skillbench/internal/write/export"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// ExportHost is what the dialogs of an export need of the root model.
type ExportHost interface {
	pane.Host
	Getenv(name string) string
}

// ExportSkill offers the targets for a skill.
func ExportSkill(host ExportHost, skill *model.Skill) {
	chooseTarget(host, skill.Name, shipping.ExportRequest{Subject: query.AsExpression(host.Snapshot(), skill.Name)})
}

// ExportComposition asks for a name, and then offers the targets.
func ExportComposition(host ExportHost, plan *sip.Plan) {
	widget.OpenForm(host, "Export as one skill", []widget.Field{
		{Label: "Name", Help: "Use lower-case words joined by hyphens, such as release-notes."},
		{Label: "Description", Help: "Say what the skill does and when to use it, or leave this empty."},
	}, func(values []string) error {
		name, description := values[0], values[1]
		if name != ir.Kebab(name) {
			return errors.New("the name must be lower-case words joined by hyphens")
		}
		request := shipping.ExportRequest{Subject: plan.Expression.String(), Name: name, Description: description}
		chooseTarget(host, name, request)
		return nil
	})
}

// pendingExport is an export that has been made, and is not written yet.
type pendingExport struct {
	name, target string
	result       export.Result
	rows         []widget.Row
}

func chooseTarget(host ExportHost, name string, request shipping.ExportRequest) {
	s := host.Snapshot()
	var items []widget.Item
	for _, target := range export.Targets() {
		prepare := func() (pendingExport, error) {
			request := request
			request.Target = target.ID
			report, err := shipping.Export(s, request)
			result := report.Result
			result.Lost = nil
			for _, loss := range report.Lost {
				result.Lost = append(result.Lost, loss.Message)
			}
			return pendingExport{name: name, target: target.ID, result: result, rows: exportRows(result)}, err
		}
		choose := func() { pane.Try(host, prepare, func(p pendingExport) { p.offer(host) }) }
		items = append(items, widget.Item{Label: target.ID, Detail: target.Makes, Handler: pane.Do(choose)})
	}
	widget.OpenMenu(host, "Export "+name+" to", items)
}

func exportRows(result export.Result) []widget.Row {
	var rows []widget.Row
	for _, lost := range result.Lost {
		rows = append(rows, content.Labelled(draw.In(themes.Warn, "loses"), 6, draw.Text(lost)))
	}
	if len(rows) == 0 {
		rows = content.Lines(themes.Good, "This format keeps everything in the skill.")
	}
	for _, filled := range result.Filled {
		rows = append(rows, content.Labelled(draw.In(themes.Warn, "adds"), 6, draw.Text(filled)))
	}
	return append(rows, fileRows("", result.Files)...)
}

// fileRows shows files, and the files inside those that are archives.
func fileRows(archive string, files []export.File) (rows []widget.Row) {
	for _, file := range files {
		size := draw.Muted(" " + words.Count(len(file.Data), "byte"))
		rows = append(rows, content.Heading(draw.Title(archive+file.Path), size))
		rows = append(rows, fileRows(file.Path+" › ", file.Inside)...)
		if file.Inside == nil && bytes.IndexByte(file.Data, 0) < 0 {
			rows = append(rows, content.File("", string(file.Data))...)
		}
	}
	return rows
}

func (p pendingExport) offer(host ExportHost) {
	widget.OpenDialog(host, p.name+" for "+p.target, p.rows,
		widget.Choice{Key: "w", Label: "Write these files…", Run: func() { p.askFolder(host) }},
		widget.Choice{Key: "n", Label: "Cancel"})
}

func (p pendingExport) askFolder(host ExportHost) {
	place := query.Place(host.Snapshot())
	widget.OpenForm(host, "Write the export", []widget.Field{
		{
			Label: "Folder",
			Value: filepath.Join("dist", p.name+"-"+p.target),
			Help:  "The export never overwrites a file that has other contents.",
		},
	}, func(values []string) error {
		folder := values[0]
		pane.Try(host, func() (string, error) {
			written, err := p.result.Write(export.Destination{Dir: place.Abs(folder), Getenv: host.Getenv})
			done := "wrote " + words.Count(len(p.result.Files), "file") + " to " + folder
			return Written(done, written.Notes(folder, false)...), err
		}, host.Say)
		return nil
	})
}
