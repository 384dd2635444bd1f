package authoring

import (
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
)

// Rewrite is a file as it was and as it becomes. Before is nil for a new file.
type Rewrite struct {
	Path          string
	Before, After []byte
}

// Apply fails if the file does not hold Before, so that no other edit is lost. The title names it in the history.
func (r Rewrite) Apply(title string, getenv func(string) string) error {
	set := changeset.Set{Title: title}
	set.Edit(changeset.Edit{Path: r.Path, Before: r.Before, After: r.After, IsNew: r.Before == nil})
	return set.Apply(getenv)
}

// PlanRuleOff turns a rule of lint off in the manifest, also for the paths that grade it. It writes nothing.
func PlanRuleOff(s *layers.Snapshot, id string) (Rewrite, error) {
	places := [][]string{{"rules", id}}
	for _, glob := range s.Manifest().Setting("lint").Get("paths").Pairs() {
		if glob.Value.Field(id) != nil {
			places = append(places, []string{"paths", glob.Key, id})
		}
	}
	edit, err := planManifest(s, manifestForRulings, func(data []byte) ([]byte, error) {
		for _, place := range places {
			text, _ := textfile.Decode(data)
			doc, err := frontmatter.AsDocument(text)
			if err != nil {
				return nil, err
			}
			path := append([]string{"extensions", "skillbench", "lint"}, place...)
			if data, err = set(doc, data, "off", path); err != nil {
				return nil, err
			}
		}
		return data, nil
	})
	return Rewrite{Path: edit.Path, Before: edit.Before, After: edit.After}, err
}
