// Package manage holds the dialogs that make, copy, move, delete and export skills,
// and that fill in their inputs.
package manage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// NoSelection is the reason why an action on a skill is disabled while the cursor is on none.
const NoSelection = "no skill is selected; move the cursor to the row of a skill first"

// Host is what a Manager needs of the root model.
type Host interface {
	GuessHost
	RenameHost
	Edit(at pane.Place)
	Select(name string)
}

// Manager runs the operations of package authoring from the screen.
type Manager struct {
	Host   Host
	Getenv func(string) string
	Now    func() time.Time
}

// Handler handles the actions on the selected entry, which may be nil.
func (m Manager) Handler(a *action.Action, entry *layers.Entry) pane.Handler {
	switch a {
	case action.New:
		return pane.Do(func() { m.askNew(entry) })
	case action.AcceptAll:
		return pane.Do(func() { AcceptGuesses(m.Host) })
	case action.AcceptGuess:
		hasGuess := entry != nil && app.GuessOf(entry.Skill).Domain != ""
		return pane.When(hasGuess, func() { AcceptGuesses(m.Host, app.GuessOf(entry.Skill)) })
	case action.MergeUpdate:
		return m.updateHandler(entry)
	case action.Override, action.Move, action.Delete, action.Declare, action.Extract:
		if entry == nil {
			return pane.Handler{Blocked: NoSelection}
		}
	default:
		return pane.Handler{}
	}
	if entry.Skill.Kind == model.FromPlugin && (a == action.Move || a == action.Delete) {
		return pane.Do(func() { m.OfferOverride(entry.Skill, nil) })
	}
	bundled := entry.Layer == layers.Bundled
	switch a {
	case action.Extract:
		return pane.Do(func() { m.OfferSections(entry.Skill) })
	case action.Override:
		override := func() { m.Override(entry.Skill, nil) }
		return pane.Unless(entry.Layer == layers.Project, "this skill is in the project already", override)
	case action.Move:
		return pane.Unless(bundled, "a bundled skill cannot be moved; override it first", func() { m.askMove(entry) })
	case action.Delete:
		return pane.Unless(bundled, "a bundled skill cannot be deleted", func() { m.askDelete(entry) })
	}
	return pane.Unless(entry.Skill.IsProtocol(), "the protocol cannot have a domain", func() { m.askDomain(entry) })
}

func (m Manager) author(s *layers.Snapshot) app.Author {
	return app.Author{Snapshot: s, Getenv: m.Getenv, Now: m.Now}
}

// Written is the news of a write, which ends in the key that undoes it.
func Written(message string, notes ...string) string {
	return strings.Join(slices.Concat([]string{message}, notes, []string{action.UndoWrite.Key(false) + " undoes it"}), "; ")
}

// run does an operation, reports it, and calls then, if it is set, once the screen shows its result.
func (m Manager) run(work func() (authoring.Outcome, error), then func(authoring.Outcome)) {
	pane.Try(m.Host, work, func(outcome authoring.Outcome) {
		m.Host.Reload(func() {
			m.Host.Select(outcome.Name)
			m.Host.Say(Written(outcome.Message, outcome.Notes...))
			if then != nil {
				then(outcome)
			}
		})
	})
}

func (m Manager) edit(outcome authoring.Outcome) {
	m.Host.Edit(pane.Place{Path: outcome.Path, Line: 1})
}

// Override copies a skill into the project. It asks first if an agent that loads the skill would not load the copy.
func (m Manager) Override(skill *model.Skill, then func(authoring.Outcome)) {
	if m.Host.Viewed().Agent != nil {
		m.overrideInView(skill, "", then)
		return
	}
	s := m.Host.Snapshot()
	planIt := func() (authoring.Overriding, error) { return authoring.PlanOverride(s, skill, m.Getenv) }
	pane.Try(m.Host, planIt, func(plan authoring.Overriding) {
		apply := func() (authoring.Outcome, error) { return m.author(s).Apply(plan) }
		if !plan.MissesUsers {
			m.run(func() (authoring.Outcome, error) {
				outcome, err := apply()
				outcome.Notes = append(outcome.Notes, plan.Warnings...)
				return outcome, err
			}, then)
			return
		}
		rows := content.Lines(themes.Text, "The copy would be "+query.Place(s).Short(plan.Path)+".")
		for _, warning := range plan.Warnings {
			rows = append(rows, content.Labelled(content.Sign(model.Warning), 2, draw.In(themes.Warn, warning)))
		}
		widget.OpenDialog(m.Host, "Not every agent will load the copy", rows,
			widget.Choice{Key: "n", Label: "Cancel"},
			widget.Choice{Key: "y", Label: "Make the copy all the same", Run: func() { m.run(apply, then) }})
	})
}

// OfferOverride asks whether to copy a read-only skill into the project, so that it can be changed.
func (m Manager) OfferOverride(skill *model.Skill, then func(authoring.Outcome)) {
	s := m.Host.Snapshot()
	title := skill.Name + " is bundled"
	if skill.Kind == model.FromPlugin {
		title = skill.FullName() + " is read-only"
	}
	root, err := authoring.ProjectFolder(s)
	if err != nil {
		m.Host.Fail(fmt.Errorf("%s, and %w", title, err))
		return
	}
	folder := query.Place(s).Short(root.Path)
	if agent := m.Host.Viewed().Agent; agent != nil && !skill.IsProtocol() {
		folder = "a folder of the project that " + agent.Name + " reads"
	}
	text := "A bundled skill cannot be changed. A copy in " + folder + " would win over it."
	if skill.Kind == model.FromPlugin {
		const format = "It belongs to the installed plugin %s, so it cannot be edited, moved or deleted here. " +
			"A copy in %s would override it as %s, and %s would still name the plugin's."
		text = fmt.Sprintf(format, skill.Plugin, folder, skill.OwnName(), skill.FullName())
	}
	if skill.IsProtocol() {
		title = "The protocol comes with skillbench"
		text = "To change its text or its issues, the project needs a copy of its own, in " + folder + "."
	}
	label := "Make a project copy"
	if then != nil {
		label += ", and go on"
	}
	widget.OpenDialog(m.Host, title, content.Lines(themes.Text, text),
		widget.Choice{Key: "y", Label: label, Run: func() { m.Override(skill, then) }},
		widget.Choice{Key: "n", Label: "Cancel"})
}

// OpenManifest edits the manifest, and offers to write one if there is none.
func (m Manager) OpenManifest() {
	s := m.Host.Snapshot()
	if manifest := s.Manifest(); manifest != nil {
		m.Host.Edit(pane.Place{Path: manifest.Path, Line: 1})
		return
	}
	const offer = "A manifest lists the folders that skillbench reads, in the order in which their skills win. " +
		"The new manifest would list the folders that are read now, so no skill would change."
	write := func() (authoring.Outcome, error) { return m.author(s).Init() }
	widget.OpenDialog(m.Host, "There is no manifest", content.Lines(themes.Text, offer),
		widget.Choice{Key: "y", Label: "Write " + layers.ManifestName, Run: func() { m.run(write, m.edit) }},
		widget.Choice{Key: "n", Label: "Cancel"})
}

func (m Manager) askMove(entry *layers.Entry) {
	s := m.Host.Snapshot()
	var items []widget.Item
	for _, root := range slices.Concat(authoring.Folders(s, layers.Pack), authoring.Folders(s, layers.Project)) {
		if root.Path == entry.Root {
			continue
		}
		move := func() (authoring.Outcome, error) { return m.author(s).Move(entry, root) }
		items = append(items, widget.Item{
			Label:   query.Place(s).Short(root.Path),
			Note:    s.Origin(root.Layer, root.Path),
			Handler: pane.Do(func() { m.run(move, nil) }),
		})
	}
	if len(items) == 0 {
		m.Host.Fail(errors.New("there is no other folder to move the skill to; add one under skills: in the manifest"))
		return
	}
	widget.OpenMenu(m.Host, "Move "+entry.Skill.Name+" to", items)
}

func (m Manager) askDomain(entry *layers.Entry) {
	s := m.Host.Snapshot()
	var items []widget.Item
	for _, domain := range model.Domains() {
		items = append(items, widget.Item{
			Label:   string(domain),
			Note:    domainHelp[domain],
			Handler: pane.Do(func() { m.declare(s, entry, domain) }),
		})
	}
	if at := slices.Index(model.Domains(), app.GuessOf(entry.Skill).Domain); at >= 0 {
		guessed := items[at]
		guessed.Note += " (guessed)"
		items = slices.Insert(slices.Delete(items, at, at+1), 0, guessed)
	}
	widget.OpenMenu(m.Host, "What does "+entry.Skill.Name+" decide?", items)
}

// delete moves exactly the files that the user was shown to the trash.
func (m Manager) delete(deletion authoring.Deletion) {
	author := m.author(m.Host.Snapshot())
	m.run(func() (authoring.Outcome, error) { return author.Delete(deletion) }, nil)
}

func (m Manager) askDelete(entry *layers.Entry) {
	s := m.Host.Snapshot()
	plan := func() (authoring.Deletion, error) { return app.PlanDeletion(s, entry) }
	pane.Try(m.Host, plan, func(d authoring.Deletion) {
		rows := content.Lines(themes.Text, "Without these files, "+d.Next+".\n")
		for _, line := range d.Dangling {
			rows = append(rows, content.Say(draw.In(themes.Warn, line)))
		}
		for _, file := range d.Files {
			rows = append(rows, content.Say(draw.Muted(query.Place(s).Short(file))))
		}
		widget.OpenDialog(m.Host, "Delete "+entry.Skill.Name+"?", rows,
			widget.Choice{Key: "n", Label: "Keep it"},
			widget.Choice{Key: "y", Label: "Delete it", Run: func() { m.delete(d) }})
	})
}

// CreateLinked calls open with the file that a link leads to, and creates that file if it is missing.
// If the place has no text, its file is read.
func (m Manager) CreateLinked(at authoring.LinkAt, open func(pane.Place)) {
	author := m.author(m.Host.Snapshot())
	create := func() (authoring.Outcome, error) { return author.CreateLinked(at) }
	pane.Try(m.Host, create, func(outcome authoring.Outcome) {
		m.Host.Reload(func() {
			const belowTitle = 3
			m.Host.Say(outcome.Message)
			open(pane.Place{Path: outcome.Path, Line: belowTitle})
		})
	})
}
