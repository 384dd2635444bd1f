package authoring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Override copies a skill, with its resources, into the project. Getenv tells where the journal is.
func Override(s *layers.Snapshot, skill *model.Skill, getenv func(string) string) (Outcome, error) {
	root, err := ProjectFolder(s)
	if err != nil {
		return Outcome{}, err
	}
	name := skill.OwnName()
	if err := checkRoom(s, name, root); err != nil {
		return Outcome{}, err
	}
	if _, c, _ := query.CopyAt(s, skill.Path); c.Layer == layers.Project {
		return Outcome{}, fmt.Errorf("%s is in the project already, at %s; nothing was written",
			skill.Name, query.Place(s).Short(skill.Path))
	}
	contents, err := skill.Contents()
	if err != nil {
		return Outcome{}, err
	}
	resources, err := skill.Resources()
	if err != nil {
		return Outcome{}, err
	}
	dir, fileName := homeIn(root.Path, skill), skill.FileName()
	if skill.Dialect == model.Command {
		// A command in a folder of skills must be a skill, which serves as a slash command too.
		if !model.WellFormedName(name) {
			return Outcome{}, fmt.Errorf("the slash command %s has no name that a skill can have; "+
				"copy its file into .claude/commands", skill.Name)
		}
		dir, fileName = filepath.Join(root.Path, name), "SKILL.md"
		if contents.Data, err = asSkill(skill, contents); err != nil {
			return Outcome{}, err
		}
	}
	if err := CheckFree(dir); err != nil && dir != root.Path {
		return Outcome{}, err
	}
	var files []changeset.File
	var notes []string
	for _, r := range resources {
		if r.Refused != "" {
			notes = append(notes, r.Path+" "+r.Refused+", and was not copied")
			continue
		}
		data, err := r.Read()
		if err != nil {
			return Outcome{}, err
		}
		files = append(files, changeset.File{Path: r.Path, Data: data, Mode: r.Mode | 0o600})
	}
	path := filepath.Join(dir, fileName)
	// The skill's own file comes last, so that a watcher never sees it without its resources.
	all := append(slices.Clip(files), changeset.File{Path: fileName, Data: contents.Data, Mode: 0o644})
	set := changeset.Set{Title: "the override of " + skill.Name}
	if dir != root.Path {
		set.CreateFolder(dir, all)
	} else {
		for _, file := range all {
			set.Create(filepath.Join(dir, file.Path), file.Data, file.Mode)
		}
	}
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	message := fmt.Sprintf("copied %s to %s", skill.Name, query.Place(s).Short(path))
	if len(files) > 0 {
		message += " with " + words.Count(len(files), "resource")
	}
	notes = append(notes, standing(s, name, path)...)
	if skill.Plugin != "" {
		const format = "%s now means this copy, and %s still means the plugin's"
		notes = append(notes, fmt.Sprintf(format, name, skill.FullName()))
	}
	return Outcome{Name: name, Path: path, Message: message, Notes: notes}, nil
}

// asSkill returns the file of a slash command with the name and the description that a skill must have.
func asSkill(command *model.Skill, contents model.Contents) ([]byte, error) {
	added := ""
	if command.Field("name") == nil {
		added += "name: " + frontmatter.Quote(command.OwnName()) + "\n"
	}
	if command.Field("description") == nil {
		added += "description: " + frontmatter.Quote(command.Description) + "\n"
	}
	text := "---\n" + added + "---\n\n" + contents.Text
	if rest, hasFrontmatter := strings.CutPrefix(contents.Text, "---\n"); hasFrontmatter {
		text = "---\n" + added + rest
	}
	if made := model.Parse(model.Source{Path: "SKILL.md"}, []byte(text)); made.Name != command.OwnName() {
		return nil, fmt.Errorf("the slash command %s calls itself %s; copy its file into .claude/commands",
			command.Name, made.Name)
	}
	return []byte(text), nil
}
