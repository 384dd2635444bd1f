package authoring

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Move takes a copy, with the files that it owns, to another layer's folder. Getenv tells where the journal is.
func Move(s *layers.Snapshot, c layers.Copy, to layers.Root, getenv func(string) string) (Outcome, error) {
	skill := c.Skill
	if c.Layer == layers.Bundled {
		return Outcome{}, fmt.Errorf("%s is bundled and cannot be moved; first copy it into the project with "+
			"skillbench override", skill.Name)
	}
	if skill.Kind == model.FromPlugin {
		return Outcome{}, fmt.Errorf("%s belongs to an installed plugin and cannot be moved; "+
			"first copy it into the project with skillbench override",
			skill.FullName())
	}
	if skill.FileKind().NamedByPlace {
		return Outcome{}, fmt.Errorf("%s is a %s, which is read only from a folder named %ss; "+
			"move its file by hand", skill.Name, skill.FileKind().Noun, skill.FileKind().Name)
	}
	short := query.Place(s).Short
	if c.Root == to.Path {
		// This may be the retry of a move that was interrupted after its last step.
		message := fmt.Sprintf("%s is in %s already, at %s", skill.Name, s.Origin(to.Layer, to.Path), short(skill.Path))
		return Outcome{Name: skill.Name, Path: skill.Path, Message: message}, nil
	}
	if c.Layer != layers.Project || to.Layer != layers.Project {
		if err := checkRoom(s, skill.OwnName(), to); err != nil {
			return Outcome{}, err
		}
	}
	b, err := belongingsOf(s, c)
	if err != nil {
		return Outcome{}, err
	}
	if hidden := hiddenPlace(s, c, b.entry()); hidden != "" {
		return Outcome{}, fmt.Errorf("%s; to move it out of there, name that folder as the PATH", hidden)
	}
	home := homeIn(to.Path, skill)
	if err := CheckFree(home); err != nil && home != to.Path {
		return Outcome{}, err
	}
	dir := home
	if b.dir != filepath.Dir(skill.Path) { // The skill's folder is a link, which moves as one.
		dir, home = to.Path, filepath.Join(to.Path, b.own[0])
	}
	set := changeset.Set{Title: "the move of " + skill.Name}
	notes := b.planMove(&set, dir, c.Root)
	if from := b.baseOf(skill); from != "" {
		moved := override.BasePath(filepath.Join(home, skill.FileName()))
		if err := override.CheckPlace(moved); err != nil {
			return Outcome{}, err
		}
		set.Remove(moved)
		set.Move(from, moved)
		set.Prune(filepath.Dir(from), filepath.Dir(filepath.Dir(from)))
	}
	links, ownsFolder := workingLinks(skill), skill.OwnsFolder() && !isLink(skill.Path)
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	if ownsFolder {
		old := filepath.Dir(skill.Path)
		notes = append(notes, leftIn(old, short(old))...)
	}
	path := filepath.Join(home, skill.FileName())
	message := fmt.Sprintf("moved %s to %s, in %s", skill.Name, short(path), s.Origin(to.Layer, to.Path))
	outcome := Outcome{Name: skill.Name, Path: path, Message: message, Notes: notes}
	for _, link := range links {
		if !paths.Exists(filepath.Join(filepath.Dir(paths.Real(path)), link)) {
			outcome.Notes = append(outcome.Notes, "its link to "+link+" now leads to nothing")
		}
	}
	outcome.Notes = append(outcome.Notes, leftBehind(s, skill, nil)...)
	outcome.Notes = append(outcome.Notes, standing(s.Reload(skill.Path), skill.OwnName(), path)...)
	return outcome, nil
}

// baseOf returns the file of an override's base, if that has to be taken along separately. A link leaves it behind.
func (b belongings) baseOf(skill *model.Skill) string {
	base := override.BasePath(skill.Path)
	_, isInside := paths.Within(paths.Real(b.dir), base)
	isLinked := b.dir != filepath.Dir(skill.Path) || isLink(skill.Path)
	if isLinked || b.whole && isInside || !paths.Exists(base) || override.CheckPlace(base) != nil {
		return ""
	}
	return base
}

// planMove adds the steps that take the belongings out of root and into dir, and returns notes for the user.
func (b belongings) planMove(set *changeset.Set, dir, root string) (notes []string) {
	for _, entry := range b.shared {
		from, to := filepath.Join(b.dir, entry), filepath.Join(dir, entry)
		notes = append(notes, entry+" also stays in the old folder, because another skill may need it")
		if paths.Exists(to) {
			notes = append(notes, entry+" needs checking: the new folder has a file of that name already")
		} else if paths.Exists(from) {
			set.Copy(from, to)
		}
	}
	if b.whole {
		set.Move(b.dir, dir)
		set.Prune(filepath.Dir(b.dir), root)
	}
	for _, entry := range b.own {
		from, to := filepath.Join(b.dir, entry), filepath.Join(dir, entry)
		if !b.whole {
			set.Move(from, to)
			set.Prune(filepath.Dir(from), root)
		}
		if !isLink(from) {
			continue
		}
		// A relative link out of the skill would lead elsewhere from its new place.
		target := paths.Real(from)
		_, inside := paths.Within(paths.Real(b.dir), target)
		if leadsSomewhere := !isLink(target); leadsSomewhere && (!inside || len(b.own) == 1) {
			set.Remove(to)
			set.Link(to, target)
		}
	}
	return notes
}

func workingLinks(skill *model.Skill) []string {
	contents, _ := skill.Contents() // A file that cannot be read has no links.
	var links []string
	for _, link := range markdown.Scan(contents.Body).Links {
		target, local := markdown.LocalPath(link.Text)
		if local && paths.Exists(filepath.Join(skill.Dir(), target)) && !slices.Contains(links, target) {
			links = append(links, target)
		}
	}
	return links
}
