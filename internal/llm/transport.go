package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	retries     = 2
	longestWait = time.Minute
	maxStream   = 64 << 20
)

var errBrokenOff = errors.New("the stream ended before the reply did; try again")

// A redirect would carry the key to a host that the user did not name.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Listener is told what happens during a chat.
type Listener struct{ Sent, Text, Retry func(text string) }

// Chat sends a conversation and streams the reply. With an error, the reply holds what had arrived.
func (c *Client) Chat(ctx context.Context, conversation Conversation, listener Listener) (reply Reply, err error) {
	listener.Sent(string(c.Body(conversation)))
	for attempt := 0; ; attempt++ {
		response, err := c.post(ctx, conversation)
		if err == nil && response.StatusCode == http.StatusOK {
			err = c.protocol.read(io.LimitReader(response.Body, maxStream), &reply, func(text string) {
				reply.Text += text
				if text != "" {
					listener.Text(text)
				}
			})
			_ = response.Body.Close()
			if err != nil {
				return reply, cmp.Or(context.Cause(ctx), fmt.Errorf("%s: %w", c.name, err))
			}
			return reply, nil
		}
		wait, again := backOff(attempt), true
		if err == nil {
			wait, again, err = c.refusal(response, wait)
		}
		if ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
		if c.name == "openai" && len(conversation.Tools) > 0 && !conversation.noReasoning && strings.Contains(err.Error(), "reasoning_effort") {
			conversation.noReasoning = true
			listener.Retry("this model takes tools only without reasoning, so reasoning_effort is none")
			return c.Chat(ctx, conversation, listener)
		}
		if !again || attempt >= retries || wait > longestWait {
			return reply, err
		}
		listener.Retry(fmt.Sprintf("%v; trying again in %v", err, wait.Round(time.Millisecond)))
		select {
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		case <-time.After(wait):
		}
	}
}

func (c *Client) post(ctx context.Context, conversation Conversation) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(c.Body(conversation)))
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	response, err := web.Do(request)
	if err != nil {
		remedy := map[string]string{"ollama": "start it with ollama serve, or set OLLAMA_HOST", "claude": "check ANTHROPIC_BASE_URL", "openai": "check OPENAI_BASE_URL"}[c.name]
		return nil, fmt.Errorf("cannot reach %s at %s (%w); %s", c.name, c.url.Host, errors.Unwrap(err), remedy)
	}
	return response, nil
}

func backOff(attempt int) time.Duration {
	return time.Duration(float64(500*time.Millisecond<<attempt) * (1 - rand.Float64()/4))
}

// refusal reads a reply other than 200, and whether and when to try again.
func (c *Client) refusal(response *http.Response, wait time.Duration) (time.Duration, bool, error) {
	defer response.Body.Close()
	data, _ := io.ReadAll(io.LimitReader(response.Body, 4096)) // the status is enough without it
	var body struct{ Error fault }
	_ = json.Unmarshal(data, &body) // a proxy may answer in HTML
	status, message := response.StatusCode, cmp.Or(string(body.Error), strings.TrimSpace(string(data)))
	again := status == 408 || status == 409 || status >= 500 || status == 429 && !bytes.Contains(data, []byte("insufficient_quota"))
	if told, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
		again = told
	}
	after := response.Header.Get("Retry-After")
	if ms, err := strconv.ParseFloat(response.Header.Get("Retry-After-Ms"), 64); err == nil {
		wait = time.Duration(ms * float64(time.Millisecond))
	} else if seconds, err := strconv.ParseFloat(after, 64); err == nil {
		wait = time.Duration(seconds * float64(time.Second))
	} else if date, err := http.ParseTime(after); err == nil {
		wait = time.Until(date)
	}
	switch {
	case status == 401 || status == 403:
		message += "; check the key"
	case status == 404 && c.name == "ollama":
		message += "; fetch it with ollama pull"
	case c.name == "ollama" && strings.Contains(message, "context"):
		message += "; raise context in your settings, or shorten the input"
	}
	return max(0, wait), again, fmt.Errorf("%s answered %d: %s", c.name, status, message)
}

// fault is an error as any of the providers writes it: a string, or an object with a message.
type fault string

func (f *fault) UnmarshalJSON(data []byte) error {
	var object struct{ Type, Message string }
	if json.Unmarshal(data, (*string)(f)) != nil && json.Unmarshal(data, &object) == nil {
		*f = fault(cmp.Or(strings.Trim(object.Type+": "+object.Message, ": "), string(data)))
	}
	return nil
}

// events decodes each JSON line or server-sent event of a stream, until handle says that it was the last.
func events[T any](stream io.Reader, handle func(event T) (last bool)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxStream)
	var data []byte
	for lines.Scan() {
		line, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		line = bytes.TrimSpace(line)
		if string(line) == "[DONE]" {
			return nil
		}
		if isEvent || bytes.HasPrefix(line, []byte("{")) {
			data = append(data, line...)
		}
		if len(data) == 0 || len(line) > 0 && !json.Valid(data) { // an event may span several lines
			continue
		}
		var event T
		var failure struct{ Error fault }
		if err := json.Unmarshal(data, &failure); failure.Error != "" {
			return fmt.Errorf("the reply broke off: %s", failure.Error)
		} else if err = cmp.Or(err, json.Unmarshal(data, &event)); err != nil {
			return fmt.Errorf("the stream holds something that is not of this protocol: %w", err)
		}
		data = nil
		if handle(event) {
			return nil
		}
	}
	if lines.Err() != nil {
		return fmt.Errorf("the reply broke off: %w", lines.Err())
	}
	return errBrokenOff
}
