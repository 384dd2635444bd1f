package rename

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/override"
)

// planMoves renames the skill's folder or file, and those of its links and copies.
func (p *planner) planMoves() error {
	for _, place := range p.places() {
		p.ownFiles[paths.Real(place)] = true
		p.moveNamesake(place)
	}
	// The base of an override is named after the override's folder or file.
	base, renamed := override.BasePath(p.skill.Path), override.BasePath(p.afterMoves(paths.Real(p.skill.Path)))
	if paths.Exists(base) && override.CheckPlace(base) == nil && filepath.Base(base) != filepath.Base(renamed) {
		p.moved[base] = filepath.Base(renamed)
	}
	return p.listMoves()
}

// places returns the skill's file, and each other path at which it appears.
func (p *planner) places() []string {
	places := []string{p.skill.Path, paths.Real(p.skill.Path)}
	for _, place := range p.request.Entry.Places {
		if place.Of == p.skill.Path {
			places = append(places, place.Path)
		}
	}
	return places
}

// moveNamesake moves a skill's file if that has an old name, and else the folder that holds it if that has one.
func (p *planner) moveNamesake(file string) {
	for _, path := range []string{file, filepath.Dir(file)} {
		if renamed, ok := p.renamed(filepath.Base(path)); ok && !paths.Exists(filepath.Join(path, ".git")) {
			p.moved[located(path)] = renamed
			return
		}
	}
}

// renamed returns the new form of a file's or a folder's name, if that is an old name with or without endings.
func (p *planner) renamed(base string) (string, bool) {
	for _, old := range p.oldNames {
		if rest, ok := strings.CutPrefix(base, old); ok && (rest == "" || rest[0] == '.') && base != "skill.md" {
			return p.New + rest, true
		}
	}
	return "", false
}

// located follows the links in the folders above a path, and not the path itself.
func located(path string) string {
	return filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
}

func (p *planner) listMoves() error {
	p.Moves = nil
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(p.moved))) {
		to := filepath.Join(filepath.Dir(from), p.moved[from])
		if paths.Exists(to) && !strings.EqualFold(from, to) {
			const format = "%s exists already, so %s cannot take that name; nothing was changed"
			return fmt.Errorf(format, p.short(to), p.short(from))
		}
		p.Moves = append(p.Moves, Move{From: from, To: to})
	}
	return nil
}

// afterMoves returns where an absolute path lies once the moves are made.
func (p *planner) afterMoves(path string) string {
	root := filepath.VolumeName(path) + string(filepath.Separator)
	return root + p.retargeted(root, strings.TrimPrefix(path, root))
}

// retargeted returns a relative path from a folder as it has to be written once the moves are made.
func (p *planner) retargeted(dir, relative string) string {
	parts := strings.Split(relative, string(filepath.Separator))
	for i, part := range parts {
		dir = filepath.Join(paths.Real(dir), part)
		if renamed, ok := p.moved[dir]; ok && part == filepath.Base(dir) {
			parts[i] = renamed
		}
	}
	return strings.Join(parts, string(filepath.Separator))
}

// planLinks points the links whose way leads through a moved path at its new name.
func (p *planner) planLinks(links []string) error {
	for _, link := range links {
		// A link of the old name that leads straight to the skill stands for it.
		_, leadsToMoved := p.moved[paths.Real(link)]
		if renamed, ok := p.renamed(filepath.Base(link)); ok && leadsToMoved {
			p.moved[link] = renamed
		}
	}
	for _, link := range links {
		was, err := os.Readlink(link)
		if err != nil {
			return err
		}
		now := p.retargeted(filepath.Dir(link), was)
		if filepath.IsAbs(was) {
			now = p.afterMoves(was)
		}
		if now != was {
			p.Links = append(p.Links, Relink{Path: link, Was: was, Now: now})
		}
	}
	return p.listMoves()
}
