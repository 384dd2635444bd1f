package rename

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/model"
)

// span is the range of an old name in a text.
type span struct {
	start, end int
	// text, if it is set, takes the place of the range instead of the new name.
	text string
}

// file is a text under inspection. Its lines are joined by line feeds, whatever they end with on disk.
type file struct {
	path, text string
	// owner is nil for a file of no skill.
	owner *model.Skill
	// changed are the names to replace, and mentions those that only Request.Mentions would.
	changed, mentions []span
	// verdicts are set for an agent's settings.
	verdicts []verdict
}

// outcome is what planning found in one file.
type outcome struct {
	edit     Edit
	left     []Line
	note     string
	err      error
	verdicts []verdict
	// baseline holds the file's bytes if it is a baseline of lint.
	baseline []byte
}

func (p *planner) planContents() error {
	if err := p.planLinks(p.reach.links); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(p.request.Unsaved)) {
		if _, inside := paths.Within(p.top, path); inside && !paths.Exists(path) {
			p.reach.add(path, 0)
		}
	}
	p.findSettingsFiles()
	p.spellings, p.isServed = spellingsOf(p.oldNames), p.servesRoute()
	files := slices.Concat(p.reach.files, slices.Collect(maps.Keys(p.settings)))
	slices.Sort(files)
	files = slices.Compact(files)
	outcomes := make([]outcome, len(files))
	work.Each(len(outcomes), func(disk *textfile.Scanner, i int) { outcomes[i] = p.planFile(disk, files[i]) })
	var verdicts []verdict
	for _, o := range outcomes {
		if o.err != nil {
			return o.err
		}
		if o.edit.Count > 0 {
			p.Edits = append(p.Edits, o.edit)
		}
		if o.note != "" {
			p.Notes = append(p.Notes, o.note)
		}
		p.Left = append(p.Left, o.left...)
		verdicts = append(verdicts, o.verdicts...)
	}
	if err := p.checkVerdicts(verdicts); err != nil {
		return err
	}
	for i, o := range outcomes {
		if o.baseline == nil {
			continue
		}
		if err := p.planBaseline(files[i], o.baseline); err != nil {
			return fmt.Errorf("cannot change %s: %w", p.short(files[i]), err)
		}
	}
	for _, dir := range p.reach.unlisted {
		p.Notes = append(p.Notes, p.short(dir)+" cannot be listed, so the old name may stay in its files")
	}
	if err := p.planRulings(); err != nil {
		return err
	}
	p.planBakes()
	p.planBases()
	p.noteForeignCalls()
	// What a model reads comes first.
	slices.SortStableFunc(p.Left, func(a, b Line) int { return p.distanceOf(a) - p.distanceOf(b) })
	return nil
}

// servesRoute reports whether any file has an old name as an HTTP route, which puts each slash word in doubt.
func (p *planner) servesRoute() bool {
	var isServed atomic.Bool
	work.Each(len(p.reach.files), func(disk *textfile.Scanner, i int) {
		data, _, _ := disk.Read(p.reach.files[i]) // planFile names a file that cannot be read.
		for _, old := range p.oldNames {
			if bytes.Contains(data, []byte("/"+old)) && calls.ServesRoute(string(data), old) {
				isServed.Store(true)
			}
		}
	})
	return isServed.Load()
}

func (p *planner) distanceOf(line Line) int {
	switch {
	case !calls.HoldsCalls(filepath.ToSlash(line.Path)):
		return 2
	case p.reach.owners.Shown(line.Path) == nil:
		return 1
	}
	return 0
}

func (p *planner) planFile(disk *textfile.Scanner, path string) outcome {
	if isBakeRecord(path) {
		return outcome{}
	}
	data, _, err := disk.Read(path)
	if unsaved, isOpen := p.request.Unsaved[path]; isOpen {
		data, err = unsaved, nil
	}
	if err != nil {
		return p.unread(path, err)
	}
	text, isText := textfile.AsText(data)
	settings, isSettings := p.settings[path]
	switch {
	case !isText:
		return outcome{}
	case baselineIn(path, text) != nil:
		return outcome{baseline: slices.Clone(data)}
	case !isSettings && !p.mayHoldName(text):
		return outcome{}
	}
	was := slices.Clone(data)
	doc := textfile.Open(was)
	f := &file{path: path, text: joined(doc), owner: p.reach.owners.Shown(path)}
	var o outcome
	if isSettings {
		switch err := p.findInSettings(f, settings.agent); {
		case errors.Is(err, errUnreadable) && p.mayHoldName(text):
			o.note = p.short(path) + " is not valid, so its settings keep the old name; correct them by hand"
		case err != nil && !errors.Is(err, errUnreadable):
			return outcome{err: err}
		}
	}
	isInReach := p.reach.seen[path] || isSettings && !settings.isUsers
	if isInReach {
		p.findName(f)
		p.findCalls(f)
		p.findToolCalls(f)
		p.findPaths(f)
		p.findSettings(f)
	}
	slices.SortFunc(f.changed, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	f.changed = slices.CompactFunc(f.changed, span.overlaps)
	o.verdicts = f.verdicts
	if isInReach {
		o.left = p.leftIn(f)
	}
	if isSettings = isSettings || holdsOtherSettings(path); isSettings {
		for i := range o.left {
			o.left[i].Text = "… " + p.Old + " …"
		}
	}
	if len(f.changed) == 0 {
		return o
	}
	setText(&doc, replaced(f.text, f.changed, p.New))
	now, err := doc.Encode()
	if err != nil {
		return outcome{err: fmt.Errorf("cannot change %s: %w", p.short(path), err)}
	}
	o.edit = Edit{Path: path, Count: len(f.changed), Was: was, Now: now, isSettings: isSettings}
	if p.ownFiles[path] {
		o.note = p.generatedNote(path, now)
	}
	return o
}

// unread stops the rename at the skill's own file, and names any other file in which a call or a switch may stay.
func (p *planner) unread(path string, err error) outcome {
	_, isSettings := p.settings[path]
	_, isLarge := errors.AsType[*textfile.TooLargeError](err)
	switch {
	case p.ownFiles[path]:
		return outcome{err: fmt.Errorf("cannot read %s: %w", p.short(path), textfile.Cause(err))}
	case errors.Is(err, fs.ErrNotExist) || isLarge && !isSettings && !calls.HoldsCalls(filepath.ToSlash(path)):
		return outcome{}
	}
	const format = "%s cannot be read (%v), so the old name may stay in it"
	return outcome{note: fmt.Sprintf(format, p.short(path), textfile.Cause(err))}
}

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// setText gives a document new lines. Each keeps its line end, and further lines take that of the first.
func setText(doc *textfile.Document, text string) {
	lines := strings.Split(text, "\n")
	for len(doc.Lines) < len(lines) {
		doc.Lines = slices.Insert(doc.Lines, len(doc.Lines)-1, textfile.Line{End: cmp.Or(doc.Lines[0].End, "\n")})
	}
	for i, line := range lines {
		doc.Lines[i].Text = line
	}
}

func (p *planner) generatedNote(path string, data []byte) string {
	if text, _ := textfile.Decode(data); generated.Is(text) {
		return p.short(path) + " is generated; check that its generator has the new name too"
	}
	return ""
}

func joined(doc textfile.Document) string {
	lines := make([]string, len(doc.Lines))
	for i, line := range doc.Lines {
		lines[i] = line.Text
	}
	return strings.Join(lines, "\n")
}

func replaced(text string, spans []span, name string) string {
	var out strings.Builder
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start])
		out.WriteString(cmp.Or(s.text, name))
		done = s.end
	}
	return out.String() + text[done:]
}

// occurrences returns the places at which an old name stands as a whole word.
func (p *planner) occurrences(text string) []span {
	var found []span
	for _, old := range p.oldNames {
		for at := 0; ; {
			next := strings.Index(text[at:], old)
			if next < 0 {
				break
			}
			s := span{start: at + next, end: at + next + len(old)}
			if calls.IsWholeName(text, s.start, s.end) {
				found = append(found, s)
			}
			at = s.end
		}
	}
	slices.SortStableFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

// noteForeignCalls lists the calls in other packs, which the rename leaves dangling.
func (p *planner) noteForeignCalls() {
	for _, skill := range p.reach.foreign {
		for _, reference := range p.resolver.Uses(skill) {
			if p.isCalled(reference) && reference.Certainty > calls.Possible {
				p.Left = append(p.Left, Line{Path: reference.Path, Line: reference.Line, Text: reference.Text})
			}
		}
	}
}
