package copilot

import (
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/base/words"
)

// logFormat is how Copilot CLI logs its sessions.
var logFormat = &logs.Format{
	Folders:      []string{"session-state"},
	Pattern:      "events.jsonl",
	Marks:        []string{`"session.start"`, `"skill.invoked"`, "<available_skills>"},
	RequestMarks: []string{`"user.message"`},
	Types: words.Set(`abort agent assistant auto_mode_switch capabilities command commands elicitation exit_plan_mode
		external_tool hook human_response mcp mcp_app model pending_messages permission sampling sandbox session
		session_limits_exhausted skill subagent system tool tool_search ui user user_input workflow`),
	Read: readLogRow,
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
