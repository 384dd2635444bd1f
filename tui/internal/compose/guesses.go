package compose

import (
	"slices"

	"skillbench/internal/app"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// guessRows shows the guessed domains and what would follow from them, apart from the real decisions.
func (t *Tab) guessRows(width int) []widget.Row {
	if len(t.good.Guesses) == 0 {
		return nil
	}
	key := draw.Title(action.AcceptGuess.Key(t.Typing()))
	rows := []widget.Row{
		content.Heading(draw.Title("Guessed domains")),
		content.Say(draw.Muted("The model is told of them only if you accept them with "), key, draw.Muted(".")),
	}
	for _, g := range t.good.Guesses {
		rows = append(rows, content.Guess(g))
	}
	if t.good.Plan.Protocol == nil {
		return rows // A skill on its own has nobody to decide against.
	}
	title := func(stage int) string { return app.StageTitle(stage) + ", if accepted" }
	return slices.Concat(rows, decisionRows(t.good.GuessedDecisions, width, title, content.GuessedDomain))
}

func (t *Tab) acceptHandler() pane.Handler {
	hasGuesses := t.good != nil && t.failure == nil && len(t.good.Guesses) > 0
	return pane.When(hasGuesses, func() { manage.AcceptGuesses(t.host, t.good.Guesses...) })
}
