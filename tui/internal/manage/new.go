package manage

import (
	"errors"
	"strings"

	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

var domainHelp = map[model.Domain]string{
	model.Voice: "tone and choice of words", model.Density: "length", model.Craft: "design, and the quality of interface code",
	model.Process: "steps and sections", model.Content: "what is said", model.Analysis: "how evidence is weighed", model.Testing: "how a result is checked",
}

func (m Manager) askNew() {
	const noDomain, everyone = "none", "everyone who uses one program"
	s := m.Host.Snapshot()
	short := query.Place(s).Short
	domains := []widget.Option{{Value: noDomain, Help: "← → chooses. Without a domain the skill still composes, but its conflicts with others cannot be checked."}}
	for _, domain := range model.Domains() {
		domains = append(domains, widget.Option{Value: string(domain), Help: "The skill decides " + domainHelp[domain] + "."})
	}
	var homes []widget.Option
	roots := map[string]layers.Root{}
	if root, err := authoring.ProjectFolder(s); err == nil {
		const value = "only this project"
		roots[value], homes = root, append(homes, widget.Option{Value: value,
			Help: "Project layer: " + short(root.Path) + ". It beats every other copy, and is a good place to start; you can move it later. ← → chooses."})
	}
	for _, root := range authoring.Folders(s, layers.Pack) {
		value := "projects that use " + short(root.Path)
		roots[value], homes = root, append(homes, widget.Option{Value: value, Help: "A pack, for a skill that several projects share. Each can still override it."})
	}
	homes = append(homes, widget.Option{Value: everyone, Help: "Such a skill is bundled: that program's author embeds it, through layers.Options.Bundled. Start it in the project."})
	widget.OpenForm(m.Host, "New skill", []widget.Field{
		{Label: "Name", Help: "Lower-case words joined by hyphens, such as release-notes.",
			Check: func(name string) error { return authoring.Template{Name: strings.TrimSpace(name)}.Valid() }},
		{Label: "Description", Help: "What it does and when to use it. This is all that a model sees before it chooses."},
		{Label: "Domain", Options: domains},
		{Label: "Shared by", Options: homes},
	}, func(values []string) error {
		template := authoring.Template{Name: strings.TrimSpace(values[0]), Description: values[1], Domain: model.Domain(strings.TrimPrefix(values[2], noDomain))}
		if values[3] == everyone {
			return errors.New("only a program's author can bundle a skill, through layers.Options.Bundled; start it in the project")
		}
		err := template.Check(s, roots[values[3]])
		if err == nil {
			m.run(func() (authoring.Outcome, error) { return authoring.New(s, template, roots[values[3]], m.Getenv) },
				func(made authoring.Outcome) {
					m.Host.Edit(pane.Place{Path: made.Path, Line: template.FirstLineToWrite()})
				})
		}
		return err
	})
}
