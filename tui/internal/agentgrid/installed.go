package agentgrid

import (
	"path/filepath"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// placement says where the agents find the project's skills.
type placement int

const (
	// automatic is asIfInstalled if most of the skills lie where no agent reads them, and else inPlace.
	automatic placement = iota
	inPlace
	asIfInstalled
)

// outcome is the survey to show, and a sentence on why it is this one, if the user did not ask for it.
type outcome struct {
	survey *survey.Survey
	notice string
	// needed is what each view's catalog would cost with every description.
	needed []int
	// verified has the last check of each agent against its real program.
	verified map[string]inspect.Verified
}

// look takes the survey for a placement. It reads the disk.
func look(side pane.Agents, wanted placement) outcome {
	if wanted == automatic && side.AsIfInstalled {
		wanted = asIfInstalled
	}
	notice := ""
	if wanted != asIfInstalled {
		taken := side.InPlace()
		if wanted == inPlace || !taken.ReadsFewOf(side.Saved) {
			return outcome{survey: taken}
		}
		notice = "Most skills lie where no agent looks, so all are shown as if installed."
		if taken.ReadsNothingOf(side.Saved) {
			notice = "No agent reads these skills in place, so they are shown as if installed."
		}
	}
	taken, err := side.Installed()
	if err != nil {
		return outcome{survey: side.InPlace(), notice: "Nothing is shown as if installed: " + err.Error() + "."}
	}
	return outcome{survey: taken, notice: notice}
}

func (t *Tab) isInstalled() bool { return t.survey != nil && t.survey.Env.Installation != nil }

func (t *Tab) switchPlacement() {
	t.wanted = asIfInstalled
	if t.isInstalled() {
		t.wanted = inPlace
	}
	t.Sync(t.room)
}

func (t *Tab) title() string {
	switch {
	case t.isInstalled():
		return "What each agent does, as if installed"
	case t.survey != nil && t.survey.Env.Dir != t.startedIn:
		return "What each agent does, started in " + filepath.Base(t.survey.Env.Dir)
	}
	return "What each agent does, started here"
}

// banner stands above the grid. It says why this view is shown, and what it assumes of the selected agent.
// Its height does not depend on the agent, so that the rows stay where they are.
func (t *Tab) banner() draw.Block {
	width := t.room.W - 4
	var block draw.Block
	if t.notice != "" {
		block = draw.Line{draw.In(themes.Warn, t.notice)}.Wrap(width, 0)
	}
	if !t.isInstalled() {
		return block
	}
	assumed := func(view *survey.View) draw.Block {
		return draw.Line{draw.Muted(view.Profile.Name + ": " + view.Assumed + ".")}.Wrap(width, 0)
	}
	height := 0
	for _, view := range t.survey.Views {
		height = max(height, len(assumed(view)))
	}
	return append(block, assumed(t.survey.Views[t.column]).Fit(draw.Size{W: width, H: height})...)
}
