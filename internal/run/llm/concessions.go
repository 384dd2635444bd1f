package llm

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	// DefaultMaxTokens caps a reply that nobody else has capped. Reasoning counts against it, so it is large.
	DefaultMaxTokens = 64000
	// modestMaxTokens is a cap that every model is expected to take.
	modestMaxTokens = 4096
)

// concessions are changes to a request that a model has been found to need.
type concessions struct {
	// noReasoning is for a model that takes tools only without reasoning.
	noReasoning bool
	// maxTokens stands in for DefaultMaxTokens. With noDefaultCap, the server sets the cap.
	maxTokens    int
	noDefaultCap bool
}

// limit returns the cap on a reply, or 0 for none. A cap that was asked for is never changed.
func (made concessions) limit(c Conversation) int {
	if made.noDefaultCap {
		return c.MaxTokens
	}
	return cmp.Or(c.MaxTokens, made.maxTokens, DefaultMaxTokens)
}

var (
	// A cap may be too large for the model, for its window, for the user's credit or for a rate limit.
	aboutTheCap = regexp.MustCompile(`(?i)max[_ ](\w+[_ ])?tokens|num_predict|maximum context length|tokens per min`)
	namedCap    = regexp.MustCompile(
		`(?:at most|only afford|less than or equal to|output tokens) \W?(\d+)|> (\d+), which`)
)

func (c *Client) concessionsTo(model string) concessions {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.learnt[model]
}

// concede looks for a change that would lift the refusal of a request, which was made with the given concessions.
// It keeps the change for all later requests to that model, and describes it. It returns "" if there is none.
func (c *Client) concede(conversation Conversation, made concessions, refused *refusal) (change string) {
	isOpenAI := c.protocol == openAI{}
	current := made.limit(conversation)
	reasonsWithTools := isOpenAI && len(conversation.Tools) > 0 && !made.noReasoning
	switch {
	case reasonsWithTools && strings.Contains(refused.message, "reasoning_effort"):
		made.noReasoning = true
		change = "this model takes tools only without reasoning, so reasoning_effort is none"
	case conversation.MaxTokens != 0 || current == 0 || !refused.isAboutTheCap():
		return ""
	default:
		switch named := capNamedIn(refused.message); {
		case named > 0 && named < current:
			made.maxTokens = named
		case isOpenAI:
			made.noDefaultCap = true
		case current > modestMaxTokens:
			made.maxTokens = max(modestMaxTokens, current/4)
		default:
			return ""
		}
		change = fmt.Sprintf("%s refused a cap of %d tokens on the reply, so ", conversation.Model, current)
		if made.noDefaultCap {
			change += "the server sets the cap"
		} else {
			change += fmt.Sprintf("the cap is %d", made.maxTokens)
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.learnt[conversation.Model] = made
	return change
}

// capNamedIn returns the greatest cap that a refusal says it would take, or 0.
func capNamedIn(message string) int {
	match := namedCap.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	named, err := strconv.Atoi(match[1] + match[2])
	if err != nil {
		return 0
	}
	return named
}
