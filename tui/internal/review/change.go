package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/format/protocol"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// lineBreak stands for a line feed in a form's one-line fields.
const lineBreak = "↵"

const issueHelp = "The gap or contradiction in the protocol. A model reads it too, as part of the protocol. " +
	lineBreak + " is a line break."

func checkIssueText(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("describe the issue before you save it")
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
		now := issue
		for i, cell := range []*string{&now.Skill, &now.Issue, &now.Fix} {
			if values[i] != flat(*cell) {
				*cell = strings.ReplaceAll(values[i], lineBreak, "\n")
			}
		}
		if err := app.CheckIssue(v.host.Snapshot(), v.all, v.saved(issue.ID), now); err != nil {
			return err
		}
		then(now)
		return nil
	})
}

// saved returns the issue with an ID as the file has it. A draft has no ID, and gets an empty issue.
func (v *issues) saved(id int) protocol.Issue {
	if id < 1 || id > len(v.all) {
		return protocol.Issue{}
	}
	return v.all[id-1]
}

// ask writes what the user makes of a draft. If that fails, the form comes back with the text.
func (v *issues) ask(title, news string, draft protocol.Issue, revise revision) {
	v.form(title, draft, func(issue protocol.Issue) {
		if issue.ID == 0 {
			v.unwritten = issue
		}
		v.onDisk(func() {
			v.unwritten = protocol.Issue{}
			v.write(news, issue, revise, func() { v.ask(title, news, issue, revise) })
		})
	})
}

func (v *issues) add(skill, text, fix string) {
	draft := protocol.Issue{Skill: skill, Issue: text, Fix: fix, Status: protocol.Open}
	v.load() // Another tab may report an issue before this one has been seen, and a duplicate must be known.
	if text == "" && v.unwritten.Issue != "" {
		draft = v.unwritten
	}
	v.ask("New issue", "was added", draft, protocol.Add)
}

func (v *issues) edit(was protocol.Issue) {
	v.ask(fmt.Sprint("Issue ", was.ID), "was edited", was, replacing(was))
}

func (v *issues) change(was, now protocol.Issue) {
	news := "is " + string(now.Status)
	if now.Status == protocol.Fixed {
		news += "; " + protocol.Reminder
	}
	v.onDisk(func() { v.write(news, now, replacing(was), func() {}) })
}

func (v *issues) askRemove(issue protocol.Issue) {
	remove := func() { v.write("was removed", issue, protocol.Remove, func() {}) }
	widget.OpenDialog(v.host, fmt.Sprintf("Remove issue %d?", issue.ID),
		slices.Concat(cell("skill", issue.Skill), cell("issue", issue.Issue)),
		widget.Choice{Key: "n", Label: "Keep it"},
		widget.Choice{Key: "y", Label: "Remove it", Run: func() { v.onDisk(remove) }})
}

// onDisk calls then, but asks first if the write would give the project its own copy of the protocol.
func (v *issues) onDisk(then func()) {
	if v.host.Snapshot().Protocol().Writable() {
		then()
		return
	}
	rows := content.Lines(themes.Text, "To keep issues, the project needs a copy of its own.")
	widget.OpenDialog(v.host, "The protocol comes with skillbench", rows,
		widget.Choice{Key: "y", Label: "Make a project copy, and go on", Run: then},
		widget.Choice{Key: "n", Label: "Cancel"})
}

// write tells news of the issue, or calls failed, so that a form can come back with its text.
func (v *issues) write(news string, issue protocol.Issue, revise revision, failed func()) {
	type result struct {
		issue protocol.Issue
		err   error
	}
	edit := func(data []byte) ([]byte, protocol.Issue, error) { return revise(data, issue) }
	snapshot := v.host.Snapshot()
	rewrite := func() result {
		written, err := app.EditIssues(snapshot, v.manager.Getenv, edit)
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
			v.host.Say(manage.Written(fmt.Sprintf("issue %d %s", r.issue.ID, news)))
		})
	})
}
