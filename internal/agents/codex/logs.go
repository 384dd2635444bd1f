package codex

import (
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/base/words"
)

// logFormat is how Codex logs its sessions.
var logFormat = &logs.Format{
	Folders:      []string{"sessions", "archived_sessions"},
	Pattern:      "*.jsonl",
	Marks:        []string{`"session_meta"`, `SKILL.md"`, `"<skill`},
	RequestMarks: []string{`"UserMessage"`},
	Types: words.Set(`session_meta response_item event_msg turn_context compacted world_state token_usage_record
		dynamic_tools_updated inter_agent_communication inter_agent_communication_metadata security_risk_score
		realtime_item`),
	Read:   readLogRow,
	Caveat: "Codex chooses a skill by reading its file, so reading one in order to edit it counts too.",
}

func readLogRow(data []byte) ([]logs.Event, error) {
	var row struct {
		Type      string
		Timestamp time.Time
		Payload   struct {
			ID, Role string
			Content  logs.Content
			Item     struct {
				Type, ID  string
				Content   logs.Content
				ParsedCmd []struct{ Type, Path string }
			}
		}
	}
	if err := logs.Decode(data, &row); err != nil {
		return nil, err
	}
	payload, item := row.Payload, row.Payload.Item
	switch {
	case row.Type == "session_meta":
		return []logs.Event{{Kind: logs.Started, Session: payload.ID, At: row.Timestamp}}, nil
	case item.Type == "UserMessage":
		return []logs.Event{{Kind: logs.Asked, ID: item.ID, At: row.Timestamp, Text: item.Content.Typed()}}, nil
	}
	var events []logs.Event
	for _, command := range item.ParsedCmd {
		if command.Type == "read" && logs.IsSkillFile(command.Path) {
			events = append(events, logs.Event{Kind: logs.Chosen, ID: item.ID, At: row.Timestamp, Path: command.Path})
		}
	}
	for _, part := range payload.Content {
		event := logs.Event{ID: payload.ID, At: row.Timestamp}
		switch {
		case payload.Role == "user" && strings.HasPrefix(part.Text, "<skill>"):
			event.Kind, event.Skill = logs.Typed, logs.Between(part.Text, "<name>", "</name>")
		case payload.Role != "assistant" && strings.HasPrefix(part.Text, "<skills_instructions>"):
			event.Kind = logs.Listed
			event.Described, event.Bare = loggedNames(part.Text)
		default:
			continue
		}
		events = append(events, event)
	}
	return events, nil
}

// loggedNames tells the skills of a catalog that had a description from those that had only a file.
func loggedNames(catalog string) (described, bare []string) {
	_, listing, _ := strings.Cut(catalog, "### Available skills\n")
	for line := range strings.Lines(listing) {
		entry, isEntry := strings.CutPrefix(line, "- ")
		if !isEntry {
			break
		}
		if name, rest, _ := strings.Cut(entry, ": "); strings.HasPrefix(rest, "(file: ") {
			bare = append(bare, name)
		} else {
			described = append(described, name)
		}
	}
	return described, bare
}
