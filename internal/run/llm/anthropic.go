package llm

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"skillbench/internal/base/encode"
	"skillbench/preview"
)

type anthropic struct{}

func (anthropic) body(c Conversation, made concessions) []byte {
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
	for i, text := range c.SystemBlocks() {
		system = append(system, block{Type: "text", Text: text})
		if i == len(c.System)-1 {
			system[i].Cache = json.RawMessage(`{"type":"ephemeral"}`)
		}
	}
	messages := []message{{"user", encode.JSON(c.UserMessage())}}
	for _, turn := range c.Turns {
		var results []result
		for _, a := range turn.Answers {
			results = append(results, result{"tool_result", a.Call.ID, a.Text, a.Failed})
		}
		if turn.Reply.blocks != nil { // a pause may come before anything has been said
			messages = append(messages, message{"assistant", encode.JSON(turn.Reply.blocks)})
		}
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
	}{c.Model, made.limit(c), true, system, messages, c.Tools})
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

func (anthropic) read(stream io.Reader, reply *Reply, text func(string)) error {
	blocks := map[int]growingObject{}
	var usage anthropicUsage
	err := events(stream, func(e anthropicEvent) bool {
		if e.Block != nil {
			blocks[e.Index] = newGrowingObject(e.Block)
			text(blocks[e.Index].text("text"))
		}
		if block, started := blocks[e.Index]; started {
			block.add("text", e.Delta.Text)
			block.add("thinking", e.Delta.Thinking)
			block.add("signature", e.Delta.Signature)
			block.add("input", e.Delta.JSON)
		}
		text(e.Delta.Text)
		for _, u := range []anthropicUsage{e.Message.Usage, e.Usage} { // counts are running totals
			usage.In = cmp.Or(u.In, usage.In) // Ollama starts with an estimate, and ends with what it has read.
			usage.Written = max(usage.Written, u.Written)
			usage.Read = max(usage.Read, u.Read)
			usage.Out = max(usage.Out, u.Out)
		}
		reply.Stop = cmp.Or(e.Delta.Stop, reply.Stop)
		return e.Type == "message_stop"
	})
	reply.Usage = Usage{usage.In + usage.Written + usage.Read, usage.Out}
	reply.Cached = Cached{Read: usage.Read, Written: usage.Written}
	for _, index := range slices.Sorted(maps.Keys(blocks)) {
		block := blocks[index]
		if block.text("type") == "text" && isBlank(block.text("text")) {
			continue // the API refuses to be sent a text block of white space
		}
		input := cmp.Or(string(block.added["input"]), string(block.keys["input"]))
		call := Call{ID: block.text("id"), Name: block.text("name"), Arguments: input}
		if block.text("type") == "tool_use" {
			reply.Calls = append(reply.Calls, call)
		}
		whole := block.finish()
		if input != "" {
			whole["input"] = call.object()
		}
		reply.blocks = append(reply.blocks, encode.JSON(whole))
	}
	return err
}
