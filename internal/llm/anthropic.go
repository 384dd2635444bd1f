package llm

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"skillbench/internal/encode"
	"skillbench/preview"
)

type anthropic struct{}

func (anthropic) body(c Conversation) []byte {
	type block struct {
		Type  string          `json:"type"`
		Text  string          `json:"text"`
		Cache json.RawMessage `json:"cache_control,omitempty"`
	}
	type result struct {
		Type    string `json:"type"`
		ID      string `json:"tool_use_id"`
		Content string `json:"content"`
		IsError bool   `json:"is_error"`
	}
	type message struct {
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	}
	var system []block
	for i, text := range c.System {
		system = append(system, block{Type: "text", Text: text})
		if i == len(c.System)-1 {
			system[i].Cache = json.RawMessage(`{"type":"ephemeral"}`)
		}
	}
	messages := []message{{"user", encode.JSON(c.User)}}
	for _, turn := range c.Turns {
		var results []result
		for _, a := range turn.Answers {
			results = append(results, result{"tool_result", a.Call.ID, a.Text, a.Failed})
		}
		messages = append(messages, message{"assistant", encode.JSON(turn.Reply.blocks)})
		if results != nil {
			messages = append(messages, message{"user", encode.JSON(results)})
		}
	}
	return encode.JSON(struct {
		Model     string         `json:"model"`
		MaxTokens int            `json:"max_tokens"`
		Stream    bool           `json:"stream"`
		System    []block        `json:"system,omitempty"`
		Messages  []message      `json:"messages"`
		Tools     []preview.Tool `json:"tools,omitempty"`
	}{c.Model, c.MaxTokens, true, system, messages, c.Tools})
}

type anthropicUsage struct {
	In      int `json:"input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Out     int `json:"output_tokens"`
}

type anthropicEvent struct {
	Type    string
	Index   int
	Message struct{ Usage anthropicUsage }
	Usage   anthropicUsage
	Block   map[string]json.RawMessage `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		JSON                      string `json:"partial_json"`
		Stop                      string `json:"stop_reason"`
	}
}

// growingBlock keeps the keys that it began with, known or not, beside what its deltas add.
type growingBlock struct {
	keys  map[string]json.RawMessage
	added map[string]string
}

func (b growingBlock) text(key string) (text string) {
	_ = json.Unmarshal(b.keys[key], &text) // a missing key is empty
	return text + b.added[key]
}

func (anthropic) read(stream io.Reader, reply *Reply, text func(string)) error {
	blocks := map[int]growingBlock{}
	var usage anthropicUsage
	err := events(stream, func(e anthropicEvent) bool {
		if e.Block != nil {
			blocks[e.Index] = growingBlock{e.Block, map[string]string{}}
			text(blocks[e.Index].text("text"))
		}
		if b, started := blocks[e.Index]; started {
			for key, more := range map[string]string{"text": e.Delta.Text, "thinking": e.Delta.Thinking, "signature": e.Delta.Signature, "input": e.Delta.JSON} {
				b.added[key] += more
			}
		}
		text(e.Delta.Text)
		for _, u := range []anthropicUsage{e.Message.Usage, e.Usage} { // counts are running totals
			usage = anthropicUsage{max(usage.In, u.In), max(usage.Written, u.Written), max(usage.Read, u.Read), max(usage.Out, u.Out)}
		}
		reply.Stop = cmp.Or(e.Delta.Stop, reply.Stop)
		return e.Type == "message_stop"
	})
	reply.Usage = Usage{usage.In + usage.Written + usage.Read, usage.Out}
	for _, index := range slices.Sorted(maps.Keys(blocks)) {
		b := blocks[index]
		call := Call{b.text("id"), b.text("name"), cmp.Or(b.added["input"], string(b.keys["input"]))}
		if b.text("type") == "tool_use" {
			reply.Calls = append(reply.Calls, call)
		}
		for key, added := range b.added {
			if added != "" && key == "input" {
				b.keys[key] = call.object()
			} else if added != "" {
				b.keys[key] = encode.JSON(b.text(key))
			}
		}
		if b.text("type") != "text" || b.text("text") != "" { // the API refuses an empty text block
			reply.blocks = append(reply.blocks, encode.JSON(b.keys))
		}
	}
	return err
}
