package authoring

import (
	"path/filepath"

	"skillbench/internal/agents"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Reception is how the layers and the agents take a skill's file.
type Reception struct {
	// ReadBy and NotReadBy name the agents that come across the file from the current folder, and the others.
	ReadBy, NotReadBy []string
	// Notes say what the file masks, or is masked by.
	Notes []string
}

// ReceptionOf looks at a skill's file that has just been written. Getenv tells where agents look.
func ReceptionOf(s *layers.Snapshot, name, path string, getenv func(string) string) Reception {
	reception := receptionIn(agents.Env{Place: query.Place(s), Getenv: getenv}, path)
	if query.Holds(s, path) {
		reception.Notes = standing(s, name, path)
	}
	return reception
}

// ExpectedReception says which agents would come across a new skill in a folder. It writes nothing.
func ExpectedReception(env agents.Env, folder string) Reception {
	trial := Template{Name: "a-skill-that-is-not-written-yet"}
	path := filepath.Join(paths.Real(folder), trial.Name, "SKILL.md")
	env.Files = tree.WithTexts(path, map[string][]byte{path: []byte(trial.text())})
	return receptionIn(env, path)
}

func receptionIn(env agents.Env, path string) (reception Reception) {
	survey := agents.TakeSurvey(env, nil, agents.Profiles()...)
	row, found := survey.RowOf(path)
	for i, view := range survey.Views {
		if found && row.State(i) != agents.Unread {
			reception.ReadBy = append(reception.ReadBy, view.Profile.Name)
		} else {
			reception.NotReadBy = append(reception.NotReadBy, view.Profile.Name)
		}
	}
	return reception
}
