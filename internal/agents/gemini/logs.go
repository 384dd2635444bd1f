package gemini

import (
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/base/words"
)

// logFormat is how Gemini CLI logs its sessions. It writes a message again whenever the message changes.
var logFormat = &logs.Format{
	Folders:      []string{".gemini/tmp"},
	Pattern:      "*.jsonl",
	Marks:        []string{`"activate_skill"`},
	RequestMarks: []string{`"user"`},
	// The rows that start a session or change its record have no type.
	Types:  words.SetOf([]string{"", "user", "gemini", "info", "warning", "error"}),
	Read:   readLogRow,
	Caveat: "Gemini CLI does not log what it offers, and a typed skill counts there as chosen.",
}

func readLogRow(data []byte) ([]logs.Event, error) {
	var row struct {
		ID, Type  string
		Timestamp time.Time
		Content   logs.Content
		ToolCalls []struct {
			ID, Name string
			Args     struct{ Name string }
		}
	}
	if err := logs.Decode(data, &row); err != nil {
		return nil, err
	}
	if text := row.Content.Typed(); row.Type == "user" && text != "" {
		return []logs.Event{{Kind: logs.Asked, ID: row.ID, At: row.Timestamp, Text: text}}, nil
	}
	var events []logs.Event
	for _, call := range row.ToolCalls {
		if call.Name == "activate_skill" {
			chosen := logs.Event{Kind: logs.Chosen, ID: call.ID, At: row.Timestamp, Skill: call.Args.Name}
			events = append(events, chosen)
		}
	}
	return events, nil
}
