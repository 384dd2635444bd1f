package authoring

import (
	"cmp"
	"fmt"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// planManifest rewrites the manifest in use. If there is none, it rewrites a new one, which starts as start or, for "",
// as a list of the folders in use.
func planManifest(
	s *layers.Snapshot, start string, rewrite func(data []byte) ([]byte, error),
) (edit changeset.Edit, err error) {
	var old []byte
	if manifest := s.Manifest(); manifest != nil {
		edit.Path = manifest.Path
		edit.Before, err = textfile.Read(edit.Path)
		old = edit.Before
	} else {
		path, listing := newManifest(s)
		edit.Path, edit.IsNew = path, true
		old = []byte(cmp.Or(start, string(listing)))
	}
	short := query.Place(s).Short(edit.Path)
	if edit.IsNew && paths.Exists(edit.Path) {
		return edit, fmt.Errorf("this belongs in a manifest, and %s is not in use because the folders "+
			"were named; pass --manifest %s", short, short)
	}
	if err == nil {
		edit.After, err = rewrite(old)
	}
	if err != nil {
		return edit, fmt.Errorf("%s: %w", short, err)
	}
	return edit, nil
}

func (d Declarations) declareInManifest(data []byte) ([]byte, error) {
	return declareAllInManifest(data, d.forManifest)
}

func notesOnManifest(s *layers.Snapshot, manifest changeset.Edit) []string {
	if !manifest.IsNew {
		return nil
	}
	options, short := s.Options(), query.Place(s).Short(manifest.Path)
	notes := []string{short + " is new; it names the folders in use, so the same skills are found"}
	opensFolder := options.Path != "" && paths.IsDir(query.Place(s).Abs(options.Path))
	if !opensFolder && (options.Path != "" || len(options.Projects)+len(options.Packs) > 0) {
		notes = append(notes, "no manifest is searched for while a file, --project or --pack is given, "+
			"so leave those out or add --manifest "+short)
	}
	return notes
}

// declareAllInManifest reads the manifest once more for the first new entry only, and writes the other new entries
// on the lines below that one. Thousands of them thus take no longer than a few.
func declareAllInManifest(data []byte, declarations []Declaration) ([]byte, error) {
	for i, d := range declarations {
		var err error
		data, err = declareInManifest(data, d.Entry.Skill, d.Domain)
		if err != nil {
			return nil, err
		}
		if whole, done := addBelow(data, d.Entry.Skill, declarations[i+1:]); done {
			return whole, nil
		}
	}
	return data, nil
}

// addBelow adds entries below a skill's. It is not done unless that entry has a line to itself, and all are new.
func addBelow(data []byte, skill *model.Skill, others []Declaration) (whole []byte, done bool) {
	text, _ := textfile.Decode(data)
	doc, err := frontmatter.AsDocument(text)
	if err != nil {
		return nil, false
	}
	domains, file := doc.Fields.Get(domainsPath()...), textfile.Open(data)
	first := domains.Field(manifestKey(domains, skill))
	line := file.Lines[first.Line-1].Text
	indent, isAlone := strings.CutSuffix(line, manifestEntry(first.Key, model.Domain(first.Value.String())))
	if !isAlone || strings.TrimSpace(indent) != "" {
		return nil, false
	}
	var lines []string
	for _, d := range others {
		key := manifestKey(domains, d.Entry.Skill)
		if domains.Field(key) != nil {
			return nil, false
		}
		lines = append(lines, indent+manifestEntry(key, d.Domain))
	}
	file.Splice(first.Line, first.Line, lines...)
	whole, err = file.Encode()
	return whole, err == nil
}

func manifestEntry(key string, domain model.Domain) string {
	return frontmatter.Quote(key) + ": " + string(domain)
}

func domainsPath() []string { return []string{"extensions", "skillbench", "domains"} }

// manifestKey returns the key that the manifest has for a skill, or else the full name, which no namesake shares.
func manifestKey(domains *model.Value, skill *model.Skill) string {
	if domains.Field(skill.FullName()) == nil && domains.Field(skill.Name) != nil {
		return skill.Name
	}
	return skill.FullName()
}

func declareInManifest(data []byte, skill *model.Skill, domain model.Domain) ([]byte, error) {
	text, _ := textfile.Decode(data)
	doc, err := frontmatter.AsDocument(text)
	if err != nil {
		return nil, err
	}
	path := append(domainsPath(), manifestKey(doc.Fields.Get(domainsPath()...), skill))
	if doc.Fields.Get(path...).IsMap() {
		path = append(path, "domain")
	}
	return set(doc, data, string(domain), path)
}
