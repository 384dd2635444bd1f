package skills

import (
	"context"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/check/changes"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// history is what has happened to the skills since the branch left the main one. It never changes once it is made.
type history struct {
	// compared is the snapshot that was compared.
	compared *layers.Snapshot
	// asked is the name by which the revision was opened.
	asked string
	// since names the revision. Without one, failure says why.
	since   string
	failure error
	skills  []changes.Skill
	// places leads from a skill's name, or a document's path, to its place in skills, which has the documents too.
	places map[string]int
	grants []string
	// unexaminedOf names what of a skill could not be compared.
	unexaminedOf func(*layers.Entry) []string
	// behind holds the paths of the overrides whose originals have changed. It needs no revision.
	behind map[string]bool
}

// readHistory falls back on the last commit where there is no main branch to compare with.
func readHistory(snapshot *layers.Snapshot) *history {
	asked := ""
	set, err := app.Since(snapshot, asked)
	if err != nil {
		asked = "HEAD"
		set, err = app.Since(snapshot, asked)
	}
	if err != nil {
		return &history{failure: err}
	}
	h := &history{
		compared:     snapshot,
		asked:        asked,
		since:        set.Revision.String(),
		skills:       linting.ChangedSkills(set),
		places:       map[string]int{},
		grants:       set.Grants(),
		unexaminedOf: set.NotExaminedOf,
	}
	for i, skill := range h.skills {
		h.places[skill.Name] = i
	}
	for _, document := range linting.ChangedDocuments(set) {
		h.places[document.Path] = len(h.skills)
		h.skills = append(h.skills, document)
	}
	return h
}

// followHistory compares the files with the revision again, in a job.
func (t *Tab) followHistory() {
	snapshot := t.host.Session().Snapshot()
	read := func() *history {
		h := readHistory(snapshot)
		h.behind = overridesBehind(snapshot)
		return h
	}
	pane.Latest(t.host, &t.comparing, read, func(h *history) {
		t.list.history, t.viewer.history = h, h
		if _, wantsChanged := t.list.search().withoutChanged(); wantsChanged {
			t.list.rearrange()
		}
		if pages[t.viewer.turned].name == changesTitle {
			t.show()
		}
	})
}

// of returns what has happened to a skill. A history that is not read yet, and so is nil, knows of nothing.
func (h *history) of(entry *layers.Entry) (skill changes.Skill, hasChanged bool) {
	if h == nil {
		return skill, false
	}
	if at, found := h.places[keyOf(entry)]; found && h.isAbout(entry) {
		return h.skills[at], true
	}
	return skill, false
}

func (h *history) revisionName() string {
	if h == nil {
		return ""
	}
	return h.asked
}

func keyOf(entry *layers.Entry) string {
	if isDocument(entry) {
		return entry.Skill.Path
	}
	return entry.Skill.Name
}

// isAbout reports whether the changes under an entry's name are those of its winner, which the view may have replaced.
func (h *history) isAbout(entry *layers.Entry) bool {
	if isDocument(entry) {
		return entry.Layer == layers.Project
	}
	compared := h.compared.Entry(entry.Skill.Name)
	return compared == nil || compared.Skill.Path == entry.Skill.Path || entry.Layer == layers.Project
}

var changeSigns = map[changes.Kind]sign{
	changes.Added:   {role: themes.Good, symbol: "A", meaning: "added"},
	changes.Removed: {role: themes.Bad, symbol: "D", meaning: "removed"},
	changes.Renamed: {role: themes.Accent, symbol: "R", meaning: "renamed"},
	changes.Changed: {role: themes.Accent, symbol: "M", meaning: "changed"},
}

func (l *list) change(entry *layers.Entry) (sign, bool) {
	skill, hasChanged := l.history.of(entry)
	return changeSigns[skill.Change], hasChanged
}

const changesTitle = "Diff"

func (r request) changesPage(context.Context) (page, error) {
	skill, hasChanged := r.history.of(r.entry)
	switch {
	case r.history == nil:
		return page{rows: content.Lines(themes.Muted, "Loading…")}, nil
	case !hasChanged && r.entry.Layer == layers.Project && gitignore.IgnoresFile(r.entry.Skill.Path):
		ignored := content.Lines(themes.Warn, "Git ignores this file, so it is compared only if it was committed before.")
		return page{rows: append(ignored, r.otherChanges()...)}, nil
	case r.history.failure != nil:
		reason := query.Place(r.snapshot).ShortIn(r.history.failure.Error())
		return page{rows: content.Lines(themes.Muted, reason)}, nil
	}
	if !r.history.isAbout(r.entry) {
		text := "This file lies outside the project, so it is not compared."
		return page{rows: append(content.Lines(themes.Warn, text), r.otherChanges()...)}, nil
	}
	if !hasChanged {
		if unseen := r.history.unexaminedOf(r.entry); len(unseen) > 0 {
			rows := content.Lines(themes.Warn, "Not examined: "+strings.Join(unseen, "; ")+".")
			return page{rows: append(rows, r.otherChanges()...)}, nil
		}
		verdict := content.Say(draw.Muted("Unchanged since " + r.history.since + "."))
		return page{rows: append([]widget.Row{verdict}, r.otherChanges()...)}, nil
	}
	skill.CountTokens()
	rows := changeRows(skill, " since "+r.history.since)
	return page{rows: append(rows, r.otherChanges()...)}, nil
}

// changeRows tells what has happened to a skill, and ends with the diff.
func changeRows(skill changes.Skill, since string) []widget.Row {
	rows := []widget.Row{content.Say(
		changeSigns[skill.Change].fact(),
		draw.Text(", "+linting.Signed(skill.TokenDelta)+" tokens"),
		draw.Muted(since),
	)}
	for _, note := range skill.Notes {
		rows = append(rows, noteRow(note, slices.Contains(skill.Grants, note)))
	}
	unified := skill.WholeDiff()
	if unified != "" {
		rows = append(append(rows, widget.Row{}), content.Diff(diff.Split(unified))...)
	}
	return rows
}

func noteRow(note string, isGrant bool) widget.Row {
	if isGrant {
		return content.Labelled(draw.In(themes.Warn, "!"), 2, draw.In(themes.Warn, note))
	}
	return content.Labelled(draw.Muted("·"), 2, draw.Text(note))
}

// otherChanges lists the rest of the change, since a removed skill or a plugin's hook has no row of its own.
func (r request) otherChanges() []widget.Row {
	var rows []widget.Row
	own, hasChanged := r.history.of(r.entry)
	for _, skill := range r.history.skills {
		if hasChanged && skill.Path == own.Path {
			continue
		}
		row := content.Labelled(changeSigns[skill.Change].fact(), 8, draw.Text(skill.Name))
		if document, isDocument := r.snapshot.Document(skill.Path); isDocument {
			row = linkToSkill(row, document.Skill)
		} else if entry := r.snapshot.Entry(skill.Name); entry != nil {
			row = linkToSkill(row, entry.Skill)
		}
		rows = append(rows, row)
	}
	for _, grant := range r.history.grants {
		rows = append(rows, noteRow(grant, true))
	}
	if rows == nil {
		return nil
	}
	return append([]widget.Row{{}, content.Heading(draw.Title("Other changes"))}, rows...)
}
