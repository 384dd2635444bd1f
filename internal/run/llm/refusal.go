package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// refusal is an answer other than 200.
type refusal struct {
	provider string
	// keySource names the variables that hold the key.
	keySource string
	status    int
	message   string
	// passing is set if the same request may succeed later.
	passing bool
	// wait is how long the server asks to be left alone, if it says.
	wait *time.Duration
}

func (c *Client) readRefusal(response *http.Response) *refusal {
	data, _ := io.ReadAll(io.LimitReader(response.Body, 4096)) // the status is enough without it
	var body struct{ Error fault }
	_ = json.Unmarshal(data, &body) // a proxy may answer in HTML
	r := &refusal{
		provider:  c.name,
		keySource: cmp.Or(strings.Join(c.keySources, " and "), c.keyVariable),
		status:    response.StatusCode,
		message:   cmp.Or(string(body.Error), strings.TrimSpace(string(data))),
		wait:      askedWait(response.Header),
	}
	switch r.status {
	case http.StatusRequestTimeout, http.StatusConflict:
		r.passing = true
	case http.StatusTooManyRequests:
		r.passing = !bytes.Contains(data, []byte("insufficient_quota"))
	default:
		r.passing = r.status >= http.StatusInternalServerError
	}
	if told, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
		r.passing = told
	}
	return r
}

func askedWait(header http.Header) *time.Duration {
	after := header.Get("Retry-After")
	var seconds float64
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = milliseconds / 1000
	} else if date, err := http.ParseTime(after); err == nil {
		seconds = time.Until(date).Seconds()
	} else if seconds, err = strconv.ParseFloat(after, 64); err != nil {
		return nil
	}
	if math.IsNaN(seconds) {
		return nil
	}
	seconds = min(max(0, seconds), math.MaxInt32) // so that a Duration holds it
	return new(time.Duration(seconds * float64(time.Second)))
}

// isAboutTheCap reports whether a lower cap on the reply might be taken. A busy server is only waited for.
func (r *refusal) isAboutTheCap() bool {
	if r.status == http.StatusTooManyRequests && !strings.Contains(r.message, "too large") {
		return false
	}
	return r.status < http.StatusInternalServerError && aboutTheCap.MatchString(r.message)
}

// refusedCapKey returns the key for the cap that the server does not take with any value, or "".
func (r *refusal) refusedCapKey() string {
	switch {
	case r.status != http.StatusBadRequest && r.status != http.StatusUnprocessableEntity:
		return ""
	case aboutTwoKeys.MatchString(r.message) && strings.Contains(r.message, newCapKey):
		return oldCapKey
	case aboutAKey.MatchString(r.message) && capNamedIn(r.message) == 0:
		return capKeyInText.FindString(r.message) // A second key in the message is the one to use instead.
	}
	return ""
}

func (r *refusal) Error() string {
	return fmt.Sprintf("%s answered %d: %s%s", r.provider, r.status, r.message, r.advice())
}

func (r *refusal) advice() string {
	switch {
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return "; check the key in " + r.keySource
	case r.provider == "ollama" && r.status == http.StatusNotFound:
		return "; download the model with ollama pull"
	case r.provider == "ollama" && strings.Contains(r.message, "context"):
		return "; raise context in your settings, or shorten the input"
	}
	return ""
}

// CapError is a provider's refusal of the cap on the reply.
type CapError struct{ Refusal error }

func (e CapError) Error() string { return e.Advising("max_tokens") }

// Advising returns the error's text, with a front's name for the user's own cap.
func (e CapError) Advising(userCap string) string {
	return fmt.Sprintf("%v; lower %s, or shorten the input", e.Refusal, userCap)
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

// Error words a fault that came in mid-stream.
func (f fault) Error() string { return "the reply broke off: " + string(f) }

// passing reports whether the fault is of a kind that would have had the status 429 or 5xx before the stream began.
func (f fault) passing() bool {
	kind, _, _ := strings.Cut(string(f), ":")
	switch kind {
	case "overloaded_error", "rate_limit_error", "api_error", "timeout_error", "server_error":
		return true
	}
	return false
}
