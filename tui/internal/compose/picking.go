package compose

import (
	"errors"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/secrets"
	"skillbench/internal/check/tension"
	"skillbench/model"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// pickLines lets the user choose any two lines of the composition's texts, and rule on them.
func (t *Tab) pickLines() {
	snapshot, skills, instructions := t.host.Snapshot(), composing.MembersOf(t.good.Plan), t.good.Instructions
	read := func() ([]tension.Line, error) {
		var files []*model.Skill
		for _, path := range instructions {
			if document, isKnown := snapshot.Document(path); isKnown {
				files = append(files, document.Skill)
			}
		}
		return linesOf(slices.Concat(skills, files), len(skills))
	}
	pane.Try(t.host, read, func(lines []tension.Line) {
		t.offerLines("Pick the first line", lines, func(first tension.Line) {
			others := slices.DeleteFunc(slices.Clone(lines), func(line tension.Line) bool {
				return line.Path == first.Path || line.IsInstructions && first.IsInstructions
			})
			title := "Pick the line to set against " + placeOf(first)
			t.offerLines(title, others, func(second tension.Line) { t.offerVerdicts(first, second) })
		})
	})
}

// linesOf returns the lines of the texts' bodies that are not blank. The texts from firstStanding on are instructions.
func linesOf(texts []*model.Skill, firstStanding int) ([]tension.Line, error) {
	var lines []tension.Line
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			continue
		}
		contents, err := text.Contents()
		if err != nil {
			return nil, err
		}
		for offset, line := range strings.Split(secrets.Redact(contents.Body), "\n") {
			if isBlank(line) {
				continue
			}
			lines = append(lines, tension.Line{
				Skill:          text.Name,
				Path:           text.Path,
				Line:           contents.BodyLine + offset,
				Text:           strings.TrimSpace(line),
				IsInstructions: i >= firstStanding,
			})
		}
	}
	if !slices.ContainsFunc(lines, func(line tension.Line) bool { return line.Path != lines[0].Path }) {
		return nil, errors.New("a ruling is between two texts, and this composition has only one; add a skill")
	}
	return lines, nil
}

func (t *Tab) offerLines(title string, lines []tension.Line, pick func(tension.Line)) {
	items := make([]widget.Item, len(lines))
	for i, line := range lines {
		items[i] = widget.Item{
			Label:   line.Text,
			Note:    placeOf(line),
			Detail:  line.Text,
			Handler: pane.Do(func() { pick(line) }),
		}
	}
	widget.OpenMenu(t.host, title, items)
}

func (t *Tab) offerVerdicts(first, second tension.Line) {
	pair := tension.Pair{Lines: []tension.Line{first, second}}
	first.Text, second.Text = "", "" // A line of a file need not be whole sentences, so its number picks it.
	choices := append(t.jumpChoices(pair), t.verdictChoices([]tension.Line{first, second})...)
	layOut := func(width int) []widget.Row { return quoteRows(pair, width, true) }
	widget.OpenFittedDialog(t.host, "Rule on two lines", layOut, choices...)
}
