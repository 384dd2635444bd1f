package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/preview"
)

// Choice is what the user said about the model. What it leaves open comes from the user's settings, as for a run.
type Choice struct {
	Runtime, Model string
	MaxTokens      int
	Timeout        time.Duration
	// Wording gives an error the words of a front, as engine.Order.Wording does. It may be nil.
	Wording func(error) string
}

// Model is one model of one provider.
type Model struct {
	choice Choice
	asked  *ask.Model
}

// Choose returns the model that a choice and the settings name, or nil if they name none. It calls nobody.
func Choose(choice Choice, getenv func(string) string) (*Model, error) {
	named := ask.Choice{Runtime: choice.Runtime, Model: choice.Model}
	asked, err := ask.Choose(named, getenv)
	_, lacksModel := errors.AsType[ask.NoModelError](err)
	if named == (ask.Choice{}) && (lacksModel || errors.Is(err, ask.NoRuntimeError{})) {
		return nil, nil //nolint:nilnil // To have no model is a choice, and no fault.
	}
	if err != nil {
		return nil, choice.worded(err)
	}
	choice.Runtime, choice.Model = asked.Runtime, asked.Model
	asked.Timeout = cmp.Or(choice.Timeout, asked.Timeout)
	return &Model{choice: choice, asked: asked}, nil
}

func (c Choice) worded(err error) error {
	if err != nil && c.Wording != nil {
		if text := c.Wording(err); text != "" {
			return errors.New(text)
		}
	}
	return err
}

// Choice returns the choice with the runtime and the model that the settings gave it.
func (m *Model) Choice() Choice { return m.choice }

// Name returns the runtime and the model.
func (m *Model) Name() string { return m.choice.Runtime + " " + m.choice.Model }

// Ready says what is missing before a call can succeed.
func (m *Model) Ready() error { return m.asked.Ready() }

// Identity is all about the model that decides a reply. The cap on tokens is no part, as a cut reply is never kept.
func (m *Model) Identity() string { return keyOf(m.choice.Runtime, m.choice.Model, m.asked.URL()) }

// dialogue is a conversation with a model, and what it has cost so far.
type dialogue struct {
	model *Model
	spend func() error
	llm.Conversation
	usage llm.Usage
}

func (m *Model) open(request preview.Request, spend func() error) *dialogue {
	conversation := llm.Conversation{Request: request, MaxTokens: m.choice.MaxTokens}
	return &dialogue{model: m, spend: spend, Conversation: conversation}
}

// next gets one more reply. With an error, the reply holds what had arrived.
func (d *dialogue) next(ctx context.Context) (llm.Reply, error) {
	if err := d.spend(); err != nil {
		return llm.Reply{}, err
	}
	reply, err := d.model.asked.Chat(ctx, d.Conversation)
	d.usage = d.usage.Plus(reply.Usage)
	return reply, d.model.choice.worded(err)
}

// answer adds a reply to the conversation, with what each of its calls returns.
func (d *dialogue) answer(reply llm.Reply, tool func(llm.Call) (string, error)) {
	turn := llm.Turn{Reply: reply}
	for _, call := range reply.Calls {
		text, err := tool(call)
		if err != nil {
			text = "Error: " + err.Error()
		}
		text = d.model.asked.Keys.Hide(text)
		turn.Answers = append(turn.Answers, llm.Answer{Call: call, Text: text, Failed: err != nil})
	}
	d.Turns = append(d.Turns, turn)
}

func isLastWord(reply llm.Reply) bool { return len(reply.Calls) == 0 && !reply.Paused() }

var errEmptyReply = errors.New("the model gave an empty reply; run it again, or try another model")

// argumentOf returns the first of keys that a call has as a text.
func argumentOf(call llm.Call, keys ...string) (string, error) {
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // What is no object has none of the keys.
	for _, key := range keys {
		var text string
		if json.Unmarshal(arguments[key], &text) == nil && text != "" {
			return text, nil
		}
	}
	return "", fmt.Errorf("the arguments must be a JSON object with a text under %q", keys[0])
}
