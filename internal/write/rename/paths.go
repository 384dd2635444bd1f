package rename

import (
	"path/filepath"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/check/calls"
)

// findPaths finds the old name in the paths that lead through something that moves.
func (p *planner) findPaths(f *file) {
	if calls.IsHistory(filepath.ToSlash(f.path)) {
		return
	}
	for _, s := range p.occurrences(f.text) {
		start, end := markdown.WordAround(f.text, s.start)
		end = max(end, s.end) // A name may have a space in it.
		before := f.text[start:s.start]
		after, _, _ := strings.Cut(f.text[s.end:end], "#")
		ending, below, hasSlash := strings.Cut(after, "/")
		startsPart := before == "" || strings.HasSuffix(before, "/")
		isPath := before != "" || hasSlash || ending != ""
		isURL := strings.Contains(before, "://")
		if startsPart && isPath && !isURL && before != "/" && p.leadsToMoved(f, s, before, ending, below) {
			f.changed = append(f.changed, s)
			f.changed = append(f.changed, p.inLinkText(f.text[:start])...)
		}
	}
}

// inLinkText finds the old name in the text of a link such as [name](…), given all that precedes the link's target.
func (p *planner) inLinkText(before string) []span {
	label, isLink := strings.CutSuffix(before, "](")
	label = strings.TrimRight(label, "`*")
	for _, old := range p.oldNames {
		lead, isName := strings.CutSuffix(label, old)
		if isLink && isName && strings.HasSuffix(strings.TrimRight(lead, "`*/"), "[") {
			return []span{{start: len(lead), end: len(label)}}
		}
	}
	return nil
}

// leadsToMoved judges a path, given as what precedes the old name, the name's ending, and what lies below it.
func (p *planner) leadsToMoved(f *file, s span, before, ending, below string) bool {
	part := f.text[s.start:s.end] + ending
	// A relative path starts at its file or at a folder above that. The nearest from which it exists decides.
	for _, base := range paths.Ancestors(filepath.Dir(f.path)) {
		path := filepath.Join(base, filepath.FromSlash(before), part)
		if filepath.IsAbs(before) {
			path = filepath.Join(before, part)
		}
		if paths.Exists(path) {
			_, isMoved := p.moved[located(path)]
			return isMoved && (before != "" || ending != "" || below == "" || leadsInside(path, below))
		}
		if base == p.reach.top {
			break
		}
	}
	// Otherwise the path starts at a variable, or at the place where the skill is installed.
	if ending != "" || before == "" || !p.means(f, s) || p.folderName() != part {
		return false
	}
	isInstalled := strings.HasSuffix("/"+before, "/skills/") && strings.ContainsAny(before[:1], "~$./{")
	return isInstalled || below != "" && paths.Exists(filepath.Join(p.skill.Dir(), filepath.FromSlash(below)))
}

// leadsInside tells a path such as review/notes.md from a pair of words such as review/merge.
func leadsInside(dir, below string) bool {
	first, _, _ := strings.Cut(below, "/")
	return paths.Exists(filepath.Join(dir, first))
}
