package authoring

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Declaration gives an entry's winner a domain.
type Declaration struct {
	Entry  *layers.Entry
	Domain model.Domain
}

// PlacedDeclaration is a Declaration with the file that will hold it.
type PlacedDeclaration struct {
	Declaration
	Path string
	// WhyManifest says why that file is the manifest, if it is.
	WhyManifest string
}

// Declarations is a change that declares several domains at once.
type Declarations struct {
	// Placed is in the order in which the declarations were asked for.
	Placed []PlacedDeclaration
	Notes  []string

	edits []fileEdit
	place paths.Place
}

// fileEdit is a file before and after a change.
type fileEdit struct {
	path          string
	before, after []byte
	isNew         bool
}

// PlanDeclarations puts each domain into its skill's file if that is the user's to edit, and otherwise into the
// manifest, which is created if there is none. It writes nothing.
func PlanDeclarations(s *layers.Snapshot, wanted []Declaration, inManifest bool) (Declarations, error) {
	change := Declarations{place: query.Place(s)}
	var forManifest []Declaration
	for _, declaration := range wanted {
		edit, why := fileEdit{}, "you asked for the manifest"
		if !inManifest {
			edit, why = editOwnFile(s, declaration)
		}
		change.Placed = append(change.Placed, PlacedDeclaration{Declaration: declaration, Path: edit.path, WhyManifest: why})
		if why == "" {
			change.edits = append(change.edits, edit)
		} else {
			forManifest = append(forManifest, declaration)
		}
	}
	if len(forManifest) == 0 {
		return change, nil
	}
	manifest, err := editManifest(s, forManifest)
	if err != nil {
		return Declarations{}, err
	}
	change.edits = slices.Insert(change.edits, 0, manifest)
	change.Notes = notesOnManifest(s, manifest)
	for i, placed := range change.Placed {
		if placed.WhyManifest != "" {
			change.Placed[i].Path = manifest.path
		}
	}
	return change, nil
}

// editOwnFile returns the edit of the skill's file, or else the reason to leave that file alone.
func editOwnFile(s *layers.Snapshot, d Declaration) (edit fileEdit, whyNot string) {
	skill := d.Entry.Skill
	if why := whyNotOurs(s, d.Entry); why != "" {
		return fileEdit{}, why
	}
	before, err := textfile.Read(skill.Path)
	if err != nil {
		return fileEdit{}, "its file cannot be read"
	}
	after, err := declareInSkill(before, skill, d.Domain)
	if err != nil || model.Parse(skill.Source, after).SIP.Domain != d.Domain {
		return fileEdit{}, "its frontmatter cannot take a domain"
	}
	return fileEdit{path: skill.Path, before: before, after: after}, ""
}

// whyNotOurs says why an edit of a skill's file would be lost, or would reach beyond the project.
func whyNotOurs(s *layers.Snapshot, entry *layers.Entry) string {
	skill := entry.Skill
	isCopy := func(place layers.Place) bool {
		return place.Of == skill.Path && place.Kind != layers.Link && place.Kind != layers.TextLink
	}
	switch {
	case skill.Bundled():
		return "it is bundled"
	case !skill.Writable():
		return "it belongs to an installed plugin"
	case entry.Layer != layers.Project:
		return "it is in a pack"
	case skill.Dialect == model.IR:
		return "it is in the IR format"
	case baked.Is(skill):
		return "it is baked, and the next bake writes its file again"
	case isGenerated(skill):
		return "its file is generated"
	case slices.ContainsFunc(entry.Places, isCopy):
		return "its file has copies, which must stay the same"
	case !liesInProject(s, skill.Path):
		return "it is a link to a file outside the project"
	}
	return ""
}

func isGenerated(skill *model.Skill) bool {
	contents, _ := skill.Contents() // A file that cannot be read has no notice.
	_, found := generated.Notice(contents.Text, contents.BodyLine)
	return found
}

func liesInProject(s *layers.Snapshot, path string) bool {
	file := paths.Real(path)
	return slices.ContainsFunc(s.Roots(), func(root layers.Root) bool {
		_, inside := paths.Within(paths.Real(root.Path), file)
		return root.Layer == layers.Project && inside
	})
}

// Paths returns the files that the change writes.
func (d Declarations) Paths() []string {
	var written []string
	for _, edit := range d.edits {
		written = append(written, edit.path)
	}
	return written
}

// Diff shows the change as a unified diff, in which short names the files.
func (d Declarations) Diff(short func(path string) string) string {
	var text strings.Builder
	for _, edit := range d.edits {
		from := short(edit.path)
		if edit.isNew {
			from = "/dev/null"
		}
		before, _ := textfile.Decode(edit.before)
		after, _ := textfile.Decode(edit.after)
		text.WriteString(diff.Unified(from, short(edit.path), before, after))
	}
	return text.String()
}

// Apply writes every file or none, and says what it did. It fails if a file has changed since it was planned.
func (d Declarations) Apply(getenv func(string) string) (message string, err error) {
	set := changeset.Set{Title: "the declaration of " + words.Count(len(d.Placed), "domain")}
	for _, edit := range d.edits {
		if edit.isNew {
			set.Create(edit.path, edit.after, 0o644)
		} else {
			set.Replace(edit.path, edit.before, edit.after)
		}
	}
	if err := set.Apply(getenv); err != nil {
		return "", err
	}
	where := words.Count(len(d.edits), "file")
	if len(d.edits) == 1 {
		where = d.place.Short(d.edits[0].path)
	}
	if first := d.Placed[0]; len(d.Placed) == 1 {
		return fmt.Sprintf("%s now declares %s, in %s", first.Entry.Skill.Name, first.Domain, where), nil
	}
	return fmt.Sprintf("%s now declare a domain, in %s", words.Count(len(d.Placed), "skill"), where), nil
}
