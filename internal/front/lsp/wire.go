package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"

	"skillbench/internal/base/work"
)

// largestMessage leaves room for a file at the limit of its size, in which every character is escaped.
const largestMessage = 64 << 20

// received is a message, or the error with which a malformed one is answered.
type received struct {
	message jsonrpc2.Message
	fault   error
	// id is that of a malformed request, if it has one that can be read.
	id jsonrpc2.ID
}

// receive sends each message of a stream to inbox, which it closes when the stream ends.
func receive(in io.Reader, inbox chan<- received, stop <-chan struct{}) {
	defer close(inbox)
	reader := bufio.NewReader(in)
	for {
		body, err := readFrame(reader)
		next := received{fault: err}
		if err == nil {
			next = decode(body)
		} else if _, isMalformed := errors.AsType[*jsonrpc2.Error](err); !isMalformed {
			return
		}
		select {
		case inbox <- next:
		case <-stop:
			return
		}
	}
}

// lengthHeader is looked for at the end of a line, since the body of a bad frame runs on into the next header.
var lengthHeader = work.LazyRegexp(`(?i)content-length:[ \t]*(\d+)\s*$`)

// readFrame reads the body of one message. The library's own reader loses the message that follows a bad header.
func readFrame(reader *bufio.Reader) ([]byte, error) {
	length, hasHeader := -1, false
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return nil, err
		}
		isBlank := line == "\r\n" || line == "\n"
		if isBlank && hasHeader {
			break
		}
		hasHeader = !isBlank
		if match := lengthHeader().FindStringSubmatch(line); match != nil {
			length, _ = strconv.Atoi(match[1]) // A number out of range comes back as the largest one.
		}
	}
	if length < 0 || length > largestMessage {
		const format = "the message's header needs Content-Length: with a number of bytes up to %d"
		return nil, jsonrpc2.Errorf(jsonrpc2.ParseError, format, largestMessage)
	}
	body := make([]byte, length)
	_, err := io.ReadFull(reader, body)
	return body, err
}

func decode(body []byte) received {
	var envelope struct{ ID, Result, Error json.RawMessage }
	if syntax, isInvalid := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &envelope)); isInvalid {
		return received{fault: jsonrpc2.Errorf(jsonrpc2.ParseError, "the message is not valid JSON: %v", syntax)}
	}
	message, err := jsonrpc2.DecodeMessage(body)
	_, isResponse := message.(*jsonrpc2.Response)
	if err == nil && (!isResponse || envelope.Result != nil || envelope.Error != nil) {
		return received{message: message}
	}
	const cause = `the message is not a request: it must be an object with "jsonrpc": "2.0" and a "method"`
	return received{fault: jsonrpc2.NewError(jsonrpc2.InvalidRequest, cause), id: idOf(envelope.ID)}
}

func idOf(written json.RawMessage) jsonrpc2.ID {
	if number, err := strconv.ParseInt(string(written), 10, 64); err == nil {
		return jsonrpc2.NewNumberID(number)
	}
	if text, err := strconv.Unquote(string(written)); err == nil {
		return jsonrpc2.NewStringID(text)
	}
	return jsonrpc2.ID{}
}

// sender writes messages, and remembers the first failure.
type sender struct {
	out     io.Writer
	calls   int64
	failure error
}

func (s *sender) send(message jsonrpc2.Message) {
	body := jsonrpc2.AppendMessage(nil, message)
	if s.failure == nil {
		_, s.failure = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
}

func (s *sender) notify(method string, params any) {
	s.send(jsonrpc2.NewNotification(method, encoded(params)))
}

// ask sends a request whose answer does not matter.
func (s *sender) ask(method string, params any) {
	s.calls++
	var written jsonrpc2.RawMessage
	if params != nil {
		written = encoded(params)
	}
	s.send(jsonrpc2.NewCall(jsonrpc2.NewNumberID(s.calls), method, written))
}

// requestFailed is the protocol's code for a sound request that cannot be met.
const requestFailed jsonrpc2.Code = -32803

func (s *sender) reply(id jsonrpc2.ID, result any, err error) {
	if err == nil {
		s.send(jsonrpc2.NewResponse(id, encoded(result), nil))
		return
	}
	if _, hasCode := errors.AsType[*jsonrpc2.Error](err); !hasCode {
		err = jsonrpc2.NewError(requestFailed, err.Error())
	}
	s.send(jsonrpc2.NewResponse(id, nil, err))
}

func encoded(value any) jsonrpc2.RawMessage {
	data, _ := json.Marshal(value) // The protocol's types all have a JSON form.
	return data
}
