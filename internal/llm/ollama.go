package llm

import (
	"cmp"
	"io"
	"math/bits"

	"skillbench/internal/encode"
)

type ollama struct{}

func (ollama) body(c Conversation) []byte {
	type options struct {
		Context int `json:"num_ctx"`
		Predict int `json:"num_predict"`
	}
	body := chatOf(c, Call.object, func(a Answer) message { return message{Role: "tool", Content: a.Text, ToolName: a.Call.Name} })
	// Two bytes a token is generous. Few sizes are used, because each new one reloads the model.
	needed := max(4096, len(encode.JSON(body))/2+c.MaxTokens)
	return encode.JSON(struct {
		chat
		Options options `json:"options"`
		// Both are false so that a prompt which does not fit is an error, and is never cut.
		Truncate bool `json:"truncate"`
		Shift    bool `json:"shift"`
	}{chat: body, Options: options{cmp.Or(c.Context, 1<<bits.Len(uint(needed-1))), c.MaxTokens}})
}

type ollamaLine struct {
	Message message
	Done    bool
	Stop    string `json:"done_reason"`
	In      int    `json:"prompt_eval_count"`
	Out     int    `json:"eval_count"`
}

func (ollama) read(stream io.Reader, reply *Reply, text func(string)) error {
	return events(stream, func(line ollamaLine) bool {
		text(line.Message.Content)
		for _, call := range line.Message.Calls {
			reply.Calls = append(reply.Calls, Call{call.ID, call.Function.Name, string(call.Function.Arguments)})
		}
		reply.Stop, reply.Usage = line.Stop, Usage{line.In, line.Out}
		return line.Done
	})
}
