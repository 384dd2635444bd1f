package manage

import (
	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// GuessHost is what accepting a guess needs of the root model.
type GuessHost interface {
	pane.Host
	Getenv(name string) string
	Reload(then func())
}

// AcceptGuesses previews the change that declares the guessed domains, and makes it if the user agrees.
// Without any guess given, it takes those of all skills.
func AcceptGuesses(host GuessHost, guesses ...app.Guess) {
	s := host.Snapshot()
	var request app.AcceptRequest
	for _, g := range guesses {
		request.Names = append(request.Names, g.Skill)
	}
	plan := func() (*app.GuessAcceptance, error) { return app.PlanAcceptance(s, request) }
	pane.Try(host, plan, func(acceptance *app.GuessAcceptance) {
		if len(acceptance.Guesses) == 0 {
			host.Say(acceptance.Message)
			return
		}
		write := "Write " + words.Count(len(acceptance.Files()), "file")
		title := "Accept " + words.Count(len(acceptance.Guesses), "guessed domain") + "?"
		widget.OpenDialog(host, title, acceptanceRows(acceptance),
			widget.Choice{Key: "y", Label: write, Run: func() { accept(host, acceptance) }},
			widget.Choice{Key: "n", Label: "Cancel"})
	})
}

func acceptanceRows(acceptance *app.GuessAcceptance) []widget.Row {
	var rows []widget.Row
	for _, g := range acceptance.Guesses {
		row := content.Guess(g.Guess)
		if g.InManifest != "" {
			row.Line = append(row.Line, draw.Muted("; in the manifest, as "+g.InManifest))
		}
		rows = append(rows, row)
	}
	for _, note := range acceptance.Notes {
		rows = append(rows, content.Say(draw.In(themes.Warn, note)))
	}
	rows = append(rows, widget.Row{})
	return append(rows, content.Diff(diff.Split(acceptance.Diff))...)
}

func accept(host GuessHost, acceptance *app.GuessAcceptance) {
	apply := func() (*app.GuessAcceptance, error) { return acceptance, acceptance.Apply(host.Getenv) }
	pane.Try(host, apply, func(done *app.GuessAcceptance) {
		host.Reload(func() { host.Say(Written(done.Message, done.Notes...)) })
	})
}

// declare writes a domain into the user's own file at once. Any other change is shown first.
func (m Manager) declare(s *layers.Snapshot, entry *layers.Entry, domain model.Domain) {
	plan := func() (authoring.Declarations, error) { return app.PlanDomain(s, entry, domain, false) }
	pane.Try(m.Host, plan, func(change authoring.Declarations) {
		write := func() { m.run(func() (authoring.Outcome, error) { return m.author(s).Apply(change) }, nil) }
		why := change.Placed[0].WhyManifest
		if why == "" {
			write()
			return
		}
		rows := content.Lines(themes.Text, "The domain goes into the manifest, as "+why+".\n")
		rows = append(rows, content.Diff(diff.Split(change.Diff(query.Place(s).Short)))...)
		widget.OpenDialog(m.Host, "Declare "+entry.Skill.Name+" as "+string(domain)+"?", rows,
			widget.Choice{Key: "y", Label: "Write the manifest", Run: write},
			widget.Choice{Key: "n", Label: "Cancel"})
	})
}
