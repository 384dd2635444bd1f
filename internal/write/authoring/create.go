package authoring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skillbench/internal/agents"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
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
// path, or has no letter or digit, is left for Valid to refuse.
func NameFrom(title string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsSymbol(r) }
	bare := strings.NewReplacer("'", "", "’", "").Replace(norm.NFC.String(strings.ToLower(title)))
	parts := strings.FieldsFunc(bare, isGap)
	if len(parts) == 0 || strings.ContainsAny(title, `/\`) {
		return title
	}
	return strings.Join(parts, "-")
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
	message := fmt.Sprintf("created %s in %s", query.Place(s).Short(path), root.Layer)
	notes := append(standing(s, t.Name, path), overlooked(s, path, getenv)...)
	return Outcome{Name: t.Name, Path: path, Message: message, Notes: notes}, nil
}

// overlooked says which agents will not come across a file.
func overlooked(s *layers.Snapshot, path string, getenv func(string) string) []string {
	reception := receptionIn(agents.Env{Place: query.Place(s), Getenv: getenv}, path)
	switch {
	case reception.ReadBy == nil:
		return []string{"no agent reads that folder, except through export or mcp"}
	case reception.NotReadBy == nil:
		return nil
	}
	return []string{"that folder is not read by " + words.Or(reception.NotReadBy)}
}
