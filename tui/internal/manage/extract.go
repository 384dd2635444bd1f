package manage

import (
	"errors"
	"fmt"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/extract"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// OfferSections lists the sections of a skill, largest first, and moves the chosen one to a reference file.
// An open editor is closed first, once its text is saved or given up.
func (m Manager) OfferSections(skill *model.Skill) {
	m.Host.WithoutEditor(func(pane.Place) {
		pane.Try(m.Host, func() ([]widget.Item, error) { return m.sectionItems(skill) }, func(items []widget.Item) {
			widget.OpenMenu(m.Host, "Move a section of "+skill.Name+" to a reference file", items)
		})
	})
}

func (m Manager) sectionItems(skill *model.Skill) ([]widget.Item, error) {
	contents, err := skill.Contents()
	if err == nil {
		err = extract.Check(skill, contents.Text)
	}
	if err != nil {
		return nil, err
	}
	var items []widget.Item
	for _, section := range extract.Largest(contents.Text) {
		request := extract.Request{Heading: strings.Repeat("#", section.Level) + " " + section.Title, Line: section.Line}
		items = append(items, widget.Item{
			Label:   request.Heading,
			Note:    fmt.Sprintf("line %d · %s", section.Line, words.Count(section.Tokens, "token")),
			Handler: pane.Do(func() { m.moveSection(skill, request) }),
		})
	}
	if items == nil {
		return nil, errors.New(skill.Name + " has no sections; put a heading above the text that you want to move")
	}
	return items, nil
}

func (m Manager) moveSection(skill *model.Skill, request extract.Request) {
	type planned struct {
		move   extract.Move
		isOurs bool
		err    error
	}
	s := m.Host.Snapshot()
	pane.Go(m.Host, func() planned {
		move, err := extract.Plan(s, skill, request)
		return planned{move: move, isOurs: query.InProject(s, skill.Path), err: err}
	}, func(p planned) {
		apply := func() {
			outcome := authoring.Outcome{Name: skill.Name, Message: p.move.Message}
			m.run(func() (authoring.Outcome, error) { return outcome, p.move.Apply(m.Getenv) }, nil)
		}
		doubts := p.move.Notes
		if !p.isOurs {
			doubts = append(doubts, query.Place(s).Short(skill.Path)+" lies outside the project, and would be rewritten")
		}
		switch {
		case errors.Is(p.err, extract.ErrTargetExists):
			fields := []widget.Field{{Label: "New file", Help: p.err.Error() + ". Type a path from the skill's folder."}}
			widget.OpenForm(m.Host, "Choose another file", fields, func(values []string) error {
				request.To = strings.TrimSpace(values[0])
				m.moveSection(skill, request)
				return nil
			})
		case p.err != nil:
			m.Host.Fail(p.err)
		case doubts == nil:
			apply()
		default:
			rows := content.Lines(themes.Warn, "Note that "+strings.Join(doubts, ".\nNote that ")+".")
			widget.OpenDialog(m.Host, "Move “"+p.move.Section+"”?", rows,
				widget.Choice{Key: "n", Label: "Cancel"},
				widget.Choice{Key: "y", Label: "Move it", Run: apply})
		}
	})
}
