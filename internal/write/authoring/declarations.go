package authoring

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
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
	// Refusal is set if the skill's own file was to hold the domain, and cannot.
	Refusal error
}

// Declarations is a change that declares several domains at once.
type Declarations struct {
	// Placed is in the order in which the declarations were asked for.
	Placed []PlacedDeclaration
	Notes  []string

	edits []changeset.Edit
	// forManifest are the declarations that the first edit puts into the manifest.
	forManifest []Declaration
	place       paths.Place
}

const askedForManifest = "you asked for the manifest"

// PlanDeclarations puts each domain into its skill's file if that is the user's to edit, and otherwise into the
// manifest, which is created if there is none. It writes nothing.
func PlanDeclarations(s *layers.Snapshot, wanted []Declaration, inManifest bool) (Declarations, error) {
	change := Declarations{place: query.Place(s)}
	for _, declaration := range wanted {
		if declaration.Entry.Skill.IsProtocol() {
			return Declarations{}, errors.New("the protocol is not an ordinary skill, and cannot have a domain")
		}
		placed := PlacedDeclaration{Declaration: declaration, WhyManifest: askedForManifest}
		var edit changeset.Edit
		if !inManifest {
			placed.WhyManifest = whyNotOurs(s, declaration.Entry)
		}
		if placed.WhyManifest == "" {
			edit, placed.Refusal = editOwnFile(declaration)
		}
		if placed.Refusal != nil {
			placed.WhyManifest = "its frontmatter cannot take a domain"
		}
		placed.Path = edit.Path
		change.Placed = append(change.Placed, placed)
		if placed.WhyManifest == "" {
			change.edits = append(change.edits, edit)
			for _, twin := range query.Twins(s, edit.Path, edit.Before) {
				edit.Path = twin
				change.edits = append(change.edits, edit)
			}
		} else {
			change.forManifest = append(change.forManifest, declaration)
		}
	}
	if len(change.forManifest) == 0 {
		return change, nil
	}
	manifest, err := planManifest(s, "", change.declareInManifest)
	if err != nil {
		return Declarations{}, err
	}
	change.edits = slices.Insert(change.edits, 0, manifest)
	change.Notes = notesOnManifest(s, manifest)
	for i, placed := range change.Placed {
		if placed.WhyManifest != "" {
			change.Placed[i].Path = manifest.Path
		}
	}
	return change, nil
}

func editOwnFile(d Declaration) (changeset.Edit, error) {
	skill := d.Entry.Skill
	before, err := textfile.Read(skill.Path)
	if err != nil {
		return changeset.Edit{}, err
	}
	after, err := declareInSkill(before, skill, d.Domain)
	if err == nil && model.Parse(skill.Source, after).SIP.Domain != d.Domain {
		err = errors.New("the frontmatter would not be read as declaring the domain; declare it in the manifest")
	}
	if err != nil {
		return changeset.Edit{}, fmt.Errorf("%s: %w", skill.Path, err)
	}
	return changeset.Edit{Path: skill.Path, Before: before, After: after}, nil
}

// whyNotOurs says why an edit of a skill's file would be lost, or would reach beyond the project.
func whyNotOurs(s *layers.Snapshot, entry *layers.Entry) string {
	skill := entry.Skill
	switch cause, _ := whyFixed(skill, textfile.TextOf(skill.Path)); {
	case cause != "":
		return cause
	case query.OriginOf(s, entry.Copy) == layers.HomeFolder:
		return "it is in the " + layers.HomeFolder
	case entry.Layer != layers.Project:
		return "it is in a pack"
	case skill.SIP.FromManifest:
		return "the manifest declares its domain already"
	case !query.InProject(s, skill.Path):
		return "its file lies outside the project or in a submodule"
	}
	return ""
}

// Paths returns the files that the change writes.
func (d Declarations) Paths() []string {
	var written []string
	for _, edit := range d.edits {
		written = append(written, edit.Path)
	}
	return written
}

// Diff shows the change as a unified diff, in which short names the files.
func (d Declarations) Diff(short func(path string) string) string {
	return changeset.Diff(short, d.edits...)
}

// Apply writes every file or none, and says what it did. It fails if a skill's file has changed since it was
// planned.
func (d Declarations) Apply(getenv func(string) string) (Outcome, error) {
	set := changeset.Set{Title: "the declaration of " + words.Count(len(d.Placed), "domain")}
	edits := d.edits
	if d.forManifest != nil && !edits[0].IsNew {
		// The change is made to whatever the manifest holds by then, so that no other writer's edit is lost.
		set.Update(edits[0].Path, d.declareInManifest)
		edits = edits[1:]
	}
	set.Edit(edits...)
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	first := d.Placed[0]
	outcome := Outcome{Name: first.Entry.Skill.Name, Path: first.Path, Notes: d.Notes}
	var files []string
	for _, edit := range d.edits {
		files = append(files, d.place.Short(edit.Path))
	}
	if len(d.Placed) > 1 {
		if len(files) > 1 {
			files = []string{words.Count(len(files), "file")}
		}
		outcome.Message = fmt.Sprintf("%s now declare a domain, in %s", words.Count(len(d.Placed), "skill"), files[0])
		return outcome, nil
	}
	outcome.Message = fmt.Sprintf("%s now declares %s, in %s", outcome.Name, first.Domain, words.And(files))
	if first.WhyManifest != "" && first.WhyManifest != askedForManifest {
		outcome.Notes = append([]string{"the skill's own file is left alone, as " + first.WhyManifest}, d.Notes...)
	}
	return outcome, nil
}

var sipKeys = []string{"composable", "yields_to", "scope", "handoff", "consults"}

// declareInSkill writes under metadata, which the specification allows, unless the skill has SIP keys at its top.
func declareInSkill(data []byte, listed *model.Skill, domain model.Domain) ([]byte, error) {
	skill := model.Parse(listed.Source, data)
	if skill.Field("domain") != nil && skill.Field("domain") != skill.Fields.Field("domain") {
		return setInFrontmatter(data, string(domain), "skill", "domain")
	}
	top, under := skill.Fields.Get("domain"), skill.Fields.Get("metadata", "domain")
	topIsKnown := model.Domain(strings.ToLower(top.String())).Known()
	hasTopKeys := slices.ContainsFunc(sipKeys, func(key string) bool { return skill.Fields.Field(key) != nil })
	underIsRead := skill.SIP.Declared && under != nil && !topIsKnown
	topIsLabel := !top.IsNull() && !skill.SIP.Declared
	if topIsKnown || hasTopKeys && !underIsRead && !topIsLabel {
		return setInFrontmatter(data, string(domain), "domain")
	}
	if !skill.SIP.Declared && !under.IsNull() && !model.Domain(strings.ToLower(under.String())).Known() {
		return nil, fmt.Errorf("line %d already has a domain key with another meaning; rename that key, "+
			"or declare the domain in the manifest", under.Line)
	}
	data, err := setInFrontmatter(data, string(domain), "metadata", "domain")
	if err != nil || skill.SIP.Declared {
		return data, err
	}
	// Many skills use metadata.domain for their subject, so it counts only beside another key of SIP.
	return setInFrontmatter(data, "true", "metadata", "composable")
}

func setInFrontmatter(data []byte, value string, path ...string) ([]byte, error) {
	text, _ := textfile.Decode(data)
	doc := frontmatter.Parse(text)
	if slices.ContainsFunc(doc.Problems, func(p frontmatter.Problem) bool {
		return p.Fault != frontmatter.Misplaced && p.Fault != frontmatter.Unquoted
	}) {
		return nil, errors.New("the frontmatter is broken; correct the errors that skillbench lint reports, " +
			"and try again")
	}
	return set(doc, data, value, path)
}

func set(doc *frontmatter.Document, data []byte, value string, path []string) ([]byte, error) {
	file := textfile.Open(data)
	if err := doc.Set(&file, value, path...); err != nil {
		return nil, err
	}
	return file.Encode()
}
