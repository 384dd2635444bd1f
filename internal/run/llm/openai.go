package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"skillbench/internal/base/encode"
)

type openAI struct{}

// message, toolCall and function are OpenAI's shapes, which Ollama's follow closely.
type message struct {
	Role     string     `json:"role"`
	Content  content    `json:"content"`
	Calls    []toolCall `json:"tool_calls,omitempty"`
	CallID   string     `json:"tool_call_id,omitempty"`
	ToolName string     `json:"tool_name,omitempty"`
	reasoning
}

// content is a message's text. A server may send it as a list of parts, of which only the texts count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	}
	var parts []struct {
		Type string
		Text looseString
	}
	if json.Unmarshal(data, &parts) != nil {
		return errors.New("a message's content is neither a text nor a list of parts")
	}
	for _, part := range parts {
		if part.Type == "text" || part.Type == "output_text" || part.Type == "" {
			*c += content(part.Text)
		}
	}
	return nil
}

// reasoning is what a model thought before it called a tool. Each server gets it back under the key that it used.
type reasoning struct {
	Thinking         looseString                  `json:"thinking,omitempty"`          // Ollama
	ReasoningContent looseString                  `json:"reasoning_content,omitempty"` // DeepSeek, llama.cpp
	Reasoning        looseString                  `json:"reasoning,omitempty"`         // vLLM, Ollama's /v1
	Details          []map[string]json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter
	Extra            json.RawMessage              `json:"extra_content,omitempty"`     // Gemini
}

// looseString reads any other value as empty, because servers do not agree on the shapes of their own keys.
type looseString string

func (s *looseString) UnmarshalJSON(data []byte) error {
	*s = looseString(stringIn(data))
	return nil
}

type toolCall struct {
	Index    int             `json:"index,omitempty"`
	ID       string          `json:"id,omitempty"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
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
	// Several models keep only the first system message, and others refuse a second.
	if system := c.SystemMessage(); system != "" {
		body.Messages = append(body.Messages, message{Role: "system", Content: content(system)})
	}
	body.Messages = append(body.Messages, message{Role: "user", Content: content(c.UserMessage())})
	for _, turn := range c.Turns {
		text := cmp.Or(turn.Reply.content, turn.Reply.Text)
		said := message{Role: "assistant", Content: content(text), reasoning: turn.Reply.reasoning}
		for _, call := range turn.Reply.Calls {
			called := function{Name: call.Name, Arguments: arguments(call)}
			made := toolCall{ID: call.ID, Type: "function", Function: called, Extra: call.extra}
			said.Calls = append(said.Calls, made)
		}
		body.Messages = append(body.Messages, said)
		for _, a := range turn.Answers {
			body.Messages = append(body.Messages, answer(a))
		}
	}
	for _, tool := range c.Tools {
		offered := function{Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema}
		body.Tools = append(body.Tools, toolCall{Type: "function", Function: offered})
	}
	return body
}

func (openAI) body(c Conversation, made concessions) []byte {
	arguments := func(call Call) json.RawMessage { return encode.JSON(call.Arguments) }
	answer := func(a Answer) message { return message{Role: "tool", Content: content(a.Text), CallID: a.Call.ID} }
	body := struct {
		chat
		NewCap  int             `json:"max_completion_tokens,omitempty"`
		OldCap  int             `json:"max_tokens,omitempty"`
		Options json.RawMessage `json:"stream_options"`
		Effort  string          `json:"reasoning_effort,omitempty"`
	}{chat: chatOf(c, arguments, answer), Options: json.RawMessage(`{"include_usage":true}`)}
	if made.omittedCapKey != newCapKey {
		body.NewCap = made.limit(c)
	}
	if made.omittedCapKey != oldCapKey {
		body.OldCap = made.limit(c)
	}
	if made.noReasoning && len(c.Tools) > 0 {
		body.Effort = "none"
	}
	return encode.JSON(body)
}

type openAIChunk struct {
	Choices []struct {
		Delta struct {
			message
			Refusal looseString
		}
		Stop string `json:"finish_reason"`
	}
	Usage struct {
		In      int `json:"prompt_tokens"`
		Out     int `json:"completion_tokens"`
		Details struct {
			Read    int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

func (openAI) read(stream io.Reader, reply *Reply, text func(string)) error {
	var calls growingCalls
	var thought growingReasoning
	var refusal strings.Builder
	err := events(stream, func(chunk openAIChunk) bool {
		reply.Usage = cmp.Or(Usage{In: chunk.Usage.In, Out: chunk.Usage.Out}, reply.Usage)
		reply.Cached = cmp.Or(Cached(chunk.Usage.Details), reply.Cached)
		for _, choice := range chunk.Choices {
			text(string(choice.Delta.Content))
			thought.add(choice.Delta.reasoning)
			refusal.WriteString(string(choice.Delta.Refusal))
			reply.Stop = cmp.Or(choice.Stop, reply.Stop)
			for _, piece := range choice.Delta.Calls {
				calls.add(piece)
			}
		}
		return false
	})
	reply.Calls, reply.reasoning, reply.refusal = calls.finish(), thought.finish(), refusal.String()
	if errors.Is(err, errBrokenOff) && reply.Stop != "" { // not every compatible server sends [DONE]
		return nil
	}
	return err
}
