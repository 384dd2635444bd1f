package authoring

import (
	"skillbench/internal/agents"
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
	var reception Reception
	if query.Holds(s, path) {
		reception.Notes = standing(s, name, path)
	}
	survey := agents.TakeSurvey(agents.Env{Place: query.Place(s), Getenv: getenv}, nil, agents.Profiles()...)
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
