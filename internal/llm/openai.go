package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"skillbench/internal/encode"
)

type openAI struct{}

// message, toolCall and function are OpenAI's shapes, which Ollama's follow closely.
type message struct {
	Role     string     `json:"role"`
	Content  string     `json:"content"`
	Calls    []toolCall `json:"tool_calls,omitempty"`
	CallID   string     `json:"tool_call_id,omitempty"`
	ToolName string     `json:"tool_name,omitempty"`
}

type toolCall struct {
	Index    int      `json:"index,omitempty"`
	ID       string   `json:"id,omitempty"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   json.RawMessage `json:"arguments,omitempty"`
}

type chat struct {
	Model    string     `json:"model"`
	Stream   bool       `json:"stream"`
	Messages []message  `json:"messages"`
	Tools    []toolCall `json:"tools,omitempty"`
}

// chatOf takes the two things in which the protocols differ.
func chatOf(c Conversation, arguments func(Call) json.RawMessage, answer func(Answer) message) chat {
	body := chat{Model: c.Model, Stream: true}
	for _, text := range c.System {
		body.Messages = append(body.Messages, message{Role: "system", Content: text})
	}
	body.Messages = append(body.Messages, message{Role: "user", Content: c.User})
	for _, turn := range c.Turns {
		said := message{Role: "assistant", Content: turn.Reply.Text}
		for _, call := range turn.Reply.Calls {
			said.Calls = append(said.Calls, toolCall{ID: call.ID, Type: "function", Function: function{Name: call.Name, Arguments: arguments(call)}})
		}
		body.Messages = append(body.Messages, said)
		for _, a := range turn.Answers {
			body.Messages = append(body.Messages, answer(a))
		}
	}
	for _, tool := range c.Tools {
		body.Tools = append(body.Tools, toolCall{Type: "function", Function: function{Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema}})
	}
	return body
}

func (openAI) body(c Conversation) []byte {
	return encode.JSON(struct {
		chat
		MaxTokens int             `json:"max_completion_tokens"`
		Options   json.RawMessage `json:"stream_options"`
		Reasoning string          `json:"reasoning_effort,omitempty"`
	}{
		chatOf(c, func(call Call) json.RawMessage { return encode.JSON(call.Arguments) },
			func(a Answer) message { return message{Role: "tool", Content: a.Text, CallID: a.Call.ID} }),
		c.MaxTokens, json.RawMessage(`{"include_usage":true}`), c.reasoningEffort(),
	})
}

func (c Conversation) reasoningEffort() string {
	if c.noReasoning {
		return "none"
	}
	return ""
}

type openAIChunk struct {
	Choices []struct {
		Delta message
		Stop  string `json:"finish_reason"`
	}
	Usage struct {
		In  int `json:"prompt_tokens"`
		Out int `json:"completion_tokens"`
	}
}

func (openAI) read(stream io.Reader, reply *Reply, text func(string)) error {
	var indexes []int
	err := events(stream, func(chunk openAIChunk) bool {
		reply.Usage = cmp.Or(Usage(chunk.Usage), reply.Usage)
		for _, choice := range chunk.Choices {
			text(choice.Delta.Content)
			reply.Stop = cmp.Or(choice.Stop, reply.Stop)
			for _, piece := range choice.Delta.Calls {
				if !slices.Contains(indexes, piece.Index) {
					indexes, reply.Calls = append(indexes, piece.Index), append(reply.Calls, Call{})
				}
				var more string
				if json.Unmarshal(piece.Function.Arguments, &more) != nil { // some compatible servers send an object
					more = string(piece.Function.Arguments)
				}
				call := &reply.Calls[slices.Index(indexes, piece.Index)]
				*call = Call{cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name), call.Arguments + more}
			}
		}
		return false
	})
	if errors.Is(err, errBrokenOff) && reply.Stop != "" { // not every compatible server sends [DONE]
		return nil
	}
	return err
}
