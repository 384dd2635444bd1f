package ask

import (
	"cmp"
	"fmt"
	"time"

	"skillbench/internal/run/settings"
)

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
