package review

import (
	"errors"
	"fmt"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/format/protocol"
	"skillbench/internal/write/authoring"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// lineBreak stands for a line feed in a form's one-line fields.
const lineBreak = "↵"

const issueHelp = "The gap or contradiction in the protocol. A model reads it too, as part of the protocol. " +
	lineBreak + " is a line break."

func checkIssueText(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("an issue needs a text")
	}
	return nil
}

// revision writes an issue into the text of the protocol. It returns the new text, and the issue as it was written.
type revision func(data []byte, issue protocol.Issue) ([]byte, protocol.Issue, error)

// replacing returns the revision that puts an issue in the place of an old one.
func replacing(old protocol.Issue) revision {
	return func(data []byte, issue protocol.Issue) ([]byte, protocol.Issue, error) {
		return protocol.Change(data, old, issue)
	}
}

func (v *issues) form(title string, issue protocol.Issue, then func(protocol.Issue)) {
	flat := strings.NewReplacer("\n", lineBreak, "\t", " ").Replace
	widget.OpenForm(v.host, title, []widget.Field{
		{Label: "Skill", Value: flat(issue.Skill), Help: "The skill that met the gap, or (all)."},
		{Label: "Issue", Value: flat(issue.Issue), Help: issueHelp, Check: checkIssueText},
		{Label: "Fix", Value: flat(issue.Fix), Help: "What should change, if you know."},
	}, func(values []string) error {
		for i, cell := range []*string{&issue.Skill, &issue.Issue, &issue.Fix} {
			if values[i] != flat(*cell) {
				*cell = strings.ReplaceAll(values[i], lineBreak, "\n")
			}
		}
		then(issue)
		return nil
	})
}

// ask writes what the user makes of a draft. If that fails, the form comes back with the text.
func (v *issues) ask(path, title, news string, draft protocol.Issue, revise revision) {
	v.form(title, draft, func(issue protocol.Issue) {
		v.write(path, news, issue, revise, func() { v.ask(path, title, news, issue, revise) })
	})
}

func (v *issues) add(skill, text, fix string) {
	draft := protocol.Issue{Skill: skill, Issue: text, Fix: fix, Status: protocol.Open}
	v.onDisk(func(path string) { v.ask(path, "New issue", "was added", draft, protocol.Add) })
}

func (v *issues) edit(was protocol.Issue) {
	v.onDisk(func(path string) { v.ask(path, fmt.Sprint("Issue ", was.ID), "was edited", was, replacing(was)) })
}

func (v *issues) change(was, now protocol.Issue) {
	news := "is " + string(now.Status)
	if now.Status == protocol.Fixed {
		news += "; " + protocol.Reminder
	}
	v.onDisk(func(path string) { v.write(path, news, now, replacing(was), func() {}) })
}

// onDisk calls then with the protocol's file, after offering a project copy of a bundled one.
func (v *issues) onDisk(then func(path string)) {
	if skill := v.host.Snapshot().Protocol(); skill.Writable() {
		then(skill.Path)
	} else {
		v.manager.OfferOverride(skill, func(copied authoring.Outcome) { then(copied.Path) })
	}
}

// write tells news of the issue, or calls failed, so that a form can come back with its text.
func (v *issues) write(path, news string, issue protocol.Issue, revise revision, failed func()) {
	type result struct {
		issue protocol.Issue
		err   error
	}
	edit := func(data []byte) ([]byte, protocol.Issue, error) { return revise(data, issue) }
	rewrite := func() result {
		written, err := protocol.Rewrite(path, edit)
		return result{issue: written, err: err}
	}
	pane.Go(v.host, rewrite, func(r result) {
		v.wanted = r.issue.ID
		v.host.Reload(func() {
			if r.err != nil {
				failed()
				v.host.Fail(r.err)
				return
			}
			said := []string{fmt.Sprintf("issue %d %s", r.issue.ID, news)}
			said = append(said, app.SlipsIn(v.host.Snapshot(), r.issue)...)
			v.host.Say(strings.Join(said, "; "))
		})
	})
}
