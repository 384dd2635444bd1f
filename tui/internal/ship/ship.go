// Package ship holds the dialogs that export a skill or a composition, and the form for their inputs.
package ship

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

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

// Host is what these dialogs need of the root model.
type Host interface {
	pane.Host
	Getenv(name string) string
	Inputs() map[string]string
	SetInputs(values map[string]string)
}

// Skill offers the targets for a skill.
func Skill(host Host, skill *model.Skill) {
	s := host.Snapshot()
	chooseTarget(host, skill.Name, func() (export.Source, error) { return export.OfSkill(s, skill, "", "") })
}

// Composition asks for a name, and then offers the targets.
func Composition(host Host, plan *sip.Plan) {
	s := host.Snapshot()
	widget.OpenForm(host, "Export as one skill", []widget.Field{
		{Label: "Name", Help: "Lower-case words joined by hyphens."}, {Label: "Description", Help: "What it does and when to use it. It may stay empty."},
	}, func(values []string) error {
		if values[0] != ir.Kebab(values[0]) {
			return errors.New("the name must be lower-case words joined by hyphens")
		}
		chooseTarget(host, values[0], func() (export.Source, error) { return export.OfComposition(s, plan, values[0], values[1]) })
		return nil
	})
}

func chooseTarget(host Host, name string, gather func() (export.Source, error)) {
	var items []widget.Item
	for _, target := range export.Targets() {
		items = append(items, widget.Item{Label: target.ID, Detail: target.Makes, Handler: pane.Do(func() {
			pane.Try(host, func() (p preview, err error) {
				source, err := gather()
				if err == nil {
					p.result, err = target.Export(source, export.Options{})
				}
				p.rows = describe(p.result)
				return p, err
			}, func(p preview) { offer(host, name, target.ID, p) })
		})})
	}
	widget.OpenMenu(host, "Export "+name+" to", items)
}

type preview struct {
	result export.Result
	rows   []widget.Row
}

func describe(result export.Result) []widget.Row {
	var rows []widget.Row
	for _, lost := range result.Lost {
		rows = append(rows, content.Labelled(draw.In(themes.Warn, "loses"), 6, draw.Text(lost)))
	}
	if len(rows) == 0 {
		rows = content.Lines(themes.Good, "The target loses nothing.")
	}
	var show func(dir string, files []export.File)
	show = func(dir string, files []export.File) {
		for _, f := range files {
			rows = append(rows, content.Heading(draw.Title(dir+f.Path), draw.Muted(" "+words.Count(len(f.Data), "byte"))))
			show(f.Path+" › ", f.Inside)
			if f.Inside == nil && bytes.IndexByte(f.Data, 0) < 0 {
				rows = append(rows, content.File("", string(f.Data))...)
			}
		}
	}
	show("", result.Files)
	return rows
}

func offer(host Host, name, target string, p preview) {
	place := query.Place(host.Snapshot())
	widget.OpenDialog(host, name+" for "+target, p.rows, widget.Choice{Key: "w", Label: "Write these files…", Run: func() {
		widget.OpenForm(host, "Write the export", []widget.Field{{Label: "Folder", Value: filepath.Join("dist", name+"-"+target), Help: "No file that differs is replaced."}}, func(values []string) error {
			pane.Try(host, func() (string, error) {
				written, err := p.result.Write(export.Destination{Dir: place.Abs(values[0]), Getenv: host.Getenv})
				done := "wrote " + words.Count(len(p.result.Files), "file") + " to " + values[0]
				return strings.Join(append([]string{done}, written.Notes(values[0], false)...), "; "), err
			}, host.Say)
			return nil
		})
	}}, widget.Choice{Key: "n", Label: "Leave it"})
}

// Inputs opens a form whose values reach the preview as they are typed.
func Inputs(host Host, inputs []model.Input) {
	var fields []widget.Field
	for _, in := range inputs {
		need := "optional"
		if in.Required {
			need = "required"
		}
		help := fmt.Sprintf("%s, %s. %s", cmp.Or(words.Or(in.Validation.Enum), string(in.Type)), need, in.Description)
		if in.Default != nil {
			help += " By default: " + in.DefaultText()
		}
		fields = append(fields, widget.Field{Label: in.Name, Value: host.Inputs()[in.Name], Help: help})
	}
	apply := func(values []string) error {
		given := map[string]string{}
		maps.Copy(given, host.Inputs())
		for i, in := range inputs {
			given[in.Name] = values[i]
			if values[i] == "" {
				delete(given, in.Name)
			}
		}
		host.SetInputs(given)
		_, problems := model.Bind(inputs, given)
		var texts []string
		for _, problem := range problems {
			texts = append(texts, problem.Name+" "+problem.Message)
		}
		if len(texts) > 0 {
			return errors.New(strings.Join(texts, "; "))
		}
		return nil
	}
	widget.OpenForm(host, "Inputs", fields, apply).Changed = func(values []string) { _ = apply(values) } // submitting shows the errors
}
