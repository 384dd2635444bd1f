package gemini

import (
	"path/filepath"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/survey"
)

// Logs is how Gemini CLI logs its sessions. It writes a message again whenever the message changes.
var Logs = &logs.Format{
	Folders: func(v *survey.View) []string {
		return []string{filepath.Join(v.Home("GEMINI_CLI_HOME", ""), ".gemini", "tmp")}
	},
	Pattern:      "*.jsonl",
	Marks:        []string{`"activate_skill"`},
	RequestMarks: []string{`"user"`},
	Read:         readLogRow,
	Caveat:       "Gemini CLI does not log what it offers, and a typed skill counts there as chosen.",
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
			events = append(events, logs.Event{Kind: logs.Chosen, ID: call.ID, At: row.Timestamp, Skill: call.Args.Name})
		}
	}
	return events, nil
}
