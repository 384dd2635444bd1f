package claude

import (
	"strings"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/base/words"
)

// logFormat is how Claude Code logs its sessions and those of its subagents.
var logFormat = &logs.Format{
	Folders:      []string{"projects"},
	Pattern:      "*.jsonl",
	Marks:        []string{`"Skill"`, `"skill_listing"`, "<command-name>"},
	RequestMarks: []string{`"user"`},
	Noise:        `"tool_use_id"`,
	Types: words.Set(`user assistant attachment system summary progress call-started declined-call queue-operation
		last-prompt cost-state atis-latch api-request api-request-blob api-request-route api-request-shape
		file-history-snapshot attribution-snapshot content-replacement fork-context-ref custom-title ai-title tag
		agent-name agent-color agent-setting pr-link mode permission-mode memory-mode worktree-state bridge-session`),
	Read:   readLogRow,
	Caveat: "Claude Code deletes its logs after 30 days, unless it is set to keep them longer.",
}

func readLogRow(data []byte) ([]logs.Event, error) {
	var row struct {
		Type, UUID, SessionID                 string
		Timestamp                             time.Time
		IsMeta, IsSidechain, IsCompactSummary bool
		Message                               struct{ Content logs.Content }
		Attachment                            loggedListing
	}
	if err := logs.Decode(data, &row); err != nil {
		return nil, err
	}
	event := logs.Event{ID: row.UUID, Session: row.SessionID, At: row.Timestamp}
	switch {
	case row.Attachment.Type == "skill_listing":
		event.Kind = logs.Listed
		event.Described, event.Bare = row.Attachment.divide()
		return []logs.Event{event}, nil
	case row.Type == "assistant":
		return loggedCalls(event, row.Message.Content)
	case row.Type == "user" && !row.IsMeta && !row.IsSidechain && !row.IsCompactSummary:
		return loggedPrompt(event, row.Message.Content), nil
	}
	return nil, nil
}

func loggedCalls(event logs.Event, content logs.Content) (events []logs.Event, err error) {
	for _, part := range content {
		if part.Type != "tool_use" || part.Name != "Skill" {
			continue
		}
		var input struct{ Skill string }
		if err := logs.Decode(part.Input, &input); err != nil {
			return nil, err
		}
		event.Kind, event.ID, event.Skill = logs.Chosen, part.ID, strings.TrimPrefix(input.Skill, "/")
		events = append(events, event)
	}
	return events, nil
}

func loggedPrompt(event logs.Event, content logs.Content) []logs.Event {
	event.Kind = logs.Asked
	for _, part := range content {
		name := logs.Between(part.Text, "<command-name>", "</command-name>")
		if name != "" && strings.HasPrefix(part.Text, "<command-") {
			typed := event
			typed.Kind, typed.Skill = logs.Typed, strings.TrimPrefix(name, "/")
			return []logs.Event{event, typed}
		}
	}
	event.Text = content.Typed()
	if event.Text == "" || strings.HasPrefix(event.Text, "[Request interrupted") {
		return nil
	}
	return []logs.Event{event}
}

// loggedListing is the catalog as a log has it.
type loggedListing struct {
	Type    string
	Content logs.Content
	Names   []string
}

// divide tells the skills that had a description from those whose line held only a name.
func (l loggedListing) divide() (described, bare []string) {
	isBare := map[string]bool{}
	for _, part := range l.Content {
		for line := range strings.Lines(part.Text) {
			if label, isEntry := strings.CutPrefix(line, "- "); isEntry && !strings.Contains(label, ": ") {
				name, _, _ := strings.Cut(strings.TrimSpace(label), " (")
				isBare[name] = true
			}
		}
	}
	for _, name := range l.Names {
		if isBare[name] {
			bare = append(bare, name)
		} else {
			described = append(described, name)
		}
	}
	return described, bare
}
