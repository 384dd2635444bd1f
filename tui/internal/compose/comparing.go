package compose

import (
	"context"
	"slices"

	"skillbench/internal/app/composing"
	"skillbench/sip"
	"skillbench/tui/internal/pane"
)

// keepComparison gives a new composition the comparison of the last one if both have the same skills in the same
// stages. The pairs then stay in view while arguments are typed or a file is saved, until their successors arrive.
func (t *Tab) keepComparison(next *composing.Composition) {
	if next == nil || next == t.good {
		return
	}
	t.isCompared = t.isCompared && t.good != nil && hasSameSkills(t.good.Plan, next.Plan)
	if t.isCompared {
		next.Comparison = t.good.Comparison
	} else {
		t.plan.Rewind()
	}
}

func hasSameSkills(a, b *sip.Plan) bool {
	isSameMember := func(a, b sip.Member) bool { return a.Skill.Path == b.Skill.Path }
	isSameStage := func(a, b sip.Stage) bool { return slices.EqualFunc(a.Members, b.Members, isSameMember) }
	return slices.EqualFunc(a.Stages, b.Stages, isSameStage)
}

// startComparing compares the orders of the plan's texts in the background, so that the plan does not wait for it.
func (t *Tab) startComparing() {
	if t.good == nil || t.failure != nil {
		return
	}
	composition, composer := t.good, &t.composer
	snapshot, agent, getenv := t.host.Snapshot(), t.host.Viewed().Agent, t.host.Getenv
	work := func(ctx context.Context) composing.Comparison {
		if ctx.Err() != nil {
			return composing.Comparison{}
		}
		comparison := composer.Compare(snapshot, composition.Plan, agent)
		comparison.Recall(composition.Plan, getenv)
		comparison.Tensions = withoutRuled(comparison.Tensions, composition.Plan.Rulings)
		comparison.Related = withoutRuled(comparison.Related, composition.Plan.Rulings)
		return comparison
	}
	// One subject lets only one comparison run at a time, which leaves a core for the keys.
	pane.LatestOn(t.host, &t.comparing, "", work, func(comparison composing.Comparison) {
		if composition == t.good {
			t.good.Comparison, t.isCompared = comparison, true
			t.layout()
		}
	})
}
