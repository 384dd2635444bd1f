package manage

import (
	"errors"
	"path/filepath"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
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
		Help: "Press ← or → to choose what the skill decides when it is combined with others. " +
			"Without a domain, no rule says which of two skills wins a conflict.",
	}}
	for _, domain := range model.Domains() {
		help := "The skill decides " + domainHelp[domain] + "."
		options = append(options, widget.Option{Value: string(domain), Help: help})
	}
	return options
}

// homeOptions returns the places for a new skill, and the folder that each option's value stands for.
// The plugin, which may be "", is that of the selected skill, and comes first.
func homeOptions(s *layers.Snapshot, plugin string) (options []widget.Option, roots map[string]layers.Root) {
	roots = map[string]layers.Root{}
	add := func(root layers.Root, value, help string) {
		roots[value] = root
		options = append(options, widget.Option{Value: value, Help: help})
	}
	short := query.Place(s).Short
	const help = "Press ← or → to choose another folder. You can move the skill later."
	if root, isOwn := authoring.PluginFolder(s, plugin); isOwn {
		add(root, "users of the plugin "+plugin, help)
	}
	if root, err := authoring.ProjectFolder(s); err == nil {
		add(root, "only this project", help)
		for _, other := range authoring.Folders(s, layers.Project) {
			if other.Path != root.Path {
				add(other, "only this project, in "+short(other.Path), help)
			}
		}
	}
	for _, root := range authoring.Folders(s, layers.Pack) {
		add(root, "projects that use "+short(root.Path),
			"Several projects can share this folder. A project's own copy of the skill would win over it.")
	}
	add(layers.Root{}, everyone, "Such a skill is bundled: the program's author builds it into the program. "+
		"Start the skill in this project.")
	return options, roots
}

// homeInView returns the first option whose folder is the project's and is read by the agent in view, or "".
func homeInView(view *app.View, homes []widget.Option, roots map[string]layers.Root) string {
	if view.Agent == nil || view.AsIfInstalled() {
		return ""
	}
	for _, home := range homes {
		if root := roots[home.Value]; root.Layer == layers.Project && slices.Contains(view.Seen.Roots, root.Path) {
			return home.Value
		}
	}
	return ""
}

// askNew opens the form for a new skill. The selected entry may be nil.
func (m Manager) askNew(selected *layers.Entry) {
	s := m.Host.Snapshot()
	plugin := ""
	if selected != nil {
		plugin = selected.Skill.Plugin
	}
	homes, roots := homeOptions(s, plugin)
	checkName := func(name string) error { return authoring.Template{Name: authoring.NameFrom(name)}.Valid() }
	form := widget.OpenForm(m.Host, "New skill", []widget.Field{
		{Label: "Name", Help: "Type a name or a title. “Release Notes” becomes release-notes.", Check: checkName},
		{
			Label: "Description",
			Help:  "Say what the skill does and when to use it. A model sees only this when it chooses a skill.",
		},
		{Label: "Domain", Options: domainOptions()},
		{Label: "Shared by", Options: homes, Value: homeInView(m.Host.Viewed(), homes, roots)},
	}, func(values []string) error {
		name := values[0]
		description := values[1]
		domain := values[2]
		home := values[3]
		if home == everyone {
			return errors.New("only a program's author can bundle a skill; choose a folder of this project")
		}
		template := authoring.Template{Name: authoring.NameFrom(name), Description: description}
		if domain != noDomain {
			template.Domain = model.Domain(domain)
		}
		if err := template.Check(s, roots[home]); err != nil {
			return err
		}
		write := func() (authoring.Outcome, error) { return m.author(s).New(template, roots[home]) }
		m.run(write, func(made authoring.Outcome) {
			m.Host.Edit(pane.Place{Path: made.Path, Line: template.FirstLineToWrite()})
		})
		return nil
	})
	forecast := &forecast{host: m.Host, place: query.Place(s), readers: map[string]authoring.Reception{}}
	forecast.lookAt(homes, roots, m.Getenv)
	form.Outcome = func(values []string) []draw.Line { return forecast.lines(values[0], roots[values[3]].Path) }
}

// forecast tells where a new skill would be written, and which agents would read it there.
type forecast struct {
	host  pane.Host
	place paths.Place
	// readers has an entry for each folder that has been looked at.
	readers map[string]authoring.Reception
}

func (f *forecast) lookAt(homes []widget.Option, roots map[string]layers.Root, getenv func(string) string) {
	env := survey.Env{Place: f.place, Getenv: getenv}
	for _, home := range homes {
		if folder := roots[home.Value].Path; folder != "" {
			look := func() authoring.Reception { return authoring.ExpectedReception(env, folder) }
			pane.Go(f.host, look, func(reception authoring.Reception) { f.readers[folder] = reception })
		}
	}
}

func (f *forecast) lines(title, folder string) []draw.Line {
	if folder == "" {
		return []draw.Line{{draw.Muted("This form cannot write a bundled skill.")}}
	}
	name := authoring.NameFrom(title)
	if (authoring.Template{Name: name}).Valid() != nil {
		name = "NAME"
	}
	file := draw.Line{draw.Muted("This writes "), draw.Text(f.place.Short(filepath.Join(folder, name, "SKILL.md")))}
	reception, isKnown := f.readers[folder]
	lines := []draw.Line{file}
	say := func(role themes.Role, text string) { lines = append(lines, draw.Line{draw.In(role, text)}) }
	switch {
	case !isKnown:
		say(themes.Muted, "Finding out which agents read that folder…")
	case reception.ReadBy == nil:
		say(themes.Warn, "No agent reads that folder until the skill is installed.")
	default:
		say(themes.Good, words.And(reception.ReadBy)+" will read it.")
		if reception.NotReadBy != nil {
			say(themes.Warn, words.And(reception.NotReadBy)+" will not read it.")
		}
	}
	if reception.IsIgnored {
		say(themes.Warn, "Git ignores that folder, so the skill will not be committed.")
	}
	return lines
}
