package llm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// DefaultMaxTokens caps a reply that nobody else has capped. Reasoning counts against it, so it is large.
	DefaultMaxTokens = 64000
	// modestMaxTokens is a cap that every model is expected to take.
	modestMaxTokens = 4096
)

// OpenAI takes only the new key for the cap. Some compatible servers ignore it in silence, so they get both.
const (
	newCapKey = "max_completion_tokens"
	oldCapKey = "max_tokens"
)

// concessions are changes to a request that a model has been found to need.
type concessions struct {
	// noReasoning is for a model that takes tools only without reasoning.
	noReasoning bool
	// omittedCapKey is the one of the two keys for the cap that is not sent, or "".
	omittedCapKey string
	// maxTokens stands in for the usual cap. With noDefaultCap, the server sets the cap.
	maxTokens    int
	noDefaultCap bool
}

// limit returns the cap on a reply, or 0 for none. A cap that was asked for is never changed.
func (made concessions) limit(c Conversation) int {
	if made.noDefaultCap {
		return c.MaxTokens
	}
	return cmp.Or(c.MaxTokens, made.maxTokens, c.UsualMaxTokens, DefaultMaxTokens)
}

var (
	// A cap may be too large for the model, for its window, for the user's credit or for a rate limit.
	aboutTheCap = regexp.MustCompile(`(?i)max[_ ](\w+[_ ])?tokens|num_predict|maximum context length|tokens per min`)
	namedCap    = regexp.MustCompile(
		`(?:at most|only afford|less than or equal to|output tokens) \W?(\d+)|> (\d+), which`)
	capKeyInText = regexp.MustCompile(newCapKey + "|" + oldCapKey)
	aboutTwoKeys = regexp.MustCompile(`(?i)\bboth\b|same time|only one of|mutually exclusive`)
	aboutAKey    = regexp.MustCompile(
		`(?i)un(supported|known|recogni[sz]ed|expected)|not (supported|permitted|allowed)|extra[_ ]|additional prop`)
)

func (c *Client) concessionsTo(model string) concessions {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	made := c.learnt[model]
	if c.isVendor() {
		made.omittedCapKey = oldCapKey
	}
	return made
}

// Changes describes what the client has changed in its requests, because a model refused them.
func (c *Client) Changes() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clone(c.changes)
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
	case isOpenAI && made.omittedCapKey == "" && refused.refusedCapKey() != "":
		made.omittedCapKey = refused.refusedCapKey()
		change = fmt.Sprintf("the server does not take the key %s, so the cap is sent without it", made.omittedCapKey)
	case conversation.MaxTokens != 0 || current == 0 || !refused.isAboutTheCap():
		return ""
	default:
		switch named := capNamedIn(refused.message); {
		case named > 0 && named < current:
			made.maxTokens = named
		case isOpenAI && (conversation.UsualMaxTokens == 0 || current <= modestMaxTokens):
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
	if !slices.Contains(c.changes, change) {
		c.changes = append(c.changes, change)
	}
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
