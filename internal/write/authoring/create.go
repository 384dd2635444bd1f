package authoring

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/internal/format/starter"
	"skillbench/layers"
	"skillbench/model"
)

// Template is what a new skill starts from. Only Name is required.
type Template struct {
	Name, Description string
	Domain            model.Domain
}

// NameFrom makes a skill's name from a title, such as release-notes from "Release Notes". Text that looks like a
// path, or has no letter or digit, is left for Valid to refuse. A name stays as it is.
func NameFrom(title string) string {
	if model.WellFormedName(title) {
		return title
	}
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsSymbol(r) }
	bare := strings.NewReplacer("'", "", "’", "").Replace(withoutAccents(strings.ToLower(title)))
	parts := strings.FieldsFunc(bare, isGap)
	if len(parts) == 0 || strings.ContainsAny(title, `/\`) {
		return title
	}
	return strings.Join(parts, "-")
}

var accentedLatin = work.LazyRegexp(`([a-z])\p{Mn}+`)

// withoutAccents takes the marks off Latin letters, since some agents drop a skill whose name is not ASCII.
func withoutAccents(text string) string {
	return norm.NFC.String(accentedLatin().ReplaceAllString(norm.NFD.String(text), "$1"))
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
	case t.Name == "":
		return errors.New("the name is empty; type a name such as release-notes")
	case !model.WellFormedName(t.Name) || utf8.RuneCountInString(t.Name) > model.MaxNameLength:
		example := NameFrom(t.Name)
		if !model.WellFormedName(example) || len(example) > model.MaxNameLength {
			example = "release-notes"
		}
		const format = "%q cannot be a name; use up to 64 lower-case letters, digits and single hyphens, as in %s"
		return fmt.Errorf(format, t.Name, example)
	case t.Name == model.ProtocolName:
		return fmt.Errorf("%s is the name of the protocol; to get your own copy of the protocol, "+
			"use skillbench override", t.Name)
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
	description := cmp.Or(strings.TrimSpace(t.Description), starter.Description(t.Name))
	text := "---\nname: " + frontmatter.Quote(t.Name) + "\ndescription: " + frontmatter.Quote(description) + "\n"
	if t.Domain != "" {
		text += "domain: " + string(t.Domain) + "\ncomposable: true\nyields_to: []\n"
	}
	return text + "---\n\n# " + t.Name + "\n\n" + starter.Body
}

// FirstLineToWrite returns the line of the new file at which its author's own words belong.
func (t Template) FirstLineToWrite() int {
	return 1 + strings.Count(strings.TrimSuffix(t.text(), starter.Body), "\n")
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
	message := fmt.Sprintf("created %s in %s", query.Place(s).Short(path), s.Origin(root.Layer, root.Path))
	notes := append(standing(s, t.Name, path), overlooked(s, path, getenv)...)
	return Outcome{Name: t.Name, Path: path, Message: message, Notes: notes}, nil
}

// overlooked says which agents will not load a file, and whether git leaves it out.
func overlooked(s *layers.Snapshot, path string, getenv func(string) string) []string {
	reception := receptionIn(survey.Env{Place: query.Place(s), Getenv: getenv}, path)
	var notes []string
	switch shipper := PluginOfFolder(s, filepath.Dir(filepath.Dir(path))); {
	case shipper != "":
		notes = []string{"agents get the skill once the plugin " + shipper + " is installed"}
	case reception.ReadBy == nil:
		notes = []string{"no agent reads that folder; to give an agent the skill, use skillbench export or skillbench mcp"}
	case reception.NotReadBy != nil:
		notes = []string{"that folder is not read by " + words.Or(reception.NotReadBy)}
	}
	return append(notes, reception.Remarks()...)
}
