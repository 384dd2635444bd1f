package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"skillbench/internal/base/encode"
)

var errBrokenOff = errors.New("the stream ended before the reply did; try again")

// events decodes each JSON line or server-sent event of a stream, until handle says that it was the last.
func events[T any](stream io.Reader, handle func(event T) (last bool)) error {
	lines := bufio.NewReader(stream)
	for {
		data, err := nextEvent(lines)
		if err != nil || string(data) == "[DONE]" {
			return err
		}
		var event T
		var failure struct{ Error fault }
		if err := json.Unmarshal(data, &failure); failure.Error != "" {
			return failure.Error
		} else if err = cmp.Or(err, json.Unmarshal(data, &event)); err != nil {
			return fmt.Errorf("the reply's stream holds data that does not fit the provider's protocol: %w", err)
		}
		if handle(event) {
			return nil
		}
	}
}

// nextEvent returns a line that is whole by itself, or else all the data up to a blank line.
func nextEvent(lines *bufio.Reader) ([]byte, error) {
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		line, isData := bytes.CutPrefix(line, []byte("data:"))
		line = bytes.TrimSpace(line)
		if isData || bytes.HasPrefix(line, []byte("{")) {
			if len(data) == 0 && (string(line) == "[DONE]" || json.Valid(line)) {
				return line, nil
			}
			data = append(data, line...)
		}
		switch {
		case err == nil && !isData && len(line) == 0 && len(data) > 0, err != nil && json.Valid(data):
			return data, nil
		case errors.Is(err, io.EOF):
			return nil, errBrokenOff
		case err != nil:
			return nil, fmt.Errorf("the reply broke off: %w", err)
		}
	}
}

// growingObject is a JSON object whose strings arrive in pieces. It keeps every key, known or not.
type growingObject struct {
	keys  map[string]json.RawMessage
	added map[string][]byte
}

func newGrowingObject(keys map[string]json.RawMessage) growingObject {
	return growingObject{keys: keys, added: map[string][]byte{}}
}

func (o growingObject) add(key, more string) {
	if more != "" {
		o.added[key] = append(o.added[key], more...)
	}
}

func (o growingObject) text(key string) string { return stringIn(o.keys[key]) + string(o.added[key]) }

// finish returns the whole object.
func (o growingObject) finish() map[string]json.RawMessage {
	for key := range o.added {
		o.keys[key] = encode.JSON(o.text(key))
	}
	clear(o.added)
	return o.keys
}

// stringIn returns the string that a value is, or "" if it is missing or something else.
func stringIn(value json.RawMessage) (text string) {
	if len(value) > 0 {
		_ = json.Unmarshal(value, &text)
	}
	return text
}

// isSet reports whether a value is there, and is not null.
func isSet(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
