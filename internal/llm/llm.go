// Package llm speaks the chat protocols of Ollama, Anthropic and OpenAI. It
// wraps text that package preview made, and adds none of its own.
package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"skillbench/preview"
)

// Conversation is one stage's request, and the tool calls that have followed it.
type Conversation struct {
	Model     string
	System    []string
	User      string
	Tools     []preview.Tool
	Turns     []Turn
	MaxTokens int
	// Context is Ollama's window in tokens. If zero, it is sized to the text.
	Context int

	noReasoning bool
}

// Turn is a reply, with the answer to each of its calls.
type Turn struct {
	Reply   Reply
	Answers []Answer
}

// Call is a model's call of a tool. Its Arguments need not be valid JSON.
type Call struct{ ID, Name, Arguments string }

// Answer is what a tool returned.
type Answer struct {
	Call   Call
	Text   string
	Failed bool
}

// Usage counts tokens as the provider does. In includes cached ones.
type Usage struct {
	In  int `json:"tokens_in"`
	Out int `json:"tokens_out"`
}

// Plus returns the sum.
func (u Usage) Plus(other Usage) Usage { return Usage{u.In + other.In, u.Out + other.Out} }

// Reply is what a model said, as far as it arrived.
type Reply struct {
	Text  string
	Calls []Call
	Usage Usage
	// Stop is the provider's word for why the reply ended.
	Stop string

	blocks []json.RawMessage // Anthropic wants its own blocks back unchanged
}

// Paused reports whether the model wants the conversation sent again, to go on.
func (r Reply) Paused() bool { return r.Stop == "pause_turn" }

// Unfinished says why a reply that arrived whole is still not all of an answer, or returns nil.
func (r Reply) Unfinished() error {
	switch r.Stop {
	case "length", "max_tokens":
		return fmt.Errorf("the reply was cut off at the token limit (%s); raise --max-tokens, or the skill's max_tokens", r.Stop)
	case "model_context_window_exceeded":
		return fmt.Errorf("the reply was cut off because the model's context is full (%s); shorten the input", r.Stop)
	case "refusal", "content_filter":
		return fmt.Errorf("the provider stopped the reply (%s)", r.Stop)
	}
	return nil
}

type protocol interface {
	body(c Conversation) []byte
	// read fills in the reply as the stream arrives, and passes its text on.
	read(stream io.Reader, reply *Reply, text func(string)) error
}

// Client is one provider's endpoint.
type Client struct {
	name     string
	url      *url.URL
	header   http.Header
	protocol protocol
}

// Names returns the runtimes that New knows.
func Names() []string { return []string{"ollama", "claude", "openai"} }

// KeyVariables returns the variables that hold providers' keys.
func KeyVariables() []string { return []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY"} }

// New returns the client of a runtime. Only the user's variables say where it goes.
func New(name string, getenv func(string) string) (*Client, error) {
	c := &Client{name: name, header: http.Header{"Content-Type": {"application/json"}}}
	var variable, base, path string
	switch name {
	case "ollama":
		variable, path, c.protocol = "OLLAMA_HOST", "/api/chat", ollama{}
		base = ollamaBase(getenv(variable))
	case "claude":
		variable, path, c.protocol = "ANTHROPIC_BASE_URL", "/v1/messages", anthropic{}
		base = strings.TrimSuffix(strings.TrimRight(cmp.Or(getenv(variable), "https://api.anthropic.com"), "/"), "/v1")
		c.header.Set("Anthropic-Version", "2026-10-21")
		if key := strings.TrimSpace(getenv("ANTHROPIC_API_KEY")); key != "" {
			c.header.Set("X-Api-Key", key)
		}
	default:
		variable, path, c.protocol = "OPENAI_BASE_URL", "/chat/completions", openAI{}
		base = cmp.Or(getenv(variable), "https://api.openai.com/v1")
		if key := strings.TrimSpace(getenv("OPENAI_API_KEY")); key != "" {
			c.header.Set("Authorization", "Bearer "+key)
		}
	}
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%s is not a URL; write it as http://HOST:PORT", variable)
	}
	c.url = parsed.JoinPath(path)
	return c, nil
}

// ollamaBase reads OLLAMA_HOST as Ollama does: the scheme and port may be left out.
func ollamaBase(host string) string {
	host = strings.TrimSpace(host)
	if strings.Contains(host, "://") {
		return host
	}
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = strings.Trim(host, "[]"), "11434"
	}
	return "http://" + net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port)
}

// Ready says what is missing before a request can succeed. Only the vendors' own hosts are known to need a key.
func (c *Client) Ready() error {
	variable := map[string]string{"api.anthropic.com": "ANTHROPIC_API_KEY", "api.openai.com": "OPENAI_API_KEY"}[c.url.Host]
	if variable != "" && c.header.Get("X-Api-Key")+c.header.Get("Authorization") == "" {
		return fmt.Errorf("the runtime %s needs a key; set %s", c.name, variable)
	}
	return nil
}

// URL returns where requests go, without any password.
func (c *Client) URL() string { return c.url.Redacted() }

// Body returns the bytes that Chat sends.
func (c *Client) Body(conversation Conversation) []byte { return c.protocol.body(conversation) }

// object returns a call's arguments where a protocol must have an object.
func (c Call) object() json.RawMessage {
	if !json.Valid([]byte(c.Arguments)) {
		return json.RawMessage("{}")
	}
	return json.RawMessage(c.Arguments)
}
