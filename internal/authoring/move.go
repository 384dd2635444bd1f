package authoring

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/markdown"
	"skillbench/internal/paths"
	"skillbench/internal/workspace"
	"skillbench/layers"
	"skillbench/model"
)

// Move takes a copy, with the files that it owns, to another layer's folder.
func Move(s *layers.Snapshot, c layers.Copy, to layers.Root) (Outcome, error) {
	skill := c.Skill
	if c.Layer == layers.Bundled {
		return Outcome{}, fmt.Errorf("%s is bundled and cannot be moved; override it first", skill.Name)
	}
	if c.Layer != layers.Project || to.Layer != layers.Project || c.Root == to.Path {
		if err := checkRoom(s, skill.Name, to); err != nil {
			return Outcome{}, err
		}
	}
	b, err := belongingsOf(s, c)
	if err != nil {
		return Outcome{}, err
	}
	home := homeIn(to.Path, skill)
	if err := CheckFree(home); err != nil && home != to.Path {
		return Outcome{}, err
	}
	dir := home
	if b.dir != filepath.Dir(skill.Path) { // the skill's folder is a link, which moves as one
		dir, home = to.Path, filepath.Join(to.Path, b.own[0])
	}
	var moves []move
	targets := map[string]string{}
	for _, entry := range b.own {
		m := move{filepath.Join(b.dir, entry), filepath.Join(dir, entry)}
		// A relative link out of the skill would lead elsewhere from its new place.
		if _, inside := paths.Within(paths.Real(b.dir), paths.Real(m.From)); isLink(m.From) && (!inside || len(b.own) == 1) {
			targets[m.To] = paths.Real(m.From)
		}
		moves = append(moves, m)
	}
	links := workingLinks(skill)
	if err := moveAll(moves); err != nil {
		return Outcome{}, err
	}
	prune(moves, c.Root)
	path := filepath.Join(home, skill.FileName())
	outcome := Outcome{Name: skill.Name, Path: path, Message: fmt.Sprintf("moved %s to %s, in %s", skill.Name, workspace.Place(s).Short(path), to.Layer)}
	for link, target := range targets {
		outcome.note(link, repoint(link, target))
	}
	for _, entry := range b.shared {
		err := os.MkdirAll(filepath.Dir(filepath.Join(dir, entry)), 0o755)
		if err == nil {
			err = copyFile(filepath.Join(b.dir, entry), filepath.Join(dir, entry))
		}
		outcome.Notes = append(outcome.Notes, entry+" also stays, as another skill may need it")
		outcome.note(entry, err)
	}
	for _, link := range links {
		if !paths.Exists(filepath.Join(filepath.Dir(paths.Real(path)), link)) {
			outcome.Notes = append(outcome.Notes, "its link to "+link+" now leads to nothing")
		}
	}
	outcome.Notes = append(outcome.Notes, standing(s.Reload(skill.Path), skill.Name, path)...)
	return outcome, nil
}

func workingLinks(skill *model.Skill) []string {
	contents, _ := skill.Contents() // a file that cannot be read has no links
	var links []string
	for _, link := range markdown.Scan(contents.Body).Links {
		if target, local := markdown.LocalPath(link.Text); local && paths.Exists(filepath.Join(skill.Dir(), target)) && !slices.Contains(links, target) {
			links = append(links, target)
		}
	}
	return links
}

func (o *Outcome) note(file string, err error) {
	if err != nil {
		o.Notes = append(o.Notes, fmt.Sprintf("%s needs a look: %v", file, err))
	}
}

func repoint(link, target string) error {
	if err := os.Remove(link); err != nil {
		return err
	}
	return os.Symlink(target, link)
}
