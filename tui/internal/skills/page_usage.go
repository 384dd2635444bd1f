package skills

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/app/usage"
	"skillbench/internal/base/words"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

// usageState is empty until the user asks for usage. Nothing but askForUsage reads a log.
type usageState struct {
	usageRead
	reading pane.Job
}

// usageRead is what the logs held at the last reading. Its parts are replaced and never changed.
type usageRead struct {
	history *usage.History
	// skills has the counts by name, for the column.
	skills map[string]usage.Skill
	// requests are those that match the skill named requestsOf, if the user has asked for them.
	requests   *usage.Requests
	requestsOf string
	// hasLogs is set if any agent has logged a session.
	hasLogs   bool
	isReading bool
}

// askForUsage reads the logs and turns to a page. Asked again on that page, it reads the skill's past requests too.
func (v *viewer) askForUsage(usagePage int) {
	requestsOf := ""
	if v.turned == usagePage && v.usage.history != nil && v.entry != nil && !isDocument(v.entry) {
		requestsOf = v.entry.Skill.Name
	}
	snapshot, agents, agent := v.host.Snapshot(), v.host.Agents(), v.host.Viewed().Agent
	// The channel holds one figure, and the workers drop the others while the screen has not taken it.
	percents := make(chan int64, 1)
	read := func(ctx context.Context) (read usageRead) {
		scope := usage.Scope{Snapshot: snapshot, Survey: agents.InPlace()}
		options := logs.Options{Progress: func(done, total int64) {
			select {
			case percents <- 100 * done / total:
			default:
			}
		}}
		var matcher usage.Matcher
		if requestsOf != "" {
			matcher = usage.Scope{Snapshot: snapshot, Survey: scope.Survey, Agent: agent}.Matcher(requestsOf)
			options.Keep = matcher.Keep
		}
		history, err := usage.Read(ctx, scope.Views(), options)
		close(percents)
		if err != nil { // A newer reading has taken over, so this result is dropped.
			return read
		}
		read = usageRead{history: history, skills: map[string]usage.Skill{}, requestsOf: requestsOf}
		report := history.Report(scope)
		read.hasLogs = report.From != nil
		for _, skill := range report.Skills {
			read.skills[skill.Name] = skill
		}
		if requestsOf != "" {
			read.requests = matcher.Requests(history)
		}
		return read
	}
	if !v.usage.reading.Busy() {
		v.usage.isReading = true
		pane.LatestOn(v.host, &v.usage.reading, "", read, func(read usageRead) {
			v.usage.usageRead = read
			if read.hasLogs {
				v.host.Say("read the agents' logs; the column with × counts each skill's uses")
			} else {
				v.host.Say("no agent's logs were found")
			}
			v.show(v.selection)
		})
		v.followProgress(percents)
	}
	v.turnTo(usagePage)
}

// followProgress draws a bar in the status line until the channel is closed.
func (v *viewer) followProgress(percents <-chan int64) {
	const width, closed = 20, -1
	next := func() int64 {
		if percent, isOpen := <-percents; isOpen {
			return percent
		}
		return closed
	}
	pane.Go(v.host, next, func(percent int64) {
		if percent != closed && v.usage.isReading {
			filled := int(percent) * width / 100
			v.host.Say("reading the agents' logs " + strings.Repeat("█", filled) + strings.Repeat("░", width-filled))
			v.followProgress(percents)
		}
	})
}

// column returns how often a skill was used in the view, or nothing until logs have been read.
func (u *usageState) column(skill *model.Skill, view *app.View) draw.Line {
	const width = 6
	if !u.hasLogs {
		return nil
	}
	used, isListed := u.skills[skill.Name]
	if !isListed || !skill.FileKind().Listed {
		return draw.Line{draw.Space(width)}
	}
	uses, isKnown := 0, false
	for _, in := range used.Agents {
		if view.Agent == nil || view.Agent.ID == in.Agent {
			uses, isKnown = uses+in.Uses(), true
		}
	}
	role, text := themes.Good, shortNumber(uses)
	if !isKnown {
		role, text = themes.Muted, "?"
	} else if uses == 0 {
		role = themes.Warn
	}
	return draw.Line{draw.In(role, fmt.Sprintf("%*s×", width-1, text))}
}

// usagePage shows what was read of the skill. It reads no log itself.
func (r request) usagePage(context.Context) (page, error) {
	key := action.ShowUsage.Keys[0]
	switch {
	case r.usage.isReading:
		return page{rows: content.Lines(themes.Muted, "Reading the agents' logs…")}, nil
	case r.usage.history == nil:
		text := "The agents' logs have not been read. Press " + key + " to read them. Nothing from them is stored or sent."
		return page{rows: content.Lines(themes.Muted, text)}, nil
	}
	report := r.usage.history.Report(usage.Scope{Snapshot: r.snapshot, Survey: r.agents.InPlace(), Agent: r.view.Agent})
	rows := content.Lines(themes.Muted, report.Period())
	skill, isListed := report.Find(r.entry.Skill.Name)
	if !isListed {
		return page{rows: append(rows, content.Say(draw.Text("No agent gets this skill, so no log can show it.")))}, nil
	}
	if len(skill.Agents) != 1 {
		rows = append(rows, usageRows("All agents", skill.Counts, report.From != nil)...)
	}
	for _, in := range skill.Agents {
		rows = append(rows, usageRows(in.Agent, in.Counts, true)...)
	}
	requests := content.Lines(themes.Muted, "Press "+key+" again to list those that share words with this skill.")
	if r.usage.requestsOf == skill.Name {
		requests = requestRows(r.usage.requests, r.entry.Skill)
	}
	return page{rows: slices.Concat(
		rows,
		[]widget.Row{{}},
		content.Section(draw.Title("Past requests, by word match"), requests),
		[]widget.Row{{}},
		content.Lines(themes.Muted, strings.Join(report.Notes, " ")),
	)}, nil
}

func usageRows(title string, counts usage.Counts, isKnown bool) []widget.Row {
	rows := []widget.Row{{}, content.Heading(draw.Title(title))}
	if isKnown {
		text := fmt.Sprintf("typed %s · chosen %s", words.Number(counts.Typed), words.Number(counts.Chosen))
		if counts.OfferedIsKnown {
			text += " · offered in " + words.Count(counts.Offered, "session")
		}
		rows = append(rows, content.Say(draw.Text(text)))
	}
	if counts.Uses() > 0 {
		return append(rows, content.Say(draw.Text("last used "+counts.LastUse())))
	}
	return append(rows, content.Say(draw.In(themes.Warn, counts.Reason)))
}

func requestRows(requests *usage.Requests, skill *model.Skill) (rows []widget.Row) {
	if requests.Matching == 0 {
		return content.Lines(themes.Muted, "No logged request shares a word with this skill.")
	}
	for i, past := range requests.Best {
		row := widget.Row{Line: wordmatch.WithWords(past.Text, past.Matched), Tag: requestLink}
		row.From.Line = i
		outcome := fmt.Sprintf("    %s, %s: %s", past.At.Local().Format(time.DateOnly), past.Agent, past.Outcome())
		role := themes.Warn
		if slices.Contains(past.TakenBy, skill.Name) {
			role = themes.Good
		}
		rows = append(rows, row.AsLink(), widget.Row{Line: draw.Line{draw.In(role, outcome)}, Hang: 4})
	}
	if more := requests.Matching - len(requests.Best); more > 0 {
		rows = append(rows, content.Say(draw.Muted("and "+words.Count(more, "weaker request"))))
	}
	return append(rows, content.Say(draw.Muted(requests.Notice)))
}

// offerCase shows the trigger case that a past request would become, and saves it if the user agrees.
func (v *viewer) offerCase(link pane.Place) {
	if v.entry == nil || v.usage.requestsOf != v.entry.Skill.Name || link.Line >= len(v.usage.requests.Best) {
		return // The row belongs to a page that is being replaced.
	}
	skill, text := v.entry.Skill, v.usage.requests.Best[link.Line].Text
	snapshot, getenv := v.host.Snapshot(), v.host.Agents().Env.Getenv
	save := func(shouldTrigger bool) func() {
		write := func() (string, error) {
			trigger := evalfile.Trigger{Query: text, ShouldTrigger: shouldTrigger}
			return evaluate.EditCases(snapshot, skill, getenv).SaveTrigger(nil, trigger)
		}
		saved := func(path string) { v.host.Say("saved the case in " + query.Place(snapshot).Short(path)) }
		return func() { pane.Try(v.host, write, saved) }
	}
	rows := []widget.Row{
		content.Say(draw.Text(text)),
		{},
		content.Say(draw.Muted("This text is written into the skill's eval file, where whoever gets the skill can read it.")),
	}
	widget.OpenDialog(v.host, "Make a trigger case for "+skill.Name+"?", rows,
		widget.Choice{Key: "n", Label: "Cancel"},
		widget.Choice{Key: "y", Label: "It should trigger", Run: save(true)},
		widget.Choice{Key: "x", Label: "It should not", Run: save(false)})
}
