package extract

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/rename"
	"skillbench/model"
)

// relinkOutside repairs the links from other skills and from the project's Markdown, and names those that it may not.
func (p *planner) relinkOutside(skill *model.Skill) error {
	edited, opened := map[string]bool{}, map[string]string{}
	var dirs []string
	for _, edit := range p.move.Edits {
		edited[paths.Real(edit.Path)] = true
		if dir, isCopy := strings.CutSuffix(edit.Path, filepath.FromSlash("/"+p.target)); isCopy && edit.IsNew {
			dirs = append(dirs, paths.Real(dir))
		}
	}
	for path := range p.request.Unsaved {
		opened[paths.Real(path)] = path
	}
	for _, path := range rename.Neighbours(p.snapshot, skill) {
		if !markdown.IsFile(path) || edited[path] {
			continue
		}
		if name, isOpen := opened[path]; isOpen {
			path = name
		} else if !strings.Contains(textfile.TextOf(path), p.source+"#") {
			continue
		}
		if err := p.relinkFile(path, dirs); err != nil {
			return err
		}
	}
	return nil
}

// relinkFile follows a file's links into each of the folders from whose skill the section is moved.
func (p *planner) relinkFile(path string, dirs []string) error {
	other, err := p.open(path)
	if err != nil {
		return err
	}
	text := other.text
	for _, dir := range dirs {
		inCopy := p.linker
		inCopy.dir = dir
		from, _ := filepath.Rel(dir, paths.Real(path)) // Both paths are absolute.
		text = strings.Join(inCopy.relink(text, filepath.ToSlash(from), filepath.ToSlash(from)), "\n")
	}
	isBaked := func() bool {
		owner := query.OwnersIn(p.snapshot).Shown(path)
		return owner != nil && baked.Is(owner)
	}
	why := ""
	switch {
	case text == other.text:
	case !authoring.MayChange(p.snapshot, path):
		why = "the file lies outside the project"
	case generated.Is(text) || isBaked():
		why = "the file is generated"
	default:
		other.setLines(strings.Split(text, "\n"))
		if other.After, err = other.document.Encode(); err != nil {
			return err
		}
		p.move.Edits = append(p.move.Edits, other.Edit)
		p.move.Notes = append(p.move.Notes, "the links of "+query.Place(p.snapshot).Short(path)+" follow the section")
	}
	if why == "" && slices.ContainsFunc(linksOf(text), p.leadsByAddress) {
		why = "that link is no relative path"
	}
	if why != "" {
		p.move.Notes = append(p.move.Notes, query.Place(p.snapshot).Short(path)+" links to a heading that moves to "+
			p.target+"; correct that yourself, since "+why)
	}
	return nil
}

// leadsByAddress is true of a URL, or a path from the top, that seems to lead to a heading which leaves the file.
func (l *linker) leadsByAddress(link markdown.Ref) bool {
	_, isLocal := markdown.LocalPath(link.Text)
	isOurs := strings.Contains(link.Text, "/"+filepath.Base(l.dir)+"/"+l.source+"#")
	return !isLocal && isOurs && l.anchors[markdown.Anchor(link.Text)].file == l.target
}
