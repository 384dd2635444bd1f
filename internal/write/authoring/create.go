package authoring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Template is what a new skill starts from. Only Name is required.
type Template struct {
	Name, Description string
	Domain            model.Domain
}

// Check says why the skill cannot be made in a folder, if it cannot.
func (t Template) Check(s *layers.Snapshot, root layers.Root) error {
	if err := t.Valid(); err != nil {
		return err
	}
	return checkRoom(s, t.Name, root)
}

// Valid says what is wrong with the template itself.
func (t Template) Valid() error {
	switch {
	case !model.WellFormedName(t.Name) || utf8.RuneCountInString(t.Name) > model.MaxNameLength:
		return fmt.Errorf("%q cannot be a name; "+
			"use up to 64 lower-case letters, digits and single hyphens, as in release-notes", t.Name)
	case t.Name == model.ProtocolName:
		return fmt.Errorf("%s is the protocol; override it to have a copy of your own", t.Name)
	case utf8.RuneCountInString(t.Description) >= 1000:
		return fmt.Errorf("the description is too long; keep it under 1,000 characters")
	case t.Domain != "":
		return CheckDomain(t.Domain)
	}
	return nil
}

// CheckDomain refuses a domain that the protocol does not have.
func CheckDomain(domain model.Domain) error {
	if !domain.Known() {
		return fmt.Errorf("%q is not a domain; use %s", domain, words.Or(model.DomainNames()))
	}
	return nil
}

func (t Template) text() string {
	standIn := fmt.Sprintf("Helps with %s. Use when asked for %[1]s.", t.Name)
	description := cmp.Or(strings.TrimSpace(t.Description), standIn)
	text := "---\nname: " + frontmatter.Quote(t.Name) + "\ndescription: " + frontmatter.Quote(description) + "\n"
	if t.Domain != "" {
		text += "domain: " + string(t.Domain) + "\ncomposable: true\nyields_to: []\n"
	}
	return text + "---\n\n# " + t.Name + "\n\n" + prompts
}

const prompts = "Say what a good result looks like.\n\n" +
	"## Steps\n\n1. Say what to do first.\n2. Say how to check the result.\n"

// FirstLineToWrite returns the line of the new file at which its author's own words belong.
func (t Template) FirstLineToWrite() int {
	return 1 + strings.Count(strings.TrimSuffix(t.text(), prompts), "\n")
}

// New writes a sound skill into a layer's folder. Getenv tells where agents look.
func New(s *layers.Snapshot, t Template, root layers.Root, getenv func(string) string) (Outcome, error) {
	if err := t.Check(s, root); err != nil {
		return Outcome{}, err
	}
	path := filepath.Join(root.Path, t.Name, "SKILL.md")
	set := changeset.Set{Title: "the creation of " + t.Name}
	set.Create(path, []byte(t.text()), 0o644)
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	message := fmt.Sprintf("created %s in %s", query.Place(s).Short(path), root.Layer)
	notes := append(standing(s, t.Name, path), overlooked(s, path, getenv)...)
	return Outcome{Name: t.Name, Path: path, Message: message, Notes: notes}, nil
}

// overlooked says which agents will not come across a file.
func overlooked(s *layers.Snapshot, path string, getenv func(string) string) []string {
	survey := agents.TakeSurvey(agents.Env{Place: query.Place(s), Getenv: getenv}, nil, agents.Profiles()...)
	row, found := survey.RowOf(path)
	if !found {
		return []string{"no agent reads that folder, except through export or mcp"}
	}
	var names []string
	for i, view := range survey.Views {
		if row.State(i) == agents.Unread {
			names = append(names, view.Profile.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{"that folder is not read by " + words.Or(names)}
}

// Override copies a skill, with its resources, into the project. Getenv tells where the journal is.
func Override(s *layers.Snapshot, skill *model.Skill, getenv func(string) string) (Outcome, error) {
	root, err := ProjectFolder(s)
	if err != nil {
		return Outcome{}, err
	}
	if err := checkRoom(s, skill.Name, root); err != nil {
		return Outcome{}, err
	}
	contents, err := skill.Contents()
	if err != nil {
		return Outcome{}, err
	}
	resources, err := skill.Resources()
	if err != nil {
		return Outcome{}, err
	}
	dir := homeIn(root.Path, skill)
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
	path := filepath.Join(dir, skill.FileName())
	// The skill's own file comes last, so that a watcher never sees it without its resources.
	all := append(slices.Clip(files), changeset.File{Path: skill.FileName(), Data: contents.Data, Mode: 0o644})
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
	notes = append(notes, standing(s, skill.Name, path)...)
	return Outcome{Name: skill.Name, Path: path, Message: message, Notes: notes}, nil
}

// Init writes a manifest that names the folders in use, so that the same skills win after it.
func Init(s *layers.Snapshot) (Outcome, error) {
	place := query.Place(s)
	if m := s.Manifest(); m != nil {
		return Outcome{}, fmt.Errorf("the manifest %s is in use already; edit that", place.Short(m.Path))
	}
	dir := place.Dir
	options := s.Options()
	named := options.Path != "" || len(options.Projects)+len(options.Packs) > 0
	ownFolder := slices.ContainsFunc(s.Roots(), func(r layers.Root) bool { return r.Path == dir })
	if dirs, inRepository := paths.UpToGitRoot(dir); inRepository && !named && !ownFolder {
		dir = dirs[len(dirs)-1]
	}
	entries := map[layers.Layer][]string{}
	for _, root := range s.Roots() {
		if root.Layer == layers.Bundled {
			entries[layers.Pack] = append(entries[layers.Pack], "true # the bundled skills")
		} else if !root.Missing {
			entries[root.Layer] = append(entries[root.Layer], frontmatter.Quote(portable(root.Path, dir, place.Home)))
		}
	}
	text := "# The project beats the packs under skills:, of which the first wins.\nskills:"
	if len(entries[layers.Pack]) == 0 {
		text += " false"
	}
	for _, entry := range entries[layers.Pack] {
		text += "\n  - " + entry
	}
	if len(entries[layers.Project]) > 0 {
		text += "\nextensions:\n  skillbench:\n    # Project folders, besides skillbench.skills/.\n    project:"
	}
	for _, entry := range entries[layers.Project] {
		text += "\n      - " + entry
	}
	path := filepath.Join(dir, layers.ManifestName)
	if err := CheckFree(path); err != nil {
		return Outcome{}, err
	}
	if err := textfile.Create(path, []byte(text+"\n"), 0o644); err != nil {
		return Outcome{}, err
	}
	return Outcome{Path: path, Message: "created " + place.Short(path)}, nil
}

// portable writes a folder so that the manifest works in another checkout too.
func portable(path, dir, home string) string {
	relative, inside := paths.Within(dir, path)
	fromHome, atHome := paths.Within(home, path)
	switch {
	case relative == ".":
		return "."
	case atHome && (!inside || len(home) > len(dir)):
		return "~/" + filepath.ToSlash(fromHome)
	case inside:
		return "./" + filepath.ToSlash(relative)
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
