package skills

import (
	"fmt"

	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
)

// sign is a mark after a name in the list, with the words that explain it below the list.
type sign struct {
	role            themes.Role
	symbol, meaning string
}

func (s sign) span() draw.Span { return draw.In(s.role, s.symbol) }

func (s sign) fact() draw.Span { return draw.In(s.role, s.meaning) }

// signs is the table of marks, in the order that they are drawn. Each is asked for every row in view,
// on every frame, so it only looks something up.
var signs = []func(l *list, entry *layers.Entry) (mark sign, has bool){
	(*list).problems,
	(*list).masking,
	(*list).behind,
	(*list).change,
}

func (l *list) signsOf(entry *layers.Entry) []sign {
	var all []sign
	for _, signOf := range signs {
		if mark, has := signOf(l, entry); has {
			all = append(all, mark)
		}
	}
	return all
}

func (l *list) problems(entry *layers.Entry) (sign, bool) {
	// The reader's findings are there before the linter has run, and follow the unsaved text.
	read, linted := lint.Count(entry.Skill.Diagnostics), l.host.Tallies()[entry.Skill.Path]
	return problemSign(lint.Tally{Errors: max(read.Errors, linted.Errors), Warnings: max(read.Warnings, linted.Warnings)})
}

func problemSign(tally lint.Tally) (mark sign, has bool) {
	severity, symbol, count := model.Error, "✗", tally.Errors
	if count == 0 {
		severity, symbol, count = model.Warning, "!", tally.Warnings
	}
	if count > 1 {
		symbol += fmt.Sprint(count)
	}
	mark = sign{role: themes.RoleOf(severity), symbol: symbol, meaning: words.Count(count, string(severity))}
	return mark, count > 0
}

func (l *list) masking(entry *layers.Entry) (sign, bool) {
	count := len(entry.Masked)
	meaning := "1 other copy"
	if count > 1 {
		meaning = fmt.Sprint(count, " other copies")
	}
	return sign{role: themes.Cyan, symbol: fmt.Sprint("▾", count), meaning: meaning}, count > 0
}
