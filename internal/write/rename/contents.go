package rename

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/internal/format/calls"
	"skillbench/model"
)

// span is the range of an old name in a text.
type span struct{ start, end int }

// file is a text under inspection. Its lines are joined by line feeds, whatever they end with on disk.
type file struct {
	path, text string
	// owner is nil for a file of no skill.
	owner *model.Skill
	// changed are the names to replace, and mentions those that only Request.Mentions would.
	changed, mentions []span
}

// outcome is what planning found in one file.
type outcome struct {
	edit Edit
	left []Line
	note string
	err  error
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
	outcomes := make([]outcome, len(p.reach.files))
	work.Each(len(outcomes), func(disk *textfile.Scanner, i int) { outcomes[i] = p.planFile(disk, p.reach.files[i]) })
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
	}
	p.planBakes()
	p.noteForeignCalls()
	// What a model reads comes first.
	slices.SortStableFunc(p.Left, func(a, b Line) int { return p.distanceOf(a) - p.distanceOf(b) })
	return nil
}

func (p *planner) distanceOf(line Line) int {
	if p.reach.ownerOf(line.Path) == nil {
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
	if err != nil && p.ownFiles[path] {
		return outcome{err: fmt.Errorf("cannot read %s: %w", p.short(path), textfile.Cause(err))}
	}
	text, isText := textfile.AsText(data)
	if !isText || !slices.ContainsFunc(p.oldNames, func(old string) bool { return strings.Contains(text, old) }) {
		return outcome{}
	}
	was := slices.Clone(data)
	doc := textfile.Open(was)
	f := &file{path: path, text: joined(doc), owner: p.reach.ownerOf(path)}
	p.findName(f)
	p.findCalls(f)
	p.findPaths(f)
	p.findSettings(f)
	slices.SortFunc(f.changed, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	f.changed = slices.CompactFunc(f.changed, func(a, b span) bool { return a.start < b.end && b.start < a.end })
	o := outcome{left: p.leftIn(f)}
	if len(f.changed) == 0 {
		return o
	}
	for i, line := range strings.Split(replaced(f.text, f.changed, p.New), "\n") {
		doc.Lines[i].Text = line
	}
	now, err := doc.Encode()
	if err != nil {
		return outcome{err: fmt.Errorf("cannot change %s: %w", p.short(path), err)}
	}
	o.edit = Edit{Path: path, Count: len(f.changed), Was: was, Now: now}
	if p.ownFiles[path] {
		o.note = p.generatedNote(path, now)
	}
	return o
}

func (p *planner) generatedNote(path string, data []byte) string {
	contents, _ := model.Parse(model.Source{Path: path}, data).Contents() // A parsed skill has them.
	if _, isGenerated := generated.Notice(contents.Text, contents.BodyLine); isGenerated {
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
		out.WriteString(name)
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

// leftIn lists the lines that keep an old name. A name of one word counts only where it is set off.
func (p *planner) leftIn(f *file) []Line {
	if calls.IsHistory(filepath.ToSlash(f.path)) {
		return nil
	}
	var left []Line
	line, counted := 1, 0
	for _, s := range p.occurrences(f.text) {
		_, isChanged := slices.BinarySearchFunc(f.changed, s, func(a, b span) int { return a.start - b.start })
		leads := func(lead string) bool { return strings.HasSuffix(f.text[:s.start], lead) }
		isSetOff := slices.ContainsFunc([]string{"`", "`/", " /", "skills/"}, leads)
		if isChanged || !isSetOff && !calls.IsCompound(f.text[s.start:s.end]) {
			continue
		}
		line, counted = line+strings.Count(f.text[counted:s.start], "\n"), s.start
		if len(left) == 0 || left[len(left)-1].Line != line {
			text := calls.Excerpt(f.text, s.start, s.end)
			left = append(left, Line{Path: f.path, Line: line, Text: text, IsMention: slices.Contains(f.mentions, s)})
		}
	}
	return left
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
