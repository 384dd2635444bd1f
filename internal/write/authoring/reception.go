package authoring

import (
	"path/filepath"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Reception is how the layers and the agents take a skill's file.
type Reception struct {
	// ReadBy and NotReadBy name the agents that come across the file from the current folder, and the others.
	ReadBy, NotReadBy []string
	// IsIgnored is set if git leaves the file out.
	IsIgnored bool
	// Drops say which agents come across the file and do not load it, and why.
	Drops []string
	// Notes say what the file masks or is masked by, or that skillbench does not look there.
	Notes []string
}

// Ignored is the note for a file that git leaves out.
const Ignored = "git ignores that folder, so the skill will not be committed, and no review of changes shows it"

// Remarks returns the notes, and then whatever else would surprise the file's author.
func (r Reception) Remarks() []string {
	remarks := slices.Concat(r.Notes, r.Drops)
	if r.IsIgnored {
		remarks = append(remarks, Ignored)
	}
	return remarks
}

// ReceptionOf looks at a skill's file that has just been written. Getenv tells where agents look.
func ReceptionOf(s *layers.Snapshot, name, path string, getenv func(string) string) Reception {
	reception := receptionIn(survey.Env{Place: query.Place(s), Getenv: getenv}, path)
	if query.Holds(s, path) {
		reception.Notes = standing(s, name, path)
	} else {
		reception.Notes = []string{"skillbench does not read that folder here, so it neither lists nor lints the skill; " +
			"to change that, add the folder to the manifest"}
	}
	return reception
}

// ExpectedReception says which agents would come across a new skill in a folder. It writes nothing.
func ExpectedReception(env survey.Env, folder string) Reception {
	trial := Template{Name: "a-skill-that-is-not-written-yet"}
	path := filepath.Join(paths.Real(folder), trial.Name, "SKILL.md")
	env.Files = tree.WithTexts(path, map[string][]byte{path: []byte(trial.text())})
	return receptionIn(env, path)
}

func receptionIn(env survey.Env, path string) (reception Reception) {
	taken := survey.Take(env, nil, agents.Profiles()...)
	row, found := taken.RowOf(path)
	for i, view := range taken.Views {
		agent := view.Profile.Name
		if !found || row.State(i) == survey.Unread {
			reception.NotReadBy = append(reception.NotReadBy, agent)
			continue
		}
		reception.ReadBy = append(reception.ReadBy, agent)
		if row.State(i) == survey.Dropped {
			reception.Drops = append(reception.Drops, agent+" "+row.Cells[i].Reason())
		}
	}
	reception.IsIgnored = gitignore.IgnoresFile(path)
	return reception
}
