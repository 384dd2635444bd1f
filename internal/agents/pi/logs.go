package pi

import (
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/base/words"
)

// logFormat is how pi logs its sessions.
var logFormat = &logs.Format{
	Folders:      []string{"sessions"},
	Pattern:      "*.jsonl",
	Marks:        []string{`"session"`, `SKILL.md"`, `"<skill`},
	RequestMarks: []string{`"user"`},
	Types: words.Set(`session message thinking_level_change model_change usage compaction branch_summary custom
		custom_message label session_info context_edit`),
	Read:   readLogRow,
	Caveat: "pi chooses a skill by reading its file, so reading one in order to edit it counts too.",
}

func readLogRow(data []byte) ([]logs.Event, error) {
	var row struct {
		Type, ID  string
		Timestamp time.Time
		Message   struct {
			Role     string
			Content  logs.Content
			Sections struct{ Skills string }
		}
	}
	if err := logs.Decode(data, &row); err != nil {
		return nil, err
	}
	event := logs.Event{ID: row.ID, At: row.Timestamp}
	switch message := row.Message; {
	case row.Type == "session":
		event.Kind, event.Session = logs.Started, row.ID
	case message.Sections.Skills != "":
		event.Kind, event.Described = logs.Listed, logs.XMLNames(message.Sections.Skills)
	case message.Role == "user":
		return loggedPrompt(event, message.Content), nil
	default:
		return loggedReads(event, message.Content)
	}
	return []logs.Event{event}, nil
}

func loggedPrompt(event logs.Event, content logs.Content) []logs.Event {
	const opening = `<skill name="`
	asked := event
	asked.Kind, asked.Text = logs.Asked, content.Typed()
	if len(content) == 0 || !strings.HasPrefix(content[0].Text, opening) {
		return []logs.Event{asked}
	}
	event.Kind, event.Skill = logs.Typed, logs.Between(content[0].Text, opening, `"`)
	return []logs.Event{asked, event}
}

func loggedReads(event logs.Event, content logs.Content) (events []logs.Event, err error) {
	for _, part := range content {
		if part.Type != "toolCall" || part.Name != "read" {
			continue
		}
		var arguments struct{ Path string }
		if err := logs.Decode(part.Arguments, &arguments); err != nil {
			return nil, err
		}
		if logs.IsSkillFile(arguments.Path) {
			event.Kind, event.ID, event.Path = logs.Chosen, part.ID, arguments.Path
			events = append(events, event)
		}
	}
	return events, nil
}
