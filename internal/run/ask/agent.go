package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
)

// Agent is an installed program that answers a question on the user's own account.
type Agent interface {
	Name() string
	// Notice says in sentences whose account is used, and what the program can still do.
	Notice() string
	// Reply asks a model, or the agent's own choice if that is "". The question's Data must be JSON.
	Reply(ctx context.Context, model string, q Question) (llm.Reply, error)
}

// Agents are the programs that can stand in for a runtime.
type Agents struct {
	IDs []string
	// Find starts nothing, and fails if the agent is not installed.
	Find func(id string) (Agent, error)
}

// ChooseOrOffer is Choose for a question that an agent can answer too. It returns the one model that was chosen or,
// if no runtime is set up, an offer for each installed agent. It sends nothing.
func ChooseOrOffer(choice Choice, getenv func(string) string, agents Agents) ([]*Model, error) {
	usual, err := settings.Load(getenv)
	if err != nil {
		return nil, err
	}
	through := func(wanted Choice) (*Model, error) {
		agent, err := agents.Find(wanted.Runtime)
		return &Model{Choice: wanted, Timeout: DefaultTimeout, Keys: KeysOf(usual, getenv), agent: agent}, err
	}
	var chosen *Model
	switch runtime := choice.Or(Usual(usual)).Runtime; {
	case runtime == "":
		var offers []*Model
		for _, id := range agents.IDs {
			if offer, err := through(Choice{Runtime: id, Model: choice.Model}); err == nil {
				offer.IsOffer = true
				offers = append(offers, offer)
			}
		}
		if len(offers) == 0 {
			return nil, NoRuntimeError{}
		}
		return offers, nil
	case slices.Contains(agents.IDs, runtime):
		chosen, err = through(choice.Or(Usual(usual)))
	case slices.Contains(llm.Names(), runtime):
		chosen, err = Choose(choice, getenv)
	default:
		known := words.Or(slices.Concat(llm.Names(), agents.IDs))
		err = fmt.Errorf("the runtime %q is not a model; choose %s", runtime, known)
	}
	if err != nil {
		return nil, err
	}
	return []*Model{chosen}, nil
}

// Name returns what people call whoever answers.
func (m *Model) Name() string {
	if m.agent != nil {
		return m.agent.Name()
	}
	return m.Model
}

func (m *Model) askAgent(ctx context.Context, q Question) (llm.Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, m.Timeout, TimeoutError{After: m.Timeout})
	defer cancel()
	reply, err := m.agent.Reply(ctx, m.Model, q)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.Canceled):
		err = fmt.Errorf("the question was cancelled, and %s was stopped", m.Name())
	case ctx.Err() != nil:
		err = fmt.Errorf("%s gave no answer and was stopped: %w", m.Name(), context.Cause(ctx))
	}
	reply.Text = m.Keys.Hide(reply.Text)
	return reply, m.Keys.HideIn(err)
}
