package assist

import (
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/unsaved"
	"skillbench/model"
)

// anchoredFinding comes from a comparison of the saved skills. It holds for as long as its line stays as it was saved.
type anchoredFinding struct {
	model.Diagnostic
	line string
}

type pathAndName struct{ path, name string }

// Findings returns what lint would find in the document if it were saved.
func (d *Document) Findings() []model.Diagnostic {
	found := d.view.Findings(d.File)
	if d.hasNewName() {
		found = append(found, d.maskingsOfNewName()...)
	} else {
		found = append(found, d.comparedFindings()...)
	}
	model.SortDiagnostics(found)
	return found
}

func (d *Document) hasNewName() bool {
	if d.Kind != unsaved.SkillFile || d.IsDocument() {
		return false
	}
	_, saved, isSaved := d.view.CopyAt(d.Path)
	return !isSaved || saved.Skill.OwnName() != d.Skill.OwnName()
}

// maskingsOfNewName resolves the layers again only if the name is taken, and then only once.
func (d *Document) maskingsOfNewName() []model.Diagnostic {
	key := pathAndName{path: d.Path, name: d.Skill.OwnName()}
	found, isKnown := d.saved.maskings[key]
	if !isKnown && d.view.Snapshot.Namesakes(key.name) != nil {
		found = d.view.Maskings(d.Skill)
		d.saved.maskings[key] = found
	}
	return found
}

// comparedFindings returns the findings of the last save that still hold, on the lines to which they have moved.
func (d *Document) comparedFindings() []model.Diagnostic {
	var found []model.Diagnostic
	lines := d.lines()
	for _, f := range d.anchoredFindings() {
		if f.Line > 0 && (f.Line > len(lines) || lines[f.Line-1] != f.line) {
			now := slices.Index(lines, f.line) + 1
			if now == 0 {
				continue
			}
			if f.EndLine > 0 {
				f.EndLine += now - f.Line
			}
			f.Line = now
		}
		found = append(found, f.Diagnostic)
	}
	return found
}

// anchoredFindings returns those findings of the saved file that a check of the file alone does not give.
func (d *Document) anchoredFindings() []anchoredFinding {
	anchored, isKnown := d.saved.anchored[d.Path]
	if isKnown || d.saved.compared[d.Path] == nil {
		return anchored
	}
	onDisk := d.saved.index.With(nil)
	alone := onDisk.Findings(onDisk.File(d.Path))
	text := textfile.TextOf(d.Path)
	lines := strings.Split(text, "\n")
	for _, finding := range d.saved.compared[d.Path] {
		isSame := func(other model.Diagnostic) bool {
			return other.Rule == finding.Rule && other.Line == finding.Line && other.Message == finding.Message
		}
		if !slices.ContainsFunc(alone, isSame) && finding.Line <= len(lines) {
			anchored = append(anchored, anchoredFinding{Diagnostic: finding, line: lines[max(finding.Line, 1)-1]})
		}
	}
	d.saved.anchored[d.Path] = anchored
	return anchored
}

func isStaleCall(finding model.Diagnostic) bool {
	return rule.CallMissing.Is(finding.Rule) || rule.CallPrefix.Is(finding.Rule) ||
		rule.SubagentMissing.Is(finding.Rule)
}
