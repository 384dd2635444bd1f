// Package ask puts one question to the user's own model, and reads JSON back. Such a question has no tools.
package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
	"skillbench/preview"
)

// usualMaxTokens caps an answer unless the settings do. It leaves room for a model that reasons first.
const usualMaxTokens = 8000

// Choice names a runtime and a model.
type Choice struct {
	Runtime string `json:"runtime"`
	Model   string `json:"model"`
}

// Model is a model that can be asked.
type Model struct {
	Choice
	client   *llm.Client
	settings settings.Settings
	getenv   func(string) string
}

// Choose returns the model of the user's settings, or the one that a choice names instead. It sends nothing.
func Choose(choice Choice, getenv func(string) string) (*Model, error) {
	usual, err := settings.Load(getenv)
	if err != nil {
		return nil, err
	}
	choice.Runtime = cmp.Or(choice.Runtime, usual.Runtime)
	if usual.Runtime == "" || usual.Runtime == choice.Runtime { // Only its own provider knows a model's name.
		choice.Model = cmp.Or(choice.Model, usual.Model)
	}
	switch {
	case choice.Runtime == "":
		return nil, engine.NoRuntimeError{}
	case !slices.Contains(llm.Names(), choice.Runtime):
		return nil, fmt.Errorf("the runtime %q is not a model; choose %s", choice.Runtime, words.Or(llm.Names()))
	case choice.Model == "":
		return nil, engine.NoModelError{Runtime: choice.Runtime, SettingsPath: usual.Path}
	}
	client, err := llm.New(choice.Runtime, getenv)
	if err != nil {
		return nil, err
	}
	return &Model{Choice: choice, client: client, settings: usual, getenv: getenv}, nil
}

// Question is what a model is asked.
type Question struct {
	// Instructions are skillbench's own words. They are the system message, and say what JSON to answer with.
	Instructions string
	// Data is the text to be judged, which may be a stranger's. It is the user message.
	Data string
}

// Estimate is what a question will cost at most.
type Estimate struct {
	Choice
	URL       string `json:"url"`
	TokensIn  int    `json:"tokens_in"`
	MaxTokens int    `json:"max_tokens_out"`
	// Dollars is nil if the settings give no price for the model.
	Dollars *float64 `json:"max_dollars"`
}

// String returns the estimate as sentences for people.
func (e Estimate) String() string {
	price := "Your settings give no price for this model."
	if e.Dollars != nil {
		price = fmt.Sprintf("That costs at most about $%.4f.", *e.Dollars)
	}
	return fmt.Sprintf("One request to %s at %s: about %s in, and at most %s out. %s",
		e.Model, e.URL, words.Count(e.TokensIn, "token"), words.Number(e.MaxTokens), price)
}

// Estimate says what a question will cost, or what is missing before it can be asked. It sends nothing.
func (m *Model) Estimate(q Question) (Estimate, error) {
	estimate := Estimate{
		Choice:    m.Choice,
		URL:       m.client.URL(),
		TokensIn:  tokens.Count(q.Instructions) + tokens.Count(q.Data),
		MaxTokens: m.maxTokens(),
	}
	if price, known := m.settings.Prices[m.Model]; known {
		const priceUnit = 1e6
		total := float64(estimate.TokensIn)*price.Input + float64(estimate.MaxTokens)*price.Output
		estimate.Dollars = new(total / priceUnit)
	}
	return estimate, m.client.Ready()
}

func (m *Model) maxTokens() int { return cmp.Or(int(m.settings.MaxTokens), usualMaxTokens) }

// JSON asks a question, and returns the last JSON object of the reply that is an Answer and is complete.
func JSON[Answer any](
	ctx context.Context, m *Model, q Question, complete func(Answer) bool,
) (Answer, llm.Usage, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, engine.DefaultTimeout,
		fmt.Errorf("the model did not answer within %s", engine.DefaultTimeout))
	defer cancel()
	conversation := llm.Conversation{
		Request:   preview.Request{System: generated(q.Instructions), User: generated(q.Data)},
		MaxTokens: m.maxTokens(),
	}
	reply, err := m.Chat(ctx, conversation)
	answer, found := lastObject(reply.Text, complete)
	if err != nil {
		return answer, reply.Usage, err
	}
	if !found {
		const cause = "the model %s did not answer with the JSON that was asked for; ask again, or try another model"
		return answer, reply.Usage, fmt.Errorf(cause, m.Model)
	}
	return answer, reply.Usage, nil
}

// URL returns where requests go.
func (m *Model) URL() string { return m.client.URL() }

// Ready says what is missing before a request can succeed.
func (m *Model) Ready() error { return m.client.Ready() }

// Chat gets one reply to a conversation, whose model and window it fills in. A reply that is cut off or refused comes
// with an error. Neither the reply's text nor the error holds one of the user's keys.
func (m *Model) Chat(ctx context.Context, conversation llm.Conversation) (llm.Reply, error) {
	conversation.Model = m.Model
	conversation.Context = int(m.settings.Context)
	conversation.MaxTokens = cmp.Or(conversation.MaxTokens, int(m.settings.MaxTokens))
	ignore := func(string) {}
	reply, err := m.client.Chat(ctx, conversation, llm.Listener{Sent: ignore, Text: ignore, Retry: ignore})
	reply.Text = m.withoutKeys(reply.Text)
	if err = cmp.Or(err, reply.Unfinished()); err != nil && m.withoutKeys(err.Error()) != err.Error() {
		err = errors.New(m.withoutKeys(err.Error()))
	}
	return reply, err
}

func generated(text string) []preview.Part {
	return []preview.Part{{Text: preview.Text{{Text: text, Origin: preview.Generated}}}}
}

// withoutKeys hides the user's keys, which a provider may repeat when it refuses one.
func (m *Model) withoutKeys(text string) string {
	const shortestKey = 8 // A shorter value is a stand-in for a local server, and may be an ordinary word.
	for _, variable := range llm.KeyVariables() {
		if key := strings.TrimSpace(m.getenv(variable)); len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, "$"+variable)
		}
	}
	return text
}

// lastObject passes over the prose, the fences and the drafts that models put around their answer.
func lastObject[Answer any](text string, complete func(Answer) bool) (last Answer, found bool) {
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return last, found
		}
		text = text[start:]
		var answer Answer
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&answer) == nil && complete(answer) {
			last, found = answer, true
			text = text[decoder.InputOffset():]
		} else {
			text = text[1:]
		}
	}
}
