// Package ask decides which model is asked and which of the user's keys are hidden, for runs, evals and the judge.
// It also puts one question without tools to that model, and reads JSON back.
package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
	"skillbench/preview"
)

// usualMaxTokens caps an answer unless the settings do. It leaves room for a model that reasons first.
const usualMaxTokens = 8000

// Model is a model that can be asked.
type Model struct {
	Choice
	// Timeout is for each reply.
	Timeout time.Duration
	Keys    Keys
	// IsOffer is set for an agent that nobody has chosen. It may be asked only after the user agrees.
	IsOffer bool

	// A model has either an agent, which answers only through JSON, or a client.
	agent    Agent
	client   *llm.Client
	settings settings.Settings
}

// Choose returns the model of the user's settings, or the one that a choice names instead. It sends nothing.
func Choose(choice Choice, getenv func(string) string) (*Model, error) {
	usual, err := settings.Load(getenv)
	if err != nil {
		return nil, err
	}
	choice = choice.Or(Usual(usual))
	switch {
	case choice.Runtime == "":
		return nil, NoRuntimeError{}
	case !slices.Contains(llm.Names(), choice.Runtime):
		return nil, fmt.Errorf("the runtime %q is not a model; choose %s", choice.Runtime, words.Or(llm.Names()))
	case choice.Model == "":
		return nil, NoModelError{Runtime: choice.Runtime, SettingsPath: usual.Path}
	}
	client, err := llm.New(choice.Runtime, getenv)
	if err != nil {
		return nil, err
	}
	return &Model{
		Choice:   choice,
		Timeout:  DefaultTimeout,
		Keys:     KeysOf(usual, getenv),
		client:   client,
		settings: usual,
	}, nil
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
	// notice is set if an agent answers.
	notice string
}

// String returns the estimate as sentences for people.
func (e Estimate) String() string {
	if e.notice != "" {
		return fmt.Sprintf("%s The question has about %s.", e.notice, words.Count(e.TokensIn, "token"))
	}
	price := "Your settings give no price for this model."
	if e.Dollars != nil {
		price = fmt.Sprintf("That costs at most about $%.4f.", *e.Dollars)
	}
	return fmt.Sprintf("One request to %s at %s: about %s in, and at most %s out. %s",
		e.Model, e.URL, words.Count(e.TokensIn, "token"), words.Number(e.MaxTokens), price)
}

// Estimate says what a question will cost, or what is missing before it can be asked. It sends nothing.
func (m *Model) Estimate(q Question) (Estimate, error) {
	tokensIn := tokens.Count(q.Instructions) + tokens.Count(q.Data)
	if m.agent != nil {
		return Estimate{Choice: m.Choice, TokensIn: tokensIn, notice: m.agent.Notice()}, nil
	}
	estimate := Estimate{
		Choice:    m.Choice,
		URL:       m.client.URL(),
		TokensIn:  tokensIn,
		MaxTokens: cmp.Or(int(m.settings.MaxTokens), usualMaxTokens),
	}
	if price, known := m.settings.Prices[m.Model]; known {
		const priceUnit = 1e6
		total := float64(estimate.TokensIn)*price.Input + float64(estimate.MaxTokens)*price.Output
		estimate.Dollars = new(total / priceUnit)
	}
	return estimate, m.client.Ready()
}

// JSON asks a question, and returns the last JSON object of the reply that is an Answer and is complete.
func JSON[Answer any](
	ctx context.Context, m *Model, q Question, complete func(Answer) bool,
) (Answer, llm.Usage, error) {
	reply, err := m.ask(ctx, q)
	answer, found := lastObject(reply.Text, complete)
	if err != nil {
		return answer, reply.Usage, err
	}
	if !found {
		who := m.Name()
		if m.agent == nil {
			who = "the model " + who
		}
		const cause = "%s did not answer with the JSON that was asked for; ask again, or try another model"
		return answer, reply.Usage, fmt.Errorf(cause, who)
	}
	return answer, reply.Usage, nil
}

func (m *Model) ask(ctx context.Context, q Question) (llm.Reply, error) {
	if m.agent != nil {
		return m.askAgent(ctx, q)
	}
	return m.Chat(ctx, llm.Conversation{
		Request:        preview.Request{System: generated(q.Instructions), User: generated(q.Data)},
		UsualMaxTokens: usualMaxTokens,
	})
}

// URL returns where requests go.
func (m *Model) URL() string { return m.client.URL() }

// Ready says what is missing before a request can succeed.
func (m *Model) Ready() error { return m.client.Ready() }

// Changes describes what had to be changed in the requests, because the model refused them.
func (m *Model) Changes() []string { return m.client.Changes() }

// Chat gets one reply to a conversation, whose model and window it fills in. A reply that is cut off or refused comes
// with an error. Neither the reply's text nor the error holds one of the user's keys.
func (m *Model) Chat(ctx context.Context, conversation llm.Conversation) (llm.Reply, error) {
	conversation.Model = m.Model
	conversation.Context = int(m.settings.Context)
	conversation.MaxTokens = cmp.Or(conversation.MaxTokens, int(m.settings.MaxTokens))
	ctx, cancel := context.WithTimeoutCause(ctx, m.Timeout, TimeoutError{After: m.Timeout})
	defer cancel()
	ignore := func(string) {}
	reply, err := m.client.Chat(ctx, conversation, llm.Listener{Sent: ignore, Text: ignore, Warn: ignore})
	reply.Text = m.Keys.Hide(reply.Text)
	return reply, m.Keys.HideIn(cmp.Or(err, reply.Unfinished()))
}

func generated(text string) []preview.Part {
	return []preview.Part{{Text: preview.Text{{Text: text, Origin: preview.Generated}}}}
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

// Choice names a runtime and a model. Either may be left open.
type Choice struct {
	Runtime string `json:"runtime"`
	Model   string `json:"model"`
}

// Usual returns the choice of the user's settings.
func Usual(own settings.Settings) Choice { return Choice{Runtime: own.Runtime, Model: own.Model} }

// Or fills in what a choice leaves open from others, the weightiest first.
// It passes over a model that was named for another runtime, since only its own provider knows the name.
func (c Choice) Or(others ...Choice) Choice {
	for _, other := range others {
		c.Runtime = cmp.Or(c.Runtime, other.Runtime)
		if other.Runtime == "" || other.Runtime == c.Runtime {
			c.Model = cmp.Or(c.Model, other.Model)
		}
	}
	return c
}

// The texts of these errors name no flag and no key of any front. A front may put its own words in their place.

// NoRuntimeError refuses work that needs a model, when nobody has chosen a runtime.
type NoRuntimeError struct{}

// KeepRuntime is the last sentence of the advice for a NoRuntimeError.
const KeepRuntime = "To keep the choice, put runtime: and model: in ~/.config/skillbench/settings.yaml"

func (NoRuntimeError) Error() string {
	return "no runtime is set up. Choose ollama, claude (with ANTHROPIC_API_KEY set) " +
		"or openai (with OPENAI_API_KEY set), and a model. " + KeepRuntime
}

// NoModelError refuses a runtime for which nobody has chosen a model.
type NoModelError struct{ Runtime, SettingsPath string }

func (e NoModelError) Error() string {
	return fmt.Sprintf("the runtime %s needs a model; choose one, or put model: in %s", e.Runtime, e.SettingsPath)
}

// DefaultTimeout is how long a model has for one reply.
const DefaultTimeout = 10 * time.Minute

// TimeoutError ends a request or a command that took too long.
type TimeoutError struct{ After time.Duration }

func (e TimeoutError) Error() string { return fmt.Sprintf("it timed out after %v", e.After) }
