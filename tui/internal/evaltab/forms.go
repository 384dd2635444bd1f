package evaltab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

const (
	shouldTrigger    = "should trigger"
	shouldNotTrigger = "should not trigger"
)

// caseOwner returns the skill that a new case is offered to, or nil.
func (t *Tab) caseOwner() *model.Skill {
	if skill := t.group().skill; skill != nil {
		return skill
	}
	if c, isSelected := t.selected(); isSelected {
		return c.Skill
	}
	if len(t.groups) == 1 {
		return nil
	}
	position := 1
	if likeliest := t.host.Likeliest(); likeliest != nil {
		position = max(position, t.positionOf(likeliest.Path))
	}
	return t.groups[position].skill
}

func (t *Tab) skillName() string {
	if skill := t.caseOwner(); skill != nil {
		return skill.Name
	}
	return ""
}

func (t *Tab) offersFirstCase() bool {
	return t.views.Current == casesView && len(t.group().cases) == 0 && t.caseOwner() != nil
}

func (t *Tab) writeTriggerCase() {
	t.triggerForm(t.skillName(), nil, evalfile.Trigger{ShouldTrigger: true})
}

func (t *Tab) addCase() {
	name := t.skillName()
	widget.OpenDialog(t.host, "Add a case", content.Lines(themes.Text, "What does the case test?"),
		widget.Choice{Key: "t", Label: "Whether a request loads the skill", Run: t.writeTriggerCase},
		widget.Choice{Key: "o", Label: "The output for a prompt", Run: func() { t.outputForm(name, nil) }})
}

func (t *Tab) editCase(c evaluate.BoardCase) {
	if c.Eval != nil {
		t.outputForm(c.Skill.Name, c.Eval)
	} else {
		t.triggerForm(c.Skill.Name, &c.Match.Trigger, c.Match.Trigger)
	}
}

// caseForm is a form that writes one case.
type caseForm struct {
	skillName       string
	isNew, isOutput bool
	// fields start with the request. A new case gets one more at the end, for its skill.
	fields []widget.Field
	// write runs in a job, and returns the path of the file.
	write func(cases evaluate.CaseEditor, values []string) (string, error)
}

func (t *Tab) triggerForm(skillName string, was *evalfile.Trigger, start evalfile.Trigger) {
	expectation := shouldNotTrigger
	if start.ShouldTrigger {
		expectation = shouldTrigger
	}
	t.openForm(caseForm{
		skillName: skillName,
		isNew:     was == nil,
		fields: []widget.Field{
			requestField("Request", start.Query),
			{Label: "It", Value: expectation, Options: []widget.Option{
				{Value: shouldTrigger, Help: "The request is meant for this skill. Space changes that."},
				{Value: shouldNotTrigger, Help: "The request is a near miss, which is not meant for this skill."},
			}},
		},
		write: func(cases evaluate.CaseEditor, values []string) (string, error) {
			now := evalfile.Trigger{Query: fromField(values[0], start.Query), ShouldTrigger: values[1] == shouldTrigger}
			return cases.SaveTrigger(was, now)
		},
	})
}

func (t *Tab) outputForm(skillName string, was *evalfile.Eval) {
	var start evalfile.Eval
	if was != nil {
		start = *was
	}
	files := strings.Join(start.Files, ", ")
	fields := []widget.Field{
		requestField("Prompt", start.Prompt),
		{Label: "Expected", Value: toField(start.ExpectedOutput), Help: "Describe a good output. " +
			"The judge grades by this if the case has no assertion."},
		{Label: "Files", Value: files, Help: "Paths in the skill's folder that the model can read, with commas between."},
	}
	fixed := len(fields)
	const spareAssertions = 3
	assertions := slices.Concat(start.Assertions, make([]evalfile.Assertion, spareAssertions))
	for i, assertion := range assertions {
		fields = append(fields, assertionField(i+1, assertion))
	}
	write := func(cases evaluate.CaseEditor, values []string) (string, error) {
		now := start
		now.Prompt, now.ExpectedOutput = fromField(values[0], start.Prompt), fromField(values[1], start.ExpectedOutput)
		if values[2] != files {
			now.Files = pathsOf(values[2])
		}
		now.Assertions = nil
		for i, assertion := range assertions {
			if text := values[fixed+i]; strings.TrimSpace(text) != "" {
				now.Assertions = append(now.Assertions, assertionOf(text, assertion))
			}
		}
		return cases.SaveEval(was, now)
	}
	t.openForm(caseForm{skillName: skillName, isNew: was == nil, isOutput: true, fields: fields, write: write})
}

func (t *Tab) openForm(form caseForm) {
	title, fields := "Edit a case of "+form.skillName, slices.Clone(form.fields)
	if form.isNew {
		title = "New case"
		fields = append(fields, widget.Field{Label: "Skill", Value: form.skillName, Help: "The skill that gets the case."})
	}
	widget.OpenForm(t.host, title, fields, func(values []string) error {
		if form.isNew {
			form.skillName = strings.TrimSpace(values[len(values)-1])
		}
		if form.skillName == "" {
			return errors.New("name the skill that gets the case")
		}
		match, err := app.Find(t.host.Snapshot(), form.skillName)
		if err == nil {
			t.save(form, match.Skill, values)
		}
		return err
	})
}

// save writes a case. If that fails, the form opens again with all that was typed.
func (t *Tab) save(form caseForm, skill *model.Skill, values []string) {
	type written struct {
		path string
		err  error
	}
	snapshot, getenv := t.host.Snapshot(), t.host.Getenv
	pane.Go(t.host, func() (w written) {
		w.path, w.err = form.write(evaluate.EditCases(snapshot, skill, getenv), values)
		return w
	}, func(w written) {
		if w.err != nil {
			for i := range form.fields {
				form.fields[i].Value = values[i]
			}
			t.openForm(form)
			t.host.Fail(w.err)
			return
		}
		t.wanted = &caseKey{skillPath: skill.Path, request: fromField(values[0], ""), isOutput: form.isOutput}
		t.try.isFocused, t.split.Right = false, true
		t.setView(casesView)
		t.host.Refresh(w.path, manage.Written("saved the case in "+t.short(w.path)))
	})
}

func (t *Tab) short(path string) string { return query.Place(t.host.Snapshot()).Short(path) }

func (t *Tab) removeCase(c evaluate.BoardCase) {
	place, getenv, snapshot := c.Place(), t.host.Getenv, t.host.Snapshot()
	write := func() (string, error) { return evaluate.EditCases(snapshot, c.Skill, getenv).Remove(place) }
	remove := func() {
		pane.Try(t.host, write, func(path string) {
			t.isReading = false
			t.host.Refresh(path, manage.Written("removed the case from "+t.short(path)))
		})
	}
	rows := []widget.Row{
		{Line: wordmatch.Request(c.Match.Query, c.Match.ShouldTrigger)},
		content.Say(draw.Muted(fmt.Sprintf("%s:%d", t.short(place.Path), place.Line))),
	}
	widget.OpenDialog(t.host, "Remove this case?", rows,
		widget.Choice{Key: "n", Label: "Keep it"}, widget.Choice{Key: "y", Label: "Remove it", Run: remove})
}
