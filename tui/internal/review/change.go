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

func (v *issues) form(title string, issue protocol.Issue, then func(protocol.Issue)) {
	flat := strings.NewReplacer("\n", lineBreak, "\t", " ").Replace
	widget.OpenForm(v.host, title, []widget.Field{
		{Label: "Skill", Value: flat(issue.Skill), Help: "The skill that met the gap, or (all)."},
		{Label: "Issue", Value: flat(issue.Issue), Help: "The gap or contradiction in the protocol. A model reads it too, as part of the protocol. " + lineBreak + " is a line break.",
			Check: func(text string) error {
				if strings.TrimSpace(text) == "" {
					return errors.New("an issue needs a text")
				}
				return nil
			}},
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

func (v *issues) add(skill, text, fix string) {
	v.onDisk(func(path string) {
		var ask func(protocol.Issue)
		ask = func(draft protocol.Issue) {
			v.form("New issue", draft, func(issue protocol.Issue) {
				v.write(path, "was added", func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Add(data, issue) }, func() { ask(issue) })
			})
		}
		ask(protocol.Issue{Skill: skill, Issue: text, Fix: fix, Status: protocol.Open})
	})
}

func (v *issues) edit(was protocol.Issue) {
	v.onDisk(func(path string) {
		var ask func(protocol.Issue)
		ask = func(draft protocol.Issue) {
			v.form(fmt.Sprint("Issue ", was.ID), draft, func(now protocol.Issue) {
				v.write(path, "was edited", func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Change(data, was, now) }, func() { ask(now) })
			})
		}
		ask(was)
	})
}

func (v *issues) change(was, now protocol.Issue) {
	news := "is " + string(now.Status)
	if now.Status == protocol.Fixed {
		news += "; " + protocol.Reminder
	}
	v.onDisk(func(path string) {
		v.write(path, news, func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Change(data, was, now) }, func() {})
	})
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
func (v *issues) write(path, news string, edit func([]byte) ([]byte, protocol.Issue, error), failed func()) {
	type result struct {
		issue protocol.Issue
		err   error
	}
	pane.Go(v.host, func() (r result) { r.issue, r.err = protocol.Rewrite(path, edit); return r }, func(r result) {
		v.wanted = r.issue.ID
		v.host.Reload(func() {
			if r.err != nil {
				failed()
				v.host.Fail(r.err)
				return
			}
			v.host.Say(strings.Join(append([]string{fmt.Sprintf("issue %d %s", r.issue.ID, news)}, app.SlipsIn(v.host.Snapshot(), r.issue)...), "; "))
		})
	})
}
