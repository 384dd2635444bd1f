package live

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/base/encode"
)

// call is a model's call of a tool, with its arguments as JSON.
type call struct{ tool, arguments string }

// mock is a model that makes some calls, one in each reply, and then says ok. It refuses a request that asks for that.
type mock struct {
	url   string
	mutex sync.Mutex
	calls []call
	last  string
}

const askForRefusal = "please refuse this request"

func newMock(t *testing.T) *mock {
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !offersTools(body) || strings.Contains(string(body), askForRefusal) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"error": {"type": "invalid_request_error", "message": "the mock refuses"}}`)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, reply(r.URL.Path, m.next(string(body))))
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *mock) next(request string) (next call) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.last = request
	if len(m.calls) > 0 {
		next, m.calls = m.calls[0], m.calls[1:]
	}
	return next
}

// script sets the calls, and returns the last request.
func (m *mock) script(calls ...call) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.calls = calls
	return m.last
}

func reply(path string, c call) string {
	switch {
	case strings.Contains(path, "/messages"):
		return anthropicReply(c)
	case strings.Contains(path, "/chat/completions"):
		return openAIReply(c)
	}
	part := `{"text": "ok"}`
	if c.tool != "" {
		part = fmt.Sprintf(`{"functionCall": {"name": %q, "args": %s}}`, c.tool, c.arguments)
	}
	return `data: {"candidates": [{"content": {"role": "model", "parts": [` + part + `]}, "finishReason": "STOP"}]}` + "\n\n"
}

func openAIReply(c call) string {
	delta, reason := `"content": "ok"`, "stop"
	if c.tool != "" {
		const format = `"tool_calls": [{"index": 0, "id": "%s%d", "type": "function", "function": {"name": %[1]q, "arguments": %[3]s}}]`
		delta, reason = fmt.Sprintf(format, c.tool, len(c.arguments), encode.JSON(c.arguments)), "tool_calls"
	}
	return `data: {"id": "x", "choices": [{"index": 0, "delta": {"role": "assistant", ` + delta + "}}]}\n\n" +
		`data: {"id": "x", "choices": [{"index": 0, "delta": {}, "finish_reason": "` + reason + "\"}]}\n\n" +
		"data: [DONE]\n\n"
}

func anthropicReply(c call) (stream string) {
	id := fmt.Sprint(c.tool, len(c.arguments))
	block, delta, reason := `"type": "text", "text": ""`, `"type": "text_delta", "text": "ok"`, "end_turn"
	if c.tool != "" {
		block = fmt.Sprintf(`"type": "tool_use", "id": %q, "name": %q, "input": {}`, id, c.tool)
		delta, reason = `"type": "input_json_delta", "partial_json": `+string(encode.JSON(c.arguments)), "tool_use"
	}
	for _, e := range [][2]string{
		{"message_start", `"message": {"id": "` + id + `", "role": "assistant", "content": [], "usage": {"input_tokens": 1}}`},
		{"content_block_start", `"index": 0, "content_block": {` + block + `}`},
		{"content_block_delta", `"index": 0, "delta": {` + delta + `}`},
		{"content_block_stop", `"index": 0`},
		{"message_delta", `"delta": {"stop_reason": "` + reason + `"}, "usage": {"output_tokens": 1}`},
		{"message_stop", `"index": 0`},
	} {
		stream += fmt.Sprintf("event: %s\ndata: {\"type\": %[1]q, %s}\n\n", e[0], e[1])
	}
	return stream
}
