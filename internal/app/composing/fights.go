package composing

import (
	"context"
	"fmt"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/check/fights"
	"skillbench/layers"
	"skillbench/model"
)

// Fights ranks the pairs of texts that are likely to be active together and have tensions. It leaves out the skills that
// are turned off in the view. Skillbench's own view has the instruction files of the project's main agent.
func Fights(ctx context.Context, s *layers.Snapshot, view *app.View) fights.List {
	isOff := func(skill *model.Skill) bool { return view.PositionOf(skill.Path) == survey.Off }
	return fights.Find(ctx, s, agents.Instructions(s, view.Agent), isOff)
}

// FewDeclare reports whether fewer than half of the user's skills declare a domain, so that a grid says little.
func FewDeclare(s *layers.Snapshot) bool {
	own, declaring := 0, 0
	for _, entry := range s.Entries() {
		if entry.Skill.Bundled() || entry.Skill.IsProtocol() {
			continue
		}
		own++
		if entry.Skill.SIP.Domain != "" {
			declaring++
		}
	}
	return 2*declaring < own
}

// FightsCoverage says what was compared and what was not, so that nobody takes a short list for agreement.
func FightsCoverage(list fights.List) string {
	text := "Compared " + words.Count(list.Compared, "pair") + ": skills that call each other or answer the same requests"
	if len(list.Instructions) > 0 {
		text += ", and each skill with " + words.Count(len(list.Instructions), "instruction file")
	}
	text += "."
	if list.Settled > 0 {
		text += " Your rulings settle " + words.Count(list.Settled, "pair") + "."
	}
	if list.NotCompared > 0 {
		text += fmt.Sprintf(" Only the first %d calls of a skill count, which leaves out %s.",
			fights.MostCalled, words.Count(list.NotCompared, "pair"))
	}
	if list.Foreign > 0 {
		text += " Only English is read, and so most orders in " + words.Count(list.Foreign, "pair") + " were not."
	}
	return text + " Other pairs were not compared. Matching words is a guess, and misses some conflicts."
}

// NoFights stands in the place of an empty list.
const NoFights = "Matching words found no open tension in the pairs that were compared."
