package lint

import (
	"fmt"
	"slices"
	"sync"

	"skillbench/internal/agents"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/check/orders"
	"skillbench/internal/check/standing"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// opposition is what was learnt by comparing a skill's orders with those of some instruction files.
type opposition struct {
	files []*model.Skill
	pairs []tension.Pair
}

// standingIn returns the instruction files that the agents of a project start with.
func standingIn(s *layers.Snapshot) []*model.Skill {
	var files []*model.Skill
	for _, agent := range agents.UsedBy(s) {
		for _, file := range agents.Instructions(s, agent) {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	if files == nil {
		return agents.Instructions(s, nil)
	}
	return files
}

// opposeAll compares each wanted skill of the user's with the instruction files, unless that was done before.
func opposeAll(entries []*checked, files []*model.Skill, wanted func(*layers.Entry) bool) {
	stale := slices.DeleteFunc(slices.Clone(entries), func(c *checked) bool {
		return slices.Equal(c.opposition.files, files) || !isUsers(c.entry.Copy) || !wanted(c.entry)
	})
	if len(stale) == 0 {
		return
	}
	instructions := standing.Read(files)
	work.Each(len(stale), func(_ *struct{}, i int) {
		skill := stale[i].entry.Source(stale[i].entry.Copy).Skill
		learnt := opposition{files: files}
		for n, compared := range instructions.Compare(skill, nil, orders.Clashes) {
			for _, clash := range compared.Clashes {
				learnt.pairs = append(learnt.pairs, tension.PairOf(files[n], skill, clash))
			}
		}
		stale[i].opposition = learnt
	})
}

// tensionHints gives one hint for each topic on which a skill opposes the instruction files, and that the user has not
// ruled on.
func (p part) tensionHints() []finding {
	var found []finding
	rulings := sync.OnceValue(p.snapshot.Rulings)
	for _, c := range p.entries {
		var told []tension.Topic
		for _, pair := range c.opposition.pairs {
			if slices.Contains(told, pair.Topic) {
				continue
			}
			if _, isRuled := pair.RulingIn(rulings()); !isRuled {
				told = append(told, pair.Topic)
				found = append(found, finding{Diagnostic: tensionHint(p.snapshot, pair), about: string(pair.Topic)})
			}
		}
	}
	return found
}

func tensionHint(s *layers.Snapshot, pair tension.Pair) model.Diagnostic {
	const longestQuotation = 120
	theirs, ours := pair.Lines[0], pair.Lines[1]
	placeOf := func(line tension.Line) model.Range { return model.Range{Path: line.Path, Line: line.Line, Column: 1} }
	message := fmt.Sprintf("%s says “%s”, which seems to oppose “%s” in %s",
		ours.Skill, words.Excerpt(ours.Text, longestQuotation),
		words.Excerpt(theirs.Text, longestQuotation), query.Place(s).Short(theirs.Path))
	return placeOf(ours).Finding(rule.InstructionsTension, message).WithRelated(placeOf(theirs))
}
