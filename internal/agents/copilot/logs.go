package copilot

import (
	"path/filepath"
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/survey"
)

// Logs is how Copilot CLI logs its sessions.
var Logs = &logs.Format{
	Folders: func(v *survey.View) []string {
		return []string{filepath.Join(v.Home(homeVariable, ".copilot"), "session-state")}
	},
	Pattern:      "events.jsonl",
	Marks:        []string{`"session.start"`, `"skill.invoked"`, "<available_skills>"},
	RequestMarks: []string{`"user.message"`},
	Read:         readLogRow,
}

func readLogRow(data []byte) ([]logs.Event, error) {
	var row struct {
		Type, ID  string
		Timestamp time.Time
		Data      struct{ SessionID, Name, Trigger, Content string }
	}
	if err := logs.Decode(data, &row); err != nil {
		return nil, err
	}
	event := logs.Event{ID: row.ID, At: row.Timestamp}
	switch row.Type {
	case "session.start":
		event.Kind, event.Session = logs.Started, row.Data.SessionID
	case "user.message":
		event.Kind, event.Text = logs.Asked, logs.Content{{Text: row.Data.Content}}.Typed()
		if event.Text == "" {
			return nil, nil
		}
	case "system.message":
		event.Kind, event.Described = logs.Listed, logs.XMLNames(row.Data.Content)
		listing := logs.Between(row.Data.Content, "<available_skills>\n", "</available_skills>")
		if named := catalogLayout.Names().FindStringSubmatch(listing); named != nil {
			event.Bare = strings.Split(named[1], ", ")
		}
	case "skill.invoked":
		event.Kind, event.Skill = logs.Chosen, row.Data.Name
		if row.Data.Trigger == "user-invoked" {
			event.Kind = logs.Typed
		}
	default:
		return nil, nil
	}
	return []logs.Event{event}, nil
}
