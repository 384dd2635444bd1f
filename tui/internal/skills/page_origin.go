package skills

import (
	"slices"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/diff"
	"skillbench/internal/format/override"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// originRows are the part of the Copies page that says where the skill came from.
func originRows(provenance inspect.Provenance) []widget.Row {
	if len(provenance.Remarks) == 0 {
		return nil
	}
	rows := []widget.Row{{}, content.Heading(draw.Title("Origin"))}
	for _, remark := range provenance.Remarks {
		role := themes.Text
		if remark.IsWarning {
			role = themes.Warn
		}
		rows = append(rows, content.Say(draw.In(role, remark.Text)))
	}
	return rows
}

// sidesApart shows what an override and its original have each changed since the base. It also returns the path of
// the original, whose plain difference these rows replace.
func (r request) sidesApart() (rows []widget.Row, original string) {
	sides, err := override.Read(r.own, r.entry.Skill)
	if err != nil {
		return nil, "" // The rows of the origin name a failure.
	}
	key := action.MergeUpdate.Key(false)
	if sides.Base == nil {
		offer := "This copy has no base, so updates cannot be merged. " + key + " sets one."
		return []widget.Row{{}, content.Say(draw.Muted(offer))}, ""
	}
	section := func(title string, side override.Files, label string) []widget.Row {
		changes := content.Lines(themes.Muted, "No changes.")
		if unified := override.Diff("base", label, sides.Base, side); unified != "" {
			changes = content.Diff(diff.Split(unified))
		}
		return append([]widget.Row{{}, content.Heading(draw.Title(title))}, changes...)
	}
	theirs := "Theirs, since the base"
	if len(sides.Changed()) > 0 {
		theirs += " (" + key + " merges)"
	}
	rows = slices.Concat(section("Yours, since the base", sides.Yours, "yours"), section(theirs, sides.Theirs, "theirs"))
	return rows, sides.Original.Skill.Path
}

func overridesBehind(snapshot *layers.Snapshot) map[string]bool {
	behind := map[string]bool{}
	for _, sides := range override.Behind(snapshot) {
		behind[sides.Skill.Path] = true
	}
	return behind
}

// behind marks an override whose original has changed.
func (l *list) behind(entry *layers.Entry) (sign, bool) {
	if l.history == nil || !l.history.behind[entry.Skill.Path] {
		return sign{}, false
	}
	meaning := "its original changed; " + action.MergeUpdate.Key(false) + " merges"
	return sign{role: themes.Warn, symbol: "↓", meaning: meaning}, true
}
