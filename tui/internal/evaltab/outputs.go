package evaltab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// pair is two outputs for one prompt, to be shown side by side.
type pair struct {
	left, right side
	// run says which run this is, if there are several.
	run string
}

type side struct {
	name string
	evals.Output
}

// pairsOf sets each output with the skill against that of the earlier version, and against that without a skill.
func pairsOf(result evals.EvalResult) (pairs []pair) {
	for i, with := range result.With {
		run := ""
		if len(result.With) > 1 {
			run = fmt.Sprintf(" · run %d of %d", i+1, len(result.With))
		}
		add := func(name, otherName string, others []evals.Output) {
			other := side{name: otherName}
			if i < len(others) {
				other.Output = others[i]
			}
			pairs = append(pairs, pair{left: side{name: name, Output: with}, right: other, run: run})
		}
		if len(result.Before) > 0 {
			add("Now", "Before", result.Before)
		}
		add("With the skill", "Without it", result.Without)
	}
	return pairs
}

// rows has each assertion above its two verdicts, and then the two outputs.
func (p pair) rows(width int) []widget.Row {
	titles := beside(width, draw.Block{p.left.title()}, draw.Block{p.right.title()})
	var rows []widget.Row
	grades := p.left.Grades
	if len(grades) == 0 {
		grades = p.right.Grades
	}
	if len(grades) > 0 {
		rows = content.Section(draw.Title("Assertions, with the evidence"+p.run), titles)
	}
	for i, grade := range grades {
		rows = append(rows, content.Say(draw.Text(words.OneLine(assertionText(grade.Assertion))).With(draw.Bold)))
		rows = append(rows, beside(width, p.left.verdict(i), p.right.verdict(i))...)
	}
	outputs := slices.Concat(titles, beside(width, p.left.text(), p.right.text()))
	return append(rows, content.Section(draw.Title("Outputs"+p.run), outputs)...)
}

func (s side) title() draw.Line {
	line := draw.Line{draw.In(themes.Cyan, s.name).With(draw.Bold)}
	if passed, of := s.Score(); of > 0 {
		line = append(line, draw.Space(1), fraction(passed, of))
	}
	return line
}

func (s side) verdict(i int) draw.Block {
	if i >= len(s.Grades) {
		return draw.Block{{inStatus(evals.NotRun, "not graded")}}
	}
	grade := s.Grades[i]
	evidence := cmp.Or(grade.Error, grade.Evidence, string(grade.Status))
	return draw.Block{{inStatus(grade.Status, ""), draw.Muted(words.OneLine(evidence))}}
}

func (s side) text() (block draw.Block) {
	switch {
	case s.Error != "":
		return draw.Block{{inStatus(evals.Erred, s.Error)}}
	case s.Text == "":
		return draw.Block{{draw.Muted("not run")}}
	case len(s.Read) > 0:
		block = draw.Block{{draw.Muted("read " + strings.Join(s.Read, ", "))}}
	}
	for _, row := range content.Lines(themes.Text, s.Text) {
		block = append(block, row.Line)
	}
	return block
}

// beside wraps two texts, each into its half of the width.
func beside(width int, left, right draw.Block) (rows []widget.Row) {
	divider := draw.Line{draw.In(themes.Border, " │ ")}
	half := max(1, (width-divider.Width())/2)
	wrap := func(block draw.Block) (wrapped draw.Block) {
		for _, line := range block {
			wrapped = append(wrapped, line.Wrap(half, 0)...)
		}
		return wrapped
	}
	left, right = wrap(left), wrap(right)
	size := draw.Size{W: half, H: max(len(left), len(right))}
	left, right = left.Fit(size), right.Fit(size)
	for i := range left {
		rows = append(rows, widget.Row{Line: slices.Concat(left[i], divider, right[i])})
	}
	return rows
}
