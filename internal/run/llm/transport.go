package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	retries         = 2
	mostConcessions = 5
	longestWait     = time.Minute
	maxStream       = 64 << 20
)

// A redirect would carry the key to a host that the user did not name.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Listener is told what happens during a chat.
type Listener struct{ Sent, Text, Warn func(text string) }

// Chat sends a conversation and streams the reply. With an error, the reply holds what had arrived.
func (c *Client) Chat(ctx context.Context, conversation Conversation, listener Listener) (Reply, error) {
	reply, err := c.negotiate(ctx, conversation, listener)
	if err != nil {
		return reply, err
	}
	if limit := conversation.MaxTokens; limit > 0 && reply.Usage.Out > limit && reply.Unfinished() == nil {
		const warning = "the server did not keep to the cap of %d tokens, and wrote %d"
		listener.Warn(fmt.Sprintf(warning, limit, reply.Usage.Out))
	}
	read := reply.Usage.In
	isCut, spent := c.isPromptCut(ctx, conversation, read, listener)
	reply.Usage = reply.Usage.Plus(spent)
	if isCut {
		reply.Calls = nil // They answer another prompt than the one that was sent.
		return reply, fmt.Errorf("the server cut the prompt, and its model read only %d tokens of it; "+
			"shorten the input, or give the model a larger context window (on Ollama, the runtime ollama does so)", read)
	}
	return reply, nil
}

// negotiate sends a conversation again for as long as a concession may lift its refusal.
func (c *Client) negotiate(ctx context.Context, conversation Conversation, listener Listener) (Reply, error) {
	for conceded := 0; ; conceded++ {
		made := c.concessionsTo(conversation.Model)
		body := c.protocol.body(conversation, made)
		listener.Sent(string(body))
		reply, err := c.send(ctx, body, listener)
		refused, isRefusal := errors.AsType[*refusal](err)
		if !isRefusal {
			return reply, err
		}
		var change string
		if conceded < mostConcessions {
			change = c.concede(conversation, made, refused)
		}
		if change == "" {
			if refused.isAboutTheCap() && refused.advice() == "" && refused.refusedCapKey() == "" {
				err = CapError{Refusal: err}
			}
			return reply, err
		}
		listener.Warn(change)
	}
}

// send repeats a request for as long as its failure may pass.
func (c *Client) send(ctx context.Context, body []byte, listener Listener) (Reply, error) {
	for attempt := 0; ; attempt++ {
		reply, again, err := c.post(ctx, body, listener.Text)
		if err != nil && ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
		if !again {
			return reply, err
		}
		wait := backOff(attempt)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.wait != nil {
			wait = *refused.wait
		}
		if wait > longestWait {
			return reply, fmt.Errorf("%w; it asks for a wait of %v (%.0f seconds), so try again after that",
				err, wait.Round(time.Second), wait.Seconds())
		}
		if attempt == retries {
			return reply, err
		}
		listener.Warn(fmt.Sprintf("%v; trying again in %v", err, wait.Round(time.Millisecond)))
		select {
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		case <-time.After(wait):
		}
	}
}

// post makes one request, and says whether its failure is worth another.
func (c *Client) post(ctx context.Context, body []byte, hear func(string)) (reply Reply, again bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return reply, false, err
	}
	request.Header = c.header.Clone()
	response, err := web.Do(request)
	if err != nil {
		cause := errors.Unwrap(err)
		return reply, true, fmt.Errorf("cannot reach %s at %s (%w); %s", c.name, c.url.Host, cause, c.unreachable)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		refused := c.readRefusal(response)
		return reply, refused.passing && !refused.isAboutTheCap(), refused
	}
	text := growingText{hear: hear}
	err = c.protocol.read(io.LimitReader(response.Body, maxStream), &reply, text.add)
	reply.content, reply.Text = text.finish()
	if err == nil {
		return reply, false, nil
	}
	// Text that has been passed on cannot be taken back, so a reply that has begun is not asked for again.
	broken, _ := errors.AsType[fault](err)
	return reply, broken.passing() && reply.Text == "", fmt.Errorf("%s: %w", c.name, err)
}

func backOff(attempt int) time.Duration {
	return time.Duration(float64(500*time.Millisecond<<attempt) * (1 - rand.Float64()/4))
}
