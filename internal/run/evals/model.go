package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/words"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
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
	choice  Choice
	client  *llm.Client
	context int
	getenv  func(string) string
}

// Choose returns the model that a choice and the settings name, or nil if they name none. It calls nobody.
func Choose(choice Choice, usual settings.Settings, getenv func(string) string) (*Model, error) {
	isNamed := choice.Runtime != "" || choice.Model != ""
	choice.Runtime = cmp.Or(choice.Runtime, usual.Runtime)
	if usual.Runtime == choice.Runtime || usual.Runtime == "" {
		choice.Model = cmp.Or(choice.Model, usual.Model)
	}
	choice.MaxTokens = cmp.Or(choice.MaxTokens, int(usual.MaxTokens))
	choice.Timeout = cmp.Or(choice.Timeout, engine.DefaultTimeout)
	switch {
	case !isNamed && (choice.Runtime == "" || choice.Model == ""):
		return nil, nil //nolint:nilnil // To have no model is a choice, and no fault.
	case choice.Runtime == "":
		return nil, choice.worded(engine.NoRuntimeError{})
	case !slices.Contains(llm.Names(), choice.Runtime):
		return nil, fmt.Errorf("the runtime %q is not that of a model; choose %s", choice.Runtime, words.Or(llm.Names()))
	case choice.Model == "":
		return nil, choice.worded(engine.NoModelError{Runtime: choice.Runtime, SettingsPath: usual.Path})
	}
	client, err := llm.New(choice.Runtime, getenv)
	if err != nil {
		return nil, err
	}
	return &Model{choice: choice, client: client, context: int(usual.Context), getenv: getenv}, nil
}

func (c Choice) worded(err error) error {
	if err != nil && c.Wording != nil {
		if text := c.Wording(err); text != "" {
			return errors.New(text)
		}
	}
	return err
}

// Choice returns the choice with all that the settings added.
func (m *Model) Choice() Choice { return m.choice }

// Name returns the runtime and the model.
func (m *Model) Name() string { return m.choice.Runtime + " " + m.choice.Model }

// Ready says what is missing before a call can succeed.
func (m *Model) Ready() error { return m.client.Ready() }

// Identity is all about the model that decides a reply. The cap on tokens is no part, as a cut reply is never kept.
func (m *Model) Identity() string { return keyOf(m.choice.Runtime, m.choice.Model, m.client.URL()) }

// dialogue is a conversation with a model, and what it has cost so far.
type dialogue struct {
	model *Model
	spend func() error
	llm.Conversation
	usage llm.Usage
}

func (m *Model) open(request preview.Request, spend func() error) *dialogue {
	conversation := llm.Conversation{
		Model:     m.choice.Model,
		Request:   request,
		MaxTokens: m.choice.MaxTokens,
		Context:   m.context,
	}
	return &dialogue{model: m, spend: spend, Conversation: conversation}
}

// next gets one more reply. With an error, the reply holds what had arrived.
func (d *dialogue) next(ctx context.Context) (llm.Reply, error) {
	if err := d.spend(); err != nil {
		return llm.Reply{}, err
	}
	choice := d.model.choice
	ctx, cancel := context.WithTimeoutCause(ctx, choice.Timeout, engine.TimeoutError{After: choice.Timeout})
	defer cancel()
	ignore := func(string) {}
	reply, err := d.model.client.Chat(ctx, d.Conversation, llm.Listener{Sent: ignore, Text: ignore, Retry: ignore})
	d.usage = d.usage.Plus(reply.Usage)
	reply.Text = d.model.withoutKeys(reply.Text)
	if err = choice.worded(cmp.Or(err, reply.Unfinished())); err != nil {
		return reply, errors.New(d.model.withoutKeys(err.Error()))
	}
	return reply, nil
}

// withoutKeys hides the user's keys, which a provider may repeat when it refuses one.
func (m *Model) withoutKeys(text string) string {
	const shortestKey = 8
	for _, variable := range llm.KeyVariables() {
		if key := strings.TrimSpace(m.getenv(variable)); len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, "$"+variable)
		}
	}
	return text
}

// answer adds a reply to the conversation, with what each of its calls returns.
func (d *dialogue) answer(reply llm.Reply, tool func(llm.Call) (string, error)) {
	turn := llm.Turn{Reply: reply}
	for _, call := range reply.Calls {
		text, err := tool(call)
		if err != nil {
			text = "Error: " + err.Error()
		}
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
