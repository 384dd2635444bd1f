// Package fights ranks the pairs of a collection's texts that are likely to be active together and have tensions.
package fights

import (
	"cmp"
	"context"
	"slices"

	"skillbench/internal/base/work"
	"skillbench/internal/check/orders"
	"skillbench/internal/check/standing"
	"skillbench/internal/check/tension"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Fight is two texts that are likely to be active together, and that seem to give opposite orders.
type Fight struct {
	// A is a skill or an instruction file, and B is a skill.
	A     string `json:"a"`
	B     string `json:"b"`
	Cause Cause  `json:"cause"`
	// Why says in words why the two meet.
	Why string `json:"why"`
	// Count is the number of tensions on which the user has not ruled, and Best is the likeliest of those.
	Count int          `json:"tension_count"`
	Best  tension.Pair `json:"tension"`
	// Expression composes the two. An instruction file is not in it, since that takes part by itself.
	Expression string `json:"expression"`

	score float64
}

// List is the fights of a collection, best first, with what was examined.
type List struct {
	Pairs []Fight `json:"pairs"`
	// Compared counts the pairs of texts whose orders were compared.
	Compared int `json:"compared"`
	// Settled counts the pairs that are left out because the user has ruled on all of their tensions.
	Settled int `json:"settled"`
	// NotCompared counts the pairs that are left out because a skill calls more than MostCalled others.
	NotCompared int `json:"not_compared"`
	// Foreign counts the compared pairs in which a text does not seem to be in English.
	Foreign int `json:"not_english"`
	// Instructions are the paths of the instruction files that were compared with each skill.
	Instructions []string `json:"instruction_files"`
}

// result is what the comparison of a candidate gave. Its fight has no Count if no tension is open.
type result struct {
	fight                Fight
	isSettled, isForeign bool
}

// Find compares the skills that meet with each other, and each skill with the standing instruction files.
// It passes over the skills that are off. The list is incomplete if the context ends first.
func Find(ctx context.Context, s *layers.Snapshot, files []*model.Skill, isOff func(*model.Skill) bool) List {
	candidates, leftOut := candidatesIn(ctx, s)
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return isOff(c.first) || isOff(c.second) })
	list := List{NotCompared: leftOut}
	var shared []*model.Skill
	isShared := map[*model.Skill]bool{}
	for _, c := range candidates {
		for _, skill := range []*model.Skill{c.first, c.second} {
			if !isShared[skill] {
				isShared[skill], shared = true, append(shared, skill)
			}
		}
	}
	rulings := s.Rulings()
	var library tension.Library
	each(ctx, len(shared), func(i int) { library.Orders(shared[i]) })
	results := make([][]result, len(candidates))
	each(ctx, len(candidates), func(i int) {
		c := candidates[i]
		first, second := library.Orders(c.first), library.Orders(c.second)
		results[i] = []result{c.judge(rulings, clashes(first, second), first.IsForeign || second.IsForeign)}
	})
	if len(files) > 0 {
		skills, instructions := slices.DeleteFunc(ownSkills(s), isOff), standing.Read(files)
		withFiles := make([][]result, len(skills))
		each(ctx, len(skills), func(i int) {
			var known *orders.Text // Orders that are needed only here are not kept.
			if isShared[skills[i]] {
				known = library.Orders(skills[i])
			}
			for n, compared := range instructions.Compare(skills[i], known, clashes) {
				file := files[n]
				c := candidate{first: file, second: skills[i], cause: Instructions, why: file.Name + " is always on"}
				withFiles[i] = append(withFiles[i], c.judge(rulings, compared.Clashes, compared.IsForeign))
			}
		})
		results = append(results, withFiles...)
	}
	for _, file := range files {
		list.Instructions = append(list.Instructions, file.Path)
	}
	for _, r := range slices.Concat(results...) {
		list.add(r)
	}
	rank(list.Pairs)
	return list
}

// each does some work for every index on all cores, until the context ends.
func each(ctx context.Context, count int, do func(i int)) {
	work.Each(count, func(_ *struct{}, i int) {
		if ctx.Err() == nil {
			do(i)
		}
	})
}

func (l *List) add(r result) {
	l.Compared++
	if r.isForeign {
		l.Foreign++
	}
	if r.isSettled {
		l.Settled++
	}
	if r.fight.Count > 0 {
		l.Pairs = append(l.Pairs, r.fight)
	}
}

// judge makes a fight of the clashes on which the user has not ruled.
func (c candidate) judge(rulings []sip.Ruling, found []orders.Pair, isForeign bool) result {
	isRuled := func(pair orders.Pair) bool {
		_, isRuled := tension.PairOf(c.first, c.second, pair).RulingIn(rulings)
		return isRuled
	}
	open := orders.Best(slices.DeleteFunc(slices.Clone(found), isRuled), 0)
	r := result{isForeign: isForeign, isSettled: len(found) > 0 && len(open) == 0}
	if len(open) == 0 {
		return r
	}
	stage := sip.Expression{{{Name: c.first.Name}, {Name: c.second.Name}}}
	if c.cause == Instructions {
		stage[0] = stage[0][1:]
	}
	r.fight = Fight{
		A:          c.first.Name,
		B:          c.second.Name,
		Cause:      c.cause,
		Why:        c.why,
		Count:      len(open),
		Best:       tension.PairOf(c.first, c.second, open[0]),
		Expression: stage.String(),
		score:      open[0].Score,
	}
	return r
}

// clashes walks the shorter text and looks its words up in the longer, so that a long hub costs each caller little.
func clashes(first, second *orders.Text) []orders.Pair {
	if len(first.Orders) <= len(second.Orders) {
		return orders.Clashes(first, second)
	}
	pairs := orders.Clashes(second, first)
	for i, pair := range pairs {
		pairs[i].First, pairs[i].Second = pair.Second, pair.First
	}
	return pairs
}

// rank puts the likeliest fights first. A sentence counts for less each time that it is quoted again, so that one
// rule which many skills break does not hide all the others.
func rank(fights []Fight) {
	byScore := func(a, b Fight) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(fights, byScore)
	quoted := map[string]int{}
	for i, fight := range fights {
		repeats := 0
		for _, line := range fight.Best.Lines {
			repeats += quoted[line.Text]
			quoted[line.Text]++
		}
		fights[i].score /= 1 + 0.5*float64(repeats)
	}
	slices.SortStableFunc(fights, byScore)
}
