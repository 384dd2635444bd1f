package live

import (
	"cmp"
	"encoding/json"
)

// event is what one line of an agent's output says. Most lines say nothing, and some are not even JSON.
type event struct {
	// skills are those that the model asks for, and toolCalls counts its calls of any tool.
	skills    []string
	toolCalls int
	// isAnswered is set once the model has given its last word, and failure if the agent could not get it.
	isAnswered bool
	failure    string
}

const unexplained = "the agent reports a failure, but gives no cause"

// decode fills in what fits. The fields of other kinds of line may have other types.
func decode[T any](line []byte, into *T) { _ = json.Unmarshal(line, into) }

func toolCall(isSkill bool, name string) event {
	if isSkill {
		return event{toolCalls: 1, skills: []string{name}}
	}
	return event{toolCalls: 1}
}

func readClaudeEvent(line []byte) (e event) {
	var l struct {
		Type, Result, Subtype string
		IsError               bool `json:"is_error"`
		Message               struct {
			Content []struct {
				Type, Name string
				Input      struct{ Skill string }
			}
		}
	}
	decode(line, &l)
	switch {
	case l.Type == "result" && l.IsError:
		e.failure = cmp.Or(l.Result, l.Subtype, unexplained)
	case l.Type == "result":
		e.isAnswered = true
	case l.Type == "assistant":
		for _, block := range l.Message.Content {
			if block.Type == "tool_use" {
				e.toolCalls++
				e.skills = append(e.skills, toolCall(block.Name == "Skill", block.Input.Skill).skills...)
			}
		}
	}
	return e
}

func readGeminiEvent(line []byte) event {
	var l struct {
		Type, Status string
		Tool         string `json:"tool_name"`
		Parameters   struct{ Name string }
		Error        struct{ Message string }
	}
	decode(line, &l)
	switch {
	case l.Type == "tool_use":
		return toolCall(l.Tool == "activate_skill", l.Parameters.Name)
	case l.Type == "result" && l.Status != "success":
		return event{failure: cmp.Or(l.Error.Message, unexplained)}
	}
	return event{isAnswered: l.Type == "result"}
}

func readOpenCodeEvent(line []byte) event {
	var l struct {
		Type string
		Part struct {
			Tool, Reason string
			State        struct{ Input struct{ Name string } }
		}
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}
	decode(line, &l)
	switch l.Type {
	case "tool_use":
		return toolCall(l.Part.Tool == "skill", l.Part.State.Input.Name)
	case "error":
		return event{failure: cmp.Or(l.Error.Data.Message, l.Error.Name, unexplained)}
	}
	return event{isAnswered: l.Type == "step_finish" && l.Part.Reason == "stop"}
}

func readCopilotEvent(line []byte) event {
	var l struct {
		Type     string
		ExitCode int
		Data     struct {
			ToolName, Message string
			Arguments         struct{ Skill string }
		}
	}
	decode(line, &l)
	switch l.Type {
	case "tool.execution_start":
		return toolCall(l.Data.ToolName == "skill", l.Data.Arguments.Skill)
	case "session.error":
		return event{failure: cmp.Or(l.Data.Message, unexplained)}
	}
	return event{isAnswered: l.Type == "result" && l.ExitCode == 0}
}
