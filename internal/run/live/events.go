package live

import (
	"cmp"
	"encoding/json"
)

// event is what one line of an agent's output says. Most lines say nothing, and some are not even JSON.
type event struct {
	// skills are those that the model asks for, and toolCalls counts its calls of any tool.
	skills []string
	// files are those that the model reads, which is another way to load a skill.
	files     []string
	toolCalls int
	// isAnswered is set once the model has given its last word, and failure if the agent could not get it.
	isAnswered bool
	failure    string
}

const unexplained = "the agent reports a failure, but gives no cause"

// decode fills in what fits. The fields of other kinds of line may have other types.
func decode[T any](line []byte, into *T) { _ = json.Unmarshal(line, into) }

// use counts a call of a tool. The agent has its own names for the tools that load a skill and that read a file.
func (e event) use(isLoad bool, skill string, isRead bool, file string) event {
	e.toolCalls++
	if isLoad {
		e.skills = append(e.skills, skill)
	} else if isRead {
		e.files = append(e.files, file)
	}
	return e
}

func readClaudeEvent(line []byte) (e event) {
	var l struct {
		Type, Result, Subtype string
		IsError               bool `json:"is_error"`
		Message               struct {
			Content []struct {
				Type, Name string
				Input      struct {
					Skill string
					File  string `json:"file_path"`
				}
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
				e = e.use(block.Name == "Skill", block.Input.Skill, block.Name == "Read", block.Input.File)
			}
		}
	}
	return e
}

func readGeminiEvent(line []byte) event {
	var l struct {
		Type, Status string
		Tool         string `json:"tool_name"`
		Parameters   struct {
			Name string
			File string `json:"file_path"`
		}
		Error struct{ Message string }
	}
	decode(line, &l)
	switch {
	case l.Type == "tool_use":
		return event{}.use(l.Tool == "activate_skill", l.Parameters.Name, l.Tool == "read_file", l.Parameters.File)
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
			State        struct {
				Input struct{ Name, FilePath string }
			}
		}
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}
	decode(line, &l)
	switch l.Type {
	case "tool_use":
		tool, input := l.Part.Tool, l.Part.State.Input
		return event{}.use(tool == "skill", input.Name, tool == "read", input.FilePath)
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
			Arguments         struct{ Skill, Path string }
		}
	}
	decode(line, &l)
	switch l.Type {
	case "tool.execution_start":
		tool, input := l.Data.ToolName, l.Data.Arguments
		return event{}.use(tool == "skill", input.Skill, tool == "view", input.Path)
	case "session.error":
		return event{failure: cmp.Or(l.Data.Message, unexplained)}
	}
	return event{isAnswered: l.Type == "result" && l.ExitCode == 0}
}
