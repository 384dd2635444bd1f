package review

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/format/protocol"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// issues lists Section 10 above the selected issue, whole.
type issues struct {
	host    Host
	manager manage.Manager
	// unwritten is a new issue that waits for a protocol that can be written. The next form starts with it.
	unwritten protocol.Issue
	room      draw.Size
	job       pane.Job

	// bundled are the issues of the protocol that comes with skillbench.
	all, shown, bundled []protocol.Issue
	// status and skill filter the list, if they are set.
	status protocol.Status
	skill  widget.Input
	typing bool
	// wanted is the issue to select once the file has been read again.
	wanted int

	list   widget.List
	detail widget.Pager
}

func (v *issues) areas() (list, detail draw.Rect) {
	above := min(v.room.H*45/100, max(len(v.all), 3)+2)
	return draw.Rect{W: v.room.W, H: above}, draw.Rect{Y: above, W: v.room.W, H: v.room.H - above}
}

func (v *issues) Sync(room draw.Size) {
	v.room = room
	v.narrow()
	v.load()
}

func (v *issues) load() {
	s := v.host.Snapshot()
	read := func(skill *model.Skill) []protocol.Issue {
		contents, _ := skill.Contents() // The Text view says why the protocol cannot be read.
		return protocol.Issues(contents.Text)
	}
	type found struct{ all, bundled []protocol.Issue }
	pane.Latest(v.host, &v.job, func() found {
		f := found{all: read(s.Protocol())}
		if entry := s.Entry(s.Protocol().Name); entry != nil {
			if last := entry.Copies()[len(entry.Masked)]; last.Layer == layers.Bundled {
				f.bundled = read(last.Skill)
			}
		}
		return f
	}, func(f found) {
		v.all, v.bundled = f.all, f.bundled
		v.narrow()
	})
}

// toFix counts the user's own issues that are not fixed. Those that a copy took over untouched are not the user's.
func (v *issues) toFix() (count int) {
	for _, issue := range v.all {
		isSame := func(ours protocol.Issue) bool { return ours.Issue == issue.Issue && ours.Status == issue.Status }
		if issue.Status != protocol.Fixed && !slices.ContainsFunc(v.bundled, isSame) {
			count++
		}
	}
	return count
}

func (v *issues) selected() (protocol.Issue, bool) {
	if v.list.Cursor >= len(v.shown) {
		return protocol.Issue{}, false
	}
	return v.shown[v.list.Cursor], true
}

func (v *issues) narrow() {
	v.shown = slices.DeleteFunc(slices.Clone(v.all), func(i protocol.Issue) bool {
		hasStatus := v.status == "" || i.Status == v.status
		return !hasStatus || !strings.Contains(strings.ToLower(i.Skill), strings.ToLower(v.skill.Value()))
	})
	list, detail := v.areas()
	v.list.Resize(len(v.shown), list.Inner().H)
	v.detail.Resize(detail.Inner().Size())
	if at := slices.IndexFunc(v.shown, func(i protocol.Issue) bool { return i.ID == v.wanted }); at >= 0 {
		v.list.Move(at)
		v.wanted = 0
	}
	v.describe()
}

func (v *issues) describe() {
	issue, ok := v.selected()
	if !ok {
		v.detail.Set(nil)
		return
	}
	gap := []widget.Row{{}}
	rows := slices.Concat(cell("skill", issue.Skill), gap, cell("issue", issue.Issue), gap, cell("fix", issue.Fix))
	v.detail.Set(rows)
}

// cell shows one cell of an issue, with the label beside its first line.
func cell(label, text string) (rows []widget.Row) {
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, content.Labelled(draw.Muted(label), 8, draw.Text(line)))
		label = ""
	}
	return rows
}

func (v *issues) Handler(a *action.Action) pane.Handler {
	switch {
	case a == action.Accept && v.typing:
		return pane.Do(func() { v.typing = false })
	case a == action.Cancel && (v.typing || v.skill.Value() != "" || v.status != ""):
		return pane.Do(func() {
			v.typing, v.status = false, ""
			v.skill.Set("")
			v.narrow()
		})
	case v.typing:
		return v.list.Handler(a, true, v.describe)
	}
	issue, ok := v.selected()
	const none = "no issue is selected"
	switch a {
	case action.EditIssue:
		return pane.Unless(!ok, none, func() { v.edit(issue) })
	case action.RemoveIssue:
		return pane.Unless(!ok, none, func() { v.askRemove(issue) })
	case action.NextStatus, action.PrevStatus:
		statuses := protocol.Statuses()
		next := slices.Index(statuses, issue.Status) + pane.Step(a == action.NextStatus)
		now := issue
		now.Status = statuses[widget.Round(next, len(statuses))]
		return pane.Unless(!ok, none, func() { v.change(issue, now) })
	case action.FilterStatus:
		cycle := append(protocol.Statuses(), "")
		return pane.Do(func() {
			v.status = cycle[widget.Round(slices.Index(cycle, v.status)+1, len(cycle))]
			v.narrow()
		})
	case action.FilterSkill:
		return pane.Do(func() { v.typing = true })
	case action.GoToSkill:
		isAbsent := func(name string) bool { return v.host.Snapshot().Entry(name) == nil }
		names := slices.DeleteFunc(issue.Skills(), isAbsent)
		reveal := func() { v.host.Reveal(names[0]) }
		return pane.Unless(len(names) == 0, "this issue names no skill of this collection", reveal)
	case action.PageUp, action.PageDown:
		return v.detail.Handler(a)
	}
	return v.list.Handler(a, false, v.describe)
}

func (v *issues) Typing() bool { return v.typing }

func (v *issues) Type(msg tea.Msg) {
	changed := v.skill.Type(msg)
	if changed {
		v.narrow()
	}
}

func (v *issues) Mouse(m pane.Mouse) {
	list, _ := v.areas()
	if !list.Contains(m.Point) {
		v.detail.Scroll(m.Scroll())
		return
	}
	hit := v.list.Mouse(m, list.Inner())
	if hit {
		v.describe()
	}
}

func (v *issues) View() pane.Frame {
	list, detail := v.areas()
	rows := v.list.View(list.Inner().W, func(i, _ int) draw.Line {
		issue := v.shown[i]
		skill := draw.Line{draw.Text(issue.Skill)}.Fit(13)
		return slices.Concat(
			draw.Line{draw.Muted(fmt.Sprintf("%2d ", issue.ID)), draw.Label(issue.Status)}.Fit(12),
			skill,
			draw.Line{draw.Text(" " + strings.ReplaceAll(issue.Issue, "\n", " "))},
		)
	})
	if len(v.shown) == 0 {
		key := draw.Title(action.AddIssue.Key(false))
		rows = draw.Line{draw.Muted("No issues here. Press "), key, draw.Muted(" to add one.")}.Wrap(list.Inner().W, 0)
	}
	box := draw.Titled("Issues", true)
	box.Corner = draw.Line{draw.Muted(fmt.Sprint(v.toFix(), " to fix"))}
	if isBundled(v.host.Snapshot()) {
		box.Corner = draw.Line{draw.Muted("of the protocol that comes with skillbench")}
	}
	box.Count = widget.Position(v.list.Cursor, len(v.shown))
	if v.status != "" {
		box.Corner = draw.Line{draw.Muted("only "), draw.Label(v.status)}
	}
	var frame pane.Frame
	if v.typing || v.skill.Value() != "" {
		field, column := v.skill.View(16)
		box.Foot = append(draw.Line{draw.In(themes.Accent, "skill ")}, field...)
		if v.typing {
			frame.Cursor = &draw.Point{X: 8 + column, Y: list.H - 1}
		}
	}
	var about draw.Box
	if issue, ok := v.selected(); ok {
		about.Title = draw.Line{draw.Title(fmt.Sprint("Issue ", issue.ID))}
		about.Corner = draw.Line{draw.Label(issue.Status)}
		if !strings.Contains(strings.ToLower(issue.Spelling), string(issue.Status)) {
			about.Corner = append(about.Corner, draw.Muted(", written as "+issue.Spelling))
		}
	}
	frame.Block = append(box.Around(rows, list.Size()), v.detail.View(about, detail).Block...)
	return frame
}
