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
	model.Voice:    "tone and choice of words",
	model.Density:  "length",
	model.Craft:    "design, and the quality of interface code",
	model.Process:  "steps and sections",
	model.Content:  "what is said",
	model.Analysis: "how evidence is weighed",
	model.Testing:  "how a result is checked",
}

// These options of the form stand for no domain and for no folder.
const noDomain, everyone = "none", "everyone who uses one program"

func domainOptions() []widget.Option {
	options := []widget.Option{{
		Value: noDomain,
		Help: "← → chooses. Without a domain the skill still composes, " +
			"but its conflicts with others cannot be checked.",
	}}
	for _, domain := range model.Domains() {
		help := "The skill decides " + domainHelp[domain] + "."
		options = append(options, widget.Option{Value: string(domain), Help: help})
	}
	return options
}

// homeOptions returns the places for a new skill, and the folder that each option's value stands for.
func homeOptions(s *layers.Snapshot) (options []widget.Option, roots map[string]layers.Root) {
	roots = map[string]layers.Root{}
	add := func(root layers.Root, value, help string) {
		roots[value] = root
		options = append(options, widget.Option{Value: value, Help: help})
	}
	short := query.Place(s).Short
	if root, err := authoring.ProjectFolder(s); err == nil {
		add(root, "only this project", "Project layer: "+short(root.Path)+". It beats every other copy, "+
			"and is a good place to start; you can move it later. ← → chooses.")
	}
	for _, root := range authoring.Folders(s, layers.Pack) {
		add(root, "projects that use "+short(root.Path),
			"A pack, for a skill that several projects share. Each can still override it.")
	}
	add(layers.Root{}, everyone, "Such a skill is bundled: that program's author embeds it, "+
		"through layers.Options.Bundled. Start it in the project.")
	return options, roots
}

func (m Manager) askNew() {
	s := m.Host.Snapshot()
	homes, roots := homeOptions(s)
	checkName := func(name string) error { return authoring.Template{Name: strings.TrimSpace(name)}.Valid() }
	widget.OpenForm(m.Host, "New skill", []widget.Field{
		{Label: "Name", Help: "Lower-case words joined by hyphens, such as release-notes.", Check: checkName},
		{
			Label: "Description",
			Help:  "What it does and when to use it. This is all that a model sees before it chooses.",
		},
		{Label: "Domain", Options: domainOptions()},
		{Label: "Shared by", Options: homes},
	}, func(values []string) error {
		name := values[0]
		description := values[1]
		domain := values[2]
		home := values[3]
		if home == everyone {
			return errors.New("only a program's author can bundle a skill, through layers.Options.Bundled; " +
				"start it in the project")
		}
		template := authoring.Template{Name: strings.TrimSpace(name), Description: description}
		if domain != noDomain {
			template.Domain = model.Domain(domain)
		}
		if err := template.Check(s, roots[home]); err != nil {
			return err
		}
		write := func() (authoring.Outcome, error) { return authoring.New(s, template, roots[home], m.Getenv) }
		m.run(write, func(made authoring.Outcome) {
			m.Host.Edit(pane.Place{Path: made.Path, Line: template.FirstLineToWrite()})
		})
		return nil
	})
}
