// Package llm speaks the chat protocols of Ollama, Anthropic and OpenAI. It
// wraps text that package preview made, and adds none of its own to a request whose reply is used.
package llm

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"skillbench/preview"
)

// Conversation is one stage's request, and the tool calls that have followed it.
type Conversation struct {
	Model string
	preview.Request
	Turns []Turn
	// MaxTokens caps each reply. If zero, the cap is UsualMaxTokens, or as much of it as the model takes.
	MaxTokens int
	// UsualMaxTokens is a cap that the user has not asked for. If zero, it is DefaultMaxTokens.
	UsualMaxTokens int
	// Context is Ollama's window in tokens. If zero, it is sized to the text.
	Context int
}

// Turn is a reply, with the answer to each of its calls.
type Turn struct {
	Reply   Reply
	Answers []Answer
}

// Call is a model's call of a tool. Its Arguments need not be valid JSON.
type Call struct {
	ID, Name, Arguments string

	extra json.RawMessage // Gemini's thought signature, which it wants back
}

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
func (u Usage) Plus(other Usage) Usage { return Usage{In: u.In + other.In, Out: u.Out + other.Out} }

// Cached counts those of a Usage's In that the provider read from its cache, or wrote to it.
type Cached struct{ Read, Written int }

// Plus returns the sum.
func (c Cached) Plus(other Cached) Cached {
	return Cached{Read: c.Read + other.Read, Written: c.Written + other.Written}
}

// Reply is what a model said, as far as it arrived.
type Reply struct {
	// Text is the answer, without the thoughts that some models put before it.
	Text   string
	Calls  []Call
	Usage  Usage
	Cached Cached
	// Stop is the provider's word for why the reply ended.
	Stop string

	content   string            // all of the text, which the model gets back with its thoughts
	hasWindow bool              // Ollama has one word for reaching the cap and for filling the window
	refusal   string            // the words in which an OpenAI model declined
	reasoning reasoning         // OpenAI-compatible servers and Ollama want it back
	blocks    []json.RawMessage // Anthropic wants its own blocks back unchanged
}

// Paused reports whether the model wants the conversation sent again, to go on.
func (r Reply) Paused() bool { return r.Stop == "pause_turn" }

// Unfinished says why a reply that arrived whole is still not all of an answer, or returns nil.
// Only a reason for stopping that is known to be good counts as a success.
func (r Reply) Unfinished() error {
	if r.refusal != "" {
		return fmt.Errorf("the model refused (%.300q); change the input, or the model", r.refusal)
	}
	switch kind, _, _ := strings.Cut(strings.ToLower(r.Stop), ":"); kind { // a cause may follow the kind
	case "", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed",
		"tool_calls", "tool_call", "tool_use", "function_call", "pause_turn":
		return nil
	case "length", "max_tokens":
		return CutOffError{Stop: r.Stop, MayBeWindow: r.hasWindow}
	case "model_context_window_exceeded", "model_length":
		return fmt.Errorf("the reply was cut off because the model's context is full (%s); shorten the input", r.Stop)
	case "refusal", "content_filter":
		return fmt.Errorf("the provider refused to give the reply (%s); change the input, or the model", r.Stop)
	}
	return fmt.Errorf("the reply ended for the reason %.100q, so it may not be whole; run it again, "+
		"or try another model", r.Stop)
}

// CutOffError is that of a reply which reached its cap.
type CutOffError struct {
	Stop string
	// MayBeWindow is set if the provider has the same word for a window that is full.
	MayBeWindow bool
}

func (e CutOffError) Error() string { return e.Advising("max_tokens in your settings") }

// Advising returns the error's text, with a front's name for the user's own cap.
func (e CutOffError) Advising(userCap string) string {
	if e.MayBeWindow {
		return "the reply was cut off at the token limit, or at the end of the context window; raise " +
			userCap + " or the skill's max_tokens, and also raise context if your settings have that key"
	}
	const text = "the reply was cut off at the token limit (%s); raise %s, or the skill's max_tokens"
	return fmt.Sprintf(text, e.Stop, userCap)
}

type protocol interface {
	body(c Conversation, made concessions) []byte
	// read fills in the reply as the stream arrives, and passes its text on.
	read(stream io.Reader, reply *Reply, text func(string)) error
}

// object returns a call's arguments where a protocol must have an object.
func (c Call) object() json.RawMessage {
	if !json.Valid([]byte(c.Arguments)) || strings.TrimSpace(c.Arguments)[0] != '{' {
		return json.RawMessage("{}")
	}
	return json.RawMessage(c.Arguments)
}

// JoinNote tells people how a request's system blocks are sent, wherever there are several.
const JoinNote = "For Ollama and OpenAI-compatible servers, a blank line joins the system texts into one system message."
