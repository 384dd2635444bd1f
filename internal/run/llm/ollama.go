package llm

import (
	"cmp"
	"io"
	"math/bits"

	"skillbench/internal/base/encode"
)

type ollama struct{}

// roomForReply is the least that a window leaves for a reply that nobody has capped.
// A window takes its memory whether it is used or not, so it is not sized to DefaultMaxTokens.
const roomForReply = 8192

func (ollama) body(c Conversation, made concessions) []byte {
	type options struct {
		Context int `json:"num_ctx"`
		Predict int `json:"num_predict"`
	}
	body := chatOf(c, Call.object, func(a Answer) message {
		return message{Role: "tool", Content: content(a.Text), ToolName: a.Call.Name}
	})
	// Two bytes a token is generous. Few sizes are used, because each new one reloads the model.
	needed := max(4096, len(encode.JSON(body))/2+cmp.Or(c.MaxTokens, roomForReply))
	window := cmp.Or(c.Context, 1<<bits.Len(uint(needed-1)))
	limit := cmp.Or(c.MaxTokens, min(made.limit(c), window))
	return encode.JSON(struct {
		chat
		Options options `json:"options"`
		// Both are false so that a prompt which does not fit is an error, and is never cut.
		Truncate bool `json:"truncate"`
		Shift    bool `json:"shift"`
	}{chat: body, Options: options{Context: window, Predict: limit}})
}

type ollamaLine struct {
	Message message
	Done    bool
	Stop    string `json:"done_reason"`
	In      int    `json:"prompt_eval_count"`
	Out     int    `json:"eval_count"`
}

func (ollama) read(stream io.Reader, reply *Reply, text func(string)) error {
	var thought growingReasoning
	err := events(stream, func(line ollamaLine) bool {
		thought.add(line.Message.reasoning)
		text(string(line.Message.Content))
		for _, call := range line.Message.Calls {
			arguments := string(call.Function.Arguments)
			reply.Calls = append(reply.Calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
		}
		reply.Stop, reply.Usage = line.Stop, Usage{line.In, line.Out}
		return line.Done
	})
	reply.reasoning, reply.hasWindow = thought.finish(), true
	return err
}
